#include "env_probe/cure/need_cure.h"

struct cure cure_for_need(const struct site *site, const struct project *project,
                          const struct need *need) {
    struct probe *probe = site->probe;
    const char *name = need->program;
    struct program program = program_find(probe, name);
    /* Build tools find gcc or clang by themselves. */
    if (program.state != PROGRAM_MISSING || (text_is(name, "cc") && program_instead(probe, name)))
        return (struct cure){0};
    if (program.broken)
        return (struct cure){.why = program.broken};
    struct site there = site_in(*site, project->checkout.directory);
    there.line = there.word = span_of(name);
    struct cure cure = cure_for_program(&there, name);
    cure.why = cure.why ? cure.why : "it is not on PATH";
    return cure;
}
