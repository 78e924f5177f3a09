/* The files that a line names, and the search for a file elsewhere in the repository. */
#pragma once

#include "env_probe/hint/rule.h"
#include "env_probe/read/walk.h"

/* Where a path leads from the folder in which the site's command ran. Nothing outside is read. */
struct walk site_walk(const struct site *site, const char *name);
/* The text of such a file, or NULL if it is none or cannot be read. */
const char *site_text(const struct site *site, const char *name);

/* site_for_script_in, for the script that the command runs. The command may be NULL. */
struct site site_of_script(struct site site, const struct typed *command);

/*
 * The one folder, other than the site's own, from which a relative path exists; else NULL. It tries
 * the folders up to the project's top, and a bounded number of those below that.
 */
const char *site_search(const struct site *site, const char *name);
