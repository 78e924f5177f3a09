#include "env_probe/aspects/table.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/parse/python_code.h"
#include "env_probe/project/python/advice.h"
#include "env_probe/read/host.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

static void put_install(struct probe *probe, json_t *answer, const struct python *python) {
    struct python_install install = python_advice(python);
    put_text(probe, answer, "install", install.command);
    if (!install.command && python->kind != PYTHON_UNKNOWN)
        probe_note(probe, "no way to install a package was found");
    const char *line = install.other_python
                           ? host_line_with_shell(probe, arena_format(&probe->arena, "%s ARGS",
                                                                      install.other_python))
                           : NULL;
    if (line)
        probe_note(probe, "install fills a venv: then run %s", line);
}

/* Models also send packages' names, and dotted ones. Gives NULL for what no module is called. */
static const char *module_meant(struct probe *probe, const char *name) {
    const char *module = python_module_of(name);
    struct span first = python_name_at(span_of(name));
    if (module) {
        probe_note(probe, "%s is imported as %s", name, module);
        return module;
    }
    if (!name[first.length])
        return name;
    if (first.length && name[first.length] == '.') {
        probe_note(probe, "only the part of a name before its first dot was looked up");
        return span_copy(&probe->arena, first);
    }
    probe_note(probe, "a name that no import statement can take is in neither list");
    return NULL;
}

struct modules {
    struct texts found, missing, in_venv;
    json_t *versions;
};

/* Looks a module up, and adds it to `list` if it is found. */
static struct python_module look_up(struct modules *modules, struct texts *list,
                                    const struct python_path *path, const char *name) {
    struct probe *probe = path->python->tree.probe;
    struct python_module module = python_module(path, name);
    if (module.state == MODULE_FOUND) {
        texts_add_once(&probe->arena, list, name);
        put_text(probe, modules->versions, name, python_module_version(path, name, &module));
    }
    return module;
}

/* Moves the modules that only the project's own venv has out of `missing`. */
static void look_in_venv(struct probe *probe, struct modules *modules) {
    struct checkout checkout;
    struct venv own =
        checkout_find(probe, &checkout) ? (struct venv){0} : venv_of_project(probe, &checkout);
    const char *line = venv_python_line(probe, &own, "ARGS"), *place = own.relative;
    struct python python = environment_python(probe, own.path);
    const struct python_project *owner = own.path ? NULL : python_project_near(probe, &checkout);
    const char *run = owner && owner->runner ? python_run_from(owner, checkout.directory) : NULL;
    if (run) {
        line = arena_format(&probe->arena, "%s ARGS", run);
        place = "environment";
        python = owner->python;
    }
    if (!line || !python.library)
        return;
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    struct texts missing = {0};
    for (size_t i = 0; i < modules->missing.count; i++)
        if (look_up(modules, &modules->in_venv, &path, modules->missing.items[i]).state !=
            MODULE_FOUND)
            texts_add(&probe->arena, &missing, modules->missing.items[i]);
    modules->missing = missing;
    if (modules->in_venv.count)
        probe_note(probe, "in_venv are only in the project's %s: run `%s`", place, line);
}

static void put_modules(struct probe *probe, json_t *answer, const struct python *python,
                        const struct texts *names) {
    struct python_launch launch = {0};
    const char *directory = NULL;
    int error = command_directory(probe, &directory);
    if (!error && !variable_nonempty(probe, "PYTHONSAFEPATH"))
        launch.folder = directory;
    struct python_path path = python_path_of(python, &launch);
    if (error)
        python_path_doubt(&path, "the current folder is unknown");
    struct modules modules = {.versions = json_object()};
    for (size_t i = 0; i < names->count; i++) {
        struct python_module module = look_up(&modules, &modules.found, &path, names->items[i]);
        const char *meant =
            module.state == MODULE_FOUND ? NULL : module_meant(probe, names->items[i]);
        if (!meant)
            continue;
        if (meant != names->items[i])
            module = look_up(&modules, &modules.found, &path, meant);
        if (module.state == MODULE_UNKNOWN)
            probe_note(probe, "names in neither list are unknown: %s", module.doubt);
        else if (module.state == MODULE_MISSING)
            texts_add_once(&probe->arena, &modules.missing, meant);
    }
    if (modules.missing.count)
        look_in_venv(probe, &modules);
    put(probe, answer, "found", answer_texts(probe, &modules.found));
    put(probe, answer, "missing", answer_texts(probe, &modules.missing));
    put_if_any(probe, answer, "in_venv", answer_texts(probe, &modules.in_venv));
    put_if_any(probe, answer, "versions", modules.versions);
}

json_t *aspect_python(struct probe *probe, const struct arguments *arguments) {
    static const char *const kinds[] = {
        [PYTHON_SYSTEM] = "system", [PYTHON_VENV] = "venv", [PYTHON_CONDA] = "conda"};
    if (search_path_is_too_long(probe))
        return answer_error(probe, "Shorten PATH.", SEARCH_PATH_TOO_LONG);
    struct python python = python_find(probe);
    json_t *answer = json_object();
    if (!python.name) {
        probe_note(probe, "no python3 or python on PATH would start");
        return answer;
    }
    put_text(probe, answer, "executable", python.executable);
    put_text(probe, answer, "version", python_version(&python));
    put_text(probe, answer, "kind", kinds[python.kind]);
    put_if_true(probe, answer, "externally_managed",
                pip_refusal_of(&python, "install") == PIP_EXTERNALLY_MANAGED);
    put_install(probe, answer, &python);
    if (arguments->names.count)
        put_modules(probe, answer, &python, &arguments->names);
    return answer;
}
