/* A program that something could not find, at any depth. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/read/path.h"

static const char from_python[] = "FileNotFoundError: [Errno 2] No such file or directory: '%'*";
static const char from_starter[] = "#: %: No such file or directory";
static const char from_starter_quoted[] = "#: '%': No such file or directory";

static const char *const patterns[] = {
    "#: %: not found",                 /* dash, ash, ksh */
    "#: %: command not found",         /* bash, sudo */
    "#: command not found: %",         /* zsh */
    "#: %: inaccessible or not found", /* mksh */
    "#: %: Command not found",         /* make before 4.3 */
    "fish: Unknown command: %",
    "'%' is not recognized as an internal or external command*", /* cmd */
    "*The term '%' is not recognized as *",                      /* PowerShell */
    "#: failed to run command '%': No such file or directory",   /* timeout, nohup */
    from_starter,
    from_starter_quoted,
    from_python,
    "*Error: spawn* % ENOENT",                               /* Node */
    "*exec: '%': executable file not found in $PATH*",       /* Go */
    "*Can't exec '%': No such file or directory*",           /* Perl, as in autoreconf */
    "error: cannot run %: No such file or directory",        /* git */
    "error: Failed to spawn: '%'",                           /* uv */
    "error: linker '%' not found",                           /* rustc */
    "error: command '%' failed: No such file or directory*", /* setuptools */
    "Error: % executable not found.",                        /* psycopg2's build */
    NULL,
};

static bool is_given_as_cwd(const struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    return span_find(failure->run->output, arena_format(arena, "cwd=\"%s\"", failure->name)) ||
           span_find(failure->run->output, arena_format(arena, "cwd='%s'", failure->name));
}

/* Most programs print these words for a file that they were to read. */
static bool is_about_a_program(const struct failure *failure) {
    struct span message = failure->message, signer;
    if (failure->pattern == from_python)
        /* subprocess raises the same error for a `cwd` that does not exist. */
        return (span_find(failure->run->output, "subprocess") ||
                span_find(failure->run->output, "execvp")) &&
               !is_given_as_cwd(failure);
    if (failure->pattern != from_starter && failure->pattern != from_starter_quoted)
        return !span_find(message, "type: ") && !span_find(message, "hash: ");
    (void)span_next(&message, ':', &signer);
    const char *name = path_base(span_copy(&failure->probe->arena, signer));
    name = arena_copy(&failure->probe->arena, name, strcspn(name, "["));
    if (text_is(name, "find"))
        return span_find(failure->run->line,
                         arena_format(&failure->probe->arena, "-exec %s ", failure->name));
    return text_among(name, "env gmake make nice nohup xargs");
}

static void explain(struct failure *failure) {
    const char *name = failure->name;
    if (span_ends(span_of(name), "-linux-gnu-gcc")) /* As Debian's Python calls its compiler. */
        name = "gcc";
    if (strchr(name, '/') || !is_about_a_program(failure))
        return;
    const struct typed *command = typed_find(failure->commands, name);
    struct program program = program_find(failure->probe, name);
    if (program.state != PROGRAM_MISSING || program.broken)
        return;
    struct site site = failure_site(failure, command);
    struct cure cure = cure_for_program(&site, name);
    hint_give(failure, (struct advice){name, cure.why, cure.fix, cure.is_news, command});
}

const struct rule program_rule = {AFTER_ERROR, patterns, explain};
