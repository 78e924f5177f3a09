/* The cures for a missing Python module, and for a missing program that a Python package brings. */
#include "env_probe/detect/cure/places.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/variables.h"

/* A distribution has split these off the standard library, so PyPI does not have them. */
static const char split_off[] = "curses dbm ensurepip idlelib lib2to3 sqlite3 tkinter venv";

/* The nearest Python project, and the site as seen from its folder. */
struct nearest {
    struct site site;
    struct python_project files;
};

static struct nearest nearest_project(const struct site *site) {
    struct nearest found = {.site = *site};
    for (size_t i = 0; i < site->project.folders.count && !found.files.is_there; i++) {
        found.site = site_in(*site, site->project.folders.items[i]);
        found.files = python_project_of(site->probe, &found.site.project);
    }
    if (!found.files.is_there)
        found.site = *site;
    return found;
}

/* The project's `setup`, and then the line in the environment that this fills. May be NULL. */
static const char *fix_by_setup(const struct site *site, const struct nearest *nearest) {
    struct probe *probe = site->probe;
    struct python_setup setup = python_setup_of(probe, &nearest->site.project, &nearest->files);
    const char *line = setup.is_done ? NULL : site_in_folder(&nearest->site, setup.line);
    if (text_among(setup.manager, "poetry"))
        return site_after(site,
                          arena_format(&probe->arena, "%s%s. \"$(%s)/bin/activate\"",
                                       line ? line : "", line ? " && " : "",
                                       site_in_folder(&nearest->site, "poetry env info --path")));
    if (!line || !setup.venv)
        return line;
    const char *venv = nearest->site.project.directory;
    struct texts names = texts_split(&probe->arena, setup.venv, '/');
    for (size_t i = 0; i < names.count && venv; i++)
        venv = text_among(names.items[i], "..") ? path_parent(probe, venv)
                                                : path_in(probe, venv, names.items[i]);
    return venv ? site_with_venv(site, line, venv) : NULL;
}

/* Installs packages from the index, into the project's venv unless this Python takes them. */
static const char *fix_by_install(const struct site *site, const struct python *python,
                                  const char *command, const char *packages) {
    struct probe *probe = site->probe;
    struct site at_start = site_in(*site, site->start);
    struct python_install install = {command, NULL};
    if (!command && python->kind != PYTHON_UNKNOWN)
        install = python_install_in_project(python, &at_start.project);
    if (!install.command)
        return NULL;
    const char *line = arena_format(&probe->arena, "%s %s", install.command, packages);
    if (!install.other_python)
        return line;
    struct venv own = venv_of_project(probe, &at_start.project);
    const char *folder = venv_folder_of(probe, install.other_python);
    return site_with_venv(site, line,
                          text_among(own.relative, folder) ? own.path
                                                           : path_in(probe, site->start, folder));
}

const char *cure_by_pip(const struct python *python, const char *packages) {
    struct probe *probe = python->tree.probe;
    struct python_install install = python_install_advice(python);
    if (!install.command)
        return NULL;
    const char *fix =
        packages ? arena_format(&probe->arena, "%s %s", install.command, packages)
                 : arena_format(&probe->arena, "install packages with `%s`", install.command);
    if (!install.other_python)
        return fix;
    bool needs_shell = host_shell_for(probe, span_of(install.other_python)) == HOST_GIVES_NO_SHELL;
    return arena_format(&probe->arena, "%s (then use %s%s)", fix, install.other_python,
                        needs_shell ? ", and end that line with ;" : "");
}

/* `pip install x` becomes whatever installs x here. */
static struct cure for_pip(const struct site *site, const struct python *python) {
    struct span words = {site->word.start, site->word.length + strlen(" install ")};
    struct python_install install = python_install_advice(python);
    const char *line =
        install.command && site_line_with(site, words, "") && span_ends(words, " install ")
            ? site_line_with(site, words, arena_format(&site->probe->arena, "%s ", install.command))
            : NULL;
    if (line && !install.other_python)
        return (struct cure){.why = "it is not on PATH", .fix = line};
    if (line)
        return (struct cure){
            .why =
                arena_format(&site->probe->arena,
                             "it is not on PATH, and packages go into a venv, whose Python is %s",
                             install.other_python),
            .fix = line};
    const char *fix = cure_by_pip(python, NULL);
    return (struct cure){.why = fix ? "it is not on PATH" : NULL, .fix = fix};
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
                                python_project_home_of(probe, &nearest.site.project, dist))));
    bool is_listed = (package && texts_has(&nearest.files.packages, dist)) ||
                     (text_among(name, "pytest") && nearest.files.has_tests);
    const char *fix = is_own || is_listed ? fix_by_setup(site, &nearest) : NULL;
    if (fix)
        return (struct cure){
            .why = is_own ? "it is this project's own, which is not installed"
                          : arena_format(arena, "the project's setup installs %s", package),
            .fix = fix};
    if (is_own || !(package || text_among(name, "pip pip3")))
        return (struct cure){0};
    struct python python = python_find(probe);
    if (!package)
        return for_pip(site, &python);
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    if (text_among(name, "pytest mypy black flake8 pylint tox ruff coverage uv") &&
        python_module(&path, name).state == MODULE_FOUND) {
        const char *command = arena_format(arena, "%s -m %s", python.name, name);
        return (struct cure){"only its module is installed", arena_format(arena, "use %s", command),
                             command, .is_installed = true};
    }
    /* For a user, the system's pip would put the program in a folder that PATH may lack. */
    bool stays_on_path = python.kind != PYTHON_SYSTEM || process_is_privileged();
    fix = fix_by_install(site, &python, stays_on_path ? python_install_for_itself(&python) : NULL,
                         package);
    return (struct cure){.why = fix ? "it is not installed" : NULL, .fix = fix};
}

static struct cure by_project_venv(const struct site *site, const struct python *python,
                                   const struct texts *modules, bool must_be_local) {
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->project);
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
                                             path_between(probe, site->start, own.path),
                                             modules->count == 1 ? "it" : "them"),
                         .fix = site_with_venv(site, NULL, own.path),
                         .replacement = typed,
                         .is_installed = true};
}

/* The folder from which one of the project's own modules is imported, or NULL. */
static const char *home_of(const struct site *site, const char *module) {
    for (size_t i = 0; i < site->project.folders.count; i++) {
        struct site there = site_in(*site, site->project.folders.items[i]);
        const char *home = python_project_home_of(site->probe, &there.project, module);
        if (home)
            return *home == '.' ? there.project.directory
                                : path_in(site->probe, there.project.directory, home);
    }
    return NULL;
}

struct cure cure_by_python_path(const struct site *site, const char *home) {
    struct probe *probe = site->probe;
    const char *folder = site_absolute(site, home);
    const char *rest = variable_nonempty(probe, "PYTHONPATH") ? ":$PYTHONPATH" : "";
    if (!folder)
        return (struct cure){0};
    const char *fix =
        site_after(site, arena_format(&probe->arena, "export PYTHONPATH=\"%s%s\"", folder, rest));
    return (struct cure){"it is this project's own module, and its folder is not on sys.path",
                         .fix = fix ? fix
                                    : arena_format(&probe->arena, "put %s on PYTHONPATH",
                                                   path_between(probe, site->start, home))};
}

static struct cure for_own_module(const struct site *site, const struct nearest *nearest,
                                  const char *home) {
    const struct python_project *files = &nearest->files;
    /* An install covers src/ and the project's namesake. Other folders may be left out of it. */
    const char *packaged = files->name ? home_of(site, files->name) : NULL;
    bool is_packaged = files->is_installable && (!home || !packaged || strcmp(home, packaged) == 0);
    const char *fix = is_packaged ? fix_by_setup(site, nearest) : NULL;
    if (fix)
        return (struct cure){"it is this project's own package, which is not installed",
                             .fix = fix};
    return home ? cure_by_python_path(site, home) : (struct cure){0};
}

/* NOLINTNEXTLINE(misc-no-recursion): it calls itself once, from the folder where the line began. */
static struct cure by_index(const struct site *site, const struct python *python,
                            const struct texts *modules, const struct nearest *nearest) {
    struct arena *arena = &site->probe->arena;
    const char *them = modules->count == 1 ? "it" : "them";
    const char *why = arena_format(arena, "%.100s cannot import %s", python->name, them);
    struct texts packages = {0};
    bool has_unknown = false, has_unlisted = false, has_member = false;
    for (size_t i = 0; i < modules->count; i++) {
        const char *module = modules->items[i];
        if (text_among(module, split_off)) {
            const char *key = arena_format(arena, "python3:%s", module);
            bool is_systems = text_among(python->base, "/usr");
            return (struct cure){
                why, .fix = is_systems ? cure_by_system_package(site->probe, key).fix : NULL};
        }
        const char *package = python_package_of(module);
        const char *dist = python_dist_name(arena, span_of(package ? package : module));
        bool is_listed = texts_has(&nearest->files.packages, dist) ||
                         (text_among(module, "pytest") && nearest->files.has_tests);
        has_member |=
            toml_has(&nearest->files.settings, arena_format(arena, "tool.uv.sources.%s", dist));
        has_unlisted |= package && !is_listed;
        has_unknown |= !package && !is_listed;
        texts_add_once(arena, &packages, package ? package : is_listed ? dist : NULL);
    }
    /* A module that no table knows may well come with one of the project's packages. */
    bool is_for_setup = !has_unlisted && (!has_unknown || nearest->files.packages.count);
    const char *fix = is_for_setup ? fix_by_setup(site, nearest) : NULL;
    if (fix)
        return (struct cure){
            arena_format(arena, "%s, and the project's packages are not installed", why),
            .fix = fix};
    if (has_member) /* The index has another package of that name. */
        return (struct cure){0};
    /* The next command starts afresh, where a relative path to this Python means another. */
    if (strchr(python->name, '/') && !path_is_absolute(python->name) &&
        strcmp(site->start, site->project.directory) != 0) {
        struct python moved = *python;
        moved.name = path_between(site->probe, site->start, python->executable);
        return by_index(&(struct site){site->probe, site_in(*site, site->start).project,
                                       site->start, site->line, .is_posix = site->is_posix},
                        &moved, modules, &(struct nearest){.site = *site});
    }
    if (texts_has(modules, "pip"))
        return (struct cure){why, .fix = cure_by_pip(python, NULL)};
    if (has_unknown)
        return (struct cure){
            arena_format(arena, "%s, and the name of the package to install is unknown", why),
            .fix = cure_by_pip(python, NULL), .knows_no_package = true};
    return (struct cure){why, .fix = fix_by_install(site, python, python_install_for_itself(python),
                                                    texts_join(arena, &packages, " "))};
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
