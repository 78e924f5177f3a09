#include "env_probe/detect/program/program.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/program_windows.h"
#include "env_probe/detect/program/shim.h"
#include "env_probe/detect/program/startup.h"
#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/detect/system/container.h"
#include "env_probe/detect/system/flavor.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* jaato puts its venv on PATH at once, but fills it only when a command runs. */
static const char *awaited_commands(struct probe *probe) {
    const char *venv = probe->call.pending_venv;
    if (!venv)
        return "";
    if (!file_exists(probe->system, path_in(probe, venv, "pyvenv.cfg")))
        return "python python3 pip pip3";
    bool has_pip = probe->platform == SYS_WINDOWS ||
                   file_exists(probe->system, path_in(probe, venv, "bin/pip"));
    return has_pip ? "" : "pip pip3";
}

/* "" for no shell. Finding it can take a walk through the processes, so a call does that once. */
static const char *shell_name(struct probe *probe) {
    if (!probe->shell_name) {
        const char *name = command_shell_find(probe).name;
        probe->shell_name = name ? name : "";
    }
    return probe->shell_name;
}

/* Tried on each shell. The others, and execvp, go on when the kernel refuses a match. */
static bool stops_at_first_match(struct probe *probe) {
    return span_among(span_of(shell_name(probe)), "bash mksh fish nu pwsh");
}

static struct program unknown(const char *name) {
    return (struct program){.name = name, .state = PROGRAM_UNKNOWN};
}

/* `reason` is NULL if no file has the name. */
static struct program missing(const char *name, const char *reason) {
    return (struct program){.name = name, .state = PROGRAM_MISSING, .broken = reason};
}

static struct program through_shims(struct probe *probe, const char *name, const char *path,
                                    struct span script) {
    struct behind behind = shim_follow(probe, path, script);
    return (struct program){.name = name,
                            .state = behind.fault ? PROGRAM_MISSING : PROGRAM_FOUND,
                            .path = behind.fault ? NULL : path,
                            .broken = behind.fault,
                            .is_shim = behind.target != path,
                            .target = behind.target,
                            .warning = behind.warning,
                            .is_opaque_shim = !behind.target && !behind.warning && !behind.fault};
}

/* The first match that the kernel would start. */
static struct program find_with(struct path_search search) {
    struct probe *probe = search.probe;
    const char *name = search.name;
    const char *path = NULL;
    const char *first_fault = NULL;
    struct startup startup = {0};
    int error = 0;
    while ((error = search_path_next(&search, &path)) == 0) {
        startup = startup_of(probe->system, path);
        if (!startup.fails_in_exec)
            break;
        first_fault = first_fault ? first_fault : startup.fault;
    }
    if (error && error != ENOENT) {
        probe_note(probe, "a name in neither list is unknown: %s", text_of_error(error));
        return unknown(name);
    }
    if (error || startup.fault)
        return missing(name, first_fault ? first_fault : startup.fault);
    if (first_fault && stops_at_first_match(probe))
        return missing(name, arena_format(&probe->arena, "%s; it hides %.200s", first_fault, path));
    struct program program = through_shims(probe, name, path, startup.script);
    if (first_fault && program.path)
        program.warning = arena_format(
            &probe->arena, "the first %s on PATH cannot start, and only some shells try the next",
            name);
    return program;
}

static struct program find_on_windows(struct probe *probe, const char *name) {
    if (windows_runs_commands_in_wsl(probe)) {
        probe_note(probe, "names are in neither list, as commands run inside WSL");
        return unknown(name);
    }
    struct program program = find_with(windows_search_start(probe, shell_name(probe), name));
    if (program.path)
        windows_review(probe, shell_name(probe), &program);
    return program;
}

/* WSL adds Windows' PATH to its own. A script that was made for Windows has a twin for cmd. */
static bool is_windows_own(struct probe *probe, const char *path) {
    if (!span_starts(span_of(path), "/mnt/") || !text_is_letter(path[5]) || path[6] != '/' ||
        !wsl_version(probe))
        return false;
    return span_ends(span_of(path), ".exe") ||
           file_exists(probe->system, arena_format(&probe->arena, "%s.exe", path)) ||
           file_exists(probe->system, arena_format(&probe->arena, "%s.cmd", path)) ||
           file_exists(probe->system, arena_format(&probe->arena, "%s.bat", path));
}

static struct program find_elsewhere(struct probe *probe, const char *name) {
    struct program program = find_with(search_path_start(probe, name));
    if (program.path && is_windows_own(probe, program.path))
        program.warning = arena_format(
            &probe->arena, "%s is Windows' own, under %.6s: it may not understand Linux paths",
            name, program.path);
    return program;
}

static bool is_bash_function(struct probe *probe, const char *name) {
    return variable_get(probe, arena_format(&probe->arena, "BASH_FUNC_%s%%%%", name)) &&
           strcmp(shell_name(probe), "bash") == 0;
}

struct program program_find(struct probe *probe, const char *name) {
    const char *awaited = awaited_commands(probe);
    if (span_among_any_case(span_of(name), awaited)) {
        probe_note(probe, "in neither list, as the first command adds them to the venv: %s",
                   awaited);
        return unknown(name);
    }
    struct program program =
        probe->platform == SYS_WINDOWS ? find_on_windows(probe, name) : find_elsewhere(probe, name);
    if (probe->call.host_programs && *name && text_among(name, probe->call.host_programs))
        return (struct program){.name = name, .state = PROGRAM_FOUND, .path = program.path};
    if (program.state == PROGRAM_MISSING &&
        probe->call.command_flags & JAATO_COMMANDS_MORE_PROGRAMS && !probe->finished_line.start) {
        probe_note(probe,
                   "a name in neither list is unknown: the commands' PATH could not be read");
        return unknown(name);
    }
    if (!is_bash_function(probe, name))
        return program;
    if (!program.path)
        program = unknown(name);
    program.target = NULL;
    program.warning = arena_format(&probe->arena, "%s is an exported bash function%s", name,
                                   program.path ? ", which hides the program" : "");
    return program;
}

const char *program_flavor(struct probe *probe, const struct program *program) {
    return program->target ? flavor_of(probe, program->name, program->target) : NULL;
}
