#include "test/fuzz/fuzz.h"

#include "env_probe/parse/package_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct span text = {(const char *)data, size};
    struct package_json package = package_json_parse(&arena, text);
    require(package.scripts.count == package.script_names.count);
    for (size_t i = 0; i < package.dependencies.count; i++)
        require(*package.dependencies.items[i] != '/' &&
                !strstr(package.dependencies.items[i], ".."));
    (void)workspace_includes(&package.workspaces, "packages/a/b");
    struct texts patterns = pnpm_workspace_patterns(&arena, text);
    texts_add(&arena, &patterns, "!packages/**");
    require(!workspace_includes(&patterns, "packages/a"));
    arena_free(&arena);
    return 0;
}
