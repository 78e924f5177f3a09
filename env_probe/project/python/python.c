/* Decides who owns a Python project's environment, and asks that owner for the lines. */
#include "env_probe/project/python/python.h"

#include "env_probe/project/ignored.h"
#include "env_probe/read/files.h"

/* With one of these, the lines do not rest on pyproject.toml. */
static const char other_sources[] = "uv.lock poetry.lock requirements.txt setup.py";

const struct python_project *python_details(const struct project *project) {
    return project ? project->details : NULL;
}

static bool has_file(const struct python_manifest *manifest, const char *name) {
    return checkout_has_file(manifest->probe, &manifest->checkout, name);
}

/* Without a lock file a manager would write one, so it owns only what it has made its own. */
static enum python_owner owner_of(const struct python_project *python) {
    const struct python_manifest *manifest = &python->manifest;
    struct probe *probe = manifest->probe;
    bool is_poetrys = toml_has(&manifest->settings, "tool.poetry");
    if (python->project->workspace ||
        (has_file(manifest, "uv.lock") && has_file(manifest, "pyproject.toml") &&
         (!is_poetrys || toml_has(&manifest->settings, "project"))))
        return OWNER_UV;
    if (has_file(manifest, "poetry.lock") && has_file(manifest, "pyproject.toml"))
        return OWNER_POETRY;
    if (is_poetrys && program_find(probe, "poetry").state == PROGRAM_FOUND &&
        (git_ignores(probe, &manifest->checkout, "poetry.lock") || poetry_environment(python)))
        return OWNER_POETRY;
    return OWNER_PIP;
}

static void plan_for(struct python_project *python, enum python_owner owner) {
    const struct python_manifest *manifest = &python->manifest;
    python->packages = (struct python_packages){.owner = owner};
    python_packages_choose(&python->packages, manifest);
    /* The members of a workspace often leave their tools to its root. */
    if (!python->packages.has_pytest &&
        python->root.checkout.directory != manifest->checkout.directory) {
        python->packages.covered = (struct texts){0};
        python_packages_choose(&python->packages, &python->root);
    }
    python->installs_itself = manifest->is_installable &&
                              (owner != OWNER_UV || toml_has(&manifest->settings, "build-system") ||
                               toml_has(&manifest->settings, "tool.uv.package"));
    python->tests = python_tests_of(manifest, &python->packages, python->installs_itself);
    const char *lock = owner == OWNER_UV ? "uv.lock" : "poetry.lock";
    python->lock = owner != OWNER_PIP && has_file(&python->root, lock) ? lock : NULL;
}

/* An image for CI often has the locked packages in its own Python, and the manager is gone. */
static bool is_filled_without_manager(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    bool is_uvs = python->packages.owner == OWNER_UV;
    const char *folder = is_uvs ? uv_environment(python) : poetry_environment(python);
    return !(folder && file_exists(probe->real, folder)) &&
           program_find(probe, is_uvs ? "uv" : "poetry").state == PROGRAM_MISSING &&
           python->packages.names.count && environment_is_filled(python, &python->on_path) &&
           !lock_differences(python, &python->on_path).count;
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct python_project *python = arena_allocate(&probe->arena, sizeof *python);
    if (!python)
        return;
    python->project = project;
    python->root = python->manifest = python_manifest_of(probe, &project->checkout);
    if (python->manifest.is_unreadable) {
        project->obstacle = "pyproject.toml is malformed or too large";
        if (!checkout_first(probe, &project->checkout, other_sources, SYS_REGULAR))
            return;
    }
    project->details = python;
    python->on_path = python_find(probe);
    python->is_path_borrowed = environment_is_borrowed(python, &python->on_path);
    uv_find_workspace(python);
    plan_for(python, owner_of(python));
    if (python->packages.owner == OWNER_PIP || is_filled_without_manager(python)) {
        python->packages.owner = OWNER_PIP;
        pip_describe(python);
    } else if (python->packages.owner == OWNER_UV) {
        uv_describe(python);
    } else {
        poetry_describe(python);
    }
    /* Once `setup` is done it is not shown, so `add` must fetch a missing manager itself. */
    if (project->is_set_up && python->prepare && project->add.text) {
        project->add.text = lines_then(&probe->arena, python->prepare, project->add.text);
        python->prepare = NULL;
    }
    if (python->run && python->tests.arguments)
        project->test.text =
            arena_format(&probe->arena, "%s %s", python->run, python->tests.arguments);
    if (!python->run && !python->on_path.name)
        project_needs(project, "python3");
    else if (!python->run)
        project->obstacle = "no way to install Python packages was found";
}

const struct ecosystem python_ecosystem = {
    .kind = "python",
    .language = "Python",
    .manifests =
        "pyproject.toml setup.py requirements.txt requirements-dev.txt pytest.ini environment.yml",
    .describe = describe,
    .examine = python_examine,
};
