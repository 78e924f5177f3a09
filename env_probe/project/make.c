/* A project that has only a makefile. */
#include "env_probe/project/makefile.h"

#include <string.h>

static const char names[] = "GNUmakefile makefile Makefile";

static void describe(struct project *project) {
    const char *name = checkout_first(project->probe, &project->checkout, names, SYS_REGULAR);
    const char *makefile = name ? checkout_read(project->probe, &project->checkout, name) : "";
    makefile_add_lines(project, makefile);
    if (project->build.text || project->test.text)
        project_needs(project, strstr(makefile, "$(CC)") ? "make cc" : "make");
}

const struct ecosystem make_ecosystem = {"make", NULL, names, describe, NULL};
