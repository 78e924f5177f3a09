/* pyenv, and rbenv, from which it was forked. The rules are those of their `which` commands. */
#include "env_probe/detect/program/shim_kinds.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/selection.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_SELECTED = 16, MAX_LISTED = 1024 };

static const struct behind unknown = {0};

/* Reads the nearest version file, else the global one. Returns false if we cannot tell which. */
static bool read_selection(const struct shim *shim, const char *start_variable, const char *file,
                           const char **text) {
    if (variable_nonempty(shim->probe, start_variable))
        return false;
    int error = selection_nearest(shim->probe, file, text);
    if (error == ENOENT)
        error = selection_setting(shim->probe, shim->root, "version", text);
    if (error == ENOENT)
        *text = "system";
    /* The managers take a byte order mark for a part of the version. */
    return (!error || error == ENOENT) && !span_starts(span_of(*text), "\xEF\xBB\xBF");
}

static const char *folder_of(const struct shim *shim, const char *version) {
    return arena_format(&shim->probe->arena, "%s/versions/%s", shim->root, version);
}

/* The folder of a version, which may be written with the language before it; or NULL. */
static const char *exact_folder(const struct shim *shim, const char **version,
                                const char *language) {
    if (shim_lacks(shim->probe, folder_of(shim, *version), "") &&
        span_starts(span_of(*version), language))
        *version += strlen(language);
    const char *folder = folder_of(shim, *version);
    return shim_lacks(shim->probe, folder, "") ? NULL : folder;
}

static struct behind try_folder(const struct shim *shim, const char *folder, const char *fault) {
    const char *path = arena_format(&shim->probe->arena, "%s/bin/%s", folder, shim->name);
    return shim_try_file(shim->probe, path, fault);
}

static bool has_hooks_in(const struct shim *shim, const char *folder) {
    const char *hooks = arena_format(&shim->probe->arena, "%s/%s.d", folder, shim->manager);
    return !shim_lacks(shim->probe, hooks, "which") ||
           !shim_lacks(shim->probe, hooks, "version-name");
}

/* A plugin's hook can supply any program. The hooks of pyenv-virtualenv are known. */
static struct behind unless_hooked(const struct shim *shim, struct behind behind) {
    struct probe *probe = shim->probe;
    if (!behind.fault)
        return behind;
    const char *plugins = path_in(probe, shim->root, "plugins");
    struct texts names;
    int error = file_list(probe->system, plugins, MAX_LISTED, &names);
    bool is_hooked = (error && !file_is_absent(error)) || has_hooks_in(shim, shim->root) ||
                     has_hooks_in(shim, "/etc") || has_hooks_in(shim, "/usr/local/etc");
    for (size_t i = 0; !is_hooked && i < names.count; i++)
        is_hooked =
            strcmp(names.items[i], "pyenv-virtualenv") != 0 &&
            has_hooks_in(shim, arena_format(&probe->arena, "%s/%s/etc", plugins, names.items[i]));
    return is_hooked ? unknown : behind;
}

/* pyenv-virtualenv looks for some programs in the Python that an environment was made from. */
static bool may_borrow(const struct shim *shim, const char *folder) {
    const char *text = "";
    if (shim_lacks(shim->probe, folder, "bin/activate") && strcmp(shim->name, "conda") != 0)
        return false;
    (void)selection_setting(shim->probe, folder, "pyvenv.cfg", &text);
    return !span_is(setting_in(text, "include-system-site-packages"), "false") ||
           span_ends(span_of(shim->name), "-config");
}

/* A prefix never selects these: 3.14-dev, 3.14.0rc1, or the free-threaded 3.13.0t. */
static bool is_special_build(const char *name) {
    const char *rest = name + strspn(name, "0123456789.");
    return span_among((struct span){rest, strcspn(rest, "0123456789")}, "a b rc t -dev");
}

/* The newest release of which `prefix` is the start: ENOENT for none, EINVAL if we cannot tell. */
static int newest_release(const struct shim *shim, const char *prefix, const char **folder) {
    struct texts names;
    const char *best = NULL;
    size_t length = strlen(prefix);
    int error = file_list(shim->probe->system, folder_of(shim, ""), MAX_LISTED, &names);
    if ((error && !file_is_absent(error)) || span_ends(span_of(prefix), "t"))
        return EINVAL;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strncmp(name, prefix, length) != 0 || (name[length] != '.' && name[length] != '-') ||
            is_special_build(name))
            continue;
        enum pin_verdict verdict = best ? pin_compare(name, best) : PIN_NEWER;
        if (verdict == PIN_UNDECIDED)
            return EINVAL;
        best = verdict == PIN_OLDER ? best : name;
    }
    *folder = best ? folder_of(shim, best) : NULL;
    return best ? 0 : ENOENT;
}

static struct behind try_python(const struct shim *shim, const char *version) {
    static const char lacks_it[] = "the Python that pyenv selects here does not have it";
    if (strcmp(version, "system") == 0)
        return shim_try_system(shim, lacks_it);
    if (!shim_is_safe_version(version))
        return unknown;
    const char *folder = exact_folder(shim, &version, "python-");
    int error = folder ? 0 : newest_release(shim, version, &folder);
    if (error)
        return (struct behind){.fault = error == ENOENT
                                            ? "the Python that pyenv selects here is not installed"
                                            : NULL};
    struct behind behind = try_folder(shim, folder, lacks_it);
    return behind.fault && may_borrow(shim, folder) ? unknown : behind;
}

struct behind behind_pyenv(const struct shim *shim) {
    struct arena *arena = &shim->probe->arena;
    const char *text = variable_nonempty(shim->probe, "PYENV_VERSION");
    struct texts versions = {0};
    if (text)
        versions = texts_split(arena, text, ':');
    else if (read_selection(shim, "PYENV_DIR", ".python-version", &text))
        versions = pins_in_version_file(arena, text);
    else
        return unknown;
    if (versions.count > MAX_SELECTED)
        return unknown;
    texts_add(arena, &versions, "system");
    const char *first_fault = NULL;
    for (size_t i = 0; i < versions.count; i++) {
        struct behind behind = try_python(shim, versions.items[i]);
        if (!behind.fault)
            return behind;
        first_fault = first_fault ? first_fault : behind.fault;
    }
    return unless_hooked(shim, (struct behind){.fault = first_fault});
}

/* Newer releases of rbenv also look among the gems that the user installed elsewhere. */
static bool has_user_gems(struct probe *probe) {
    const char *home = variable_nonempty(probe, "HOME");
    return variable_nonempty(probe, "GEM_HOME") || !shim_lacks(probe, home, ".gem/ruby") ||
           !shim_lacks(probe, home, ".local/share/gem/ruby");
}

static struct behind try_ruby(const struct shim *shim, const char *version) {
    static const char lacks_it[] = "the Ruby that rbenv selects here does not have it";
    bool is_system = strcmp(version, "system") == 0;
    const char *folder = is_system ? NULL : exact_folder(shim, &version, "ruby-");
    if (!is_system && !folder)
        return (struct behind){.fault = "the Ruby that rbenv selects here is not installed"};
    struct behind behind =
        is_system ? shim_try_system(shim, lacks_it) : try_folder(shim, folder, lacks_it);
    return behind.fault && has_user_gems(shim->probe) ? unknown : behind;
}

struct behind behind_rbenv(const struct shim *shim) {
    const char *text = variable_nonempty(shim->probe, "RBENV_VERSION");
    if (!text && !read_selection(shim, "RBENV_DIR", ".ruby-version", &text))
        return unknown;
    /* rbenv's releases differ on a file that does not start with a version. */
    const char *version = arena_copy(&shim->probe->arena, text, strcspn(text, " \t\r\n"));
    return shim_is_safe_version(version) ? unless_hooked(shim, try_ruby(shim, version)) : unknown;
}
