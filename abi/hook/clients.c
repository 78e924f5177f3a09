#include "abi/hook/clients.h"

#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct client *const clients[] = {&client_claude, &client_codex};

const struct client *client_named(const char *name) {
    for (size_t i = 0; i < sizeof clients / sizeof *clients; i++)
        if (strcmp(clients[i]->name, name) == 0)
            return clients[i];
    return NULL;
}

static bool supports(const struct client *client, const char *path) {
    char word[16];
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && snprintf(word, sizeof word, " %s ", slash + 1) < (int)sizeof word &&
           strstr(client->shells, word) && access(path, X_OK) == 0;
}

static const char *in_usual_folder(const char *name) {
    static const char *const folders[] = {"/bin", "/usr/bin", "/usr/local/bin",
                                          "/opt/homebrew/bin"};
    static char path[PATH_MAX];
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        if (snprintf(path, sizeof path, "%s/%s", folders[i], name) > 0 && access(path, X_OK) == 0)
            return path;
    return NULL;
}

const char *client_shell(const struct client *client) {
    const struct passwd *user = client->shell_variables[0] ? NULL : getpwuid(getuid());
    if (user && supports(client, user->pw_shell))
        return user->pw_shell;
    for (size_t i = 0; i < 2 && client->shell_variables[i]; i++)
        if (supports(client, getenv(client->shell_variables[i])))
            return getenv(client->shell_variables[i]);
    const char *first = in_usual_folder(client->fallback_shells[0]);
    return first ? first : in_usual_folder(client->fallback_shells[1]);
}
