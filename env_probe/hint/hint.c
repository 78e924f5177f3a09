/* Shows each rule of the table the messages that it asks for. */
#include "env_probe/hint/hint.h"

#include <string.h>

#include "env_probe/hint/message.h"
#include "env_probe/hint/table.h"
#include "env_probe/read/host.h"

enum {
    MAX_MESSAGES = 8, /* For each rule. One may cost a search of the repository. */
    MAX_WORDS = 2000, /* A rule may look each one up as a file. */
};

/* The whole lines at both ends. A cut line could read as another message. */
static struct span ends_of(struct arena *arena, struct span output) {
    if (output.length <= 2 * (size_t)OUTPUT_END_BYTES)
        return output;
    struct span start = {output.start, OUTPUT_END_BYTES};
    struct span end = span_from(output, output.length - OUTPUT_END_BYTES), cut;
    while (start.length && start.start[start.length - 1] != '\n')
        start.length--;
    (void)span_next(&end, '\n', &cut);
    char *joined = arena_allocate(arena, start.length + end.length + 1);
    if (!joined)
        return span_of("");
    memcpy(joined, start.start, start.length);
    if (end.length)
        memcpy(joined + start.length, end.start, end.length);
    return (struct span){joined, start.length + end.length};
}

/* If the host tells where `cd web && make` ended, then `make` is a line that began there. */
static struct span without_finished_cd(struct arena *arena, const struct run *run) {
    const struct shell_command *first = shell_parse(arena, run->line, 0).first;
    if (!first || first->kind != SHELL_SIMPLE || !text_is(shell_literal(first->words), "cd") ||
        !first->next || (first->link != SHELL_AND && first->link != SHELL_THEN) ||
        span_find(run->output, "cd:"))
        return run->line;
    return span_from(run->line, (size_t)(first->next->source.start - run->line.start));
}

/* A shell script goes on after an error. Python stops, and a file in bin/ is a program. */
static bool may_be_shell_script(const struct step *step) {
    return step_is(step, SHELL) || (step->typed != step->name && !strstr(step->typed, "bin/") &&
                                    !span_ends(span_of(step->name), ".py"));
}

/* A status of 0 speaks only for the last command. */
static bool may_hide_failure(const struct failure *failure) {
    const struct step *first = failure->programs;
    if (failure->run->flags & JAATO_RECORD_NO_STATUS || span_find(failure->run->line, "$("))
        return true;
    return first && (first->next_program || first->command != failure->line->steps->script->first ||
                     text_among(first->name, "find make") || may_be_shell_script(first));
}

static bool is_due(const struct rule *rule, const struct failure *failure) {
    uint32_t ending = failure->run->ending;
    if (rule->time != AFTER_ERROR)
        return rule->time == AFTER_ANY || ending == JAATO_OUTCOME_TIMED_OUT;
    return ending != JAATO_OUTCOME_REFUSED &&
           (run_has_failed(failure->run) || may_hide_failure(failure));
}

static void try_rule(const struct rule *rule, struct failure *failure) {
    struct probe *probe = failure->probe;
    failure->message = span_of("");
    failure->pattern = failure->name = "";
    if (!rule->patterns) {
        rule->explain(failure);
        return;
    }
    struct texts seen = {0};
    for (const char *const *pattern = rule->patterns; *pattern; pattern++) {
        struct span rest = failure->run->output;
        struct message message;
        while (!failure->hint && seen.count < MAX_MESSAGES &&
               message_next(&rest, *pattern, &message)) {
            failure->message = message.line;
            failure->pattern = *pattern;
            failure->name = span_copy(&probe->arena, message.name);
            const char *key =
                *failure->name ? failure->name : span_copy(&probe->arena, message.line);
            if (texts_has(&seen, key) || host_prepare_commands(probe))
                continue;
            texts_add(&probe->arena, &seen, key);
            rule->explain(failure);
            if (probe->arena.out_of_memory)
                return;
        }
    }
}

static bool has_too_many_words(const struct line *line) {
    size_t count = 0;
    for (const struct step *step = line->steps; step; step = step->next)
        for (const struct shell_word *word = step->wrapper ? NULL : step->words; word;
             word = word->next)
            count++;
    return count > MAX_WORDS;
}

const char *hint_for(struct probe *probe, struct run run) {
    if (run.ending < JAATO_OUTCOME_EXITED || run.ending > JAATO_OUTCOME_TIMED_OUT ||
        run.line.length > SHELL_MAX_BYTES)
        return NULL;
    probe->finished_line = run.line;
    probe->record_flags = run.flags;
    run.output = ends_of(&probe->arena, run.output);
    if (run.flags & JAATO_RECORD_LAST_DIRECTORY)
        run.line = without_finished_cd(&probe->arena, &run);
    /* For a command that worked, this waits until a rule has matched a message. */
    if (run_has_failed(&run) && host_prepare_commands(probe))
        return NULL;
    struct line *line = line_read(probe, run.line, true);
    if (!line || has_too_many_words(line))
        return NULL;
    struct failure failure = {probe, &run, line, .programs = line->programs};
    /* After any other `cd`, we do not know where the line began. */
    if (run.flags & JAATO_RECORD_LAST_DIRECTORY && step_named(failure.programs, "cd pushd") &&
        !span_find(run.output, "cd:"))
        return NULL;
    for (const struct rule *const *list = hint_rules; *list; list++)
        for (const struct rule *rule = *list; rule->explain && !failure.hint; rule++)
            if (is_due(rule, &failure))
                try_rule(rule, &failure);
    /* A denied command that ran within a longer line gets no help. */
    return failure.hint && host_ruling_on(probe, run.line) != HOST_DENIES_ONE ? failure.hint : NULL;
}
