#include "env_probe/detect/system/zone.h"

#include <errno.h>
#include <string.h>

#include "env_probe/parse/zone_file.h"
#include "env_probe/parse/zone_rule.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* Finds the zone as tzset(3) does: in a zone file, else in a rule, else UTC. */
static int look_up(struct probe *probe, int64_t now, struct sys_zone *zone) {
    const char *variable = variable_get(probe, "TZ");
    const char *name = variable ? variable + (*variable == ':') : "/etc/localtime";
    const char *path = name;
    if (*name != '/') {
        const char *folder = variable_nonempty(probe, "TZDIR");
        path = path_in(probe, folder ? folder : "/usr/share/zoneinfo", name);
    }
    struct span file = span_of("");
    int error = *name ? file_bytes(probe->system, path, &file) : ENOENT;
    if (span_starts(file, "TZif") ? zone_file_lookup(file, now, zone)
                                  : zone_rule_lookup(name, now, zone))
        return 0;
    if (error && !file_is_absent(error) && error != EINVAL)
        return error;
    *zone = (struct sys_zone){.name = "UTC"};
    bool means_utc = !*name || strcmp(name, "UTC") == 0 || (!variable && file_is_absent(error));
    if (!means_utc)
        probe_note(probe, "TZ or /etc/localtime names no usable zone, so commands use UTC");
    return 0;
}

bool zone_at(struct probe *probe, int64_t now, struct sys_zone *zone) {
    int error = sys_zone(zone);
    if (error == ENOSYS)
        error = look_up(probe, now, zone);
    else if (!error && variable_nonempty(probe, "TZ"))
        probe_note(probe, "this is Windows' own zone; some programs use TZ in its place");
    if (error)
        probe_note(probe, "the time zone could not be read: %s", text_of_error(error));
    return !error;
}
