/* Finds out whether tests would import another copy of the project, and so pass on broken code. */
#include "env_probe/project/python/advice.h"

#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_files.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* Whether a file: URL names the folder. Only the text is compared, so nothing is looked at. */
static bool url_names(struct probe *probe, const char *url, const char *folder) {
    const char *at = url + strlen("file://");
    for (; *folder; folder++) {
        const char *escaped = arena_format(&probe->arena, "%%%02X", (unsigned char)*folder);
        if (span_starts_any_case(span_of(at), escaped))
            at += strlen(escaped);
        else if (*at++ != *folder)
            return false;
    }
    return !*at || text_is(at, "/");
}

/* An installer records the source of an editable install in direct_url.json (PEP 610). */
static bool is_editable_elsewhere(const struct python_project *python,
                                  const struct python_path *path) {
    struct probe *probe = python->manifest.probe;
    const char *folder =
        python->manifest.name ? python_dist_folder(path, python->manifest.name) : NULL;
    struct span text;
    if (!folder ||
        python_read(path->python->tree, path_in(probe, folder, "direct_url.json"), &text))
        return false;
    const char *problem = NULL;
    json_t *record = parse_json_text(&probe->arena, text, &problem);
    const char *url = text_at(record, "url");
    bool is_elsewhere = json_is_true(value_at(value_at(record, "dir_info"), "editable")) && url &&
                        span_starts(span_of(url), "file:///") && probe->platform != SYS_WINDOWS &&
                        !url_names(probe, url, python->manifest.checkout.directory);
    json_decref(record);
    return is_elsewhere;
}

static bool is_own_file(const struct python_project *python, const char *name,
                        const struct python_module *module) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    const char *home = python_home_of(probe, checkout, name);
    const char *own = path_in(probe, path_in(probe, checkout->directory, home ? home : "."),
                              module->is_package ? path_in(probe, name, "__init__.py")
                                                 : path_base(module->source));
    /* A strict editable install is a tree of links, which lead to the same file. */
    return python_leaves_workspace(probe->real, own) ||
           file_is_same(probe->real, own, module->source);
}

static enum copy copy_on(const struct python_project *python, const struct python *candidate,
                         bool ignores_variables) {
    const struct python_manifest *manifest = &python->manifest;
    const char *name =
        candidate->library && manifest->is_installable ? python_main_module(manifest) : NULL;
    if (!name)
        return COPY_NONE;
    struct python_path path =
        python_path_of(candidate, &(struct python_launch){.ignores_variables = ignores_variables});
    struct python_module module = python_module(&path, name);
    /* A venv in the workspace may not lead us to the other folder, but its record says enough. */
    if (module.state == MODULE_UNKNOWN)
        return is_editable_elsewhere(python, &path) ? COPY_OF_OTHER_CHECKOUT : COPY_NONE;
    if (!module.source || module.origin == PYTHON_STANDARD || is_own_file(python, name, &module))
        return COPY_NONE;
    if (module.origin == PYTHON_LOCAL)
        return COPY_OF_OTHER_CHECKOUT;
    /* scikit-build-core installs built files, and its finder leads to the sources all the same. */
    return python_imports_from(&path, manifest->checkout.directory) && path.finders.count &&
                   !is_editable_elsewhere(python, &path) && !python_uses_setuptools(manifest)
               ? COPY_NONE
               : COPY_INSTALLED;
}

enum copy copy_imported_by(const struct python_project *python, const struct python *candidate) {
    return copy_on(python, candidate, true);
}

/* Whether the way in which the tests start puts the checkout's own copy before all others. */
static bool finds_checkout(const struct python_project *python, struct test_start start,
                           const char *home) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    const char *tests = python->tests.folder ? python->tests.folder : ".";
    bool is_flat = text_is(home, ".");
    if (text_is(start.folder,
                is_flat ? checkout->directory : path_in(probe, checkout->directory, home)))
        return true;
    /* pytest adds the folder of a conftest.py, of a lone test file, or above a package of tests. */
    if (start.is_by_pytest && is_flat &&
        (!python->tests.folder || checkout_has_file(probe, checkout, "conftest.py") ||
         checkout_has_file(probe, checkout, path_in(probe, tests, "__init__.py"))))
        return true;
    return python_tests_put_first(&python->manifest, tests, home, start.is_by_pytest);
}

struct problem copy_problem(const struct python_project *python, const struct python *candidate,
                            struct test_start start) {
    const struct project *project = python->project;
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    enum copy copy = copy_on(python, candidate, false);
    const char *module = copy == COPY_NONE ? NULL : python_main_module(&python->manifest);
    const char *home = module ? python_home_of(probe, &project->checkout, module) : NULL;
    if (!home || finds_checkout(python, start, home))
        return (struct problem){0};
    struct problem problem = {
        .kind = "wrong_copy",
        .cause = arena_format(arena, "%s imports %s from %s, so its tests do not see your edits",
                              shell_path(probe, start.program), module,
                              copy == COPY_INSTALLED ? "an installed copy" : "another checkout"),
    };
    const char *other =
        python_is_same(candidate, &python->python) ? NULL : python_run_from(python, start.from);
    if (other && project->is_set_up) {
        problem.advice = arena_format(arena, "use %s%s", other, start.folder ? "" : " -m pytest");
        return problem;
    }
    problem.fix = project->setup;
    if (other && problem.fix.text)
        problem.cause = arena_format(arena, "%s; after the fix, use `%s`", problem.cause, other);
    return problem;
}

/* Without a folder such as src, `python -m` finds the checkout, and only the program pytest errs.
 */
static void examine(const struct python_project *python, const struct python *candidate,
                    const char *typed) {
    const char *directory = python->project->checkout.directory;
    const char *pytest = python_program(python, candidate, "pytest");
    struct problem problem =
        copy_problem(python, candidate, (struct test_start){typed, directory, directory, true});
    if (!problem.kind && pytest)
        problem =
            copy_problem(python, candidate, (struct test_start){pytest, NULL, directory, true});
    if (problem.kind)
        project_report(python->project, problem);
}

void copy_examine(const struct python_project *python) {
    if (!python->tests.arguments)
        return;
    if (python->python.library && !python_is_same(&python->python, &python->on_path))
        examine(python, &python->python, environment_path(python, python->python.prefix));
    examine(python, &python->on_path, python->on_path.name);
}
