/* The brief's warnings of variables that break commands, with errors that do not name them. */
#include "env_probe/aspects/brief.h"

#include <string.h>

#include "env_probe/detect/python/python.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* Python looks for its library only under PYTHONHOME then, and so does python_find. */
static bool is_python_home_wrong(struct probe *probe) {
    const char *home = variable_nonempty(probe, "PYTHONHOME");
    if (!home || probe->platform == SYS_WINDOWS || !path_is_absolute(home) || strchr(home, ':'))
        return false;
    struct python python = python_find(probe);
    const char *name = python.binary ? path_base(python.binary) : NULL;
    if (python.library || !name || !span_starts(span_of(name), "python3."))
        return false;
    /* A library may also have no sources, or be a zip file. */
    struct sys_file file;
    const char *library = arena_format(&probe->arena, "%s/lib/%s", home, name);
    return file_is_absent(file_stat(probe->system, path_in(probe, library, "os.py"), &file)) &&
           file_is_absent(file_stat(probe->system, path_in(probe, library, "os.pyc"), &file)) &&
           file_is_absent(file_stat(
               probe->system,
               arena_format(&probe->arena, "%s/lib/python3%s.zip", home, name + strlen("python3.")),
               &file));
}

static const char *either_case(struct probe *probe, const char *lower, const char *upper) {
    const char *value = variable_nonempty(probe, lower);
    return value ? value : variable_nonempty(probe, upper);
}

/* curl and Python send even a request for localhost to the proxy, unless no_proxy names it. */
static bool is_localhost_proxied(struct probe *probe) {
    if (!either_case(probe, "http_proxy", "HTTP_PROXY") &&
        !either_case(probe, "all_proxy", "ALL_PROXY"))
        return false;
    const char *exempt = either_case(probe, "no_proxy", "NO_PROXY");
    struct span host;
    for (struct span rest = span_of(exempt ? exempt : ""); span_next(&rest, ',', &host);)
        if (span_among_any_case(span_trim(host), "localhost .localhost *"))
            return false;
    return true;
}

void brief_of_variables(struct brief *brief) {
    struct probe *probe = brief->probe;
    if (is_python_home_wrong(probe))
        (void)brief_add(brief, BRIEF_WARNINGS,
                        "Warning: PYTHONHOME is wrong, so Python cannot start unless it is unset");
    /* A sandbox's proxy is a part of it, and we name no way round that. */
    if (!host_has_sandbox(probe) && is_localhost_proxied(probe))
        (void)brief_add(brief, BRIEF_WARNINGS,
                        "A proxy takes requests to localhost unless no_proxy lists it");
}
