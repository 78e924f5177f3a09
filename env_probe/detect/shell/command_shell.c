#include "env_probe/detect/shell/command_shell.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/shell/shell_version.h"
#include "env_probe/detect/system/emulator.h"
#include "env_probe/detect/system/flavor.h"
#include "env_probe/detect/system/msys2.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_ANCESTORS = 64 };

static struct command_shell known(const struct dialect *dialect) {
    return (struct command_shell){.name = dialect ? dialect->name : NULL, .dialect = dialect};
}

static bool is_named(const struct dialect *dialect, const char *name) {
    return dialect && strcmp(dialect->name, name) == 0;
}

static const struct dialect *multicall_dialect(const char *flavor) {
    if (flavor && span_starts(span_of(flavor), "busybox"))
        return dialect_of("ash");
    return flavor && strcmp(flavor, "toybox") == 0 ? &dialect_toybox : NULL;
}

/* The dialect of the file `program`, when it is started under the name `called`. */
static const struct dialect *identify(struct probe *probe, const char *called,
                                      const char *program) {
    const struct dialect *dialect = dialect_of(program);
    bool as_sh = is_named(dialect_of(called), "sh");
    if (!dialect)
        return dialect_of(called) ? multicall_dialect(path_base(program)) : NULL;
    if (probe->platform == SYS_DARWIN && strcmp(program, "/bin/bash") == 0)
        return as_sh ? &dialect_bash_3_as_sh : &dialect_bash_3;
    return as_sh && is_named(dialect, "zsh") ? &dialect_zsh_as_sh : dialect;
}

/* `sh` that is no link: a launcher on macOS, a copy of bash under MSYS2, a hard link in BusyBox. */
static const struct dialect *identify_plain_sh(struct probe *probe, const char *path) {
    const char *selected = NULL;
    if (probe->platform == SYS_WINDOWS)
        return text_has_any_case(msys2_path(probe, path), "/usr/bin/") ||
                       text_has_any_case(msys2_path(probe, path), "/git/bin/")
                   ? dialect_of("bash")
                   : NULL;
    if (probe->platform == SYS_LINUX)
        return multicall_dialect(flavor_of(probe, "sh", path));
    if (strcmp(path, "/bin/sh") != 0)
        return NULL;
    return file_resolve(probe->system, "/private/var/select/sh", &selected) == 0
               ? identify(probe, "sh", selected)
               : NULL;
}

static struct command_shell identify_file(struct probe *probe, const char *called,
                                          const char *program) {
    const struct dialect *dialect = identify(probe, called, program);
    const struct dialect *hidden =
        is_named(dialect, "sh") ? identify_plain_sh(probe, program) : NULL;
    struct command_shell shell = known(hidden ? hidden : dialect);
    shell.program = program;
    shell.is_called_sh = is_named(dialect_of(called), "sh");
    return shell;
}

/* Links are followed as far as they can be. `error` says what stopped that. */
static struct command_shell shell_at(struct probe *probe, const char *path, int *error) {
    const char *resolved = NULL;
    *error = 0;
    if (path_base(path) == path) {
        *error = search_path_find(probe, path, &path);
    } else if (!path_is_absolute(path)) {
        const char *directory = NULL;
        *error = command_directory(probe, &directory);
        if (!*error)
            path = arena_format(&probe->arena, "%s/%s", directory, path);
    }
    struct sys_file file;
    if (!*error && file_stat(probe->system, path, &file) == 0 && file.kind != SYS_REGULAR)
        *error = ENOENT;
    if (!*error)
        *error = file_resolve(probe->system, path, &resolved);
    struct command_shell shell = *error ? known(NULL) : identify_file(probe, path, resolved);
    if (!shell.dialect)
        shell = known(dialect_of(path));
    if (probe->platform == SYS_WINDOWS)
        shell.program = path;
    if (!shell.name)
        shell.name = span_copy(&probe->arena, span_of(path_base(*error ? path : resolved)));
    return shell;
}

/* The shell that an emulator or a multi-call program was asked to be. */
struct asked_shell {
    const char *name;      /* Or NULL. */
    const char *multicall; /* The multi-call program that stands before it, or NULL. */
};

static struct asked_shell shell_in_arguments(struct probe *probe, uint32_t pid) {
    char arguments[SYS_PATH_SIZE];
    size_t length = 0;
    struct asked_shell asked = {0};
    if (sys_process_arguments(probe->system.root, pid, arguments, &length) != 0)
        return asked;
    struct span argument;
    for (struct span rest = {arguments, length}; span_next(&rest, '\0', &argument);) {
        const char *word = span_copy(&probe->arena, argument);
        if (span_among(argument, "-L -E -U -cpu -0 -r")) { /* qemu's options that take a value */
            (void)span_next(&rest, '\0', &argument);
        } else if (multicall_dialect(path_base(word))) {
            asked.multicall = word;
        } else if (*word != '-' && !(argument.start == arguments && emulator_of(word))) {
            asked.name = dialect_of(word) ? word : NULL;
            break;
        }
    }
    return asked;
}

static struct command_shell process_shell(struct probe *probe, uint32_t pid, uint32_t *parent) {
    const char *program = process_program(probe, pid);
    const struct dialect *dialect = program ? dialect_of(program) : NULL;
    /* The file outranks the name, which for a script is the script's. These three read the name. */
    if (dialect && probe->platform == SYS_LINUX && !text_among(dialect->name, "sh zsh bash"))
        return identify_file(probe, program, program);
    struct sys_process process;
    (void)sys_process(probe->system.root, pid, &process);
    *parent = process.parent;
    dialect = dialect_of(process.name);
    bool is_multicall = program && multicall_dialect(path_base(program));
    bool is_emulated = emulator_of(program ? program : process.name);
    struct asked_shell asked = {0};
    if (!dialect && (is_multicall || is_emulated))
        asked = shell_in_arguments(probe, pid);
    if (program && !is_emulated)
        return identify_file(probe, asked.name ? asked.name : process.name, program);
    if (asked.name && asked.multicall)
        return identify_file(probe, asked.name, asked.multicall);
    int error = 0;
    if (is_named(dialect, "sh") && probe->platform != SYS_WINDOWS)
        asked.name = "/bin/sh";
    return asked.name ? shell_at(probe, asked.name, &error) : known(dialect);
}

static struct command_shell from_parent(struct probe *probe) {
    struct sys_process self;
    (void)sys_process(probe->system.root, SYS_SELF, &self);
    struct command_shell shell = {0};
    uint32_t pid = self.parent;
    for (int depth = 0; pid && !shell.dialect && depth < MAX_ANCESTORS; depth++)
        shell = process_shell(probe, pid, &pid);
    return shell.dialect ? shell : known(NULL);
}

static const char *path_setting(struct probe *probe, const char *value) {
    struct span path = span_unquote(span_of(value ? value : ""));
    return path.length ? span_copy(&probe->arena, path) : NULL;
}

static struct command_shell from_host(struct probe *probe) {
    const char *path = path_setting(probe, probe->call.command_shell);
    if (!path)
        return known(NULL);
    int error = 0;
    struct command_shell shell = shell_at(probe, path, &error);
    if (file_is_absent(error))
        texts_add(&probe->arena, &shell.traps, "the host's command_shell does not exist as a file");
    return shell;
}

static struct command_shell from_login(struct probe *probe) {
    static const char no_shells[] =
        "nologin false true sync halt shutdown git-shell null tmux screen";
    const char *path = path_setting(probe, variable_get(probe, "SHELL"));
    if (!path || span_among_any_case(span_of(path_base(path)), no_shells))
        return known(NULL);
    /* On Windows only MSYS2 heeds SHELL, and there it is a path that Windows cannot open. */
    if (probe->platform == SYS_WINDOWS)
        return known(msys2_active(probe) ? dialect_of(path) : NULL);
    int error = 0;
    struct command_shell shell = shell_at(probe, path, &error);
    return file_is_absent(error) || span_among_any_case(span_of(shell.name), no_shells)
               ? known(NULL)
               : shell;
}

static struct command_shell from_fallback(struct probe *probe) {
    const char *path = "/bin/sh";
    if (probe->platform == SYS_WINDOWS)
        path = path_setting(probe, variable_get(probe, "ComSpec"));
    int error = 0;
    struct command_shell shell = shell_at(probe, path ? path : "cmd.exe", &error);
    if (file_is_absent(error) && probe->platform != SYS_WINDOWS)
        texts_add(&probe->arena, &shell.traps, "/bin/sh does not exist");
    return shell;
}

static struct command_shell from_first_source(struct probe *probe) {
    static const struct {
        const char *name;
        struct command_shell (*find)(struct probe *probe);
    } sources[] = {
        {"host", from_host},
        {"parent", from_parent},
        {"login", from_login},
        {"fallback", from_fallback},
    };
    struct command_shell shell = {0};
    for (size_t i = 0; !shell.name && i < COUNT_OF(sources); i++) {
        shell = sources[i].find(probe);
        shell.source = sources[i].name;
    }
    return shell;
}

/* For a Unix shell on Windows. WSL, Cygwin and MSYS2 each mount the drives in their own place. */
static const char *drive_trap(const struct command_shell *shell) {
    const char *program = shell->program ? shell->program : "";
    if (text_has_any_case(program, "\\System32\\") || text_has_any_case(program, "\\WindowsApps\\"))
        return "commands run in Linux, under WSL: write C:\\ as /mnt/c/";
    if (text_has_any_case(program, "cygwin"))
        return "discard output with >/dev/null, as >NUL makes a file; write C:\\ as /cygdrive/c/";
    return "discard output with >/dev/null, as >NUL makes a file; write C:\\ as /c/, and a /flag "
           "as "
           "//flag";
}

struct command_shell command_shell_find(struct probe *probe) {
    struct command_shell shell = probe->call.command_flags & JAATO_COMMANDS_NO_SHELL
                                     ? (struct command_shell){.source = "host"}
                                     : from_first_source(probe);
    bool windows = probe->platform == SYS_WINDOWS;
    shell.has_windows_paths =
        windows && (!shell.dialect || dialect_is_windows_native(shell.dialect));
    if (shell.dialect) {
        shell.unsupported = texts_split(&probe->arena, shell.dialect->unsupported, '|');
        shell_add_version_lacks(probe, &shell);
        texts_add(&probe->arena, &shell.traps, shell.dialect->note);
    }
    if (windows && !shell.has_windows_paths)
        texts_add(&probe->arena, &shell.traps, drive_trap(&shell));
    return shell;
}
