#include "env_probe/detect/system/resources.h"

#include <inttypes.h>

#include "env_probe/detect/system/limits.h"
#include "env_probe/parse/cgroup.h"
#include "env_probe/read/files.h"
#include "env_probe/read/process.h"

static uint64_t smaller(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static bool meminfo_bytes(const char *meminfo, const char *key, uint64_t *bytes) {
    uint64_t kibibytes = 0;
    if (!keyed_number(meminfo, key, &kibibytes) || kibibytes > INT64_MAX / 1024)
        return false;
    *bytes = kibibytes * 1024;
    return true;
}

static struct limits linux_limits(struct probe *probe, struct sys_capacity *machine) {
    const char *text = NULL;
    (void)file_text(probe->system, "/proc/meminfo", &text);
    /* The running kernel's total stands in for a refused /proc, but not for another system's. */
    if (!meminfo_bytes(text, "MemTotal:", &machine->memory) && *probe->system.root)
        machine->memory = 0;
    machine->knows_available = meminfo_bytes(text, "MemAvailable:", &machine->memory_available);
    (void)file_text(probe->system, "/sys/devices/system/cpu/online", &text);
    machine->online_cpus = (uint32_t)cgroup_cpu_count(text);
    return cgroup_limits(probe);
}

static struct limits job_limits(struct probe *probe, const struct sys_capacity *machine) {
    struct limits limits = NO_LIMITS;
    if (machine->job_is_hidden)
        probe_note(probe, "job limits could not be read, so the real ones may be lower");
    if (machine->job_cpu_rate && machine->online_cpus)
        limits.millicpus = ((uint64_t)machine->job_cpu_rate * machine->online_cpus + 9) / 10;
    if (machine->job_sets_affinity)
        limits.cpuset = machine->usable_cpus;
    if (machine->job_memory) {
        limits.memory = machine->job_memory;
        limits.memory_left_unknown = true; /* No documented call gives a job's present use. */
    }
    /* A command is a new process, with the whole of this limit to itself. */
    if (machine->job_process_memory)
        limits.memory = smaller(limits.memory, machine->job_process_memory);
    return limits;
}

static void find_cpus(const struct sys_capacity *machine, const struct limits *limits,
                      struct resources *resources) {
    uint64_t usable = machine->usable_cpus ? machine->usable_cpus * UINT64_C(1000) : UNLIMITED;
    uint64_t pinned = limits->cpuset < machine->online_cpus ? limits->cpuset * 1000 : UNLIMITED;
    uint64_t limit = smaller(limits->millicpus, pinned);
    uint64_t millicpus = smaller(usable, limit);
    if (millicpus == UNLIMITED)
        return;
    resources->millicpus = millicpus;
    resources->jobs = millicpus < 1000 ? 1 : millicpus / 1000;
    resources->cpu_is_limited = millicpus == limit;
}

static void find_memory(const struct sys_capacity *machine, const struct limits *limits,
                        struct resources *resources) {
    uint64_t memory = smaller(machine->memory ? machine->memory : UNLIMITED, limits->memory);
    if (memory == UNLIMITED)
        return;
    resources->memory = memory;
    resources->memory_is_limited = memory == limits->memory;
    if (machine->knows_available && !(resources->memory_is_limited && limits->memory_left_unknown))
        resources->memory_available =
            smaller(machine->memory_available, smaller(limits->memory_left, memory));
}

struct resources resources_find(struct probe *probe) {
    struct sys_capacity machine;
    sys_capacity(&machine);
    struct limits limits =
        probe->platform == SYS_LINUX ? linux_limits(probe, &machine) : job_limits(probe, &machine);
    struct resources resources = {.millicpus = AMOUNT_UNKNOWN,
                                  .jobs = AMOUNT_UNKNOWN,
                                  .memory = AMOUNT_UNKNOWN,
                                  .memory_available = AMOUNT_UNKNOWN,
                                  .disk_free = AMOUNT_UNKNOWN};
    find_cpus(&machine, &limits, &resources);
    find_memory(&machine, &limits, &resources);
    if (limits.memory_high < resources.memory)
        probe_note(probe, "commands slow down sharply past %" PRIu64 " MiB in all (memory.high)",
                   limits.memory_high >> 20);
    const char *directory = NULL;
    uint64_t free_bytes = 0;
    if (command_directory(probe, &directory) == 0 && sys_disk_free(directory, &free_bytes) == 0)
        resources.disk_free = smaller(free_bytes, INT64_MAX);
    return resources;
}
