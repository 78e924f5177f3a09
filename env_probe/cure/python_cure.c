/* The cures for a missing Python module, and for a missing program that a Python package brings. */
#include "env_probe/cure/places.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

/* A distribution has split these off the standard library, so PyPI does not have them. */
static const char split_off[] = "curses dbm ensurepip idlelib lib2to3 sqlite3 tkinter venv";

/* The nearest Python project, and the site as seen from its folder. */
struct nearest {
    struct site site;
    struct python_project files;
};

static struct nearest nearest_project(const struct site *site) {
    struct nearest found = {.site = *site};
    for (size_t i = 0; i < site->checkout.folders.count && !found.files.is_there; i++) {
        found.site = site_in(*site, site->checkout.folders.items[i]);
        found.files = python_project_of(site->probe, &found.site.checkout);
    }
    if (!found.files.is_there)
        found.site = *site;
    return found;
}

/* A fix that fills another environment than the one in use must say which. */
static const char *with_place(struct probe *probe, const char *why, const char *venv) {
    return venv ? arena_format(&probe->arena, "%s; the fix installs into %s", why, venv) : why;
}

static struct cure by_setup(const struct nearest *nearest, const char *why) {
    const struct site *site = &nearest->site;
    struct probe *probe = site->probe;
    struct python_setup setup = python_setup_of(probe, &site->checkout, &nearest->files);
    const char *line = setup.is_done ? NULL : site_in_folder(site, setup.line);
    if (text_is(setup.manager, "poetry") && setup.is_done)
        return (struct cure){"the project's packages are in Poetry's environment",
                             .fix = "put poetry run before it"};
    if (!line)
        return (struct cure){0};
    const char *way = path_between(probe, site->start, site->checkout.directory);
    const char *venv = text_is(setup.manager, "poetry") ? "the environment of `poetry run`"
                       : !setup.venv                    ? NULL
                       : text_is(way, ".")              ? shell_path(probe, setup.venv)
                                           : shell_path(probe, path_in(probe, way, setup.venv));
    return (struct cure){with_place(probe, why, venv), .fix = line};
}

/* Installs packages from the index, into the project's venv unless `command` is given. */
static struct cure by_install(const struct site *site, const struct python *python,
                              const char *command, const char *why, const char *packages) {
    struct probe *probe = site->probe;
    struct site at_start = site_in(*site, site->start);
    struct python_install install = {command, NULL};
    if (!command && python->kind != PYTHON_UNKNOWN)
        install = python_install_in_project(python, &at_start.checkout);
    if (!install.command)
        return (struct cure){.why = why};
    const char *venv = install.other_python
                           ? shell_path(probe, venv_folder_of(probe, install.other_python))
                           : NULL;
    return (struct cure){with_place(probe, why, venv),
                         .fix = site_in_folder(&at_start, arena_format(&probe->arena, "%s %s",
                                                                       install.command, packages))};
}

const char *cure_by_pip(const struct python *python) {
    struct probe *probe = python->tree.probe;
    struct python_install install = python_install_advice(python);
    if (!install.command)
        return NULL;
    const char *fix = arena_format(&probe->arena, "install with `%s NAME`", install.command);
    return install.other_python ? arena_format(&probe->arena, "%s, and then use %s", fix,
                                               shell_path(probe, install.other_python))
                                : fix;
}

struct cure cure_by_python_package(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    struct arena *arena = &probe->arena;
    const char *package = python_package_of_program(name);
    struct nearest nearest = nearest_project(site);
    const struct toml *settings = &nearest.files.settings;
    const char *dist = python_dist_name(arena, span_of(package ? package : name));
    bool is_own = toml_has(settings, arena_format(arena, "project.scripts.%s", name)) ||
                  toml_has(settings, arena_format(arena, "tool.poetry.scripts.%s", name)) ||
                  (package && (text_among(nearest.files.name, dist) ||
                               (nearest.files.is_installable &&
                                python_project_home_of(probe, &nearest.site.checkout, dist))));
    bool is_listed = (package && texts_has(&nearest.files.packages, dist)) ||
                     (text_is(name, "pytest") && nearest.files.has_tests);
    struct cure cure = {0};
    if (is_own || is_listed)
        cure = by_setup(&nearest, is_own ? "it is this project's own, which is not installed"
                                         : "it comes with the project's setup");
    if (cure.fix)
        return cure;
    if (is_own || !(package || text_among(name, "pip pip3")))
        return (struct cure){0};
    struct python python = python_find(probe);
    if (!package)
        return (struct cure){"it is not on PATH", .fix = cure_by_pip(&python)};
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    if (text_among(name, "pytest mypy black flake8 pylint tox ruff coverage uv") &&
        python_module(&path, name).state == MODULE_FOUND) {
        const char *command = arena_format(arena, "%s -m %s", shell_path(probe, python.name), name);
        return (struct cure){"only its module is installed", arena_format(arena, "use %s", command),
                             command, .is_installed = true};
    }
    /* For a user, the system's pip would put the program in a folder that PATH may lack. */
    bool stays_on_path = python.kind != PYTHON_SYSTEM || process_is_privileged();
    return by_install(site, &python, stays_on_path ? python_install_for_itself(&python) : NULL,
                      "it is not installed", package);
}

static struct cure by_project_venv(const struct site *site, const struct python *python,
                                   const struct texts *modules, bool must_be_local) {
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->checkout);
    if (!own.path || venv_is_broken(probe, &own) ||
        (python->prefix && file_is_same(probe->real, python->prefix, own.path)))
        return (struct cure){0};
    const char *typed = venv_python(probe, &(struct venv){.path = own.relative});
    struct python inner = python_at(probe->real, typed, venv_python(probe, &own));
    struct python_path path = python_path_of(&inner, &(struct python_launch){0});
    for (size_t i = 0; i < modules->count; i++) {
        struct python_module module = python_module(&path, modules->items[i]);
        if (module.state != MODULE_FOUND || (must_be_local && module.origin != PYTHON_LOCAL))
            return (struct cure){0};
    }
    return (struct cure){.why = arena_format(&probe->arena, "only the project's %s has %s",
                                             site_path(site, own.path),
                                             modules->count == 1 ? "it" : "them"),
                         .fix = fix_by_venv(site, own.path, "python"),
                         .replacement = shell_path(probe, typed),
                         .is_installed = true,
                         .is_news = true};
}

/* The folder from which one of the project's own modules is imported, or NULL. */
static const char *home_of(const struct site *site, const char *module) {
    for (size_t i = 0; i < site->checkout.folders.count; i++) {
        struct site there = site_in(*site, site->checkout.folders.items[i]);
        const char *home = python_project_home_of(site->probe, &there.checkout, module);
        if (home)
            return *home == '.' ? there.checkout.directory
                                : path_in(site->probe, there.checkout.directory, home);
    }
    return NULL;
}

static struct cure for_own_module(const struct site *site, const struct nearest *nearest,
                                  const char *home) {
    const struct python_project *files = &nearest->files;
    /* An install covers src/ and the project's namesake. Other folders may be left out of it. */
    const char *packaged = files->name ? home_of(site, files->name) : NULL;
    bool is_packaged = files->is_installable && (!home || !packaged || strcmp(home, packaged) == 0);
    struct cure cure = {0};
    if (is_packaged)
        cure = by_setup(nearest, "it is this project's own package, which is not installed");
    if (cure.fix || !home)
        return cure;
    return (struct cure){"it is this project's own module, and its folder is not on sys.path",
                         .fix = fix_by_variable(site, "PYTHONPATH", site_path(site, home))};
}

/* NOLINTNEXTLINE(misc-no-recursion): it calls itself once, from the folder where the line began. */
static struct cure by_index(const struct site *site, const struct python *python,
                            const struct texts *modules, const struct nearest *nearest) {
    struct arena *arena = &site->probe->arena;
    const char *them = modules->count == 1 ? "it" : "them";
    const char *why =
        arena_format(arena, "%s cannot import %s", shell_path(site->probe, python->name), them);
    struct texts packages = {0};
    bool has_unknown = false, has_unlisted = false, has_member = false;
    for (size_t i = 0; i < modules->count; i++) {
        const char *module = modules->items[i];
        if (text_among(module, split_off)) {
            const char *key = arena_format(arena, "python3:%s", module);
            bool is_systems = text_is(python->base, "/usr");
            return (struct cure){
                why, .fix = is_systems ? cure_by_system_package(site->probe, key).fix : NULL};
        }
        const char *package = python_package_of(module);
        const char *dist = python_dist_name(arena, span_of(package ? package : module));
        bool is_listed = texts_has(&nearest->files.packages, dist) ||
                         (text_is(module, "pytest") && nearest->files.has_tests);
        has_member |=
            toml_has(&nearest->files.settings, arena_format(arena, "tool.uv.sources.%s", dist));
        has_unlisted |= package && !is_listed;
        has_unknown |= !package && !is_listed;
        texts_add_once(arena, &packages, package ? package : is_listed ? dist : NULL);
    }
    /* A module that no table knows may well come with one of the project's packages. */
    bool is_for_setup = !has_unlisted && (!has_unknown || nearest->files.packages.count);
    struct cure cure = {0};
    if (is_for_setup)
        cure = by_setup(
            nearest, arena_format(arena, "%s, and the project's packages are not installed", why));
    if (cure.fix)
        return cure;
    if (has_member) /* The index has another package of that name. */
        return (struct cure){0};
    /* The next command starts afresh, where a relative path to this Python means another. */
    if (strchr(python->name, '/') && !path_is_absolute(python->name) &&
        strcmp(site->start, site->checkout.directory) != 0) {
        struct python moved = *python;
        moved.name = path_between(site->probe, site->start, python->executable);
        return by_index(&(struct site){site->probe, site_in(*site, site->start).checkout,
                                       site->start, site->line, .is_posix = site->is_posix},
                        &moved, modules, &(struct nearest){.site = *site});
    }
    if (texts_has(modules, "pip"))
        return (struct cure){why, .fix = cure_by_pip(python)};
    if (has_unknown)
        return (struct cure){
            arena_format(arena, "%s, and the name of the package to install is unknown", why),
            .fix = cure_by_pip(python)};
    return by_install(site, python, python_install_for_itself(python), why,
                      texts_join(arena, &packages, " "));
}

struct cure cure_for_modules(const struct site *site, const struct python *python,
                             const struct texts *modules) {
    struct nearest nearest = nearest_project(site);
    const char *home = NULL;
    bool is_own = false;
    for (size_t i = 0; i < modules->count && !is_own; i++) {
        const char *package = python_package_of(modules->items[i]);
        home = home_of(site, modules->items[i]);
        is_own =
            home || text_among(nearest.files.name,
                               python_dist_name(&site->probe->arena,
                                                span_of(package ? package : modules->items[i])));
    }
    /* A copy of the project's own package from an index would let tests pass on the wrong code. */
    struct cure cure = by_project_venv(site, python, modules, is_own);
    if (cure.why)
        return cure;
    return is_own ? for_own_module(site, &nearest, home)
                  : by_index(site, python, modules, &nearest);
}
