/* What the files of this folder share. Each cure has no `why` if it does not apply. */
#pragma once

#include "env_probe/cure/cure.h"

/* places.c */
struct cure cure_by_project_copy(const struct site *site, const char *name);
struct cure cure_by_usual_folder(const struct site *site, const char *name);

/* python_install_cure.c. For a program that a Python package brings. */
struct cure cure_by_moved_venv(const struct site *site, const char *name);
struct cure cure_by_python_package(const struct site *site, const char *name);

/* node_cure.c. For a program that the project's packages bring, and one that npx can fetch. */
struct cure cure_by_node_dependencies(const struct site *site, const char *name);
struct cure cure_by_npx(const struct site *site, const char *name);
