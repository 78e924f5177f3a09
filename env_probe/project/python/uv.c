/* uv owns a project that has a uv.lock, or is part of a uv workspace. */
#include "env_probe/project/python/python.h"

#include <string.h>

#include "env_probe/base/glob.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_LEVELS = 8, MAX_PATTERN = 200 };

static bool lists(const struct python_manifest *root, const char *key, const char *way) {
    struct texts patterns = toml_values(&root->probe->arena, &root->settings, key);
    for (size_t i = 0; i < patterns.count; i++)
        if (strlen(patterns.items[i]) <= MAX_PATTERN &&
            glob_matches(span_of(patterns.items[i]), span_of(way)))
            return true;
    return false;
}

void uv_find_workspace(struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    if (toml_has(&python->manifest.settings, "tool.uv.workspace")) {
        python->project->workspace = checkout->directory;
        return;
    }
    if (!toml_has(&python->manifest.settings, "project"))
        return;
    for (size_t i = 1; i < checkout->folders.count && i <= MAX_LEVELS; i++) {
        struct checkout above = checkout_at(probe, *checkout, checkout->folders.items[i]);
        if (!checkout_has_file(probe, &above, "pyproject.toml"))
            continue;
        /* As in uv, the nearest manifest above decides. */
        struct python_manifest root = python_manifest_of(probe, &above);
        const char *way = path_between(probe, above.directory, checkout->directory);
        if (lists(&root, "tool.uv.workspace.members", way) &&
            !lists(&root, "tool.uv.workspace.exclude", way)) {
            python->root = root;
            python->project->workspace = above.directory;
        }
        return;
    }
}

static const char *named_environment(const struct python_project *python) {
    struct probe *probe = python->root.probe;
    const char *named = variable_nonempty(probe, "UV_PROJECT_ENVIRONMENT");
    return named && path_is_absolute(named)
               ? named
               : path_in(probe, python->root.checkout.directory, named ? named : ".venv");
}

/* Whether a link or a variable leads uv to an environment that another checkout uses. */
static bool is_misled(const struct python_project *python) {
    struct probe *probe = python->root.probe;
    if (!variable_nonempty(probe, "UV_PROJECT_ENVIRONMENT"))
        return environment_is_linked_out(python);
    struct python named = environment_python(probe, named_environment(python));
    return environment_is_borrowed(python, &named);
}

const char *uv_environment(const struct python_project *python) {
    return is_misled(python) ? path_in(python->root.probe, python->root.checkout.directory, "venv")
                             : named_environment(python);
}

/*
 * uv downloads a Python if none on PATH will do, from a host that a fresh machine often cannot
 * reach. So it is shown one that is here, unless that would overrule the pin for a user of uv.
 */
static const char *python_option(const struct python_project *python, struct manager manager) {
    struct probe *probe = python->manifest.probe;
    struct base_python base = environment_base(python);
    if (python->python.library) {
        base.python = python->python;
        base.python.name = environment_path(python, python->project->environment);
        base.is_on_path = true;
    }
    const char *version = python_version(&base.python);
    bool misses_pin = base.pin && version_fit(version, base.pin) != VERSION_FITS;
    bool is_usable =
        version && version_fit(version, python->manifest.requires_python) != VERSION_TOO_OLD;
    if (!is_usable || (misses_pin ? text_is(manager.typed, "uv") : base.is_on_path))
        return "";
    return arena_format(&probe->arena, " --python %s", shell_path(probe, base.python.name));
}

static const char *set_options(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const struct python_packages *packages = &python->packages;
    return arena_format(
        &probe->arena, "%s%s%s", python->project->workspace ? " --all-packages" : "",
        packages->has_all_extras ? " --all-extras"
                                 : lines_options(probe, "--extra", &packages->extras),
        lines_options(probe, "--group", &packages->groups));
}

/* What the lock file lacks comes by --with, for one run, so the environment need not have it. */
static bool is_filled(const struct python_project *python) {
    struct python_project locked = *python;
    if (python->packages.named.count) {
        locked.tests.use_pytest = false;
        locked.packages.names.count -= python->packages.named.count;
    }
    return environment_is_filled(&locked, &python->python);
}

void uv_describe(struct python_project *python) {
    struct project *project = python->project;
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    project->manager = "uv";
    project->environment = uv_environment(python);
    python->python = environment_python(probe, project->environment);
    project->is_set_up = is_filled(python);
    struct manager manager = python->manager = lines_manager(python, "uv");
    const char *with = lines_options(probe, "--with", &python->packages.named);
    if (lines_go_direct(python, manager) && !*with)
        python->run = environment_typed(python, project->environment);
    if (!manager.typed)
        return;

    const char *uv = is_misled(python)
                         ? arena_format(arena, "UV_PROJECT_ENVIRONMENT=venv %s", manager.typed)
                         : manager.typed;
    const char *frozen = python->lock ? " --frozen" : "";
    const char *with_python = python_option(python, manager);
    const char *options = arena_format(arena, "%s%s", set_options(python), with_python);
    /* A plain sync would remove what the user has added, such as the packages of other extras. */
    const char *inexact = python->python.library ? " --inexact" : "";
    const char *sync = arena_format(arena, "%s sync%s%s%s", uv, frozen, inexact, options);
    const char *venv = path_between(probe, project->checkout.directory, project->environment);
    python->prepare = manager.fetch;
    project->setup.text = lines_then(arena, lines_then(arena, manager.fetch, sync),
                                     lines_hide_egg_info(python, venv));
    project->add.text = arena_format(arena, "%s add%s", uv, with_python);
    /* Without the options of `setup`, a sync on the way could undo it. */
    const char *runner = arena_format(arena, "%s run%s", uv, *options ? " --no-sync" : frozen);
    python->runner = manager.fetch ? NULL : runner;
    if (python->run)
        return;
    project->is_set_up &= !manager.fetch;
    python->run = arena_format(arena, "%s%s python", runner, with);
}
