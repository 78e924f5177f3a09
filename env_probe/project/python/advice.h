/* The project's answer, for those who start from a Python and not from a project. */
#pragma once

#include "env_probe/detect/python/python_install.h"
#include "env_probe/project/python/python.h"

/* The nearest Python project, or NULL. */
const struct python_project *python_project_near(struct probe *probe,
                                                 const struct checkout *checkout);
/* Whether the project's owner decides how this Python's user gets a package. */
bool python_is_owned(const struct python_project *owner, const struct python *python);
/* What starts the project's Python in the link-free folder `from`. NULL if that takes a `cd`. */
const char *python_run_from(const struct python_project *owner, const char *from);
/* The same with more packages, given as words, for one run. NULL if the owner cannot do that. */
const char *python_run_with(const struct python_project *owner, const char *packages,
                            const char *from);
/* The owner's line that adds packages, typed in `from`. NULL if the host would refuse it. */
const char *python_add_line(const struct python_project *owner, const char *packages,
                            const char *from);
/* The path of the active venv, else of the project's, else NULL. Notes what is amiss. */
const char *venv_report(struct probe *probe, const struct checkout *checkout,
                        const struct project *projects);
/* How packages are added where commands run: through the owner, if there is one. */
struct python_install python_advice(const struct python *python);
