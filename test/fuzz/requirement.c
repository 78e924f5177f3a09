#include "test/fuzz/fuzz.h"

#include "env_probe/parse/requirement.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    const char *text = arena_copy(&arena, (const char *)data, size);
    /* One more alternative never shuts a version out, and one that takes all lets it in. */
    const char *wider = arena_format(&arena, "%s || 1.2", text);
    require(version_fit("3.11.2", text) != VERSION_FITS ||
            version_fit("3.11.2", wider) == VERSION_FITS);
    require(version_fit("1.2.3", wider) == VERSION_FITS);
    require(version_compare(text, "3.11") == -version_compare("3.11", text));
    require(version_fit(text, ">=3.11") != VERSION_TOO_OLD || version_compare(text, "3.11") < 0);
    require(!requirement_shown(text) || !strpbrk(text, "\n`$e"));
    arena_free(&arena);
    return 0;
}
