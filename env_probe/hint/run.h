/* A command that has ended, as the host reports it. */
#pragma once

#include "abi/jaato_plugin.h"
#include "env_probe/base/text.h"

struct run {
    uint32_t ending; /* JAATO_OUTCOME_* */
    int status;
    uint32_t flags; /* JAATO_RECORD_* */
    struct span line;
    struct span output; /* Untrusted: it is searched, and never repeated. */
};

static inline bool run_has_failed(const struct run *run) {
    return run->ending != JAATO_OUTCOME_EXITED ||
           (run->status != 0 && !(run->flags & JAATO_RECORD_NO_STATUS));
}
