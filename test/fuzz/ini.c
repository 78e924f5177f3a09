#include "test/fuzz/fuzz.h"

#include "env_probe/parse/ini.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct span text = {(const char *)data, size};
    struct span values[] = {ini_value(text, "", "home"),
                            ini_value(text, "global", "break-system-packages")};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        require(!values[i].start || (values[i].start > text.start &&
                                     values[i].start + values[i].length <= text.start + size &&
                                     !memchr(values[i].start, '\n', values[i].length)));
    struct arena arena = {0};
    struct texts lines = ini_lines(&arena, text, "testenv", "deps");
    for (size_t i = 0; i < lines.count; i++)
        require(!strchr(lines.items[i], '\n'));
    arena_free(&arena);
    return 0;
}
