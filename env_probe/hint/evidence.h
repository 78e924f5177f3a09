/*
 * Weighs a finding against how the command really ended. The command has changed the machine by
 * then, and may have failed for a reason of its own, so a finding alone proves nothing.
 */
#pragma once

#include "env_probe/check/check.h"

struct run {
    uint32_t ending; /* JAATO_OUTCOME_* */
    int status;
    struct span line;
    struct span output; /* Untrusted: it is searched, and never repeated. */
};

bool run_has_failed(const struct run *run);
/* Whether the output tells of a failure that the machine may have caused, whatever the status. */
bool run_has_complaint(const struct run *run);
bool run_confirms(const struct run *run, const struct finding *finding);
