/* The cure for a missing Python module. */
#include "env_probe/cure/python_cure.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/project/subprojects.h"
#include "env_probe/read/path.h"

/* A distribution has split these off the standard library, so PyPI does not have them. */
static const char split_off[] = "curses dbm ensurepip idlelib lib2to3 sqlite3 tkinter venv";

struct lack {
    const struct site *site;
    const struct python *python;
    const struct texts *modules;
    const struct python_project *owner; /* May be NULL. */
    const char *them;                   /* "it" or "them" */
};

/* A copy of the project's own package from an index would let tests pass on the wrong code. */
static bool has_all(const struct lack *lack, const struct python *other, bool must_be_local) {
    if (!other->library || python_is_same(other, lack->python))
        return false;
    struct python_path path = python_path_of(other, &(struct python_launch){0});
    for (size_t i = 0; i < lack->modules->count; i++) {
        struct python_module module = python_module(&path, lack->modules->items[i]);
        if (module.state != MODULE_FOUND || (must_be_local && module.origin != PYTHON_LOCAL))
            return false;
    }
    return true;
}

static struct cure by_project_venv(const struct lack *lack, bool must_be_local) {
    const struct site *site = lack->site;
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->checkout);
    struct python inner = environment_python(probe, own.path);
    if (!has_all(lack, &inner, must_be_local))
        return (struct cure){0};
    const char *typed = venv_python(probe, &(struct venv){.path = own.relative});
    return (struct cure){.why = arena_format(&probe->arena, "only the project's %s has %s",
                                             site_path(site, own.path), lack->them),
                         .fix = fix_by_venv(site, own.path, "python"),
                         .replacement = shell_path(probe, typed),
                         .is_installed = true,
                         .is_news = true};
}

/* For an environment that is no venv of the project's, as in Poetry's cache. */
static struct cure by_managers_environment(const struct lack *lack, bool must_be_local) {
    const struct site *site = lack->site;
    const struct python_project *owner = lack->owner;
    if (!owner || !owner->runner || !has_all(lack, &owner->python, must_be_local))
        return (struct cure){0};
    const char *run = python_run_from(owner, site->checkout.directory);
    const char *fix = run ? fix_by_word(site, run) : NULL;
    return (struct cure){
        .why = arena_format(&site->probe->arena, "only %s's environment has %s",
                            owner->project->manager, lack->them),
        .fix = fix ? fix
                   : arena_format(&site->probe->arena, "put %s before the command", owner->runner),
        .replacement = run,
        .is_installed = true,
        .is_news = true};
}

static const char *home_in(const struct site *site, const char *folder, const char *module) {
    struct site there = site_in(*site, folder);
    const char *home = python_home_of(site->probe, &there.checkout, module);
    return !home ? NULL : *home == '.' ? folder : path_in(site->probe, folder, home);
}

/* The folder from which one of the checkout's own modules is imported, or NULL. */
static const char *home_of(const struct site *site, const char *module) {
    const char *home = NULL;
    for (size_t i = 0; i < site->checkout.folders.count && !home; i++)
        home = home_in(site, site->checkout.folders.items[i], module);
    return home;
}

/* The same, in the projects below a monorepo's root. Only what they ship counts. */
static const char *home_in_subprojects(const struct site *site, const char *module) {
    struct subprojects found = subprojects_find(site->probe, &site->checkout);
    for (size_t i = 0; i < found.count; i++) {
        const char *home = home_in(site, found.items[i].path, module);
        struct site there = site_in(*site, found.items[i].path);
        struct python_manifest manifest =
            home ? python_manifest_of(site->probe, &there.checkout) : (struct python_manifest){0};
        if (manifest.name && text_is(python_main_module(&manifest), module))
            return home;
    }
    return NULL;
}

static struct cure by_python_path(const struct site *site, const char *home) {
    return (struct cure){"it is this project's own module, and its folder is not on sys.path",
                         .fix = fix_by_variable(site, "PYTHONPATH", site_path(site, home))};
}

static struct cure for_own_module(const struct lack *lack, const char *home) {
    const struct python_project *owner = lack->owner;
    /* An install covers src/ and the project's namesake. Other folders may be left out of it. */
    const char *packaged =
        owner && owner->manifest.name ? home_of(lack->site, owner->manifest.name) : NULL;
    struct cure cure = {0};
    if (owner && owner->installs_itself && (!home || !packaged || text_is(home, packaged)))
        cure = cure_by_python_setup(lack->site, owner, lack->python,
                                    "it is this project's own package, which is not installed");
    return cure.fix || !home ? cure : by_python_path(lack->site, home);
}

/* Whether `setup` may well bring them: a lock file has far more than the manifest lists. */
static bool is_for_setup(const struct lack *lack) {
    const struct python_project *owner = lack->owner;
    for (size_t i = 0; owner && !owner->lock && i < lack->modules->count; i++) {
        const char *module = lack->modules->items[i], *package = python_package_of(module);
        if (!python_listed_package(owner, package ? package : module) &&
            (package || !owner->packages.names.count))
            return false;
    }
    return owner;
}

static bool is_source_of_uv(const struct python_project *owner, const char *package) {
    struct arena *arena = &owner->manifest.probe->arena;
    struct texts sources = toml_names(arena, &owner->manifest.settings, "tool.uv.sources");
    const char *name = python_dist_name(arena, span_of(package));
    for (size_t i = 0; i < sources.count; i++)
        if (text_is(python_dist_name(arena, span_of(sources.items[i])), name))
            return true;
    return false;
}

/* Packages go to the wrong place unseen if `pip` is another Python's. Gives that Python, if so. */
static struct python python_of_stray_pip(const struct lack *lack) {
    struct probe *probe = lack->site->probe;
    struct program pip = program_find(probe, "pip");
    if (pip.state != PROGRAM_FOUND)
        pip = program_find(probe, "pip3");
    /* Nobody expects a bare `pip` to fill a Python that is typed by its path. */
    const char *path = strchr(lack->python->name, '/')
                           ? NULL
                           : program_pip_other_python(probe, &pip, lack->python->executable);
    return path ? python_at(probe->system, pip.name, path) : (struct python){0};
}

/* The name may be misspelt, or a stranger's package, so only the place for packages can be news. */
static struct cure for_unknown_package(const struct python *python, const char *why, bool is_news) {
    struct probe *probe = python->tree.probe;
    const char *way = cure_by_pip(python);
    const char *usual =
        arena_format(&probe->arena, "%s -m pip install", shell_path(probe, python->name));
    return (struct cure){
        arena_format(&probe->arena, "%s, and no package is known to bring it", why),
        .fix = way ? arena_format(&probe->arena, "if you know one that does, %s", way) : NULL,
        .is_obvious = !is_news && text_is(python_advice(python).command, usual)};
}

static struct cure by_index(const struct lack *lack, const char *why, bool has_stray_pip) {
    const struct site *site = lack->site;
    struct arena *arena = &site->probe->arena;
    /* The next command starts afresh, where a relative path to this Python means another. */
    struct python python = *lack->python;
    if (strchr(python.name, '/') && !path_is_absolute(python.name))
        python.name = path_between(site->probe, site->start, python.executable);
    if (texts_has(lack->modules, "pip"))
        return (struct cure){why, .fix = cure_by_pip(&python)};
    struct texts packages = {0};
    for (size_t i = 0; i < lack->modules->count; i++) {
        const char *module = lack->modules->items[i], *known = python_package_of(module);
        const char *listed = python_listed_package(lack->owner, known ? known : module);
        /* The index has another package of that name. */
        if (lack->owner && is_source_of_uv(lack->owner, known ? known : module))
            return (struct cure){0};
        const char *name = listed ? listed : known;
        const char *pinned =
            lack->owner ? python_requirement_of(&lack->owner->manifest, name ? name : module)
                        : NULL;
        if (!name && !pinned)
            return for_unknown_package(&python, why, has_stray_pip);
        texts_add_once(arena, &packages, shell_word(site->probe, pinned ? pinned : name));
    }
    return cure_by_python_index(site, lack->owner, &python, why, texts_join(arena, &packages, " "));
}

static struct cure for_others_modules(const struct lack *lack) {
    const struct site *site = lack->site;
    struct arena *arena = &site->probe->arena;
    const char *why = arena_format(arena, "%s cannot import %s",
                                   shell_path(site->probe, lack->python->name), lack->them);
    for (size_t i = 0; i < lack->modules->count; i++)
        if (text_among(lack->modules->items[i], split_off)) {
            const char *key = arena_format(arena, "python3:%s", lack->modules->items[i]);
            bool is_systems = text_is(lack->python->base, "/usr");
            return (struct cure){
                why, .fix = is_systems ? cure_by_system_package(site->probe, key).fix : NULL};
        }
    struct python stray = python_of_stray_pip(lack);
    bool is_astray = has_all(lack, &stray, false);
    const char *why_with_pip =
        stray.name ? arena_format(arena, "%s, and `%s` installs for another Python%s", why,
                                  stray.name, is_astray ? ", which has it" : "")
                   : why;
    struct cure cure = {0};
    if (is_for_setup(lack) && !texts_has(lack->modules, "pip"))
        cure = cure_by_python_setup(
            site, lack->owner, lack->python,
            is_astray
                ? why_with_pip
                : arena_format(arena, "%s, and the project's packages are not installed", why));
    if (cure.fix)
        return cure;
    const char *home = home_in_subprojects(site, lack->modules->items[0]);
    return home ? by_python_path(site, home) : by_index(lack, why_with_pip, stray.name);
}

struct cure cure_for_modules(const struct site *site, const struct python *python,
                             const struct texts *modules) {
    const struct lack lack = {site, python, modules,
                              python_project_near(site->probe, &site->checkout),
                              modules->count == 1 ? "it" : "them"};
    const char *home = NULL, *name = lack.owner ? lack.owner->manifest.name : NULL;
    bool is_own = false;
    for (size_t i = 0; i < modules->count && !is_own; i++) {
        const char *package = python_package_of(modules->items[i]);
        home = home_of(site, modules->items[i]);
        is_own =
            home || text_is(name, python_dist_name(&site->probe->arena,
                                                   span_of(package ? package : modules->items[i])));
    }
    struct cure cure = by_project_venv(&lack, is_own);
    if (!cure.why)
        cure = by_managers_environment(&lack, is_own);
    if (cure.why)
        return cure;
    return is_own ? for_own_module(&lack, home) : for_others_modules(&lack);
}
