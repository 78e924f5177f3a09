/* What is wrong with a Python project's environment, the worst first. */
#include "env_probe/project/python/python.h"

#include "env_probe/detect/install/install.h"
#include "env_probe/detect/python/python_dists.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* How code for a later Python fails, and how installers refuse it. */
static const char signs_of_age[] =
    "SyntaxError|cannot import name|requires a different Python|'type' and 'NoneType'|"
    "'type' object is not subscriptable|No module named 'tomllib'|No module named 'annotationlib'|"
    "No module named 'compression'|module 'itertools' has no|module 'typing' has no|"
    "module 'datetime' has no|module 'enum' has no|module 'asyncio' has no|module 'copy' has no|"
    "'PosixPath' object has no";

const char *python_program(const struct python_project *python, const struct python *candidate,
                           const char *name) {
    struct probe *probe = python->manifest.probe;
    struct program program = program_find(probe, name);
    const char *folder = path_parent(probe, program.path);
    if (python_is_same(candidate, &python->on_path))
        return folder && text_is(path_parent(probe, python->on_path.executable), folder) ? name
                                                                                         : NULL;
    const char *bin = path_parent(probe, candidate->executable);
    const struct checkout *checkout = &python->manifest.checkout;
    if (!bin || !path_is_within(bin, checkout->top) || python_is_name(span_of(name)))
        return NULL;
    const char *way = path_between(probe, checkout->directory, path_in(probe, bin, name));
    return checkout_has_file(probe, checkout, way) ? way : NULL;
}

const char *python_programs(const struct python_project *python, const struct python *candidate) {
    static const char *const names[] = {"python3", "python", "pytest"};
    struct probe *probe = python->manifest.probe;
    struct texts words = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        texts_add(&probe->arena, &words, python_program(python, candidate, names[i]));
    if (candidate->kind != PYTHON_SYSTEM) {
        const char *typed = environment_typed(python, candidate->prefix);
        texts_add(&probe->arena, &words, arena_format(&probe->arena, "%s %s3", typed, typed));
    }
    return texts_join(&probe->arena, &words, " ");
}

static void examine_venv_module(const struct python_project *python) {
    struct project *project = python->project;
    if (!python->lacks_venv_module || project->is_set_up)
        return;
    struct system system = system_find(project->probe);
    struct installer installer = installer_find(project->probe, &system);
    project_report(
        project,
        (struct problem){
            .kind = "no_venv_module",
            .cause = "python3 lacks ensurepip, so it cannot make the venv that `setup` needs",
            .fix.text = installer_command_for(project->probe, &installer, "python3:ensurepip"),
        });
}

static void examine_age(const struct python_project *python) {
    struct project *project = python->project;
    struct probe *probe = project->probe;
    const struct python_manifest *manifest = &python->manifest;
    const struct python *used = python->python.library ? &python->python : &python->on_path;
    const char *version = python_version(used);
    struct runtime_check check = {"python3",
                                  version,
                                  manifest->requires_python,
                                  manifest->requires_source,
                                  signs_of_age,
                                  used->prefix ? python_programs(python, used) : NULL};
    if (!version)
        return;
    /* Without an environment of the project's, a makefile has only the Python on PATH. */
    if (check.programs && python_is_same(used, &python->on_path))
        check.programs = arena_format(&probe->arena, "%s make", check.programs);
    if (version_fit(version, check.requirement) != VERSION_TOO_OLD) {
        /* Only the series counts: no code depends on a pin's third number. */
        const char *pin = manifest->requires_python ? NULL : environment_base(python).pin;
        if (!pin)
            return;
        check.requirement = arena_format(&probe->arena, ">=%s", pin_series(&probe->arena, pin, 2));
        check.source = ".python-version";
    }
    if (python_is_same(used, &python->on_path) || !python->python.library) {
        (void)runtime_report_if_old(project, check);
    } else if (version_fit(version, check.requirement) == VERSION_TOO_OLD) {
        struct runtime other = runtime_that_fits(probe, "python3", check.requirement);
        project_report(
            project,
            (struct problem){
                .kind = "old_runtime",
                .cause = arena_format(
                    &probe->arena,
                    "the project's environment has Python %s, which is older than %s asks for",
                    version, check.source),
                .advice = arena_format(&probe->arena, "use %s to make it anew",
                                       other.path ? other.typed : "a later Python"),
                .signs = texts_split(&probe->arena, signs_of_age, '|'),
                .programs = check.programs,
            });
    }
}

static void examine_move(const struct python_project *python) {
    struct project *project = python->project;
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    struct venv own = venv_of_project(probe, &project->checkout);
    if (!own.path || !venv_was_moved(probe, &project->checkout, &own))
        return;
    project_report(
        project,
        (struct problem){
            .kind = "moved_venv",
            .cause = arena_format(
                arena, "%s was moved or copied, so its activate and its scripts use the old path",
                own.relative),
            .advice = arena_format(arena, "use %s -m MODULE", environment_typed(python, own.path)),
            .signs = venv_scripts(probe, &project->checkout, &own),
            .symptoms = texts_split(arena, "not found|No such file|bad interpreter", '|'),
            .spoils_activation = true,
        });
}

static void examine_lock(const struct python_project *python) {
    struct project *project = python->project;
    struct arena *arena = &project->probe->arena;
    struct texts names = python->lock ? lock_differences(python, &python->python)
                                      : environment_misfits(python, &python->python);
    if (!names.count || !project_word(names.items[0]))
        return;
    struct problem problem = {
        .kind = "behind_lock",
        .cause = arena_format(
            arena, "%s%s installed in another version than %s", names.items[0],
            names.count > 1 ? arena_format(arena, " and %zu more are", names.count - 1) : " is",
            python->lock ? arena_format(arena, "%s has", python->lock) : "the project asks for"),
        .fix = project->setup,
        .symptoms =
            texts_split(arena, "Traceback ImportError AttributeError TypeError failed ERROR", ' '),
        .programs = arena_format(arena, "%s poetry .poetry-tool/bin/poetry",
                                 python_programs(python, &python->python)),
    };
    for (size_t i = 0; i < names.count; i++) {
        const char *module = python_module_of(names.items[i]);
        texts_add(arena, &problem.signs,
                  module ? module : python_dist_name(arena, span_of(names.items[i])));
    }
    project_report(project, problem);
}

void python_examine(struct project *project) {
    const struct python_project *python = python_details(project);
    if (!python)
        return;
    copy_examine(python);
    examine_venv_module(python);
    examine_age(python);
    examine_move(python);
    examine_lock(python);
}
