/* A project with a configure script, or with the source of one. */
#include "env_probe/project/makefile.h"

#include <string.h>

#include "env_probe/project/building.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    const char *source = checkout_first(probe, checkout, "configure.ac configure.in", SYS_REGULAR);
    bool has_automake = checkout_has_file(probe, checkout, "Makefile.am");
    project_needs(project, "make cc");
    if (has_automake) {
        /* Automake's rules can run in parallel, which a project's tests may not. */
        project->build.text = arena_format(&probe->arena, "make -j%u", building_jobs(probe).count);
        project->test.text = arena_format(&probe->arena, "%s && make check", project->build.text);
    } else {
        const char *name = checkout_first(probe, checkout, "Makefile.in Makefile", SYS_REGULAR);
        makefile_add_lines(project, name ? checkout_read(probe, checkout, name) : "");
        project->build.text = "make";
    }
    /* A run that failed also leaves a log, so the generated makefile must be there too. */
    project->is_set_up =
        checkout_has_file(probe, checkout, "Makefile") &&
        checkout_first(probe, checkout, "config.status configure.log config.mak config.mk",
                       SYS_REGULAR);
    if (!source || checkout_has_file(probe, checkout, "configure")) {
        bool may_run =
            file_may_execute(probe->real, path_in(probe, checkout->directory, "configure")) == 0;
        project->setup.text = may_run ? "./configure" : "sh configure";
        return;
    }
    const char *text = checkout_read(probe, checkout, source);
    project->setup.text = "autoreconf -i && ./configure"; /* -f would replace tracked files. */
    project_needs(project, has_automake ? "autoreconf automake" : "autoreconf");
    if (strstr(text, "LT_INIT") || strstr(text, "PROG_LIBTOOL"))
        project_needs(project, "libtoolize");
}

const struct ecosystem autotools_ecosystem = {
    "autotools", "C or C++", "configure configure.ac configure.in", describe, NULL};
