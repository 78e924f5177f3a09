#include "env_probe/detect/program/startup.h"

#include <errno.h>
#include <string.h>

#include "env_probe/parse/shebang.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_DEPTH = 4, MAX_NAME = 32, MAX_MATCHES = 4 };
enum { EM_386 = 3, EM_X86_64 = 62 };

static struct startup judge(struct tree tree, const char *path, int depth);

/* The name is left out unless it is a short word, as the file that gave it may be hostile. */
static struct startup fault(struct probe *probe, const char *role, struct span name,
                            const char *problem, bool fails_in_exec) {
    bool is_shown = name.length <= MAX_NAME && span_is_word(name, "._+-");
    return (struct startup){
        .fault = arena_format(&probe->arena, "its %s%s%.*s %s", role, is_shown ? " " : "",
                              is_shown ? (int)name.length : 0, name.start, problem),
        .fails_in_exec = fails_in_exec,
    };
}

/* Judges `needed`, which the kernel must open to start the file at `path`. */
// NOLINTNEXTLINE(misc-no-recursion): an interpreter may be a script, down to MAX_DEPTH.
static struct startup judge_needed(struct tree tree, const char *path, const char *role,
                                   const char *needed, int depth) {
    struct probe *probe = tree.probe;
    if (!path_is_absolute(needed))
        return (struct startup){0};
    enum reach reach = reach_from(tree, path, needed);
    if (reach == REACH_PRIVATE)
        return (struct startup){.is_out_of_reach = true};
    tree = reach == REACH_WORKSPACE ? probe->real : probe->system;
    struct span name = span_of(path_base(needed));
    int error = file_may_execute(tree, needed);
    if (file_is_absent(error))
        return fault(probe, role, name, "is gone", true);
    if (error == EACCES)
        return fault(probe, role, name, "may not be run", true);
    struct startup inner = judge(tree, needed, depth + 1);
    return inner.fault ? fault(probe, role, name, "cannot start", inner.fails_in_exec)
                       : (struct startup){0};
}

/* env goes on to the next match while the kernel refuses one. */
// NOLINTNEXTLINE(misc-no-recursion)
static struct startup judge_env(struct probe *probe, struct span name, int depth) {
    /* The host's next command may put a Python on PATH. */
    if (probe->call.pending_venv && span_starts(name, "python"))
        return (struct startup){0};
    struct path_search search = search_path_start(probe, span_copy(&probe->arena, name));
    for (int i = 0; i < MAX_MATCHES; i++) {
        const char *path = NULL;
        int error = search_path_next(&search, &path);
        if (error == ENOENT) {
            struct startup failed =
                fault(probe, "interpreter", name, i ? "cannot start" : "is not on PATH", false);
            failed.missing = i ? (struct span){0} : name;
            return failed;
        }
        if (error || !judge(probe->system, path, depth + 1).fails_in_exec)
            break;
    }
    return (struct startup){0};
}

/* An emulator runs another processor's programs, and keeps their loaders in a place of its own. */
static bool is_foreign(struct probe *probe, const struct elf *elf) {
    struct elf native;
    int error = binary_header(probe->system, "/bin/sh", &native);
    if (error || !native.bits)
        return error && !file_is_absent(error);
    return elf->machine != native.machine &&
           !(elf->machine == EM_386 && native.machine == EM_X86_64);
}

// NOLINTNEXTLINE(misc-no-recursion)
static struct startup judge(struct tree tree, const char *path, int depth) {
    struct probe *probe = tree.probe;
    struct binary_start start;
    struct shebang shebang;
    if (depth >= MAX_DEPTH || binary_start(tree, path, &start) != 0)
        return (struct startup){0};
    if (*start.elf.interpreter) {
        struct startup loader =
            judge_needed(tree, path, "loader", start.elf.interpreter, MAX_DEPTH);
        return loader.fault && !is_foreign(probe, &start.elf) ? loader : (struct startup){0};
    }
    /* When the kernel does not know a file's format, shells and execvp run it with sh. */
    if (!shebang_parse(start.script, &shebang))
        return (struct startup){0};
    const char *interpreter = span_copy(&probe->arena, shebang.interpreter);
    if (shebang.is_spoiled_by_cr)
        return (struct startup){
            .fault = "its #! line ends in CR (Windows line endings)",
            .ends_in_cr = true,
            .fails_in_exec = shebang.interpreter.start[shebang.interpreter.length] == '\r',
        };
    struct startup startup = judge_needed(tree, path, "interpreter", interpreter, depth);
    if (!startup.fault && !startup.is_out_of_reach && shebang.program.length)
        startup = judge_env(probe, shebang.program, depth);
    startup.script = start.script;
    return startup;
}

/* Termux has no /usr/bin, and preloads a library that redirects the paths in #! lines. */
static bool redirects_interpreters(struct probe *probe) {
    const char *preloaded = variable_get(probe, "LD_PRELOAD");
    return preloaded && strstr(preloaded, "termux-exec");
}

struct startup startup_of(struct tree tree, const char *path) {
    /* Windows has no #! lines, and MSYS2 reads them against a root that we do not know. */
    if (tree.probe->platform == SYS_WINDOWS)
        return (struct startup){0};
    struct startup startup = judge(tree, path, 0);
    return startup.fault && redirects_interpreters(tree.probe) ? (struct startup){0} : startup;
}

const char *program_cannot_start(struct tree tree, const char *path) {
    struct probe *probe = tree.probe;
    struct sys_file file;
    if (probe->platform == SYS_WINDOWS)
        return NULL;
    if (reach_is_untrusted(tree, path) && reach_of(probe, path) == REACH_PRIVATE)
        return NULL;
    int error = file_may_execute(tree, path);
    if (file_is_absent(error))
        return file_stat_link(tree, path, &file) == 0 ? "it is a link to a file that is gone"
                                                      : NULL;
    return error == EACCES ? "it is not executable" : startup_of(tree, path).fault;
}
