/* The JDK that Maven and Gradle run on, and whether it suits a project. */
#pragma once

#include "env_probe/project/project.h"

/* The Java releases that a project accepts. 0 is no limit. */
struct jdk_range {
    unsigned oldest, newest;
    const char *source; /* The file that says so. */
};

/* The release that a version starts with: 8 for "1.8.0", 17 for "17.0.2". 0 if there is none. */
unsigned jdk_release(const char *version);
/* That of JAVA_HOME's JDK, or else of the one on PATH. 0 if it is unknown. */
unsigned jdk_release_in_use(struct probe *probe);
/* Adds the compiler to the project's needs, unless JAVA_HOME says where it is. */
void jdk_need(struct project *project, struct jdk_range range);
/* Reports a JAVA_HOME without java, or a JDK outside the range. */
void jdk_examine(struct project *project, struct jdk_range range);
