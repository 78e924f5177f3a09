/* A program that something could not find, at any depth. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/read/path.h"

static const char *const from_plain_shells[] = {"#: %: not found", NULL}; /* dash, ash, ksh */
static const char *const from_searchers[] = {
    "#: %: command not found",            /* bash, sudo */
    "#: command not found: %",            /* zsh */
    "#: %: inaccessible or not found",    /* mksh */
    "#: %: Command not found",            /* make before 4.3 */
    "*executable '%' not found in PATH*", /* jaato */
    "fish: Unknown command: %",
    "'%' is not recognized as an internal or external command*", /* cmd */
    "*The term '%' is not recognized as *",                      /* PowerShell */
    "#: failed to run command '%': No such file or directory",   /* timeout, nohup */
    "*Error: spawn* % ENOENT",                                   /* Node */
    "*exec: '%': executable file not found in $PATH*",           /* Go */
    "*Can't exec '%': No such file or directory*",               /* Perl, as in autoreconf */
    "error: cannot run %: No such file or directory",            /* git */
    "error: Failed to spawn: '%'",                               /* uv */
    "error: linker '%' not found",                               /* rustc */
    "error: command '%' failed: No such file or directory*",     /* setuptools */
    "Error: % executable not found.",                            /* psycopg2's build */
    NULL,
};

/* These words are also printed for a file that was to be read. */
static const char *const from_starters[] = {"#: %: No such file or directory",
                                            "#: '%': No such file or directory", NULL};
static const char *const from_python[] = {
    "FileNotFoundError: [Errno 2] No such file or directory: '%'*", NULL};

static void explain_name(struct failure *failure) {
    const char *name = failure->name;
    if (span_ends(span_of(name), "-linux-gnu-gcc")) /* As Debian's Python calls its compiler. */
        name = "gcc";
    if (strchr(name, '/'))
        return;
    const struct step *command = step_named(failure->programs, name);
    struct program program = program_find(failure->probe, name);
    if (program.state != PROGRAM_MISSING || program.broken || has_fallback(command))
        return;
    struct site site = failure_site(failure, command);
    struct cure cure = cure_for_program(&site, name);
    hint_give(failure, (struct advice){name, cure.why, cure.fix, cure.is_news, command,
                                       .is_proven = command != NULL});
}

/* In a sourced .env, the name is the second word of a value that lacks its quotes. */
static void explain_search(struct failure *failure) {
    struct span message = failure->message;
    if (!span_find(message, "type: ") && !span_find(message, "hash: ") &&
        !span_find(message, ".env"))
        explain_name(failure);
}

/* Any program may say "not found" of its data. A shell gives its name, or a line's number. */
static void explain_plain_shell(struct failure *failure) {
    struct span start = failure->message;
    start.length -= strlen(failure->name) + strlen(": not found");
    const char *signature = span_copy(&failure->probe->arena, start);
    if (strpbrk(signature, "0123456789") || strstr(signature, "sh: "))
        explain_search(failure);
}

static void explain_start(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    struct span message = failure->message, signer;
    (void)span_next(&message, ':', &signer);
    const char *starter = path_base(span_copy(arena, signer));
    starter = arena_copy(arena, starter, strcspn(starter, "["));
    const struct step *command = step_named(failure->programs, failure->name);
    if (text_among(starter, "gmake make") || program_row_of(starter)->wrapper ||
        (command && text_is(command->wrapper, starter)))
        explain_name(failure);
}

/* subprocess raises the same error for a `cwd` that does not exist. */
static void explain_subprocess(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    struct span output = failure->run->output;
    if ((span_find(output, "subprocess") || span_find(output, "execvp")) &&
        !span_find(output, arena_format(arena, "cwd=\"%s\"", failure->name)) &&
        !span_find(output, arena_format(arena, "cwd='%s'", failure->name)))
        explain_name(failure);
}

const struct rule program_rules[] = {
    {AFTER_ERROR, from_plain_shells, explain_plain_shell},
    {AFTER_ERROR, from_searchers, explain_search},
    {AFTER_ERROR, from_starters, explain_start},
    {AFTER_ERROR, from_python, explain_subprocess},
    {0},
};
