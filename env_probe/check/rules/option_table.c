#include "env_probe/check/rules/option_table.h"

#include <string.h>

static bool has_relative_date(const struct option_use *use, struct edit *edit) {
    static const char words[] = "now today yesterday tomorrow ago next last day days week weeks "
                                "month months year years hour hours minute minutes";
    const char *value = *use->attached ? use->attached : shell_literal(use->word->next);
    struct span word;
    (void)edit;
    for (struct span rest = span_of(value ? value : ""); span_next(&rest, ' ', &word);)
        if (span_among_any_case(word, words))
            return true;
    return false;
}

static bool has_bsd_format(const struct option_use *use, struct edit *edit) {
    const struct shell_word *next = use->word->next;
    (void)edit;
    return (*use->attached ? *use->attached : next ? *next->text : 0) == '%';
}

/* `sed -i '' FILE` is no mistake: there the empty word is the script. */
static bool has_empty_suffix(const struct option_use *use, struct edit *edit) {
    const struct shell_word *suffix = use->word->next;
    if (*use->attached || !shell_literal(suffix) || *suffix->text || !suffix->next ||
        !suffix->next->next)
        return false;
    size_t length = (size_t)(suffix->next->source.start - suffix->source.start);
    *edit = (struct edit){{suffix->source.start, length}, ""};
    return true;
}

static bool lacks_suffix(const struct option_use *use, struct edit *edit) {
    const struct shell_word *next = use->word->next;
    if (*use->attached || !next || !strchr(next->text, '/'))
        return false;
    *edit = (struct edit){{next->source.start, 0}, "'' "};
    return true;
}

/*
 * Each row is run on Debian's GNU, BusyBox, toybox, mawk and original-awk builds by
 * test/python/test_check_options.py. macOS's programs were not run. Their rows follow the usage
 * lines that they print:
 *     grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz]     sed script [-EHalnru] [-i extension]
 *     xargs [-0opt] [-E] [-I] [-J] [-L] [-n] [-P]   date [-jnRu] [-I] [-f] [-z] [-r] [-v]
 *     stat [-FlLnqrsx] [-f format] [-t timefmt]     cat [-belnstuv]
 * and, for find and for sed's `a`, builds of Apple's published source.
 */
/* clang-format off */
const struct option_rule option_rules[] = {
    {"grep", "-P", ON_BUSYBOX | ON_TOYBOX | ON_BSD, "use -E, with [0-9] for \\d and no lookaround", NULL, NULL},
    {"grep", "--perl-regexp", ON_BUSYBOX | ON_TOYBOX, "use -E, with [0-9] for \\d and no lookaround", NULL, NULL},
    {"grep", "--include", ON_SOME_BUSYBOX, "use find DIR -name GLOB -exec grep -H PATTERN {} +", NULL, NULL},
    {"grep", "--exclude", ON_SOME_BUSYBOX, "use find DIR -type f ! -name GLOB -exec grep -H PATTERN {} +", NULL, NULL},
    {"grep", "--exclude-dir", ON_SOME_BUSYBOX, "use find DIR -name GLOB -prune -o -type f -exec grep -H PATTERN {} +", NULL, NULL},
    {"grep", "--only-matching", ON_SOME_BUSYBOX, "use -o", NULL, NULL},
    {"grep", "--line-buffered", ON_SOME_BUSYBOX, "leave it out", NULL, NULL},

    {"sed", "-z", ON_SOME_BUSYBOX | ON_BSD, "join the lines first: -e :a -e '$!N;$!ba' -e SCRIPT", NULL, NULL},
    {"sed", "-s", ON_SOME_BUSYBOX | ON_BSD, "run sed once for each file", NULL, NULL},
    {"sed", "-u", ON_SOME_BUSYBOX, "leave it out", NULL, NULL},
    {"sed", "-i", ON_GNU | ON_BUSYBOX | ON_TOYBOX, "leave out the ''", "takes the '' after -i for the script or a file", has_empty_suffix},
    {"sed", "-i", ON_BSD, "use -i ''", "takes the word after -i for a backup suffix", lacks_suffix},
    {"sed", "(a text)", ON_BSD, "put a backslash and a newline before the text", "wants the text of a, i and c on its own line", NULL},

    {"find", "-printf", ON_SOME_BUSYBOX | ON_BSD, "use -exec with basename or stat", NULL, NULL},
    {"find", "-newermt", ON_SOME_BUSYBOX, "use -mtime -DAYS or -newer FILE", NULL, NULL},
    {"find", "-delete", ON_SOME_BUSYBOX, "use -exec rm {} +", NULL, NULL},
    {"find", "-regextype", ON_SOME_BUSYBOX, "use -name, or pipe to grep -E", NULL, NULL},
    {"find", "-iregex", ON_SOME_BUSYBOX, "use -iname, or pipe to grep -i", NULL, NULL},
    {"find", "-execdir", ON_SOME_BUSYBOX, "use -exec", NULL, NULL},
    {"find", "-readable", ON_SOME_BUSYBOX, "use -exec test -r {} \\; -print", NULL, NULL},
    {"find", "-executable", ON_BSD, "use -perm -u+x", NULL, NULL},
    {"find", "(no path)", ON_BSD, "start with a path, such as .", "needs a path", NULL},

    {"xargs", "-d", ON_BUSYBOX | ON_TOYBOX | ON_BSD, "use tr DELIMITER '\\0' | xargs -0", NULL, NULL},
    {"xargs", "-L", ON_SOME_BUSYBOX, "use -n, or -I {} for one line at a time", NULL, NULL},
    {"xargs", "--max-args", ON_SOME_BUSYBOX, "use -n", NULL, NULL},

    {"date", "-d", ON_BUSYBOX | ON_TOYBOX, "count seconds: -d @$(($(date +%s)-86400))", "knows no relative dates", has_relative_date},
    {"date", "--date", ON_BUSYBOX, "count seconds: -d @$(($(date +%s)-86400))", "knows no relative dates", has_relative_date},
    {"date", "-d", ON_BSD, "use -v-1d, -r SECONDS or -j -f FORMAT DATE", NULL, NULL},
    {"date", "--date", ON_BSD, "use -v-1d, -r SECONDS or -j -f FORMAT DATE", NULL, NULL},
    {"date", "-v", ON_GNU, "use -d '1 day ago'", NULL, NULL},
    {"date", "-v", ON_BUSYBOX | ON_TOYBOX, "count seconds: -d @$(($(date +%s)-86400))", NULL, NULL},
    {"date", "-j", ON_GNU | ON_BUSYBOX | ON_TOYBOX, "use -d DATE", NULL, NULL},
    {"touch", "-d", ON_BUSYBOX | ON_TOYBOX, "count seconds: -d @$(($(date +%s)-86400))", "knows no relative dates", has_relative_date},

    {"stat", "-f", ON_GNU | ON_BUSYBOX | ON_TOYBOX, "use -c, with %s for the size", "takes no format after -f", has_bsd_format},
    {"stat", "-c", ON_BSD, "use -f, with %z for the size", NULL, NULL},
    {"stat", "--format", ON_BSD, "use -f, with %z for the size", NULL, NULL},
    {"stat", "--printf", ON_SOME_BUSYBOX, "use -c", NULL, NULL},

    {"cat", "-A", ON_BSD, "use -vet", NULL, NULL},
    {"du", "--max-depth", ON_SOME_BUSYBOX, "use -d", NULL, NULL},
    {"sort", "--version-sort", ON_SOME_BUSYBOX, "use -V", NULL, NULL},
    {"sort", "--numeric-sort", ON_SOME_BUSYBOX, "use -n", NULL, NULL},
    {"cut", "--complement", ON_SOME_BUSYBOX, "list the fields to keep", NULL, NULL},
    {"ls", "--time-style", ON_SOME_BUSYBOX, "use --full-time", NULL, NULL},
    {"diff", "--side-by-side", ON_SOME_BUSYBOX, "use -u", NULL, NULL},
    {"diff", "-y", ON_BUSYBOX, "use -u", NULL, NULL},

    {"awk", "-i", ON_MAWK | ON_BUSYBOX, "write to a new file, then mv it", NULL, NULL},
    {"awk", "gensub", ON_MAWK | ON_BSD, "use gsub or sub on a copy", NULL, NULL},
    {"awk", "asort", ON_MAWK | ON_BUSYBOX | ON_BSD, "pipe the output to sort", NULL, NULL},
    {"awk", "asorti", ON_MAWK | ON_BUSYBOX | ON_BSD, "pipe the output to sort", NULL, NULL},
    {"awk", "strtonum", ON_MAWK | ON_BUSYBOX | ON_BSD, "add 0 to a decimal; for hex, use the shell's printf", NULL, NULL},
    {"awk", "patsplit", ON_MAWK | ON_BUSYBOX | ON_BSD, "loop over match", NULL, NULL},
    {"awk", "(match array)", ON_MAWK | ON_BSD, "use substr with RSTART and RLENGTH", "takes no array in match", NULL},
};
/* clang-format on */

const size_t option_rule_count = COUNT_OF(option_rules);
