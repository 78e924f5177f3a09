/* A line that the host killed, as it holds an install, a build or a longer `timeout` of its own. */
#include "env_probe/hint/rule.h"

#include <inttypes.h>
#include <string.h>

#include "env_probe/hint/never_ends.h"

/* A duration of timeout(1), rounded down. 0 if the shell works it out. */
static uint64_t seconds_in(const struct shell_word *duration) {
    uint64_t number = 0;
    const char *rest = text_number(duration->text, &number);
    if (!rest)
        return 0;
    number = number < UINT32_MAX ? number : UINT32_MAX;
    return number * (strchr(rest, 'd')   ? 86400
                     : strchr(rest, 'h') ? 3600
                     : strchr(rest, 'm') ? 60
                                         : 1);
}

/* What stands after a pipe only waits for what feeds it. */
static bool is_only_slow_one(const struct failure *failure, const struct step *command) {
    for (const struct step *each = failure->programs; each; each = each->next_program)
        if (each != command && !is_quick(each) && !(each->has_input && !step_is(each, SLOW)))
            return false;
    return true;
}

static bool asks_for_longer(const struct failure *failure, const struct step *command) {
    uint32_t limit = failure->probe->call.time_limit;
    return command->time_limit &&
           (limit ? seconds_in(command->time_limit) >= limit : is_only_slow_one(failure, command));
}

static void advise(struct failure *failure, const struct step *command, bool has_own_limit) {
    struct arena *arena = &failure->probe->arena;
    uint32_t limit = failure->probe->call.time_limit;
    /* jaato kills only the process that it started, and timeout leaves the group that mini kills.
     */
    const char *why = arena_format(
        arena, "the host stopped the line at its time limit%s%s; a part of it may still be running",
        limit ? arena_format(arena, " of %" PRIu32 " s", limit) : "",
        has_own_limit ? ", which timeout cannot extend" : "");
    /* Of several slow commands, we cannot tell which one was running. */
    bool is_sure = is_only_slow_one(failure, command);
    struct site site = failure_site(failure, command);
    const char *fix = fix_by_background(&site, is_sure ? "it" : "a long job");
    hint_give(failure, (struct advice){is_sure ? command->name : NULL, why, .fix = fix});
}

static void explain(struct failure *failure) {
    /* A host that lets the command go on has done what we would advise, and says so itself. */
    if (failure->run->flags & JAATO_RECORD_STILL_RUNNING)
        return;
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program) {
        bool has_own_limit = asks_for_longer(failure, each);
        if (!each->job && (has_own_limit || step_is(each, SLOW)))
            advise(failure, each, has_own_limit);
    }
}

const struct rule time_limit_rules[] = {{AFTER_TIMEOUT, NULL, explain}, {0}};
