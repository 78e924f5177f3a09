/* Follows CPython's site.py, and the changes that distributions make to it. */
#include "env_probe/detect/python/python_path.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/ini.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/variables.h"

enum { BUDGET = 32768, COST_OF_LOOK = 64 };
enum layout { UPSTREAM = 1 << 0, DEBIAN = 1 << 1 };

void python_path_doubt(struct python_path *path, const char *why) {
    path->doubt = path->doubt ? path->doubt : why;
}

bool python_path_spend(struct python_path *path) {
    if (path->budget < COST_OF_LOOK) {
        python_path_doubt(path, "sys.path is too large");
        return false;
    }
    path->budget -= COST_OF_LOOK;
    return true;
}

struct listed_folder {
    struct listed_folder *next;
    const char *root, *path;
    struct texts names;
    int error;
};

/* A line may start Python many times, and a folder may hold thousands of files. */
static int list_once(struct tree tree, const char *folder, struct texts *names) {
    struct listed_folder *listed = tree.probe->listed_folders;
    while (listed && (listed->root != tree.root || strcmp(listed->path, folder) != 0))
        listed = listed->next;
    if (!listed) {
        listed = arena_allocate(&tree.probe->arena, sizeof *listed);
        if (!listed)
            return ENOMEM;
        *listed = (struct listed_folder){tree.probe->listed_folders, tree.root, folder, {0}, 0};
        listed->error = file_list(tree, folder, BUDGET, &listed->names);
        tree.probe->listed_folders = listed;
    }
    *names = listed->names;
    return listed->error;
}

static struct python_folder *add_in(struct python_path *path, struct tree tree, const char *folder,
                                    enum python_origin origin) {
    for (const struct python_folder *old = path->first; old; old = old->next)
        if (strcmp(old->path, folder) == 0 && old->origin == origin)
            return NULL;
    struct texts names = {0};
    int error = list_once(tree, folder, &names);
    error = names.count > path->budget ? EFBIG : error;
    path->budget -= error == EFBIG ? path->budget : names.count;
    if (error == ENOTDIR)
        python_path_doubt(path, "sys.path has a zip file");
    else if (error && error != ENOENT)
        python_path_doubt(path, "a folder of sys.path was not read");
    struct python_folder *added = error ? NULL : arena_allocate(&tree.probe->arena, sizeof *added);
    if (!added)
        return NULL;
    *added = (struct python_folder){NULL, tree, folder, origin, names};
    *(path->last ? &path->last->next : &path->first) = added;
    path->last = added;
    return added;
}

struct python_folder *python_path_add(struct python_path *path, const char *folder,
                                      enum python_origin origin, bool is_named_by_workspace) {
    struct tree tree = path->python->tree;
    if (!python_path_spend(path))
        return NULL;
    if ((is_named_by_workspace || python_is_in_workspace(tree, folder)) &&
        reach_of(tree.probe, folder) != REACH_WORKSPACE) {
        python_path_doubt(path, "sys.path leads out of the workspace");
        return NULL;
    }
    return add_in(path, tree, folder, origin);
}

static void add_site(struct python_path *path, const char *prefix, const char *within) {
    const char *folder = path_in(path->python->tree.probe, prefix, within);
    const struct python_folder *site = python_path_add(path, folder, PYTHON_INSTALLED, false);
    if (site)
        python_read_pth_files(path, site);
}

static const char *site_within(const struct python *python, const char *lib, const char *last) {
    struct probe *probe = python->tree.probe;
    return probe->platform == SYS_WINDOWS
               ? "Lib\\site-packages"
               : arena_format(&probe->arena, "%s/python%s/%s", lib, python->series, last);
}

static void add_sites(struct python_path *path, const char *prefix, unsigned layouts) {
    const struct python *python = path->python;
    if (strstr(python->library, "/lib64/"))
        add_site(path, prefix, site_within(python, "lib64", "site-packages"));
    if (layouts & UPSTREAM || python->kind == PYTHON_VENV)
        add_site(path, prefix, site_within(python, "lib", "site-packages"));
    if (layouts & DEBIAN) {
        add_site(path, prefix, site_within(python, "local/lib", "dist-packages"));
        add_site(path, prefix, "lib/python3/dist-packages");
        add_site(path, prefix, site_within(python, "lib", "dist-packages"));
    }
}

static void add_user_site(struct python_path *path) {
    const struct python *python = path->python;
    struct probe *probe = python->tree.probe;
    bool is_framework = strstr(python->library, ".framework/");
    /* site.py reads this variable even under -E. */
    const char *base = variable_nonempty(probe, "PYTHONUSERBASE");
    if (!base) {
        int error = python_home_folder(probe, &base);
        if (error && !file_is_absent(error))
            python_path_doubt(path, "the user's home is unknown");
        if (error)
            return;
        base =
            path_in(probe, base,
                    is_framework ? arena_format(&probe->arena, "Library/Python/%s", python->series)
                                 : ".local");
    }
    add_site(path, base,
             is_framework ? "lib/python/site-packages"
                          : site_within(python, "lib", "site-packages"));
}

static void add_pythonpath(struct python_path *path, const char *entries) {
    struct probe *probe = path->python->tree.probe;
    const char *directory = NULL;
    char separator = probe->platform == SYS_WINDOWS ? ';' : ':';
    struct span entry;
    for (struct span rest = span_of(entries); span_next(&rest, separator, &entry);) {
        const char *folder = span_copy(&probe->arena, entry);
        if (path_is_absolute(folder))
            (void)python_path_add(path, folder, PYTHON_LOCAL, false);
        else if (command_directory(probe, &directory) == 0)
            (void)python_path_add(path, path_in(probe, directory, folder), PYTHON_LOCAL, false);
        else
            python_path_doubt(path, "the current folder is unknown");
    }
}

static void add_standard(struct python_path *path) {
    const struct python *python = path->python;
    struct probe *probe = python->tree.probe;
    path->library = python_path_add(path, python->library, PYTHON_STANDARD, false);
    if (!path->library || !texts_has(&path->library->names, "os.py"))
        python_path_doubt(path, "the standard library was not found");
    const char *extensions = probe->platform == SYS_WINDOWS
                                 ? path_in(probe, python->base, "DLLs")
                                 : path_in(probe, python->library, "lib-dynload");
    (void)python_path_add(path, extensions, PYTHON_STANDARD, false);
}

bool python_sees_system_site(const struct python *python) {
    struct span setting = ini_value(python->config, "", "include-system-site-packages");
    return !setting.start || span_is_any_case(setting, "true");
}

static void add_all_sites(struct python_path *path, bool has_user_site) {
    const struct python *python = path->python;
    struct span code;
    int error =
        python_read(python->tree, path_in(python->tree.probe, python->library, "site.py"), &code);
    if (error && !file_is_absent(error))
        python_path_doubt(path, "site.py was not read");
    /* Without site.py to tell, both layouts count. */
    unsigned layouts = error                              ? UPSTREAM | DEBIAN
                       : span_find(code, "dist-packages") ? DEBIAN
                                                          : UPSTREAM;
    if (python->kind == PYTHON_VENV)
        add_sites(path, python->prefix, layouts);
    if (!python_sees_system_site(python))
        return;
    if (has_user_site)
        add_user_site(path);
    /* Fedora and openSUSE keep what pip installs apart from their own packages. */
    if (span_find(code, "\"/usr/local\"") || span_find(code, "'/usr/local'"))
        add_sites(path, "/usr/local", UPSTREAM);
    add_sites(path, python->base, layouts);
}

struct python_path python_path_of(const struct python *python, const struct python_launch *launch) {
    struct probe *probe = python->tree.probe;
    struct python_path path = {.python = python, .budget = BUDGET};
    if (!python->library || !python->prefix) {
        path.doubt = "this Python's installation was not found";
        return path;
    }
    bool reads_variables = !launch->ignores_variables;
    if (launch->folder)
        (void)add_in(&path, probe->real, launch->folder, PYTHON_LOCAL);
    const char *entries = variable_nonempty(probe, "PYTHONPATH");
    if (entries && reads_variables)
        add_pythonpath(&path, entries);
    add_standard(&path);
    add_all_sites(&path, !launch->ignores_user_site &&
                             !(reads_variables && variable_nonempty(probe, "PYTHONNOUSERSITE")));
    python_read_customizations(&path);
    if (probe->platform == SYS_WINDOWS)
        python_path_doubt(&path, "on Windows the registry can add to sys.path");
    if (variable_nonempty(probe, "PYTHONPLATLIBDIR") ||
        (!reads_variables && variable_nonempty(probe, "PYTHONHOME")))
        python_path_doubt(&path, "a variable moves the standard library");
    return path;
}
