#include "abi/hook/settings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/hook/event.h"

enum { MAX_SETTINGS_BYTES = 8 * 1024 * 1024 };

static const char hook_name[] = "jaato-env-hook";

char *settings_text_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    struct stat status;
    if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return NULL;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SETTINGS_BYTES)
        return NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *text = malloc((size_t)status.st_size + 1);
    if (text)
        text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
    (void)fclose(file);
    return text;
}

static size_t comment_length(const char *text) {
    if (event_after(text, "//"))
        return strcspn(text, "\n");
    const char *end = event_after(text, "/*") ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

static void blank_comments(char *text) {
    for (bool is_in_string = false; *text; text++) {
        if (*text == '"')
            is_in_string = !is_in_string;
        else if (!is_in_string)
            memset(text, ' ', comment_length(text));
        else if (*text == '\\' && text[1])
            text++;
    }
}

json_t *settings_in(const struct client *client, const char *folder, const char *file) {
    char *text = settings_text_in(folder, file);
    if (!text)
        return NULL;
    if (client->settings.allows_comments)
        blank_comments(text);
    const char *after_mark = event_after(text, "\xEF\xBB\xBF");
    json_t *settings =
        json_loads(after_mark ? after_mark : text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    free(text);
    return settings;
}

const char *settings_user_folder(const struct client *client) {
    static char folder[PATH_MAX];
    const char *home = getenv("HOME"), *moved = getenv(client->settings.variable);
    if (moved && *moved && !client->settings.variable_is_home)
        return moved;
    home = moved && *moved ? moved : home;
    return home && snprintf(folder, sizeof folder, "%s/%s", home, client->settings.folder) <
                       PATH_MAX
               ? folder
               : NULL;
}

json_t *settings_of_user(const struct client *client) {
    return settings_in(client, settings_user_folder(client), client->settings.file);
}

static const char *command_of(const json_t *entry) {
    return event_text(entry, json_object_get(entry, "bash") ? "bash" : "command");
}

/* Whether the group, which may itself be one flat entry, has a command that passes the test. */
static bool group_has(const json_t *group, bool (*test)(const char *command)) {
    const json_t *entries = json_object_get(group, "hooks");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (test(command_of(json_array_get(entries, i))))
            return true;
    return test(command_of(group));
}

static const json_t *groups_for(const json_t *settings, const char *event) {
    return json_object_get(json_object_get(settings, "hooks"), event);
}

static bool is_another_hook(const char *command) {
    return *command && !strstr(command, hook_name);
}

bool settings_have_other_hook(const json_t *settings, const char *event) {
    const json_t *groups = groups_for(settings, event);
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (group_has(json_array_get(groups, i), is_another_hook))
            return true;
    return false;
}

/* The first word of a line of shell, without its quotes. */
static void copy_first_word(const char *line, char word[PATH_MAX]) {
    size_t length = 0;
    for (char quote = 0; *line && (quote || *line != ' ') && length < PATH_MAX - 1; line++) {
        if (*line == quote)
            quote = 0;
        else if (!quote && (*line == '\'' || *line == '"'))
            quote = *line;
        else
            word[length++] = *line;
    }
    word[length] = '\0';
}

/* An entry outlives the install that it names, and is silent from then on. */
static bool is_live_own_entry(const char *command) {
    char path[PATH_MAX];
    const char *guarded = event_after(command, "test -x ");
    copy_first_word(guarded ? guarded : command, path);
    if (!strstr(path, hook_name) || strstr(command, " --project"))
        return false;
    if (strcmp(path, hook_name) == 0)
        return client_program_in(getenv("PATH"), hook_name);
    return path[0] != '/' || access(path, X_OK) == 0;
}

/* A pattern that does not spell the subject out counts as a miss: twice is better than never. */
static bool surely_matches(const char *matcher, const char *subject) {
    return !subject || !*matcher || strcmp(matcher, "*") == 0 || strcmp(matcher, ".*") == 0 ||
           strstr(matcher, subject);
}

bool settings_have_own_entry(const struct client *client, const struct subscription *subscription) {
    json_t *settings = settings_of_user(client);
    const json_t *groups = groups_for(settings, subscription->event);
    bool has_entry = false;
    for (size_t i = 0; !has_entry && i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        has_entry = surely_matches(event_text(group, "matcher"), subscription->subject) &&
                    group_has(group, is_live_own_entry);
    }
    json_decref(settings);
    return has_entry;
}
