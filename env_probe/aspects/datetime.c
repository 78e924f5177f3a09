#include "env_probe/aspects/table.h"

#include <stdlib.h>

#include "env_probe/aspects/answer.h"
#include "env_probe/base/calendar.h"
#include "env_probe/detect/system/zone.h"

static const char *format_time(struct probe *probe, struct civil_time time, char separator,
                               const char *suffix) {
    return arena_format(&probe->arena, "%04d-%02d-%02d%c%02d:%02d:%02d%s", time.year, time.month,
                        time.day, separator, time.hour, time.minute, time.second, suffix);
}

json_t *aspect_datetime(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                           "Thursday", "Friday", "Saturday"};
    struct sys_time now = sys_clock();
    struct sys_zone zone = {0};
    bool known = zone_at(probe, now.seconds, &zone);
    struct civil_time local = calendar_split(now.seconds + zone.offset);
    struct civil_time utc = calendar_split(now.seconds);
    const char *fraction = arena_format(&probe->arena, ".%06d", (int)(now.nanoseconds / 1000));
    int minutes = abs(zone.offset) / 60;
    const char *offset = arena_format(&probe->arena, "%c%02d:%02d", zone.offset < 0 ? '-' : '+',
                                      minutes / 60, minutes % 60);

    json_t *answer = json_object();
    put_text_or_null(probe, answer, "local", known ? format_time(probe, local, ' ', "") : NULL);
    put_text(probe, answer, "utc", format_time(probe, utc, ' ', ""));
    put_text_or_null(probe, answer, "timezone", known ? zone.name : NULL);
    put_text_or_null(probe, answer, "utc_offset", known ? offset : NULL);
    put_text_or_null(probe, answer, "iso_local",
                     known ? format_time(probe, local, 'T', fraction) : NULL);
    put_text(probe, answer, "iso_utc", format_time(probe, utc, 'T', "Z"));
    put_text(probe, answer, "weekday", known ? weekdays[local.weekday] : NULL);
    return answer;
}
