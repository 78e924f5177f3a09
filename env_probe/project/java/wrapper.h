/* mvnw and gradlew: a project's own scripts that fetch the right Maven or Gradle, and run it. */
#pragma once

#include "env_probe/project/project.h"

struct wrapper {
    const char *typed;   /* As typed in the checkout's directory; NULL unless it can start. */
    const char *fault;   /* If there is one that cannot start: why, as a whole clause. */
    const char *version; /* Of the Maven or Gradle that it runs. May be NULL. */
};

/* The nearest wrapper for "mvn" or "gradle". It is empty for any other program. */
struct wrapper wrapper_find(struct probe *probe, const struct checkout *checkout,
                            const char *program);
/* Reports a wrapper that cannot start, and that the program itself will do if it is here. */
void wrapper_report_fault(struct project *project, const struct wrapper *wrapper,
                          const char *program);
