#include "abi/hook/clients.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const struct client *const client_table[] = {&client_claude, &client_codex, &client_gemini,
                                             &client_copilot, NULL};

const struct client *client_named(const char *name) {
    for (const struct client *const *client = client_table; *client; client++)
        if (strcmp((*client)->name, name) == 0)
            return *client;
    return NULL;
}

bool client_has_startup(const struct client *client) {
    return client->has_login_path || client->keeps_definitions;
}

const char *client_shell_among(const char *path, const char *names) {
    char word[16];
    const char *slash = path ? strrchr(path, '/') : NULL;
    bool is_named = slash && snprintf(word, sizeof word, " %s ", slash + 1) < (int)sizeof word &&
                    strstr(names, word);
    return is_named && access(path, X_OK) == 0 ? path : NULL;
}

const char *client_program_in(const char *folders, const char *name) {
    static char path[PATH_MAX];
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        if (snprintf(path, sizeof path, "%.*s/%s", length, folders, name) < (int)sizeof path &&
            *folders == '/' && access(path, X_OK) == 0)
            return path;
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

const char *client_usual_shell(const char *first, const char *second) {
    static const char folders[] = "/bin:/usr/bin:/usr/local/bin:/opt/homebrew/bin";
    const char *path = client_program_in(folders, first);
    return path ? path : client_program_in(folders, second);
}
