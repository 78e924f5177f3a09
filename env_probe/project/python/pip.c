/* Where no manager owns a project, pip fills the active environment or a venv of the project's. */
#include "env_probe/project/python/python.h"

#include <errno.h>

#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* pip would take a source of uv's from the index, and cannot install dependencies alone. */
static bool needs_uv(const struct python_project *python) {
    const struct toml *settings = &python->manifest.settings;
    return toml_has(settings, "project") &&
           (toml_has(settings, "tool.uv.sources") || python->packages.are_too_many);
}

/* What follows `pip install`, less the files. It is empty if there is nothing to install. */
static const char *arguments_of(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    struct arena *arena = &probe->arena;
    const struct python_packages *packages = &python->packages;
    const char *itself = "";
    if (python->installs_itself && packages->extras.count)
        itself = arena_format(
            arena, " -e %s",
            shell_word(probe,
                       arena_format(arena, ".[%s]", texts_join(arena, &packages->extras, ","))));
    else if (python->installs_itself)
        itself = " -e .";
    else if (needs_uv(python))
        itself = arena_format(arena, " -r pyproject.toml%s",
                              lines_options(probe, "--extra", &packages->extras));
    return arena_format(arena, "%s%s%s", itself, lines_options(probe, "--group", &packages->groups),
                        lines_options(probe, "", &packages->named));
}

/* The steps that fill an environment, with `install` as its installer. NULL if there are none. */
static const char *fill(struct python_project *python, const char *install) {
    struct probe *probe = python->manifest.probe;
    struct arena *arena = &probe->arena;
    const char *files = lines_options(probe, "-r", &python->packages.files);
    const char *arguments = arguments_of(python), *first = NULL;
    bool is_uv = span_starts(span_of(install), "uv ");
    if (!*files && !*arguments)
        return NULL;
    if (!is_uv && needs_uv(python)) {
        struct manager uv = lines_manager(python, "uv");
        first = uv.fetch;
        install = arena_format(arena, "%s pip install --python %s", uv.typed ? uv.typed : "uv",
                               python->run);
    } else if (!is_uv && python->packages.groups.count) {
        /* Only pip 25.1 and later know --group. */
        first = arena_format(arena, "%s -U pip", install);
        install = arena_format(arena, "%s -m pip install", python->run);
    }
    /*
     * The files go first, on their own. One hash makes pip ask for hashes of all else, and a file
     * that pins a release of the project itself would conflict with the checkout.
     */
    if (*files && *arguments && (python->installs_itself || python->packages.has_hashes)) {
        first = lines_then(arena, first, arena_format(arena, "%s%s", install, files));
        files = "";
    }
    return lines_then(arena, first, arena_format(arena, "%s%s%s", install, files, arguments));
}

static void use(struct python_project *python, const struct python *chosen, const char *install) {
    struct project *project = python->project;
    python->python = *chosen;
    python->run = shell_path(project->probe, chosen->name);
    project->environment = chosen->kind == PYTHON_SYSTEM ? NULL : chosen->prefix;
    project->manager = chosen->kind == PYTHON_CONDA ? "conda" : "pip";
    project->add.text = install;
    project->setup.text = install ? fill(python, install) : NULL;
}

/* The venv of a folder above is another project's, if a manager keeps it to that one's lock file.
 */
static struct python own_python(const struct python_project *python, struct venv *own) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    *own = venv_of_project(probe, checkout);
    const char *holder = path_parent(probe, own->path);
    if (holder && !text_is(holder, checkout->directory)) {
        struct checkout above = checkout_at(probe, *checkout, holder);
        if (checkout_first(probe, &above, "uv.lock poetry.lock", SYS_REGULAR))
            *own = (struct venv){0};
    }
    struct python found =
        environment_python(probe, venv_python_line(probe, own, "-V") ? own->path : NULL);
    found.name = found.library ? environment_path(python, own->path) : NULL;
    return found;
}

/* A usual name for a venv that is not yet taken, or NULL. Poetry, Pipenv and PDM would adopt a
 * .venv. */
static const char *free_folder(const struct python_project *python) {
    static const char *const names[] = {".venv", "venv", "env"};
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    struct sys_file file;
    bool would_be_adopted = toml_has(&python->manifest.settings, "tool.poetry") ||
                            checkout_first(probe, checkout, "Pipfile pdm.lock", SYS_REGULAR);
    for (size_t i = would_be_adopted ? 1 : 0; i < COUNT_OF(names); i++)
        if (file_stat_link(probe->real, path_in(probe, checkout->directory, names[i]), &file) ==
            ENOENT)
            return checkout_is_read_only(probe, checkout) ? NULL : names[i];
    return NULL;
}

static bool use_new_venv(struct python_project *python) {
    struct project *project = python->project;
    struct arena *arena = &project->probe->arena;
    struct base_python base = environment_base(python);
    const char *folder = free_folder(python);
    struct new_venv venv =
        folder ? lines_new_venv(python, &base.python, folder) : (struct new_venv){0};
    if (!venv.make)
        return false;
    const char *path = path_in(project->probe, project->checkout.directory, folder);
    use(python,
        &(struct python){project->probe->real, environment_path(python, path), .kind = PYTHON_VENV,
                         .prefix = path},
        venv.install);
    python->prepare = venv.make;
    if (project->setup.text)
        project->setup.text = lines_then(arena, lines_then(arena, venv.make, project->setup.text),
                                         lines_hide_egg_info(python, folder));
    return true;
}

static bool use_own_venv(struct python_project *python, const struct python *inner,
                         const struct venv *own) {
    struct project *project = python->project;
    struct probe *probe = project->probe;
    bool is_active = python_is_same(inner, &python->on_path);
    const char *install = is_active ? python_install_for_itself(&python->on_path) : NULL;
    install = install ? install : python_install_into(&python->on_path, own);
    if (!install && !project->is_set_up)
        return false;
    use(python, is_active ? &python->on_path : inner, install);
    if (project->setup.text &&
        checkout_has_file(probe, &project->checkout, path_in(probe, own->relative, ".gitignore")))
        project->setup.text = lines_then(&probe->arena, project->setup.text,
                                         lines_hide_egg_info(python, own->relative));
    return true;
}

/* A library often has an environment.yml for its docs, so one is made only if nothing else lists
 * the packages. */
static bool use_conda(struct python_project *python) {
    struct project *project = python->project;
    struct probe *probe = project->probe;
    struct python conda = conda_environment(python);
    const struct python_packages *packages = &python->packages;
    bool has_other_lists = python->installs_itself || packages->names.count > packages->named.count;
    if (!conda.library && !has_other_lists)
        python->prepare = conda_new_environment(python, &conda.prefix);
    if (!conda.prefix)
        return false;
    if (!conda.library)
        conda = (struct python){probe->real, environment_path(python, conda.prefix),
                                .kind = PYTHON_CONDA, .prefix = conda.prefix};
    project->is_set_up = environment_is_filled(python, &conda);
    use(python, &conda,
        arena_format(&probe->arena, "%s -m pip install", shell_path(probe, conda.name)));
    project->setup.text = lines_then(&probe->arena, python->prepare, project->setup.text);
    return true;
}

/* The system's Python and conda's base are shared with other programs. */
static bool may_fill(const struct python_project *python, const struct python *active) {
    struct probe *probe = python->manifest.probe;
    bool is_conda_base = active->kind == PYTHON_CONDA &&
                         file_exists(active->tree, path_in(probe, active->prefix, "condabin"));
    return active->kind != PYTHON_SYSTEM && !is_conda_base && !python->is_path_borrowed &&
           version_fit(python_version(active), python->manifest.requires_python) != VERSION_TOO_OLD;
}

void pip_describe(struct python_project *python) {
    struct project *project = python->project;
    const struct python *active = &python->on_path;
    struct venv own;
    struct python inner = own_python(python, &own);
    if (!inner.library && !(active->kind == PYTHON_VENV && may_fill(python, active)) &&
        use_conda(python))
        return;
    project->is_set_up = environment_is_filled(python, &inner);
    bool needs_nothing = !python->packages.files.count && !*arguments_of(python);
    bool is_active_filled = !project->is_set_up && active->name &&
                            (needs_nothing || environment_is_filled(python, active));
    if (!is_active_filled && inner.library && use_own_venv(python, &inner, &own))
        return;
    project->is_set_up = is_active_filled;
    const char *install = python->is_path_borrowed ? NULL : python_install_for_itself(active);
    bool prefers_active = is_active_filled || (install && may_fill(python, active));
    if (prefers_active || (!use_new_venv(python) && install))
        use(python, active, install);
}
