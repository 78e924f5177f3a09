#include "env_probe/hint/hint.h"

#include <string.h>

#include "env_probe/read/host.h"

#define LABEL "[environment]"

/* Adds a whole sentence or none. It adds none that has a line break or another control code. */
PRINTF_LIKE(3, 4)
static bool add_sentence(struct arena *arena, const char **hint, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *sentence = text_as_utf8(arena, arena_format_list(arena, format, values));
    va_end(values);
    for (const char *at = sentence; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return false;
    if (strlen(*hint) + 1 + strlen(sentence) > MAX_HINT_BYTES)
        return false;
    *hint = arena_format(arena, "%s %s", *hint, sentence);
    return true;
}

/* A fix stands last and gets no full stop, which a model might take for a part of the command. */
static bool add_finding(struct arena *arena, const char **hint, const struct finding *finding) {
    const char *start = strcmp(*hint, LABEL) == 0 ? "" : "| ";
    return (finding->fix && add_sentence(arena, hint, "%s%s: %s. Fix: %s", start, finding->word,
                                         finding->why, finding->fix)) ||
           add_sentence(arena, hint, "%s%s: %s.", start, finding->word, finding->why) ||
           add_sentence(arena, hint, "%s%s.", start, finding->why);
}

/*
 * Most commands work. For those only the silent problems matter, and those need neither PATH nor
 * the commands' environment, which can take the host milliseconds to build.
 */
static unsigned kinds_to_judge(struct probe *probe, const struct run *run) {
    if (run_has_failed(run) || run_has_complaint(run))
        return host_prepare_commands(probe) ? 0 : ALL_KINDS;
    return KIND_BIT(FINDING_SYNTAX) | KIND_BIT(FINDING_NO_SHELL);
}

const char *hint_for(struct probe *probe, const struct run *run) {
    if (run->ending < JAATO_OUTCOME_EXITED || run->ending > JAATO_OUTCOME_REFUSED)
        return NULL;
    struct verdict verdict =
        check_line(probe, run->line, CHECK_AFTER_RUN, kinds_to_judge(probe, run));
    const char *hint = LABEL;
    size_t told = 0;
    for (size_t i = 0; !verdict.limit && i < verdict.count; i++) {
        const struct finding *finding = &verdict.findings[i];
        /* What the fix would run into next is no cause, but without it the fix would fail. */
        if (finding->follows_fix ? told && told == i : run_confirms(run, finding))
            told += add_finding(&probe->arena, &hint, finding);
    }
    if (told && told == verdict.count && verdict.rewrite)
        add_sentence(&probe->arena, &hint, "| Corrected: %s", verdict.rewrite);
    return told ? hint : NULL;
}
