/* What the process's cgroups allow. */
#pragma once

#include "env_probe/read/probe.h"

#define UNLIMITED UINT64_MAX

struct limits {
    uint64_t millicpus;
    uint64_t cpuset; /* CPUs in the cpuset. */
    uint64_t memory;
    uint64_t memory_from_above; /* Version 1 also tells of the parents above the mount point. */
    uint64_t memory_high;       /* Past it the kernel slows the processes down, and kills none. */
    uint64_t memory_left;
    bool memory_left_unknown;
};

#define NO_LIMITS {UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, false}

/* The smallest of each, from the cgroup up to the mount point. Notes what cannot be read. */
struct limits cgroup_limits(struct probe *probe);
