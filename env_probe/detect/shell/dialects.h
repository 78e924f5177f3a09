/*
 * What each shell can and cannot do. test/python/test_real_shells.py runs the claims on the real
 * shells, and test/cross runs cmd's on Wine's. Those for PowerShell 5 and bash 3.2 were only read.
 */
#pragma once

#include "env_probe/base/text.h"

struct dialect {
    const char *name;
    const char *programs; /* File names without a version or an extension, space-separated. */
    const char *syntax;
    const char *unsupported; /* Habits of bash that are certain to fail, separated by '|'. */
    const char *note;
};

/*
 * The dialect of a program such as /bin/zsh-5.9, -fish or PWSH.EXE; NULL if it is no known shell.
 */
const struct dialect *dialect_of(const char *program);

/* macOS ships bash 3.2, as /bin/bash and behind /bin/sh. */
extern const struct dialect dialect_bash_3, dialect_bash_3_as_sh;
extern const struct dialect dialect_zsh_as_sh, dialect_toybox;

bool dialect_is_windows_native(const struct dialect *dialect);
