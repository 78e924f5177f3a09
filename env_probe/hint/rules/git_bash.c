/* Python code that Git Bash handed to a Windows program in a form that it cannot use. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/detect/shell/command_shell.h"

static const char no_file[] = "*Error: * '/%'";
static const char *const patterns[] = {no_file, "IndentationError: unexpected indent", NULL};

static void explain(struct failure *failure) {
    struct probe *probe = failure->probe;
    if (probe->platform != SYS_WINDOWS || !text_among(command_shell_find(probe).name, "bash"))
        return;
    const struct typed *python = typed_find(failure->commands, "python python3 py");
    const struct shell_word *option = python ? typed_argument(python, "-c") : NULL;
    const char *code = option && option->next ? option->next->text : "";
    const char *path = arena_format(&probe->arena, "/%s", failure->name);
    if (failure->pattern == no_file && text_is_letter(path[1]) && path[2] == '/' &&
        strstr(code, path))
        hint_give(failure, (struct advice){
                               path, "Git Bash converts such a path only if it is a whole argument",
                               arena_format(&probe->arena, "write %c:%s", path[1], path + 2),
                               .command = python});
    /*
     * The output of pyenv-win's shim shows the rest of the batch file, which Python took for code.
     */
    else if (failure->pattern != no_file && strchr(code, '\n') &&
             span_find(failure->run->output, "goto :error"))
        hint_give(failure,
                  (struct advice){
                      "-c", "this Python is a batch file, which passes on only the first line",
                      "put the code in a file, and run that", .command = python});
}

const struct rule git_bash_rule = {AFTER_ERROR, patterns, explain};
