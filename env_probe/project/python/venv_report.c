/* What is amiss with the virtual environment that commands should use. */
#include "env_probe/project/python/advice.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* ": run `LINE`", or "" where this host cannot run the Python of the project's own venv. */
static const char *advice_to_run(struct probe *probe, const struct venv *own,
                                 const char *arguments) {
    const char *line = venv_python_line(probe, own, arguments);
    return line ? arena_format(&probe->arena, ": run `%s`", line) : "";
}

static bool lacks(struct probe *probe, const struct venv *venv, const char *name) {
    struct sys_file file;
    return file_is_absent(
        file_stat_link(venv_tree(probe, venv), path_in(probe, venv->path, name), &file));
}

static bool lacks_pip(struct probe *probe, const struct venv *venv) {
    const char *config = "";
    bool is_windows = probe->platform == SYS_WINDOWS;
    if (!lacks(probe, venv, is_windows ? "Scripts\\pip.exe" : "bin/pip") ||
        !lacks(probe, venv, is_windows ? "Scripts\\pip3.exe" : "bin/pip3"))
        return false;
    /* With the system's packages, `python -m pip` may work all the same. */
    const char *path = path_in(probe, venv->path, "pyvenv.cfg");
    struct sys_file file;
    if (file_stat_link(venv_tree(probe, venv), path, &file) == 0 && file.kind == SYS_REGULAR)
        (void)file_text(venv_tree(probe, venv), path, &config);
    return !span_is_any_case(setting_in(config, "include-system-site-packages"), "true");
}

static void note_no_pip(struct probe *probe, const struct venv *venv) {
    bool can_use_uv = venv->relative && !span_starts(span_of(venv->relative), "..") &&
                      program_find(probe, "uv").state == PROGRAM_FOUND;
    if (can_use_uv)
        probe_note(probe, "virtual_env has no pip: run `uv pip install --python %s PACKAGE`",
                   shell_path(probe, venv->relative));
    else
        probe_note(probe, "virtual_env has no pip");
}

static void note_state(struct probe *probe, const struct checkout *checkout,
                       const struct venv *venv, const struct python_project *owner) {
    struct sys_file file;
    if (file_is_absent(file_stat_link(venv_tree(probe, venv), venv->path, &file))) {
        probe_note(probe, "virtual_env does not exist");
        return;
    }
    if (venv_is_broken(probe, venv)) {
        /* A conda environment need not have a Python. */
        if (!venv->is_conda)
            probe_note(probe, "virtual_env is broken: its Python is gone, so it must be made anew");
        return;
    }
    /* On Windows, conda's Python is not in a folder of scripts, where we would recognise it. */
    if (!venv->is_on_path && !(venv->is_conda && probe->platform == SYS_WINDOWS))
        probe_note(probe, "virtual_env is not activated%s", advice_to_run(probe, venv, "ARGS"));
    /* A project has this among its problems, and says itself how a package is added. */
    if (owner)
        return;
    if (venv->relative && venv_was_moved(probe, checkout, venv))
        probe_note(probe, "virtual_env was moved, so its activate and scripts use the old path%s",
                   advice_to_run(probe, venv, "-m MODULE"));
    if (lacks_pip(probe, venv))
        note_no_pip(probe, venv);
}

static const struct python_project *python_project_among(const struct project *projects) {
    while (projects && !text_is(projects->ecosystem->kind, "python"))
        projects = projects->next;
    return python_details(projects);
}

const char *venv_report(struct probe *probe, const struct checkout *checkout,
                        const struct project *projects) {
    struct venv active = venv_active(probe, checkout);
    struct venv own = venv_of_project(probe, checkout);
    struct venv shown = active.path ? active : own;
    const struct python_project *owner = python_project_among(projects);
    if (!shown.path)
        return owner && owner->python.library ? owner->project->environment : NULL;
    bool is_own = own.path && (!active.path || file_is_same(probe->real, own.path, active.path));
    if (is_own)
        shown.relative = own.relative;
    struct sys_file file;
    /* The host makes a pending venv, and gives it pip, before the next command. */
    if (!active.path || !probe->call.pending_venv)
        note_state(probe, checkout, &shown, owner);
    else if (file_is_absent(file_stat(probe->real, active.path, &file)))
        probe_note(probe, "virtual_env does not exist until the first command");
    if (own.path && !is_own)
        probe_note(probe, "the project's own venv, %s, is not the active one%s", own.path,
                   venv_is_broken(probe, &own) ? ", and is broken"
                                               : advice_to_run(probe, &own, "ARGS"));
    return shown.path;
}
