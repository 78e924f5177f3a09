/* What every owner must know of an environment: whose it is, and whether it is complete. */
#include "env_probe/project/python/python.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

static const char *python_in(struct probe *probe, const char *folder) {
    return venv_python(probe, &(struct venv){.path = folder});
}

const char *environment_path(const struct python_project *python, const char *folder) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    if (path_is_within(folder, checkout->top))
        folder = path_between(probe, checkout->directory, folder);
    return python_in(probe, folder);
}

const char *environment_typed(const struct python_project *python, const char *folder) {
    return shell_path(python->manifest.probe, environment_path(python, folder));
}

struct python environment_python(struct probe *probe, const char *folder) {
    return folder ? python_at(probe->real, "python", python_in(probe, folder))
                  : (struct python){.tree = probe->real};
}

bool python_is_same(const struct python *one, const struct python *other) {
    return one->prefix && other->prefix &&
           (text_is(one->prefix, other->prefix) ||
            file_is_same(one->tree.probe->real, one->prefix, other->prefix));
}

static bool may_fit(const char *version, const char *requirement) {
    enum version_fit fit = version_fit(version, requirement);
    return fit == VERSION_FITS || fit == VERSION_UNDECIDED;
}

/* The first copy of a package on the path is the one that counts. */
static struct texts misfits_on(const struct python_packages *packages,
                               const struct python_path *path) {
    struct arena *arena = &path->python->tree.probe->arena;
    struct texts seen = {0}, misfits = {0};
    for (const struct python_folder *folder = path->first; folder && packages->limits.count;
         folder = folder->next) {
        struct python_dists dists = python_dists_in(folder);
        for (size_t i = 0; i < packages->limited.count && i < packages->limits.count; i++) {
            const struct python_dist *dist =
                python_dists_find(arena, &dists, packages->limited.items[i]);
            if (!dist || texts_has(&seen, dist->name))
                continue;
            if (!may_fit(dist->version, packages->limits.items[i]))
                texts_add(arena, &misfits, packages->limited.items[i]);
            texts_add(arena, &seen, dist->name);
        }
    }
    return misfits;
}

struct texts environment_misfits(const struct python_project *python,
                                 const struct python *candidate) {
    if (!candidate->library || !python->packages.limits.count)
        return (struct texts){0};
    struct python_path path =
        python_path_of(candidate, &(struct python_launch){.ignores_variables = true});
    return misfits_on(&python->packages, &path);
}

bool environment_is_filled(const struct python_project *python, const struct python *candidate) {
    if (!candidate->library)
        return false;
    struct python_path path =
        python_path_of(candidate, &(struct python_launch){.ignores_variables = true});
    for (size_t i = 0; i < python->packages.names.count; i++)
        if (!python_has_dist(&path, python->packages.names.items[i]))
            return false;
    if (python->tests.use_pytest && !python_has_dist(&path, "pytest"))
        return false;
    /* A lock file's versions count instead, even where the manifest has since moved on. */
    if (!python->lock && misfits_on(&python->packages, &path).count)
        return false;
    return !python->installs_itself ||
           (python_imports_from(&path, python->manifest.checkout.directory) &&
            copy_imported_by(python, candidate) == COPY_NONE);
}

static bool is_in_another_project(const struct python_project *python, const char *prefix) {
    static const char *const manifests[] = {"pyproject.toml", "setup.py", "requirements.txt"};
    struct probe *probe = python->manifest.probe;
    const char *holder = path_parent(probe, prefix);
    if (!holder || file_resolve(probe->real, holder, &holder) != 0 ||
        texts_has(&python->manifest.checkout.folders, holder))
        return false;
    for (size_t i = 0; i < COUNT_OF(manifests); i++)
        if (file_exists(probe->real, path_in(probe, holder, manifests[i])))
            return true;
    return false;
}

bool environment_is_linked_out(const struct python_project *python) {
    const struct checkout *root = &python->root.checkout;
    const char *path = NULL;
    return checkout_file(python->root.probe, root, root->directory, ".venv", SYS_DIRECTORY,
                         &path) == EXDEV;
}

bool environment_is_borrowed(const struct python_project *python, const struct python *candidate) {
    if (!candidate->prefix || candidate->kind == PYTHON_SYSTEM)
        return false;
    const char *folder = candidate->prefix;
    (void)file_resolve(candidate->tree, folder, &folder);
    /* One that lies in the project's own folder came along when the project was copied. */
    if (text_is(path_parent(python->manifest.probe, folder), python->manifest.checkout.directory))
        return false;
    return is_in_another_project(python, folder) ||
           copy_imported_by(python, candidate) == COPY_OF_OTHER_CHECKOUT;
}

static const char *pin_of(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const char *text = checkout_read(probe, &python->manifest.checkout, ".python-version");
    if (!*text && python->project->workspace)
        text = checkout_read(probe, &python->root.checkout, ".python-version");
    struct texts pins = pins_in_version_file(&probe->arena, text);
    return pins.count && text_is_digit(*pins.items[0]) ? requirement_shown(pins.items[0]) : NULL;
}

/* Another release of the pinned series will do, unless the usual Python is one already. */
static struct runtime nearest_to_pin(struct probe *probe, const char *pin, const char *usual) {
    struct runtime exact = runtime_that_fits(probe, "python3", pin);
    const char *series = pin_series(&probe->arena, pin, 2);
    return exact.path || version_fit(usual, series) == VERSION_FITS
               ? exact
               : runtime_that_fits(probe, "python3", series);
}

struct base_python environment_base(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const char *required = python->manifest.requires_python;
    struct base_python base = {python->on_path, true, pin_of(python)};
    const char *version = python_version(&base.python);
    struct runtime other = {0};
    if (base.pin && (!base.python.name || !may_fit(version, base.pin)))
        other = nearest_to_pin(probe, base.pin, version);
    if (other.path && !may_fit(other.version, required))
        other = (struct runtime){0};
    if (!other.path && (!base.python.name || !may_fit(version, required)))
        other = runtime_that_fits(probe, "python3", required ? required : ">=3");
    if (!other.path)
        return base;
    const char *name = strchr(other.typed, '/') ? other.path : other.typed;
    /* A shim on PATH hides where its Python lies. */
    struct program program = name == other.typed ? program_find(probe, name) : (struct program){0};
    base.python = program.target ? python_of_program(probe, &program)
                                 : python_at(probe->system, name, other.path);
    base.is_on_path = false;
    return base;
}
