/* Finds out whether tests would import another copy of the project, and so pass on broken code. */
#include "env_probe/project/python/advice.h"

#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_files.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_DEPTH = 3, MAX_MEMBERS = 8 };

/* A source file of the project, which stands for all of them. */
struct sample {
    const char *home;   /* The folder that belongs on sys.path, such as "src". */
    const char *file;   /* Below that: "acme/shop/__init__.py". NULL if none was found. */
    const char *module; /* Its top-level module: "acme". */
};

/* The first Python file in the folder, or down the first folder in it, as seen from `folder`. */
static const char *first_source(const struct python_manifest *manifest, const char *folder) {
    struct probe *probe = manifest->probe;
    const char *way = "";
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        struct texts names = python_names_in(manifest, path_in(probe, folder, way));
        const char *inner = NULL;
        for (size_t i = 0; i < names.count; i++) {
            struct span name = span_of(names.items[i]);
            if (span_ends(name, ".py") && (depth || !span_starts(name, "_")))
                return arena_format(&probe->arena, "%s%s", way, name.start);
            if (!inner && span_is_word(name, "_") && !span_starts(name, "__"))
                inner = name.start;
        }
        if (!inner)
            break;
        way = arena_format(&probe->arena, "%s%s/", way, inner);
    }
    return NULL;
}

static struct sample sample_of(const struct python_manifest *manifest) {
    struct probe *probe = manifest->probe;
    const char *module = python_main_module(manifest);
    const char *home = module ? python_home_of(probe, &manifest->checkout, module) : NULL;
    if (home) {
        const char *inner = first_source(manifest, path_in(probe, home, module));
        return (struct sample){home, path_in(probe, module, inner ? inner : "__init__.py"), module};
    }
    struct texts homes =
        toml_values(&probe->arena, &manifest->settings, "tool.setuptools.packages.find.where");
    homes.count = homes.count && !text_is(homes.items[0], ".");
    texts_add(&probe->arena, &homes, "src");
    texts_add(&probe->arena, &homes, "lib");
    for (size_t i = 0; i < homes.count; i++) {
        const char *file = first_source(manifest, homes.items[i]);
        module = file ? project_word(arena_copy(&probe->arena, file, strcspn(file, "/."))) : NULL;
        if (module)
            return (struct sample){homes.items[i], file, module};
    }
    return (struct sample){0};
}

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

/* Installers name the .pth file of an editable install after its project. */
static bool has_pth_to_elsewhere(const struct python_manifest *manifest,
                                 const struct python_path *path) {
    struct probe *probe = manifest->probe;
    const char *names =
        arena_format(&probe->arena, "%s _%s _editable_impl_%s __editable__.%s", manifest->name,
                     manifest->name, manifest->name, manifest->name);
    for (const struct python_folder *site = path->first; site; site = site->next)
        for (size_t i = 0; site->origin == PYTHON_INSTALLED && i < site->names.count; i++) {
            struct span name = span_of(site->names.items[i]), stem, text, line;
            if (!span_ends(name, ".pth"))
                continue;
            struct span rest = {name.start, name.length - strlen(".pth")};
            if (span_next(&rest, '-', &stem) && span_among(stem, names) &&
                !python_read(site->tree, path_in(probe, site->path, name.start), &text) &&
                span_next(&text, '\n', &line) && span_starts(line, "/"))
                return !path_is_within(span_copy(&probe->arena, span_trim(line)),
                                       manifest->checkout.directory);
        }
    return false;
}

/* An installer records the source of an editable install in direct_url.json (PEP 610). */
static bool is_editable_elsewhere(const struct python_manifest *manifest,
                                  const struct python_path *path) {
    struct probe *probe = manifest->probe;
    if (!manifest->name)
        return false;
    const char *folder = python_dist_folder(path, manifest->name);
    struct span text;
    if (!folder ||
        python_read(path->python->tree, path_in(probe, folder, "direct_url.json"), &text))
        return has_pth_to_elsewhere(manifest, path);
    const char *problem = NULL;
    json_t *record = parse_json_text(&probe->arena, text, &problem);
    const char *url = text_at(record, "url");
    bool is_elsewhere = json_is_true(value_at(value_at(record, "dir_info"), "editable")) && url &&
                        span_starts(span_of(url), "file:///") && probe->platform != SYS_WINDOWS &&
                        !url_names(probe, url, manifest->checkout.directory);
    json_decref(record);
    return is_elsewhere;
}

/* A namespace package has no source, and may be spread over the whole path. */
static void find_in_namespace(const struct python_path *path, struct sample sample,
                              struct python_module *module) {
    for (const struct python_folder *folder = path->first; folder && !module->source;
         folder = folder->next) {
        const char *file = path_in(folder->tree.probe, folder->path, sample.file);
        if (!python_leaves_workspace(folder->tree, file) && file_exists(folder->tree, file)) {
            module->source = file;
            module->origin = folder->origin;
        }
    }
}

static enum copy copy_on(const struct python_manifest *manifest, struct sample sample,
                         const struct python *candidate, bool ignores_variables) {
    struct probe *probe = manifest->probe;
    if (!sample.module || !candidate->library)
        return COPY_NONE;
    struct python_path path =
        python_path_of(candidate, &(struct python_launch){.ignores_variables = ignores_variables});
    struct python_module module = python_module(&path, sample.module);
    /* A venv in the workspace may not lead us to the other folder, but its record says enough. */
    if (module.state == MODULE_UNKNOWN)
        return is_editable_elsewhere(manifest, &path) ? COPY_OF_OTHER_CHECKOUT : COPY_NONE;
    const char *file = sample.file;
    if (module.source)
        file = module.is_package ? path_in(probe, sample.module, "__init__.py")
                                 : path_base(module.source);
    else if (module.is_package)
        find_in_namespace(&path, sample, &module);
    const char *own =
        path_in(probe, path_in(probe, manifest->checkout.directory, sample.home), file);
    /* A strict editable install is a tree of links, which lead to the same file. */
    if (!module.source || module.origin == PYTHON_STANDARD ||
        python_leaves_workspace(probe->real, own) || file_is_same(probe->real, own, module.source))
        return COPY_NONE;
    /* A folder that is not named after the project may only share its name with a library. */
    bool is_sure = text_is(manifest->name, sample.module);
    if (!is_sure && !file_exists(probe->real, own))
        return COPY_NONE;
    if (module.origin == PYTHON_LOCAL)
        return COPY_OF_OTHER_CHECKOUT;
    if (!is_sure && !manifest->is_installable)
        return COPY_NONE;
    /* scikit-build-core installs built files, and its finder leads to the sources all the same. */
    return python_imports_from(&path, manifest->checkout.directory) && path.finders.count &&
                   !is_editable_elsewhere(manifest, &path) && !python_uses_setuptools(manifest)
               ? COPY_NONE
               : COPY_INSTALLED;
}

enum copy copy_imported_by(const struct python_project *python, const struct python *candidate) {
    return copy_on(&python->manifest, sample_of(&python->manifest), candidate, true);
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

/* The first few folders that a uv workspace lists, by name or by a pattern that ends in a star. */
static struct texts some_members(const struct python_manifest *root) {
    struct arena *arena = &root->probe->arena;
    struct texts patterns = toml_values(arena, &root->settings, "tool.uv.workspace.members");
    struct texts members = {0};
    for (size_t i = 0; i < patterns.count && i < MAX_MEMBERS; i++) {
        const char *start = arena_copy(arena, patterns.items[i], strcspn(patterns.items[i], "*"));
        struct texts names = {0};
        if (text_is(start, patterns.items[i]))
            texts_add(arena, &names, "");
        else
            names = python_names_in(root, start);
        for (size_t at = 0; at < names.count && members.count < MAX_MEMBERS; at++)
            texts_add(arena, &members, arena_format(arena, "%s%s", start, names.items[at]));
    }
    return members;
}

/* The root of a workspace tests its members' code. pytest may find a flat member by itself. */
static enum copy copy_of_member(const struct python_manifest *root, const struct python *candidate,
                                struct sample *sample) {
    struct probe *probe = root->probe;
    struct texts members = candidate->kind == PYTHON_VENV ? some_members(root) : (struct texts){0};
    enum copy copy = COPY_NONE;
    for (size_t i = 0; i < members.count && copy == COPY_NONE; i++) {
        const char *folder = NULL;
        if (checkout_file(probe, &root->checkout, root->checkout.directory, members.items[i],
                          SYS_DIRECTORY, &folder))
            continue;
        struct checkout there = checkout_at(probe, root->checkout, folder);
        struct python_manifest member = python_manifest_of(probe, &there);
        *sample = sample_of(&member);
        if (member.name && !text_is(sample->home, "."))
            copy = copy_on(&member, *sample, candidate, false);
    }
    return copy;
}

struct problem copy_problem(const struct python_project *python, const struct python *candidate,
                            struct test_start start) {
    const struct project *project = python->project;
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    struct sample sample = sample_of(&python->manifest);
    enum copy copy = copy_on(&python->manifest, sample, candidate, false);
    if (copy == COPY_NONE)
        copy = copy_of_member(&python->manifest, candidate, &sample);
    if (copy == COPY_NONE || finds_checkout(python, start, sample.home))
        return (struct problem){0};
    struct problem problem = {
        .kind = "wrong_copy",
        .cause = arena_format(arena, "%s imports %s from %s, so its tests do not see your edits",
                              shell_path(probe, start.program), sample.module,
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
