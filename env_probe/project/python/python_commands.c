#include "env_probe/project/python/python_commands.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/project/project.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_NAMED = 20, MAX_ENVIRONMENTS = 1000 };

struct plan {
    struct probe *probe;
    const struct checkout *checkout;
    const struct python_project *files;
};

static bool is_django(const struct plan *plan) {
    return checkout_has_file(plan->probe, plan->checkout, "manage.py") &&
           !texts_has(&plan->files->packages, "pytest_django");
}

static bool needs_pytest(const struct plan *plan) {
    return plan->files->has_tests && !is_django(plan);
}

static bool is_filled(const struct plan *plan, const struct python *python, bool with_project,
                      bool with_pytest) {
    struct python_path path =
        python_path_of(python, &(struct python_launch){.ignores_variables = true});
    for (size_t i = 0; i < plan->files->packages.count; i++)
        if (!python_has_dist(&path, plan->files->packages.items[i]))
            return false;
    return python->library && (!with_pytest || python_has_dist(&path, "pytest")) &&
           (!with_project || python_imports_from(&path, plan->checkout->directory));
}

static struct python python_of_venv(struct probe *probe, const struct venv *venv) {
    return venv->path ? python_at(probe->real, "python", venv_python(probe, venv))
                      : (struct python){.tree = probe->real};
}

/* " WORDS NAME", or "" without a name. */
static const char *option(const struct plan *plan, const char *words, const char *name) {
    return name ? arena_format(&plan->probe->arena, " %s %s", words, name) : "";
}

static struct python_setup with_uv(const struct plan *plan) {
    struct probe *probe = plan->probe;
    const struct python_project *files = plan->files;
    const char *group = text_is(files->group, "dev") ? NULL : files->group;
    const char *sets = arena_format(&probe->arena, "%s%s", option(plan, "--extra", files->extra),
                                    option(plan, "--group", group));
    struct venv own = venv_of_project(probe, plan->checkout);
    struct python python = python_of_venv(probe, &own);
    bool has_pytest = !needs_pytest(plan) || texts_has(&files->packages, "pytest");
    bool installs = files->is_installable && toml_has(&files->settings, "build-system");
    return (struct python_setup){
        .line = arena_format(&probe->arena, "uv sync%s", sets),
        .is_done = is_filled(plan, &python, installs, false),
        .python = arena_format(&probe->arena, "uv run%s%s python", sets,
                               has_pytest ? "" : " --with pytest"),
        .venv = own.relative ? own.relative : ".venv",
        .manager = "uv",
        .installs_project = installs,
    };
}

static const char *poetry_environments(struct probe *probe) {
    const char *named = variable_nonempty(probe, "POETRY_VIRTUALENVS_PATH");
    const char *cache = variable_nonempty(probe, "POETRY_CACHE_DIR");
    const char *caches = variable_nonempty(probe, "XDG_CACHE_HOME");
    const char *home = variable_nonempty(probe, "HOME");
    if (!caches && home)
        caches = path_in(probe, home, probe->platform == SYS_DARWIN ? "Library/Caches" : ".cache");
    if (!cache && caches)
        cache = path_in(probe, caches, "pypoetry");
    return named || !cache ? named : path_in(probe, cache, "virtualenvs");
}

/*
 * Poetry uses the project's venv, the active one, or one in its cache that has the project's name.
 */
static bool poetry_has_run(const struct plan *plan) {
    struct probe *probe = plan->probe;
    const char *folder = poetry_environments(probe);
    struct texts names = {0}, venvs = {0};
    texts_add(&probe->arena, &venvs, venv_of_project(probe, plan->checkout).path);
    texts_add(&probe->arena, &venvs, variable_nonempty(probe, "VIRTUAL_ENV"));
    if (folder && plan->files->name)
        (void)file_list(probe->real, folder, MAX_ENVIRONMENTS, &names);
    for (size_t i = 0; i < names.count; i++)
        if (span_starts(span_of(python_dist_name(&probe->arena, span_of(names.items[i]))),
                        plan->files->name))
            texts_add(&probe->arena, &venvs, path_in(probe, folder, names.items[i]));
    for (size_t i = 0; i < venvs.count; i++) {
        struct python python = python_of_venv(probe, &(struct venv){.path = venvs.items[i]});
        if (is_filled(plan, &python, plan->files->is_installable, needs_pytest(plan)))
            return true;
    }
    return false;
}

static bool poetry_installs_pytest(const struct plan *plan) {
    const struct texts *keys = &plan->files->settings.keys;
    for (size_t i = 0; i < keys->count; i++)
        if (span_starts(span_of(keys->items[i]), "tool.poetry.") &&
            span_ends(span_of(keys->items[i]), "dependencies.pytest"))
            return true;
    return texts_has(&plan->files->packages, "pytest");
}

static struct python_setup with_poetry(const struct plan *plan) {
    return (struct python_setup){
        .line = arena_format(&plan->probe->arena, "poetry install%s",
                             option(plan, "--extras", plan->files->extra)),
        .is_done = poetry_has_run(plan),
        .python = "poetry run python",
        .manager = "poetry",
        .installs_project = plan->files->is_installable,
    };
}

/* pip cannot install the dependencies of pyproject.toml without the project, except by name. */
static const struct texts *packages_to_name(const struct python_project *files) {
    if (files->is_installable || files->requirement_files.count)
        return NULL;
    return files->extra ? &files->packages : &files->dependencies;
}

/* pip would take a workspace's own member from the index, and names alone would drop a version. */
static bool is_beyond_pip(const struct python_project *files) {
    const struct texts *named = packages_to_name(files);
    return toml_has(&files->settings, "project") &&
           (toml_has(&files->settings, "tool.uv.sources") ||
            (named && (files->has_limits || named->count > MAX_NAMED)));
}

/* What follows `pip install`. It is empty if there is nothing to install. */
static const char *pip_arguments(const struct plan *plan) {
    struct arena *arena = &plan->probe->arena;
    const struct python_project *files = plan->files;
    const struct texts *named = packages_to_name(files);
    struct texts words = {0};
    if (files->is_installable)
        texts_add(arena, &words,
                  files->extra ? arena_format(arena, "-e \".[%s]\"", files->extra) : "-e .");
    else if (is_beyond_pip(files))
        texts_add(
            arena, &words,
            arena_format(arena, "-r pyproject.toml%s", option(plan, "--extra", files->extra)));
    if (files->group)
        texts_add(arena, &words, arena_format(arena, "--group %s", files->group));
    for (size_t i = 0; i < files->requirement_files.count; i++)
        texts_add(arena, &words,
                  arena_format(arena, "-r %s",
                               shell_path(plan->probe, files->requirement_files.items[i])));
    for (size_t i = 0; named && !is_beyond_pip(files) && i < named->count && i < MAX_NAMED; i++)
        texts_add(arena, &words, named->items[i]);
    for (size_t i = 0; i < files->poetry_tools.count && i < MAX_NAMED; i++)
        texts_add(arena, &words, files->poetry_tools.items[i]);
    if (needs_pytest(plan) && !texts_has(&files->packages, "pytest"))
        texts_add_once(arena, &words, "pytest");
    return texts_join(arena, &words, " ");
}

static const char *pip_line(const struct plan *plan, const char *install, const char *python,
                            const char *arguments) {
    struct arena *arena = &plan->probe->arena;
    const char *last = install;
    for (const char *at = strstr(last, "&& "); at; at = strstr(last, "&& "))
        last = at + strlen("&& ");
    bool is_uv = span_starts(span_of(last), "uv ");
    if (!is_uv && is_beyond_pip(plan->files))
        return arena_format(arena, "%s uv && %s -m uv pip install --python %s %s", install, python,
                            python, arguments);
    /* Only pip 25.1 and later know --group. */
    if (!is_uv && plan->files->group)
        return arena_format(arena, "%s -U pip && %s %s", install, last, arguments);
    return arena_format(arena, "%s %s", install, arguments);
}

static struct python_setup with_pip(const struct plan *plan) {
    struct probe *probe = plan->probe;
    bool installs = plan->files->is_installable;
    struct python python = python_find(probe);
    struct venv own = venv_of_project(probe, plan->checkout);
    struct python inner = python_of_venv(probe, &own);
    const char *arguments = pip_arguments(plan);
    bool has_own = inner.library && venv_python_line(probe, &own, "-V") &&
                   !(python.prefix && file_is_same(probe->real, python.prefix, own.path));
    bool is_own_filled = has_own && is_filled(plan, &inner, installs, needs_pytest(plan));
    bool is_path_filled = !is_own_filled && is_filled(plan, &python, installs, needs_pytest(plan));
    struct python_setup setup = {.is_done = is_own_filled || is_path_filled || !*arguments,
                                 .python = python.name,
                                 .installs_project = installs};
    /* The system's Python is shared with other programs, so it is the last choice. */
    bool prefers_path = is_path_filled || (!has_own && python.kind != PYTHON_SYSTEM);
    struct python_install install = {prefers_path ? python_install_for_itself(&python) : NULL,
                                     NULL};
    if (!install.command && !is_path_filled && python.kind != PYTHON_UNKNOWN)
        install = python_install_in_project(&python, plan->checkout);
    if (!install.command && !is_own_filled)
        install.command = python_install_for_itself(&python);
    if (is_own_filled)
        install.other_python = venv_python(probe, &(struct venv){.path = own.relative});
    if (install.other_python && (*arguments || has_own)) {
        setup.python = shell_path(probe, install.other_python);
        setup.venv = venv_folder_of(probe, install.other_python);
    }
    setup.line = install.command && *arguments
                     ? pip_line(plan, install.command, setup.python, arguments)
                     : NULL;
    return setup;
}

static bool is_found(struct probe *probe, const char *name) {
    return program_find(probe, name).state == PROGRAM_FOUND;
}

struct python_setup python_setup_of(struct probe *probe, const struct checkout *checkout,
                                    const struct python_project *files) {
    const struct plan plan = {probe, checkout, files};
    if (!files->is_there || files->settings.is_malformed)
        return (struct python_setup){0};
    if (checkout_has_file(probe, checkout, "uv.lock") && is_found(probe, "uv"))
        return with_uv(&plan);
    bool is_for_poetry = checkout_has_file(probe, checkout, "poetry.lock") ||
                         toml_has(&files->settings, "tool.poetry");
    if (is_for_poetry && (!needs_pytest(&plan) || poetry_installs_pytest(&plan)) &&
        is_found(probe, "poetry"))
        return with_poetry(&plan);
    return with_pip(&plan);
}

static const char *test_line(const struct plan *plan, const struct python_setup *setup) {
    struct probe *probe = plan->probe;
    const struct python_project *files = plan->files;
    if (is_django(plan))
        return arena_format(&probe->arena, "%s manage.py test", setup->python);
    if (!files->has_tests)
        return NULL;
    bool needs_src = !setup->installs_project && checkout_has_folder(probe, plan->checkout, "src");
    /* `python -m` puts the checkout first on sys.path, which `pytest` alone does not. */
    return arena_format(&probe->arena, "%s -m pytest%s%s%s", setup->python,
                        needs_src ? " -o pythonpath=src" : "", files->tests ? " " : "",
                        files->tests ? files->tests : "");
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    struct python_project files = python_project_of(probe, checkout);
    struct python_setup setup = python_setup_of(probe, checkout, &files);
    project->setup.text = setup.line;
    project->is_set_up = setup.is_done;
    if (files.settings.is_malformed)
        project->obstacle = "pyproject.toml is malformed or too large";
    if (setup.python && (setup.is_done || setup.line)) {
        project->test.text = test_line(&(struct plan){probe, checkout, &files}, &setup);
        project->manager = setup.manager ? setup.manager : "pip";
    } else if (!python_find(probe).name) {
        project_needs(project, "python3");
    } else if (!project->obstacle) {
        project->obstacle = "no way to install Python packages was found";
    }
}

const struct ecosystem python_ecosystem = {
    "python", "Python", "pyproject.toml setup.py requirements.txt requirements-dev.txt pytest.ini",
    describe, NULL};
