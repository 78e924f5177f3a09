#include "test/fuzz/fuzz.h"

#include "env_probe/parse/gem_lock.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct texts gems = gems_in_lock(&arena, (struct span){(const char *)data, size});
    for (size_t i = 0; i < gems.count; i++)
        require(strchr(gems.items[i], '-') && !strpbrk(gems.items[i], " /\n"));
    arena_free(&arena);
    return 0;
}
