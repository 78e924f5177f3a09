#include "test/fuzz/fuzz.h"

#include "env_probe/parse/pins.h"

static void require_safe(struct arena *arena, struct span raw) {
    const char *word = span_copy(arena, pin_word(raw));
    require(strlen(word) <= 32 && !strpbrk(word, " \t\r\n\033\"'$;") && !strstr(word, ".."));
    require(*word != '/' && !text_has_any_case(word, "delete"));
    enum pin_verdict verdict = pin_compare(word, word);
    require(verdict == PIN_MET || verdict == PIN_UNDECIDED);
    require((pin_compare(word, "3.12.1") == PIN_OLDER) ==
            (pin_compare("3.12.1", word) == PIN_NEWER));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    const char *text = arena_copy(&arena, (const char *)data, size);
    const struct texts lists[] = {pins_in_version_file(&arena, text),
                                  pins_in_tool_versions(&arena, text, "nodejs node")};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i].count; at++) {
            require(*lists[i].items[at] && strstr(text, lists[i].items[at]));
            require_safe(&arena, span_of(lists[i].items[at]));
        }
    require_safe(&arena, pin_in_rust_toolchain(&arena, text));
    require_safe(&arena, pin_in_go_mod(text));
    arena_free(&arena);
    return 0;
}
