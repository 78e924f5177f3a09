/* asdf. The rules are those of its packages internal/shims and internal/resolve. */
#include "env_probe/detect/program/shim_kinds.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/selection.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

#define MARK "# asdf-plugin: "

enum { MAX_SELECTED = 16 };

static const struct behind unknown = {0};
static const struct behind nothing = {.fault = "asdf selects no version here that has it"};

/* Whether asdf has its data beside this shim, and reads no version file but .tool-versions. */
static bool has_plain_settings(const struct shim *shim, const char *home) {
    struct probe *probe = shim->probe;
    const char *data = variable_nonempty(probe, "ASDF_DATA_DIR");
    const char *config = variable_nonempty(probe, "ASDF_CONFIG_FILE");
    const char *text = "";
    int error = selection_setting(probe, config ? "" : home, config ? config : ".asdfrc", &text);
    return (!error || error == ENOENT) &&
           !span_starts_any_case(setting_in(text, "legacy_version_file"), "yes") &&
           !variable_nonempty(probe, "ASDF_TOOL_VERSIONS_FILENAME") &&
           !variable_nonempty(probe, "ASDF_DEFAULT_TOOL_VERSIONS_FILENAME") &&
           file_resolve(probe->system, data ? data : path_in(probe, home, ".asdf"), &data) == 0 &&
           strcmp(data, shim->root) == 0;
}

/* ASDF_NODEJS_VERSION for the plugin nodejs. */
static const char *variable_for(struct probe *probe, const char *plugin) {
    char name[128];
    text_copy(name, sizeof name, arena_format(&probe->arena, "ASDF_%s_VERSION", plugin));
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    return variable_nonempty(probe, name);
}

/* Returns false if we cannot tell. */
static bool find_selected(struct probe *probe, const char *plugin, const char *home,
                          struct texts *versions) {
    const char *text = variable_for(probe, plugin);
    const char *folder = selection_start(probe);
    int error = folder ? 0 : EIO;
    *versions = texts_split(&probe->arena, text ? text : "", ' ');
    for (bool is_home = false; !versions->count && !is_home && (!error || error == ENOENT);) {
        is_home = !folder;
        error = is_home ? selection_setting(probe, home, ".tool-versions", &text)
                        : selection_read(probe, folder, ".tool-versions", &text);
        *versions = pins_in_tool_versions(&probe->arena, text, plugin);
        folder = is_home ? NULL : path_parent(probe, folder);
    }
    return (!error || error == ENOENT) && versions->count <= MAX_SELECTED;
}

static struct behind try_version(const struct shim *shim, const char *script, const char *plugin,
                                 const char *version) {
    struct probe *probe = shim->probe;
    if (strcmp(version, "system") == 0)
        return shim_try_system(shim, nothing.fault);
    if (!shim_is_safe_version(version) || strcmp(version, "latest") == 0)
        return unknown;
    /* A plugin's own script says where its programs are. Most use bin, and golang uses go/bin. */
    bool is_in_go = strcmp(plugin, "golang") == 0 && text_among(shim->name, "go gofmt");
    const char *path = arena_format(&probe->arena, "%s/installs/%s/%s/%s/%s", shim->root, plugin,
                                    version, is_in_go ? "go/bin" : "bin", shim->name);
    struct behind behind = shim_try_file(probe, path, nothing.fault);
    bool is_listed = strstr(script, arena_format(&probe->arena, MARK "%s %s\n", plugin, version));
    return (is_listed ? behind.target : behind.fault) ? behind : unknown;
}

/* The shim has a line "# asdf-plugin: PLUGIN VERSION" for each version that has the program. */
static struct texts plugins_in(struct arena *arena, const char *script) {
    struct texts plugins = {0};
    for (const char *at = script; plugins.count <= MAX_SELECTED && (at = strstr(at, MARK));) {
        at += strlen(MARK);
        texts_add_once(arena, &plugins, arena_copy(arena, at, strcspn(at, " \n")));
    }
    return plugins;
}

struct behind behind_asdf(const struct shim *shim) {
    struct probe *probe = shim->probe;
    const char *home = variable_nonempty(probe, "HOME");
    const char *script = "";
    (void)selection_setting(probe, path_in(probe, shim->root, "shims"), shim->name, &script);
    struct texts plugins = plugins_in(&probe->arena, script);
    if (!home || !plugins.count || plugins.count > MAX_SELECTED || !has_plain_settings(shim, home))
        return unknown;
    for (size_t i = 0; i < plugins.count; i++) {
        struct texts versions;
        const char *plugin = plugins.items[i];
        if (!shim_is_safe_version(plugin) || !find_selected(probe, plugin, home, &versions))
            return unknown;
        for (size_t j = 0; j < versions.count; j++) {
            struct behind behind = try_version(shim, script, plugin, versions.items[j]);
            if (!behind.fault)
                return behind;
        }
    }
    return nothing;
}
