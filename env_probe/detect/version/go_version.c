/* The rules are those of https://go.dev/doc/toolchain. */
#include "env_probe/detect/version/go_version.h"

#include <errno.h>

#include "env_probe/detect/program/selection.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* The file that `go env -w` writes, or NULL. */
static const char *user_settings(struct probe *probe) {
    const char *file = variable_nonempty(probe, "GOENV");
    const char *home = variable_nonempty(probe, "HOME");
    const char *folder =
        variable_nonempty(probe, probe->platform == SYS_WINDOWS ? "AppData" : "XDG_CONFIG_HOME");
    if (file)
        return path_is_absolute(file) ? file : NULL;
    if (probe->platform == SYS_DARWIN)
        return home ? path_in(probe, home, "Library/Application Support/go/env") : NULL;
    if (folder)
        return path_in(probe, folder, "go/env");
    return home ? path_in(probe, home, ".config/go/env") : NULL;
}

static struct span toolchain_setting(struct probe *probe, const char *root) {
    const char *variable = variable_nonempty(probe, "GOTOOLCHAIN");
    if (variable)
        return span_of(variable);
    const char *files[] = {user_settings(probe), path_in(probe, root, "go.env")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *text = "";
        int error = files[i] ? selection_setting(probe, "", files[i], &text) : ENOENT;
        struct span value = setting_in(text, "GOTOOLCHAIN");
        if (value.length || (error && error != ENOENT))
            return value;
    }
    return span_of("local");
}

static bool satisfies(struct probe *probe, const char *version, struct span wanted) {
    enum pin_verdict verdict = pin_compare(version, span_copy(&probe->arena, wanted));
    return !wanted.length || verdict == PIN_MET || verdict == PIN_NEWER;
}

static bool suits_the_module(struct probe *probe, const char *version) {
    const char *text = "";
    const char *work = variable_nonempty(probe, "GOWORK");
    if (work && !text_among(work, "off auto"))
        return false;
    int error =
        work && span_is(span_of(work), "off") ? ENOENT : selection_nearest(probe, "go.work", &text);
    if (error == ENOENT)
        error = selection_nearest(probe, "go.mod", &text);
    struct span toolchain = setting_word(setting_in(text, "toolchain"));
    return (!error || error == ENOENT) && satisfies(probe, version, pin_in_go_mod(text)) &&
           (!span_starts(toolchain, "go") || satisfies(probe, version, span_from(toolchain, 2)));
}

/* Empty if it is unknown. */
static const char *own_version(struct probe *probe, const char *root) {
    const char *text = "";
    if (selection_setting(probe, root, "VERSION", &text) != 0 || !span_starts(span_of(text), "go"))
        return "";
    return span_copy(&probe->arena, setting_word(span_of(text + 2)));
}

bool go_can_switch(const char *version) {
    return pin_compare(version, "1.21") != PIN_OLDER;
}

static bool never_switches(struct probe *probe, const char *root, const char *version) {
    return !go_can_switch(version) || span_is(toolchain_setting(probe, root), "local");
}

struct span go_version(struct probe *probe, const char *root) {
    const char *version = own_version(probe, root);
    bool stays = never_switches(probe, root, version) ||
                 (span_among(toolchain_setting(probe, root), "auto path local+auto local+path") &&
                  suits_the_module(probe, version));
    return span_of(stays ? version : "");
}

const char *go_fixed_version(struct probe *probe, const struct program *go) {
    const char *version = program_version(probe, go), *path = NULL;
    if (!version || file_resolve(probe->system, go->target, &path) != 0)
        return NULL;
    const char *root = path_parent(probe, path_parent(probe, path));
    return root && never_switches(probe, root, version) ? version : NULL;
}
