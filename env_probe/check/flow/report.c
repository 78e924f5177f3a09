/* Collects the findings, and the edits that make the rewrite. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

static bool is_within(struct span part, struct span whole) {
    uintptr_t offset = (uintptr_t)part.start - (uintptr_t)whole.start;
    return offset <= whole.length && part.length <= whole.length - offset;
}

/* Keeps the edits in the order of the line. False if this one cannot be made. */
static bool add_edit(const struct step *step, const struct edit *edit) {
    struct check *check = step->check;
    if (!edit || !edit->text || !is_within(edit->old, check->line) ||
        check->edit_count == MAX_EDITS)
        return false;
    /* In the script of `sh -c '...'`, these would be read by the outer shell first. */
    if (step->shell->is_inner && strpbrk(edit->text, "'\"\\$`"))
        return false;
    size_t at = check->edit_count++;
    for (; at && check->edits[at - 1].old.start > edit->old.start; at--)
        check->edits[at] = check->edits[at - 1];
    check->edits[at] = *edit;
    return true;
}

/* A certain finding takes the place of an unsure one for the same cause, or when there is no room.
 */
static void add_finding(struct verdict *verdict, const struct finding *finding) {
    struct finding *spare = NULL;
    for (struct finding *old = verdict->findings; old < verdict->findings + verdict->count; old++) {
        if (old->kind == finding->kind && strcmp(old->word, finding->word) == 0) {
            old->unsure &= finding->unsure;
            return;
        }
        if (old->unsure && !finding->unsure)
            spare = old;
    }
    if (verdict->count < MAX_FINDINGS)
        spare = &verdict->findings[verdict->count++];
    if (spare)
        *spare = *finding;
}

void step_report(const struct step *step, struct finding finding, const struct edit *edit) {
    struct check *check = step->check;
    if (step->guarded || !(check->kinds & KIND_BIT(finding.kind)))
        return;
    finding.unsure |= step->unsure;
    if (step->command)
        finding.command = step->command->source;
    check->has_problem |= !finding.unsure;
    check->beyond_mending |= !add_edit(step, edit);
    finding.follows_fix = check->is_rewrite;
    /* If only our own words need a shell, the rewrite gets one, and the model need not hear of it.
     */
    bool is_our_own = check->is_rewrite && finding.kind == FINDING_NO_SHELL;
    if (!is_our_own && (!finding.unsure || check->time == CHECK_AFTER_RUN))
        add_finding(&check->verdict, &finding);
}

void step_incomplete(const struct step *step) {
    step->check->verdict.complete = false;
}

bool step_may_look(const struct step *step) {
    if (step->check->looks == MAX_LOOKS) {
        step_incomplete(step);
        return false;
    }
    step->check->looks++;
    return true;
}

const char *mended_line(struct check *check) {
    if (check->beyond_mending || check->line.length > 2 * (size_t)MAX_REWRITE_BYTES)
        return NULL;
    struct arena *arena = &check->probe->arena;
    const char *mended = "", *rest = check->line.start;
    for (const struct edit *edit = check->edits; edit < check->edits + check->edit_count; edit++) {
        /* Of two edits that overlap, the second is left for the next round. */
        if (edit->old.start < rest)
            continue;
        mended = arena_format(arena, "%s%.*s%s", mended, (int)(edit->old.start - rest), rest,
                              edit->text);
        rest = edit->old.start + edit->old.length;
    }
    mended = arena_format(arena, "%s%.*s", mended,
                          (int)(check->line.start + check->line.length - rest), rest);
    return strlen(mended) <= MAX_REWRITE_BYTES ? mended : NULL;
}
