/* One pass of the rules over a line. Rules see only rule.h. */
#pragma once

#include "env_probe/check/rule.h"

enum { MAX_EDITS = 32 };

struct pass {
    struct line *line;
    unsigned kinds;
    bool is_rewrite; /* The line is our own correction of the one that was given. */

    struct verdict verdict;
    struct edit edits[MAX_EDITS];
    size_t edit_count, cures;
    bool was_judged;  /* Its steps were shown to the rules. */
    bool has_problem; /* This pass has found one that a rewrite must correct. */
    bool forbids_rewrite;
};

/* The line with its edits made, or NULL if they do not make a sure and short one. */
const char *rewritten_line(const struct pass *pass);
