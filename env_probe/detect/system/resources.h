/* How much of the machine a command may use. */
#pragma once

#include "env_probe/read/probe.h"

#define AMOUNT_UNKNOWN UINT64_MAX

/* An amount that is known is at most INT64_MAX. */
struct resources {
    uint64_t millicpus;
    uint64_t jobs;                                /* How many to run at once. */
    uint64_t memory, memory_available, disk_free; /* In bytes. */
    bool cpu_is_limited, memory_is_limited;       /* By a cgroup or a job, and not the hardware. */
};

struct resources resources_find(struct probe *probe);
