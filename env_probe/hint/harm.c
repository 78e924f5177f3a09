#include "env_probe/hint/harm.h"

#include "env_probe/read/path.h"

bool does_harm(const struct typed *command) {
    const char *name = command->name;
    if (text_among(name, "sed perl clang-format"))
        return typed_has_letter(command, "i") || typed_argument(command, "--in-place");
    if (text_among(name, "git"))
        return text_among(typed_verb(command), "checkout clean mv push reset restore rm stash");
    if (text_among(name, "find"))
        return typed_argument(command, "-delete -exec -execdir");
    if (text_among(name, "make gmake cargo go npm pnpm yarn"))
        return typed_argument(command, "clean deploy distclean publish uninstall");
    return *name &&
           text_among(
               name, "cp dd gunzip gzip install ln mv patch rm rmdir shred tee truncate unlink xz");
}

bool line_does_harm(const struct typed *commands) {
    for (; commands; commands = commands->next) {
        for (const struct shell_redirect *to = commands->command->redirects; to; to = to->next)
            if (text_among(to->symbol, "> >| &>") && to->target &&
                !path_is_absolute(to->target->text))
                return true;
        if (does_harm(commands))
            return true;
    }
    return false;
}
