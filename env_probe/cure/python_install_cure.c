/* How Python packages are installed, and the cure for a missing program that one of them brings. */
#include "env_probe/cure/python_cure.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

static const char also_modules[] = "pytest mypy black flake8 pylint tox ruff coverage uv";

/* A fix that fills another environment than the one in use must say which. */
static const char *with_place(struct probe *probe, const char *why, const char *other_python) {
    if (!other_python)
        return why;
    bool is_path = span_ends(span_of(other_python), "/bin/python");
    return is_path
               ? arena_format(&probe->arena, "%s; the fix installs into %s", why,
                              venv_folder_of(probe, other_python))
               : arena_format(&probe->arena, "%s; the fix installs for `%s`", why, other_python);
}

static const char *other_python_of(const struct site *site, const struct python_project *owner,
                                   const struct python *python) {
    return python_is_same(python, &owner->python) ? NULL : python_run_from(owner, site->start);
}

struct cure cure_by_python_setup(const struct site *site, const struct python_project *owner,
                                 const struct python *python, const char *why) {
    const struct project *project = owner ? owner->project : NULL;
    const char *line =
        project && !project->is_set_up ? project_typed(project, project->setup, site->start) : NULL;
    if (!line)
        return (struct cure){0};
    return (struct cure){with_place(site->probe, why, other_python_of(site, owner, python)),
                         .fix = line};
}

static struct cure by_manager(const struct site *site, const struct python_project *owner,
                              const char *why, const char *packages) {
    struct arena *arena = &site->probe->arena;
    const char *add = python_add_line(owner, packages, site->start);
    const char *once = python_run_with(owner, packages, site->start);
    if (!add)
        return (struct cure){.why = why};
    return (struct cure){
        why,
        .fix =
            once ? arena_format(
                       arena,
                       "for one run use `%s`, or add it to the project and its lock file with `%s`",
                       once, add)
                 : arena_format(arena, "add it to the project and its lock file with `%s`", add)};
}

static struct cure by_pip(const struct site *site, const struct python *python, const char *command,
                          const char *why, const char *packages) {
    /* A venv where the step ran is filled; a new one is made where the line began. */
    bool has_venv = !command && venv_of_project(site->probe, &site->checkout).path;
    struct site there = has_venv ? *site : site_in(*site, site->start);
    struct python_install install = {command, NULL};
    if (!command && python->kind != PYTHON_UNKNOWN)
        install = python_install_in_project(python, &there.checkout);
    const char *line = install.command
                           ? arena_format(&site->probe->arena, "%s %s", install.command, packages)
                           : NULL;
    return (struct cure){with_place(site->probe, why, install.other_python),
                         .fix = site_in_folder(&there, line)};
}

struct cure cure_by_python_index(const struct site *site, const struct python_project *owner,
                                 const struct python *python, const char *why,
                                 const char *packages) {
    if (!owner || !python_is_owned(owner, python))
        return by_pip(site, python, python_install_for_itself(python), why, packages);
    if (owner->packages.owner != OWNER_PIP)
        return by_manager(site, owner, why, packages);
    return (struct cure){with_place(site->probe, why, other_python_of(site, owner, python)),
                         .fix = python_add_line(owner, packages, site->start)};
}

const char *cure_by_pip(const struct python *python) {
    struct arena *arena = &python->tree.probe->arena;
    struct python_install install = python_advice(python);
    if (!install.command)
        return NULL;
    const char *fix = arena_format(arena, "install with `%s NAME`", install.command);
    return install.other_python
               ? arena_format(arena, "%s, and then use %s", fix, install.other_python)
               : fix;
}

/* opencv-python, opencv-contrib-python and opencv-python-headless all bring cv2, and clash. */
const char *python_listed_package(const struct python_project *owner, const char *package) {
    if (!owner)
        return NULL;
    struct arena *arena = &owner->manifest.probe->arena;
    const char *name = python_dist_name(arena, span_of(package));
    const struct texts *listed = &owner->packages.names;
    if (texts_has(listed, name) || (text_is(name, "pytest") && owner->tests.use_pytest))
        return name;
    struct span family = {name, strcspn(name, "_")};
    for (size_t i = 0; i < listed->count && span_among(family, "opencv psycopg2"); i++)
        if (strncmp(listed->items[i], name, family.length) == 0)
            return listed->items[i];
    return NULL;
}

static bool is_own_program(const struct python_project *owner, const char *name,
                           const char *package) {
    const struct python_manifest *manifest = &owner->manifest;
    struct arena *arena = &manifest->probe->arena;
    const char *dist = python_dist_name(arena, span_of(package ? package : name));
    return toml_has(&manifest->settings, arena_format(arena, "project.scripts.%s", name)) ||
           toml_has(&manifest->settings, arena_format(arena, "tool.poetry.scripts.%s", name)) ||
           (package && (text_is(manifest->name, dist) ||
                        (manifest->is_installable &&
                         python_home_of(manifest->probe, &manifest->checkout, dist))));
}

/* One in the checkout is found with the project's other programs, in places.c. */
static struct cure by_outside_environment(const struct site *site,
                                          const struct python_project *owner, const char *name) {
    struct probe *probe = site->probe;
    const char *folder = owner ? owner->project->environment : NULL;
    if (!folder || !owner->runner || path_is_within(folder, site->checkout.top) ||
        !file_is_regular(probe->real, path_in(probe, path_in(probe, folder, "bin"), name)))
        return (struct cure){0};
    return (struct cure){arena_format(&probe->arena,
                                      "it is in %s's environment, which is not on PATH",
                                      owner->project->manager),
                         arena_format(&probe->arena, "put %s before the command", owner->runner),
                         .is_installed = true, .is_news = true};
}

struct cure cure_by_moved_venv(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->checkout);
    struct texts scripts =
        own.path ? venv_scripts(probe, &site->checkout, &own) : (struct texts){0};
    if (!texts_has(&scripts, name) || !venv_was_moved(probe, &site->checkout, &own))
        return (struct cure){0};
    const char *python = site_path(site, venv_python(probe, &own));
    return (struct cure){
        arena_format(&probe->arena,
                     "it is in %s, which was moved, so its activate and scripts use the old path",
                     site_path(site, own.path)),
        text_among(name, also_modules) || text_is(name, "pip")
            ? arena_format(&probe->arena, "use %s -m %s", python, name)
            : NULL,
        .is_installed = true, .is_news = true};
}

static struct cure by_own_manager(const struct site *site, const struct python_project *owner) {
    struct probe *probe = site->probe;
    const struct project *project = owner->project;
    const char *word = owner->manager.typed;
    if (!text_is(site->checkout.directory, project->checkout.directory))
        word =
            shell_path(probe, path_between(probe, site->checkout.directory, owner->manager.path));
    if (!owner->manager.fetch)
        return (struct cure){"the project has a copy of its own", fix_by_word(site, word), word,
                             .is_installed = true};
    return (struct cure){
        arena_format(&probe->arena, "it is not installed; the fix puts it at %s", word),
        .fix =
            project_typed(project, (struct project_line){owner->manager.fetch, NULL}, site->start)};
}

struct cure cure_by_python_package(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    const char *package = python_package_of_program(name);
    const struct python_project *owner = python_project_near(probe, &site->checkout);
    if (owner && owner->manager.path && text_is(owner->project->manager, name))
        return by_own_manager(site, owner);
    bool is_pip = text_among(name, "pip pip3");
    struct cure cure = is_pip ? (struct cure){0} : by_outside_environment(site, owner, name);
    bool is_own = owner && is_own_program(owner, name, package);
    if (cure.why || !(is_own || package || is_pip))
        return cure;
    struct python python = python_find(probe);
    if (is_own)
        return cure_by_python_setup(site, owner, &python,
                                    "it is this project's own, which is not installed");
    if (!package)
        return (struct cure){"it is not on PATH", .fix = cure_by_pip(&python)};
    if (python_listed_package(owner, package))
        cure = cure_by_python_setup(site, owner, &python, "it comes with the project's setup");
    if (cure.fix)
        return cure;
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    if (text_among(name, also_modules) && python_module(&path, name).state == MODULE_FOUND) {
        const char *command =
            arena_format(&probe->arena, "%s -m %s", shell_path(probe, python.name), name);
        return (struct cure){"only its module is installed",
                             arena_format(&probe->arena, "use %s", command), command,
                             .is_installed = true};
    }
    /* For a user, the system's pip would put the program in a folder that PATH may lack. */
    if (python.kind == PYTHON_SYSTEM && !process_is_privileged() &&
        !python_is_owned(owner, &python))
        return by_pip(site, &python, NULL, "it is not installed", package);
    return cure_by_python_index(site, owner, &python, "it is not installed", package);
}
