/* A loop that waits for `pgrep -f` to find nothing, while it finds the shell that runs the loop. */
#include "env_probe/hint/rule.h"

#include <string.h>

/* The word after -f, if it is a pattern that matches its own text. Else NULL. */
static const char *self_matching_pattern(const struct step *pgrep) {
    const struct shell_word *option = step_argument(pgrep, "-f -af -fa -fl -lf -cf -fc --full");
    if (option && text_is(shell_literal(option->next), "--"))
        option = option->next;
    const char *pattern = option ? shell_literal(option->next) : NULL;
    if (!pattern || step_has_letter(pgrep, "APx") ||
        step_argument(pgrep, "--exact --ignore-ancestors --parent"))
        return NULL;
    bool is_plain = span_is_word(span_of(pattern), " ._-/=:*|");
    return is_plain && !strchr("-.*|", *pattern) ? pattern : NULL;
}

/* `until pgrep` and `while ! pgrep` wait for a process to start, so the shell's own ends them. */
static bool waits_for_a_start(const struct step *pgrep) {
    return pgrep->loop->bodies->first == pgrep->command &&
           (pgrep->loop->kind == SHELL_UNTIL) != pgrep->command->negated;
}

/* [t]rain matches train, and not itself. NULL if the pattern has several parts. */
static const char *fix_for(const struct failure *failure, const char *pattern) {
    struct probe *probe = failure->probe;
    struct span line = failure->run->line;
    const char *first = span_find(line, pattern);
    if (!first || strchr(pattern, '|'))
        return NULL;
    bool is_repeated = span_find(span_from(line, (size_t)(first - line.start) + 1), pattern);
    const char *bracketed = arena_format(&probe->arena, "[%c]%s", *pattern, pattern + 1);
    return arena_format(
        &probe->arena, "use %s as the pattern%s", shell_word(probe, bracketed),
        is_repeated || strchr(pattern, '*') ? ", in a line where nothing else matches it" : "");
}

static void explain(struct failure *failure) {
    /* BSD's pgrep leaves out its own ancestors. */
    if (failure->probe->platform != SYS_LINUX)
        return;
    for (const struct step *pgrep = step_named(failure->programs, "pgrep"); pgrep && !failure->hint;
         pgrep = step_named(pgrep->next_program, "pgrep")) {
        const char *pattern = self_matching_pattern(pgrep);
        /* The loop must act on what it finds. A filter after it may take the shell out. */
        bool is_tested = pgrep->guarded || pgrep->has_output;
        if (!pattern || !pgrep->loop || !is_tested || pgrep->job || waits_for_a_start(pgrep) ||
            pgrep->command->link == SHELL_PIPE)
            continue;
        hint_give(failure,
                  (struct advice){"pgrep",
                                  "with -f the pattern matches the shell's own line, so it always "
                                  "finds a process",
                                  fix_for(failure, pattern), .is_news = true});
    }
}

const struct rule pgrep_loop_rules[] = {{AFTER_TIMEOUT, NULL, explain}, {0}};
