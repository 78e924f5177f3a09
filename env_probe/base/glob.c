#include "env_probe/base/glob.h"

/* Only the last star is ever tried again, so no pattern takes exponential time. */
static bool name_matches(struct span pattern, struct span name) {
    size_t at = 0, after_star = 0, swallowed = 0;
    for (size_t i = 0; i < name.length;) {
        if (at < pattern.length && pattern.start[at] == '*') {
            after_star = ++at;
            swallowed = i;
        } else if (at < pattern.length &&
                   (pattern.start[at] == '?' || pattern.start[at] == name.start[i])) {
            at++;
            i++;
        } else if (after_star) {
            at = after_star;
            i = ++swallowed;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.start[at] == '*')
        at++;
    return at == pattern.length;
}

bool glob_matches(struct span pattern, struct span path) {
    struct span wanted, name;
    while (span_next(&pattern, '/', &wanted)) {
        if (!wanted.length || span_is(wanted, "."))
            continue;
        if (!span_next(&path, '/', &name) || !name_matches(wanted, name))
            return false;
        if (span_is(wanted, "**") && !pattern.start)
            return true;
    }
    return !path.start;
}
