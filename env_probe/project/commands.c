#include "env_probe/project/commands.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/read/host.h"

/* A makefile comes last, as it often only wraps one of the others, or is made by one. */
static struct commands (*const kinds[])(struct probe *, const struct checkout *) = {
    commands_for_python,    commands_for_cargo, commands_for_go,   commands_for_node,
    commands_for_autotools, commands_for_cmake, commands_for_make,
};

static bool has_all_programs(struct probe *probe, const struct commands *commands) {
    for (size_t i = 0; i < commands->programs.count; i++)
        if (program_find(probe, commands->programs.items[i]).state == PROGRAM_MISSING)
            return false;
    return true;
}

/* Without a shell, a host cannot run `a && b`, and may look for `./a` in its own directory. */
static const char *as_the_host_takes_it(struct probe *probe, const char *line) {
    if (!line || (!strstr(line, "&&") && !memchr(line, '/', strcspn(line, " "))))
        return line;
    return host_line_with_shell(probe, line);
}

struct commands commands_find(struct probe *probe, const struct checkout *checkout) {
    struct commands best = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct commands found = kinds[i](probe, checkout);
        bool can_test = found.test && has_all_programs(probe, &found);
        if (!best.kind || can_test || (found.test && !best.test))
            best = found;
        if (can_test)
            break;
    }
    best.setup = as_the_host_takes_it(probe, best.setup);
    best.build = as_the_host_takes_it(probe, best.build);
    best.test = as_the_host_takes_it(probe, best.test);
    return best;
}
