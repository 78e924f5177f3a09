/* A project with a configure script, or with the source of one. */
#include "env_probe/project/makefile.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

struct commands commands_for_autotools(struct probe *probe, const struct checkout *checkout) {
    const char *source = checkout_first(probe, checkout, "configure.ac configure.in", SYS_REGULAR);
    bool has_script = checkout_has_file(probe, checkout, "configure");
    if (!has_script && !source)
        return (struct commands){0};
    bool has_automake = checkout_has_file(probe, checkout, "Makefile.am");
    struct commands commands = {.kind = "autotools",
                                .programs = texts_split(&probe->arena, "make cc", ' ')};
    if (has_automake) {
        commands.test = "make check";
    } else {
        const char *name = checkout_first(probe, checkout, "Makefile.in Makefile", SYS_REGULAR);
        makefile_add_lines(probe, name ? checkout_read(probe, checkout, name) : "", &commands);
    }
    commands.build = "make";
    /* A run that failed also leaves a log, so the generated makefile must be there too. */
    if (checkout_has_file(probe, checkout, "Makefile") &&
        checkout_first(probe, checkout, "config.status configure.log config.mak config.mk",
                       SYS_REGULAR))
        return commands;
    if (has_script) {
        bool may_run =
            file_may_execute(probe->real, path_in(probe, checkout->directory, "configure")) == 0;
        commands.setup = may_run ? "./configure" : "sh configure";
        return commands;
    }
    const char *text = checkout_read(probe, checkout, source);
    commands.setup = "autoreconf -fi && ./configure";
    texts_add(&probe->arena, &commands.programs, "autoreconf");
    texts_add(&probe->arena, &commands.programs, has_automake ? "automake" : NULL);
    if (strstr(text, "LT_INIT") || strstr(text, "PROG_LIBTOOL"))
        texts_add(&probe->arena, &commands.programs, "libtoolize");
    return commands;
}
