#include "env_probe/hint/harm.h"

#include <string.h>

#include "env_probe/read/path.h"

static const char changes_files[] =
    "cp dd gunzip gzip install ln mv patch rm rmdir rsync shred tee truncate unlink xz";

bool code_does_harm(const char *code) {
    static const char *const signs[] = {"\"w",    "'w",    "write",  "remove", "rename", "unlink",
                                        "rmtree", "rmdir", "rmSync", ".rm(",   "rm -"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(code, signs[i]))
            return true;
    return false;
}

bool does_harm(const struct typed *command) {
    const char *name = command->name;
    if (text_among(name, "sed perl clang-format"))
        return typed_has_letter(command, "i") || typed_argument(command, "--in-place");
    if (text_among(name, "curl sort wget"))
        return typed_has_letter(command, "oO");
    if (text_among(name, "git"))
        return text_among(typed_verb(command), "checkout clean mv push reset restore rm stash");
    if (text_among(name, "find"))
        return typed_argument(command, "-delete -exec -execdir");
    if (text_among(name, "make gmake cargo go npm pnpm yarn"))
        return typed_argument(command, "clean deploy distclean publish uninstall");
    const struct shell_word *option =
        text_among(name, "node python python3 ruby") ? typed_argument(command, "-c -e") : NULL;
    if (option && option->next)
        return code_does_harm(option->next->text);
    /* A wrapper that we do not know may be about to start one. */
    return *name && (text_among(name, changes_files) || typed_argument(command, "cp mv rm"));
}

bool line_does_harm(const struct typed *commands) {
    for (; commands; commands = commands->next) {
        for (const struct shell_redirect *to = commands->command->redirects; to; to = to->next)
            if (text_among(to->symbol, "> >| &>") && to->target &&
                !path_is_absolute(to->target->text))
                return true;
        /* These overwrite what is in the folder where they run. */
        if (does_harm(commands) || text_among(commands->name, "tar unzip"))
            return true;
    }
    return false;
}
