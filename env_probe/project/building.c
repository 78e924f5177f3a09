#include "env_probe/project/building.h"

#include "env_probe/detect/system/resources.h"

enum { MAX_JOBS = 32, MEMORY_FOR_A_JOB = 1 << 30 };

struct jobs building_jobs(struct probe *probe) {
    /* Notes on the limits belong to the aspect `resources`. */
    struct texts notes = probe->notes;
    struct resources resources = resources_find(probe);
    probe->notes = notes;
    uint64_t by_memory = resources.memory / MEMORY_FOR_A_JOB;
    uint64_t jobs = resources.jobs < by_memory ? resources.jobs : by_memory;
    if (resources.jobs == AMOUNT_UNKNOWN || !jobs)
        jobs = 1;
    return (struct jobs){jobs < MAX_JOBS ? (unsigned)jobs : MAX_JOBS, resources.cpu_is_limited};
}

const char *building_read(const struct project *project, const char *folder, const char *name) {
    const char *text = "";
    (void)checkout_text(project->probe, &project->checkout, folder, name, &text);
    return text;
}

bool building_may_download(const struct probe *probe) {
    return !(probe->call.command_flags & (JAATO_COMMANDS_NO_NETWORK | JAATO_COMMANDS_READ_ONLY |
                                          JAATO_COMMANDS_WRITE_WORKSPACE));
}
