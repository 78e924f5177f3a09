#include "env_probe/detect/system/limits.h"

#include <errno.h>
#include <string.h>

#include "env_probe/parse/cgroup.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* One directory of a hierarchy. */
struct level {
    struct probe *probe;
    char directory[SYS_PATH_SIZE];
    bool is_v2, is_top;
    int error; /* The last read that may have hidden a limit. */
};

static const char *read_file(struct level *level, const char *v1_name, const char *v2_name) {
    char path[SYS_PATH_SIZE];
    const char *text = "";
    int error = path_join(path, level->directory, level->is_v2 ? v2_name : v1_name);
    if (!error)
        error = file_text(level->probe->system, path, &text);
    if (error && !file_is_absent(error))
        level->error = error;
    return text;
}

static void lower(uint64_t *limit, uint64_t value) {
    if (value < *limit)
        *limit = value;
}

static bool has_limit(struct level *level, const char *text, uint64_t *limit) {
    if (cgroup_number(text, 0, limit))
        return true;
    if (!cgroup_is_unlimited(text))
        level->error = EINVAL;
    return false;
}

static void read_cpu(struct level *level, struct limits *limits) {
    const char *text = read_file(level, "cpu.cfs_quota_us", "cpu.max");
    uint64_t quota = 0;
    uint64_t period = 100000; /* The kernel's default. */
    if (!has_limit(level, text, &quota) || !quota || quota > UINT64_MAX / 1000)
        return;
    if (level->is_v2)
        (void)cgroup_number(text, 1, &period);
    else if (!cgroup_number(read_file(level, "cpu.cfs_period_us", ""), 0, &period))
        period = 0;
    if (period)
        lower(&limits->millicpus, quota * 1000 < period ? 1 : quota * 1000 / period);
    else if (!level->error)
        level->error = EINVAL;
}

static void read_cpuset(struct level *level, struct limits *limits) {
    uint64_t count =
        cgroup_cpu_count(read_file(level, "cpuset.effective_cpus", "cpuset.cpus.effective"));
    if (count)
        lower(&limits->cpuset, count);
}

/* Usage counts the page cache, which the kernel drops before it kills anything. */
static uint64_t page_cache(struct level *level) {
    const char *text = read_file(level, "memory.stat", "memory.stat");
    uint64_t active = 0;
    uint64_t inactive = 0;
    if (!keyed_number(text, level->is_v2 ? "active_file" : "total_active_file", &active))
        active = 0;
    if (!keyed_number(text, level->is_v2 ? "inactive_file" : "total_inactive_file", &inactive))
        inactive = 0;
    return active + inactive;
}

static void read_memory(struct level *level, struct limits *limits) {
    uint64_t limit = 0;
    uint64_t used = 0;
    if (level->is_v2 && cgroup_number(read_file(level, "", "memory.high"), 0, &limit))
        lower(&limits->memory_high, limit);
    if (!level->is_v2 && level->is_top &&
        keyed_number(read_file(level, "memory.stat", ""), "hierarchical_memory_limit", &limit))
        lower(&limits->memory_from_above, limit);
    if (!has_limit(level, read_file(level, "memory.limit_in_bytes", "memory.max"), &limit))
        return;
    lower(&limits->memory, limit);
    if (!cgroup_number(read_file(level, "memory.usage_in_bytes", "memory.current"), 0, &used)) {
        limits->memory_left_unknown = true;
        return;
    }
    uint64_t cache = page_cache(level);
    used -= cache < used ? cache : used;
    lower(&limits->memory_left, used < limit ? limit - used : 0);
}

static const struct controller {
    const char *name;
    void (*read)(struct level *level, struct limits *limits);
    bool is_essential; /* Affinity shows what a cpuset allows; reading it only names the cause. */
} controllers[] = {
    {"cpu", read_cpu, true},
    {"memory", read_memory, true},
    {"cpuset", read_cpuset, false},
};

/* More than one mount is walked, as in a container one may cover another. */
enum { MAX_WALKS = 8 };

static int read_hierarchy(struct probe *probe, const struct controller *controller,
                          const char *cgroups, const char *mounts, struct limits *limits) {
    struct cgroup_membership member;
    if (!cgroup_membership(cgroups, controller->name, &member))
        return strchr(cgroups, ':') ? 0 : EINVAL;
    if (member.path.length >= SYS_PATH_SIZE)
        return ENAMETOOLONG;
    struct level level = {.probe = probe, .is_v2 = member.is_v2};
    bool in_view = false;
    int walks = 0;
    struct span line;
    for (struct span rest = span_of(mounts); span_next(&rest, '\n', &line);) {
        const char *mount_point = NULL;
        const char *directory = NULL;
        if (!cgroup_mount(&probe->arena, line, controller->name, &member, &mount_point, &directory))
            continue;
        text_copy(level.directory, sizeof level.directory, directory);
        in_view |= file_exists(probe->system, directory);
        do {
            level.is_top = strlen(level.directory) <= strlen(mount_point);
            controller->read(&level, limits);
        } while (!level.is_top && path_to_parent(level.directory));
        if (++walks == MAX_WALKS)
            break;
    }
    return level.error ? level.error : in_view ? 0 : ENOENT;
}

struct limits cgroup_limits(struct probe *probe) {
    struct limits limits = NO_LIMITS;
    const char *cgroups = "";
    const char *mounts = "";
    int table_error = file_text(probe->system, "/proc/self/cgroup", &cgroups);
    if (!table_error)
        table_error = file_text(probe->system, "/proc/self/mountinfo", &mounts);
    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        int error = table_error ? table_error
                                : read_hierarchy(probe, &controllers[i], cgroups, mounts, &limits);
        if (error && controllers[i].is_essential)
            probe_note(probe, "cgroup limits could not be read, so the real ones may be lower: %s",
                       error == ENOENT ? "they are not mounted here" : text_of_error(error));
    }
    if (limits.memory_from_above < limits.memory) {
        limits.memory = limits.memory_from_above;
        limits.memory_left_unknown = true;
    }
    return limits;
}
