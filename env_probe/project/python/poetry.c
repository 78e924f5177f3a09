/* Poetry owns a project that has a poetry.lock. Its environment is mostly in Poetry's cache. */
#include "env_probe/project/python/python.h"

#include <string.h>

#include "env_probe/base/sha256.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_ENVIRONMENTS = 5000, HASH_LETTERS = 8 };

/* One of Poetry's own folders, by the rules of platformdirs. */
static const char *user_folder(struct probe *probe, const char *variable, const char *usual,
                               const char *on_macos) {
    const char *named = variable_nonempty(probe, variable);
    const char *home = variable_nonempty(probe, "HOME");
    if (!named && home)
        named = path_in(probe, home, probe->platform == SYS_DARWIN ? on_macos : usual);
    return named ? path_in(probe, named, "pypoetry") : NULL;
}

static struct toml toml_in(struct probe *probe, const char *folder, const char *name) {
    const char *text = "";
    if (folder)
        (void)file_text(probe->real, path_in(probe, folder, name), &text);
    return toml_parse(&probe->arena, span_of(text));
}

static struct toml user_settings(struct probe *probe) {
    const char *folder = variable_nonempty(probe, "POETRY_CONFIG_DIR");
    if (!folder)
        folder = user_folder(probe, "XDG_CONFIG_HOME", ".config", "Library/Application Support");
    return toml_in(probe, folder, "config.toml");
}

static const char *setting(struct probe *probe, const char *variable, const struct toml *file,
                           const char *key) {
    const char *value = variable_nonempty(probe, variable);
    return value ? value : toml_value(file, key);
}

/* The project's poetry.toml is untrusted, so it is asked for switches, and never for a path. */
static bool is_switched_off(const struct python_project *python, const struct toml *user,
                            const char *variable, const char *key) {
    struct probe *probe = python->manifest.probe;
    struct toml local = toml_parse(
        &probe->arena, span_of(checkout_read(probe, &python->manifest.checkout, "poetry.toml")));
    const char *value = setting(probe, variable, toml_has(&local, key) ? &local : user, key);
    return value && span_among_any_case(span_of(value), "false 0");
}

static const char *cache_of(struct probe *probe, const struct toml *user) {
    const char *named = setting(probe, "POETRY_VIRTUALENVS_PATH", user, "virtualenvs.path");
    if (named && path_is_absolute(named))
        return named;
    const char *cache = setting(probe, "POETRY_CACHE_DIR", user, "cache-dir");
    cache = cache ? cache : user_folder(probe, "XDG_CACHE_HOME", ".cache", "Library/Caches");
    return cache ? path_in(probe, cache, "virtualenvs") : NULL;
}

/* An environment is called NAME-HASH-py3.12, by the URL-safe base64 of its project's path. */
static const char *mark_of(struct probe *probe, const char *directory) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    uint8_t digest[SHA256_SIZE];
    sha256(span_of(directory), digest);
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bits; i++)
        bits = bits << 8 | digest[i];
    char hash[HASH_LETTERS + 1] = "";
    for (size_t i = 0; i < HASH_LETTERS; i++, bits <<= 6)
        hash[i] = letters[bits >> 58];
    return arena_format(&probe->arena, "-%s-py", hash);
}

/* Of several, Poetry takes the one that `poetry env use` chose, else that of the Python on PATH. */
static const char *in_cache(const struct python_project *python, const struct toml *user) {
    struct probe *probe = python->manifest.probe;
    const char *cache = cache_of(probe, user), *found = NULL;
    const char *mark = mark_of(probe, python->manifest.checkout.directory);
    struct texts names = {0};
    if (cache)
        (void)file_list(probe->real, cache, MAX_ENVIRONMENTS, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *at = strstr(name, mark);
        if (!at)
            continue;
        struct toml choices = toml_in(probe, cache, "envs.toml");
        const char *chosen =
            toml_value(&choices, arena_format(&probe->arena, "%.*s.minor",
                                              (int)(at - name) + 1 + HASH_LETTERS, name));
        if (!found || text_is(chosen ? chosen : python->on_path.series, at + strlen(mark)))
            found = path_in(probe, cache, name);
    }
    return found;
}

const char *poetry_activated(struct probe *probe) {
    const char *venv = variable_nonempty(probe, "VIRTUAL_ENV");
    if (text_is(variable_nonempty(probe, "CONDA_DEFAULT_ENV"), "base"))
        return NULL;
    return venv ? venv : variable_nonempty(probe, "CONDA_PREFIX");
}

static bool is_activated_borrowed(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    struct python active = environment_python(probe, poetry_activated(probe));
    return environment_is_borrowed(python, &active);
}

const char *poetry_environment(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    if (poetry_activated(probe) && !is_activated_borrowed(python))
        return poetry_activated(probe);
    struct toml user = user_settings(probe);
    if (checkout_has_folder(probe, checkout, ".venv") &&
        !is_switched_off(python, &user, "POETRY_VIRTUALENVS_IN_PROJECT", "virtualenvs.in-project"))
        return path_in(probe, checkout->directory, ".venv");
    if (is_switched_off(python, &user, "POETRY_VIRTUALENVS_CREATE", "virtualenvs.create"))
        return python->on_path.prefix;
    return in_cache(python, &user);
}

/* What keeps Poetry from installing this checkout into another's environment. */
static const char *guard_of(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const char *unset = variable_nonempty(probe, "CONDA_PREFIX")
                            ? "env -u VIRTUAL_ENV -u CONDA_PREFIX "
                            : "env -u VIRTUAL_ENV ";
    return arena_format(&probe->arena, "%s%s", is_activated_borrowed(python) ? unset : "",
                        environment_is_linked_out(python) ? "POETRY_VIRTUALENVS_IN_PROJECT=false "
                                                          : "");
}

static const char *setup_of(const struct python_project *python, const char *poetry) {
    struct probe *probe = python->manifest.probe;
    struct arena *arena = &probe->arena;
    const struct python_packages *packages = &python->packages;
    struct base_python base = environment_base(python);
    const char *choose =
        python->project->environment || base.is_on_path
            ? NULL
            : arena_format(arena, "%s env use %s", poetry, shell_path(probe, base.python.name));
    const char *install =
        arena_format(arena, "%s install%s%s%s", poetry,
                     python_lacks_poetrys_package(&python->manifest) ? " --no-root" : "",
                     packages->has_all_extras ? " --all-extras"
                                              : lines_options(probe, "--extras", &packages->extras),
                     lines_options(probe, "--with", &packages->groups));
    /* `poetry add` would rewrite the lock file, and `poetry install` leaves these in place. */
    const char *more = packages->named.count
                           ? arena_format(arena, "%s run python -m pip install%s", poetry,
                                          lines_options(probe, "", &packages->named))
                           : NULL;
    return lines_then(arena, lines_then(arena, choose, install), more);
}

void poetry_describe(struct python_project *python) {
    struct project *project = python->project;
    struct arena *arena = &project->probe->arena;
    project->manager = "poetry";
    project->environment = poetry_environment(python);
    python->python = environment_python(project->probe, project->environment);
    project->is_set_up = environment_is_filled(python, &python->python);
    struct manager manager = python->manager = lines_manager(python, "poetry");
    if (lines_go_direct(python, manager))
        python->run = environment_typed(python, project->environment);
    if (!manager.typed)
        return;
    const char *poetry = arena_format(arena, "%s%s", guard_of(python), manager.typed);
    python->prepare = manager.fetch;
    project->setup.text = lines_then(arena, manager.fetch, setup_of(python, poetry));
    project->add.text = arena_format(arena, "%s add", poetry);
    python->runner = manager.fetch ? NULL : arena_format(arena, "%s run", poetry);
    if (!python->run)
        python->run = arena_format(arena, "%s run python", poetry);
}
