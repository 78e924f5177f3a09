#include "test/fuzz/fuzz.h"

#include "env_probe/parse/node_lock.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    /* The library reads no lock file that holds a NUL. */
    struct span text = span_of(arena_copy(&arena, (const char *)data, size));
    const struct texts lists[] = {
        packages_in_npm_lock(&arena, text), packages_in_pnpm_lock(&arena, text),
        packages_in_yarn_lock(&arena, text), packages_in_bun_lock(&arena, text)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i].count; at++) {
            const char *package = lists[i].items[at], *space = strchr(package, ' ');
            require(space && space > package && space[1]);
        }
    (void)node_range_in_npm_lock(&arena, text, "a");
    (void)node_range_in_pnpm_lock(&arena, text, "a");
    arena_free(&arena);
    return 0;
}
