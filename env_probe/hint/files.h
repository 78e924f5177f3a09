/* The files that a line names, and the repository's other folders. */
#pragma once

#include "env_probe/hint/rule.h"
#include "env_probe/read/walk.h"

/* Where a path leads from the folder in which the site's command ran. Nothing outside is read. */
struct walk site_walk(const struct site *site, const char *name);
/* The text of such a file, or NULL if it is none or cannot be read. */
const char *site_text(const struct site *site, const char *name);

/* site_for_script_in, for the script that the command runs. The command may be NULL. */
struct site site_of_script(struct site site, const struct step *command);

/* The nearest folder above the site's, up to the project's top, from which a path exists. */
const char *site_base_above(const struct site *site, const char *name);
/*
 * The other folders that have one of the space-separated files: those above the site's, and a
 * bounded number of those below them. It is for listing projects, never for finding a path.
 */
struct texts site_folders_with(const struct site *site, const char *names);
/* One of the project's folders, for a sentence: "web/" or "the repository's root". */
const char *site_folder_name(const struct site *site, const char *folder);
