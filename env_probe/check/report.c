/* Collects the findings, and the edits that make the rewrite. */
#include "env_probe/check/pass.h"

#include <string.h>

static bool is_within(struct span part, struct span whole) {
    uintptr_t offset = (uintptr_t)part.start - (uintptr_t)whole.start;
    return offset <= whole.length && part.length <= whole.length - offset;
}

/* Keeps the edits in the order of the line. False if this one cannot be made. */
static bool add_edit(const struct step *step, const struct edit *edit) {
    struct pass *pass = step->line->reader;
    if (!edit || !edit->text || !is_within(edit->old, step->line->text) ||
        pass->edit_count == MAX_EDITS)
        return false;
    /* In the script of `sh -c '...'`, these would be read by the outer shell first. */
    if (step->shell->is_inner && strpbrk(edit->text, "'\"\\$`"))
        return false;
    size_t at = pass->edit_count++;
    for (; at && pass->edits[at - 1].old.start > edit->old.start; at--)
        pass->edits[at] = pass->edits[at - 1];
    pass->edits[at] = *edit;
    return true;
}

static void add_finding(struct verdict *verdict, const struct finding *finding) {
    for (struct finding *old = verdict->findings; old < verdict->findings + verdict->count; old++)
        if (old->kind == finding->kind && strcmp(old->word, finding->word) == 0) {
            old->unsure &= finding->unsure;
            return;
        }
    if (verdict->count < MAX_FINDINGS)
        verdict->findings[verdict->count++] = *finding;
}

void step_report(const struct step *step, struct finding finding, const struct edit *edit) {
    struct pass *pass = step->line->reader;
    if (step->guarded || step->is_in_prose || !(pass->kinds & KIND_BIT(finding.kind)))
        return;
    finding.unsure |= step->unsure;
    finding.command = step->command;
    /* A rewrite must suit the shell in every branch, whether or not that is sure to run. */
    pass->has_problem |= !finding.unsure || (pass->is_rewrite && finding.kind == FINDING_SYNTAX);
    pass->forbids_rewrite |= !add_edit(step, edit);
    finding.follows_fix = pass->is_rewrite;
    /* If only our own edits need a shell, the rewrite gets one, and that is not reported. */
    bool is_our_own = pass->is_rewrite && finding.kind == FINDING_NO_SHELL;
    if (!is_our_own && (!finding.unsure || step->line->has_run))
        add_finding(&pass->verdict, &finding);
}

void step_forbid_rewrite(const struct step *step) {
    struct pass *pass = step->line->reader;
    pass->forbids_rewrite = true;
}

bool step_site(const struct step *step, struct site *site) {
    struct pass *pass = step->line->reader;
    if (step->guarded || pass->cures == MAX_FINDINGS)
        return false;
    pass->cures++;
    *site = site_of_step(step);
    return true;
}

const char *rewritten_line(const struct pass *pass) {
    struct span line = pass->line->text;
    if (pass->forbids_rewrite || line.length > 2 * (size_t)MAX_REWRITE_BYTES)
        return NULL;
    struct arena *arena = &pass->line->probe->arena;
    const char *rewritten = "", *rest = line.start;
    for (const struct edit *edit = pass->edits; edit < pass->edits + pass->edit_count; edit++) {
        /* Of two edits that overlap, the second is left for the next round. */
        if (edit->old.start < rest)
            continue;
        rewritten = arena_format(arena, "%s%.*s%s", rewritten, (int)(edit->old.start - rest), rest,
                                 edit->text);
        rest = edit->old.start + edit->old.length;
    }
    rewritten =
        arena_format(arena, "%s%.*s", rewritten, (int)(line.start + line.length - rest), rest);
    return strlen(rewritten) <= MAX_REWRITE_BYTES ? rewritten : NULL;
}
