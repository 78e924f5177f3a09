/* The only two places in which `check` looks: the workspace and PATH. */
#include "env_probe/line/walker.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"
#include "env_probe/read/walk.h"

enum { MAX_NAME_BYTES = 255, MAX_PATH_BYTES = 1024 };

enum file_place step_find_file(const struct step *step, const char *name, const char **path) {
    const char *from = step->directory, *given = step->pass->given_workspace;
    if (step->workspace && path_is_absolute(name)) {
        from = step->workspace;
        if (path_is_within(name, given))
            name = path_in(step->probe, ".", name + strlen(given));
    }
    if (!from || !step->workspace || !*name || strlen(name) > MAX_PATH_BYTES ||
        step_files_may_differ(step) || !step_spend_lookup(step))
        return FILE_UNKNOWN;
    struct walk walk = walk_within(step->probe, step->workspace, from, name);
    *path = walk.error == EXDEV ? walk.link : walk.path;
    if (walk.error == EXDEV)
        return walk.link ? FILE_LINKS_OUT : FILE_UNKNOWN;
    if (walk.error && !file_is_absent(walk.error))
        return FILE_UNKNOWN;
    return walk.error ? FILE_ABSENT : FILE_INSIDE;
}

static bool has_relative_entry(const char *path) {
    struct span entry;
    for (struct span rest = span_of(path); span_next(&rest, ':', &entry);)
        if (!span_starts(entry, "/"))
            return true;
    return false;
}

/* Whether a version manager may choose otherwise for this step than it does in the workspace. */
static bool may_select_anew(const struct step *step) {
    return step->directory != step->workspace ||
           step_may_have_set(step, "ASDF_ DEVELOPER_DIR HOME JAVA_HOME PYENV_ RBENV_ RUSTUP_") ||
           step_files_may_differ(step) ||
           (step->words && step->words->next && step->words->next->text[0] == '+');
}

struct program step_look_up(const struct step *step, const char *name) {
    struct pass *pass = step->pass;
    const struct program unknown = {.name = name, .state = PROGRAM_UNKNOWN};
    const char *path = variable_get(step->probe, "PATH");
    /* Without PATH each shell has a default of its own. */
    if (!path || step->changed & CHANGED_PATH || !span_is_word(span_of(name), "_.+-[") ||
        strlen(name) > MAX_NAME_BYTES ||
        (step->directory != pass->workspace && has_relative_entry(path)))
        return unknown;
    struct program *found = pass->programs, *end = found + pass->program_count;
    while (found < end && strcmp(found->name, name) != 0)
        found++;
    if (found == end) {
        if (!step_spend_lookup(step))
            return unknown;
        pass->programs[pass->program_count++] = program_find(step->probe, name);
    }
    return found->is_shim && may_select_anew(step) ? unknown : *found;
}

struct program step_program(const struct step *step) {
    const struct program unknown = {.name = step->name, .state = PROGRAM_UNKNOWN};
    struct program found = step->is_builtin ? unknown : step_look_up(step, step->name);
    /* An absolute path names a program of PATH if the search finds that very path. */
    bool is_as_typed =
        step->typed == step->name || (found.path && strcmp(found.path, step->typed) == 0);
    return is_as_typed ? found : unknown;
}

bool step_site(const struct step *step, struct site *site) {
    if (step->guarded || step->pass->cures == MAX_FINDINGS)
        return false;
    step->pass->cures++;
    *site = site_of(step->probe, step->pass->line);
    if (step->directory)
        *site = site_in(*site, step->directory);
    else if (step->workspace)
        site->checkout.folders.count = 0; /* It runs in a folder that we do not know. */
    site->word = step->words->source;
    return true;
}
