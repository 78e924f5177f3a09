#include "env_probe/detect/shell/dialects.h"

#include <string.h>

#include "env_probe/read/path.h"

#define NO_BASH_EXTRAS "[[ ]]|{a,b}|arrays|<()|<<<|source|&>"
#define BASH_3_NOTE "bash 3.2 has no declare -A, mapfile, ${x,,} or |&"

static const struct dialect dialects[] = {
    {"bash", "bash rbash", "bash", "", NULL},
    {"dash", "dash", "posix", NO_BASH_EXTRAS, "use printf, not echo -e, and = in [ ], not =="},
    {"zsh", "zsh", "zsh", "",
     "quote ? * [ ] and a leading =, even in [ a == a ]; $var is not split; arrays start at 1; "
     "status is read-only"},
    {"sh", "sh", "posix", "", NULL},
    {"ash", "ash", "posix", "{a,b}|arrays", NULL},
    {"yash", "yash", "posix", "", NULL},
    {"ksh", "ksh", "ksh", "", "use typeset, not local or declare"},
    {"mksh", "mksh lksh", "ksh", "<()", NULL},
    {"fish", "fish", "fish", "[[ ]]|arrays|<()|<<<|heredoc",
     "use set x 1 and $status; if and for close with end"},
    {"tcsh", "tcsh", "csh", "[[ ]]|arrays|<()|<<<|&>|$()", "use setenv X 1, and >& for 2>&1"},
    {"csh", "csh bsd-csh", "csh", "[[ ]]|arrays|<()|<<<|&>|$()", "use setenv X 1, and >& for 2>&1"},
    {"nu", "nu nushell", "nushell", "&&|[[ ]]|{a,b}|arrays|<()|<<<|&>|heredoc|$()",
     "chain with ; redirect with o> or e>; variables are $env.X"},
    {"pwsh", "pwsh", "powershell", NO_BASH_EXTRAS "|heredoc",
     "variables are $env:X; discard output with >$null"},
    {"powershell", "powershell powershell_ise", "powershell", "&&|" NO_BASH_EXTRAS "|heredoc",
     "for a && b write a; if ($?) {b}. Use $env:X, >$null and curl.exe; > writes UTF-16"},
    {"cmd", "cmd", "cmd", NO_BASH_EXTRAS "|heredoc|$()",
     "variables are %X%; only double quotes quote; discard output with >NUL"},
};

const struct dialect dialect_bash_3 = {"bash", "", "bash", "", BASH_3_NOTE};
const struct dialect dialect_bash_3_as_sh = {"bash", "", "bash", "<()",
                                             BASH_3_NOTE "; use printf, not echo -e or -n"};
const struct dialect dialect_zsh_as_sh = {"zsh", "", "posix", "", NULL};
const struct dialect dialect_toybox = {"toysh", "", "posix", "", NULL};

static struct span without_suffix(struct span name, const char *suffix) {
    size_t length = strlen(suffix);
    if (name.length > length && span_is_any_case(span_from(name, name.length - length), suffix))
        name.length -= length;
    return name;
}

const struct dialect *dialect_of(const char *program) {
    struct span name = span_of(path_base(program));
    if (span_starts(name, "-")) /* A login shell. */
        name = span_from(name, 1);
    name = without_suffix(name, " (deleted)"); /* Linux, after an upgrade. */
    name = without_suffix(name, ".exe");
    name = without_suffix(name, "-static");
    name = without_suffix(name, "-preview");
    while (name.length && strchr("0123456789.-", name.start[name.length - 1]))
        name.length--;
    /* Elsewhere, the package that Microsoft names powershell is pwsh, and cmd is no shell. */
    if (sys_platform() != SYS_WINDOWS && span_is(name, "powershell"))
        name = span_of("pwsh");
    if (sys_platform() != SYS_WINDOWS && span_is_any_case(name, "cmd"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (span_among_any_case(name, dialects[i].programs))
            return &dialects[i];
    return NULL;
}

bool dialect_is_windows_native(const struct dialect *dialect) {
    return span_among_any_case(span_of(dialect->syntax), "cmd powershell nushell");
}
