/*
 * How a rule of `check` answers. Each is shown every step of the line, and reports only what is
 * certain: a false alarm is worse than a miss.
 */
#pragma once

#include "env_probe/check/check.h"
#include "env_probe/cure/cure.h"

enum { MAX_REWRITE_BYTES = 200 };

/* Replaces `old`, a span of the line such as a word's source. An empty one inserts. */
struct edit {
    struct span old;
    const char *text;
};

/*
 * Reports a problem, with the edit that is sure to correct it or else NULL. This call drops the
 * problems of a guarded step, and holds back those of an unsure one, so a rule need not test either
 * flag. Set finding.unsure if an earlier command may have removed the cause.
 */
void step_report(const struct step *step, struct finding finding, const struct edit *edit);
/* Says that the step may not do what was meant, so that no rewrite of the line is safe. */
void step_forbid_rewrite(const struct step *step);
/* The step as a cure needs it. False if the line has asked too often: a cure reads many files. */
bool step_site(const struct step *step, struct site *site);
