/* The shells whose language we read, and their built-in commands. */
#pragma once

#include "env_probe/detect/shell/command_shell.h"

enum shell_family {
    IN_DASH = 1 << 0,
    IN_ASH = 1 << 1, /* BusyBox's */
    IN_BASH = 1 << 2,
    IN_BASH_3 = 1 << 3,
    IN_BASH_3_AS_SH = 1 << 4,
    IN_ZSH = 1 << 5,
    IN_KSH = 1 << 6,
    IN_MKSH = 1 << 7,
    IN_OTHER_POSIX = 1 << 8,
    IN_FOREIGN = 1 << 9, /* cmd, PowerShell, fish, csh, nushell, or one that we do not know. */
    IN_NO_SHELL = 1 << 10,
};

enum {
    IN_OLD_BASH = IN_BASH_3 | IN_BASH_3_AS_SH,
    IN_ANY_BASH = IN_BASH | IN_OLD_BASH,
    IN_ANY_SHELL = IN_FOREIGN - 1,
};

struct known_shell {
    enum shell_family family;
    const char *name;
    struct texts unsupported;
    bool is_inner; /* The line starts it, as with `sh -c`. */
};

struct known_shell known_shell_of(const struct command_shell *shell);
/* Whether the shell may run `name` itself. */
bool known_shell_has_builtin(const struct known_shell *shell, const char *name);
