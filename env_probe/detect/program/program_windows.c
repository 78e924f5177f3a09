#include "env_probe/detect/program/program_windows.h"

#include <string.h>

#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* PowerShell's aliases, from its InitialSessionState.cs. Version 6 dropped curl, sc and wget. */
#define ALIASES                                                                                    \
    "cat clear compare cp cpp diff dir echo fc kill ls man mkdir mount mv ps pwd rm rmdir sleep "  \
    "sort tee type where write"

/* What each shell runs in place of a program of the same name. cmd's are listed by its `help`. */
static const struct {
    const char *shell, *kind, *names;
} hiders[] = {
    {"cmd", "built-in", "copy date del dir echo mkdir move path rename rmdir start time type"},
    {"powershell", "alias", ALIASES " curl sc wget"},
    {"pwsh", "alias", ALIASES},
};

static bool is_posix_shell(const char *shell) {
    return text_among(shell, "bash sh dash zsh fish");
}

static bool is_host_shell(struct probe *probe, const char *ending) {
    const char *shell = probe->call.command_shell;
    return shell && text_has_any_case(shell, ending);
}

bool windows_runs_commands_in_wsl(struct probe *probe) {
    return is_host_shell(probe, "\\System32\\bash.exe");
}

/* Git's bin\bash.exe is a launcher, which first puts Git's own programs on PATH. */
static const char *git_folders(struct probe *probe) {
    if (!is_host_shell(probe, "\\Git\\bin\\"))
        return "";
    const char *shell = span_copy(&probe->arena, span_unquote(span_of(probe->call.command_shell)));
    int length = (int)(path_base(shell) - shell) - (int)strlen("bin\\");
    return arena_format(&probe->arena, "%.*smingw64\\bin;%.*susr\\bin;", length, shell, length,
                        shell);
}

struct path_search windows_search_start(struct probe *probe, const char *shell, const char *name) {
    struct path_search search = search_path_start(probe, name);
    const char *first = "";
    if (is_posix_shell(shell)) {
        /* MSYS2 and Cygwin ignore PATHEXT: see stat_suffixes in Cygwin's path.cc. */
        search.extensions = ".;.exe";
        first = git_folders(probe);
    } else if (text_among(shell, "powershell pwsh")) {
        bool is_script = text_has_any_case(name, ".ps1");
        search.extensions =
            is_script ? "." : arena_format(&probe->arena, ".ps1;%s", search.extensions);
    } else if (strcmp(shell, "cmd") == 0 &&
               !variable_get(probe, "NoDefaultCurrentDirectoryInExePath")) {
        first = ".;";
    }
    search.entries = span_of(arena_format(&probe->arena, "%s%.*s", first,
                                          (int)search.entries.length, search.entries.start));
    return search;
}

static const char *impostor(struct probe *probe, const char *name, const char *path) {
    struct span file = span_of(path_base(path));
    bool is_alias = text_has_any_case(path, "\\Microsoft\\WindowsApps\\");
    if (is_alias && span_among_any_case(file, "python.exe python3.exe"))
        return arena_format(
            &probe->arena, "%s is the Store's alias, which may only offer to install Python", name);
    if (span_is_any_case(file, "bash.exe") &&
        (is_alias || text_has_any_case(path, "\\Windows\\System32\\")))
        return arena_format(&probe->arena, "%s is the WSL launcher: it runs in Linux, not here",
                            name);
    return NULL;
}

/* Only Windows PowerShell blocks scripts by default. Its policy is in the registry, unread. */
static const char *blocked_script(struct probe *probe, const char *shell,
                                  const struct program *program) {
    if (strcmp(shell, "powershell") != 0 || !text_has_any_case(path_base(program->path), ".ps1") ||
        variable_among_any_case(probe, "PSExecutionPolicyPreference",
                                "Bypass Unrestricted RemoteSigned"))
        return NULL;
    const char *other = NULL;
    bool has_other = search_path_find(probe, program->name, &other) == 0;
    return arena_format(&probe->arena, "%s is a script, which the default policy blocks%s%s",
                        program->name, has_other ? ": type " : "",
                        has_other ? path_base(other) : "");
}

void windows_review(struct probe *probe, const char *shell, struct program *program) {
    for (size_t i = 0; i < COUNT_OF(hiders); i++) {
        if (strcmp(shell, hiders[i].shell) != 0 ||
            !span_among_any_case(span_of(program->name), hiders[i].names))
            continue;
        program->target = NULL;
        program->warning = arena_format(&probe->arena, "%s is %s's %s: type %s", program->name,
                                        shell, hiders[i].kind, path_base(program->path));
        return;
    }
    program->warning = impostor(probe, program->name, program->path);
    if (!program->warning)
        program->warning = blocked_script(probe, shell, program);
}
