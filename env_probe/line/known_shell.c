#include "env_probe/line/known_shell.h"

#include <string.h>

/*
 * From each shell's own listing (`enable`, `help`, `builtin`, $builtins) and dash's manual. Where
 * builds differ, a name is listed if any build has it. A shell that we know only as POSIX gets all.
 */
static const struct {
    unsigned families;
    const char *names;
} builtins[] = {
    {IN_ANY_SHELL, ". : [ alias bg break cd command continue echo eval exec exit export false fc "
                   "fg getopts hash jobs kill pwd read readonly return set shift test times trap "
                   "true type ulimit umask unalias unset wait"},
    {IN_ANY_SHELL & ~IN_MKSH, "printf"},
    {IN_ANY_SHELL & ~IN_KSH, "local"},
    {IN_ANY_SHELL & ~IN_DASH, "source let history"},
    {IN_DASH | IN_ASH | IN_ZSH | IN_MKSH, "chdir"},
    {IN_ASH, "help sleep"},
    {IN_ANY_BASH | IN_ZSH | IN_KSH | IN_MKSH, "builtin suspend time typeset"},
    {IN_ANY_BASH | IN_ZSH | IN_KSH, "disown"},
    {IN_ANY_BASH | IN_ZSH, "declare dirs enable logout popd pushd"},
    {IN_ANY_BASH, "bind caller compgen complete help shopt"},
    {IN_BASH, "compopt mapfile readarray"},
    {IN_ZSH | IN_KSH | IN_MKSH, "autoload float functions integer print r whence"},
    {IN_KSH | IN_MKSH, "compound enum hist login nameref redirect sleep stop"},
    {IN_MKSH, "bind cat global realpath rename"},
    {IN_ZSH, "bindkey bye compctl disable echotc echoti emulate foreach getln limit log nocorrect "
             "noglob private pushln rehash repeat sched setopt ttyctl unfunction unhash unlimit "
             "unsetopt vared where which zcompile zformat zle zmodload zparseopts zstyle"},
    {IN_ZSH, "compadd comparguments compcall compdescribe compfiles compgroups compquote compset "
             "comptags comptry compvalues zregexparse"},
};

static enum shell_family family_of(const struct dialect *dialect) {
    static const struct {
        const char *name;
        enum shell_family family;
    } families[] = {
        {"dash", IN_DASH}, {"ash", IN_ASH}, {"bash", IN_BASH},
        {"zsh", IN_ZSH},   {"ksh", IN_KSH}, {"mksh", IN_MKSH},
    };
    if (!dialect || !text_among(dialect->syntax, "posix bash zsh ksh"))
        return IN_FOREIGN;
    if (dialect == &dialect_bash_3 || dialect == &dialect_bash_3_as_sh)
        return dialect == &dialect_bash_3 ? IN_BASH_3 : IN_BASH_3_AS_SH;
    for (size_t i = 0; dialect != &dialect_zsh_as_sh && i < COUNT_OF(families); i++)
        if (strcmp(dialect->name, families[i].name) == 0)
            return families[i].family;
    return IN_OTHER_POSIX;
}

struct known_shell known_shell_of(const struct command_shell *shell) {
    enum shell_family family = family_of(shell->dialect);
    return (struct known_shell){.family = family,
                                .name = family & IN_OLD_BASH ? "bash 3.2" : shell->name,
                                .unsupported = shell->unsupported};
}

bool known_shell_has_builtin(const struct known_shell *shell, const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (shell->family & (builtins[i].families | IN_OTHER_POSIX) &&
            text_among(name, builtins[i].names))
            return true;
    return false;
}
