#include "test/fuzz/fuzz.h"

#include "env_probe/parse/xml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    const char *text = xml_without_comments(&arena, arena_copy(&arena, (const char *)data, size));
    const char *rest = xml_without(&arena, text, "b");
    require(strlen(rest) <= strlen(text) && strlen(text) <= size);
    for (const char *content; (content = xml_next(&arena, &rest, "a"));)
        require(!strstr(content, "</a>"));
    arena_free(&arena);
    return 0;
}
