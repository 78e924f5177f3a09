/* Reads the clients' settings files. Only `jaato-env setup` writes them. */
#pragma once

#include "abi/hook/clients.h"

/* Each gives a new reference; or NULL, if the client could not read the file either. */
json_t *settings_of_user(const struct client *client);
json_t *settings_in(const struct client *client, const char *folder, const char *file);
/* The text of a regular file, which the caller frees; or NULL. */
char *settings_text_in(const char *folder, const char *name);
/* The folder of the user's settings, in static memory; or NULL. */
const char *settings_user_folder(const struct client *client);

/* Whether an entry for this event runs anything but this hook. */
bool settings_have_other_hook(const json_t *settings, const char *event);
/* Whether the user's own settings have an entry that runs this hook for the same events. */
bool settings_have_own_entry(const struct client *client, const struct subscription *subscription);
