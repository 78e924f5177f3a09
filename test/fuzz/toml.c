#include "test/fuzz/fuzz.h"

#include "env_probe/parse/toml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct toml toml = toml_parse(&arena, (struct span){(const char *)data, size});
    require(toml.keys.count == toml.values.count);
    require(!toml.keys.count || toml_has(&toml, toml.keys.items[toml.keys.count - 1]));
    require(!toml_value(&toml, "a.b") == !toml_values(&arena, &toml, "a.b").count);
    require(!toml_names(&arena, &toml, "a").count || toml_has(&toml, "a"));
    arena_free(&arena);
    return 0;
}
