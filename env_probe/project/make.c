/* A project that has only a makefile. */
#include "env_probe/project/makefile.h"

#include <string.h>

struct commands commands_for_make(struct probe *probe, const struct checkout *checkout) {
    const char *name =
        checkout_first(probe, checkout, "GNUmakefile makefile Makefile", SYS_REGULAR);
    if (!name)
        return (struct commands){0};
    const char *makefile = checkout_read(probe, checkout, name);
    struct commands commands = {.kind = "make"};
    makefile_add_lines(probe, makefile, &commands);
    if (commands.build || commands.test)
        commands.programs =
            texts_split(&probe->arena, strstr(makefile, "$(CC)") ? "make cc" : "make", ' ');
    return commands;
}
