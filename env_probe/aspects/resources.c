#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/system/resources.h"

static void put_amount(struct probe *probe, json_t *answer, const char *key, uint64_t amount) {
    if (amount != AMOUNT_UNKNOWN)
        put(probe, answer, key, json_integer((json_int_t)amount));
}

json_t *aspect_resources(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct resources resources = resources_find(probe);
    json_t *answer = json_object();
    if (resources.millicpus != AMOUNT_UNKNOWN)
        put(probe, answer, "cpus",
            resources.millicpus % 1000 ? json_real((double)resources.millicpus / 1000)
                                       : json_integer((json_int_t)(resources.millicpus / 1000)));
    put_amount(probe, answer, "jobs", resources.jobs);
    put_amount(probe, answer, "memory_bytes", resources.memory);
    put_amount(probe, answer, "memory_available_bytes", resources.memory_available);
    put_amount(probe, answer, "disk_free_bytes", resources.disk_free);
    json_t *limited_by = json_array();
    if (resources.cpu_is_limited)
        append_text(probe, limited_by, "cpu");
    if (resources.memory_is_limited)
        append_text(probe, limited_by, "memory");
    put_if_any(probe, answer, "limited_by", limited_by);
    return answer;
}
