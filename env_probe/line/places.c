/* The only two places in which a step's names are looked for: the workspace and PATH. */
#include "env_probe/line/line.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/repository/checkout.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"
#include "env_probe/read/walk.h"

enum { MAX_LOOKUPS = 256, MAX_NAME_BYTES = 255, MAX_PATH_BYTES = 1024 };

/* By these a version manager chooses. */
static const char version_files[] = ".mise.toml .node-version .nvmrc .python-version .ruby-version "
                                    ".tool-versions mise.toml rust-toolchain rust-toolchain.toml";

struct looked_up {
    struct program program;
    struct looked_up *earlier;
};

void step_incomplete(const struct step *step) {
    step->line->is_complete = false;
}

bool step_spend_lookup(const struct step *step) {
    if (step->line->lookups == MAX_LOOKUPS) {
        step_incomplete(step);
        return false;
    }
    step->line->lookups++;
    return true;
}

/* `check` needs no permission, so it keeps to the workspace. A line that has run had one. */
static const char *top_of(const struct step *step) {
    struct line *line = step->line;
    if (!line->top) {
        bool may_leave =
            line->has_run && !(line->probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE);
        struct checkout checkout;
        line->top = may_leave && checkout_find(line->probe, &checkout) == 0 ? checkout.top
                                                                            : step->workspace;
    }
    return line->top;
}

enum file_place step_find_file(const struct step *step, const char *name, const char **path) {
    const char *from = step->directory, *given = step->line->given_workspace;
    if (step->workspace && path_is_absolute(name)) {
        from = step->workspace;
        if (path_is_within(name, given))
            name = path_in(step->probe, ".", name + strlen(given));
    }
    if (!from || !step->workspace || !*name || strlen(name) > MAX_PATH_BYTES ||
        step_files_may_differ(step) || !step_spend_lookup(step))
        return FILE_UNKNOWN;
    struct walk walk = walk_within(step->probe, top_of(step), from, name);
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

/* Whether a folder on the way down from the workspace to the step's may pin a version. */
static bool may_pass_a_pin(const struct step *step) {
    struct probe *probe = step->probe;
    const char *folder = step->directory;
    if (folder == step->workspace)
        return false;
    if (!step->line->has_run || !folder || !path_is_within(folder, step->workspace))
        return true;
    struct texts files = texts_split(&probe->arena, version_files, ' ');
    for (; folder && !text_is(folder, step->workspace); folder = path_parent(probe, folder))
        for (size_t i = 0; i < files.count; i++)
            if (!step_spend_lookup(step) ||
                walk_within(probe, folder, folder, files.items[i]).error != ENOENT)
                return true;
    return false;
}

/* Whether a version manager may choose otherwise for this step than it does in the workspace. */
static bool may_select_anew(const struct step *step) {
    return may_pass_a_pin(step) ||
           step_may_have_set(step, "ASDF_ DEVELOPER_DIR HOME JAVA_HOME PYENV_ RBENV_ RUSTUP_") ||
           step_files_may_differ(step) ||
           (step->words && step->words->next && step->words->next->text[0] == '+');
}

struct program step_look_up(const struct step *step, const char *name) {
    const struct program unknown = {.name = name, .state = PROGRAM_UNKNOWN};
    const char *path = variable_get(step->probe, "PATH");
    /* Without PATH each shell has a default of its own. */
    if (!path || step->changed & CHANGED_PATH || !span_is_word(span_of(name), "_.+-[") ||
        strlen(name) > MAX_NAME_BYTES ||
        (step->directory != step->workspace && has_relative_entry(path)))
        return unknown;
    struct looked_up *found = step->line->looked_up;
    while (found && strcmp(found->program.name, name) != 0)
        found = found->earlier;
    if (!found) {
        found = step_spend_lookup(step) ? arena_allocate(&step->probe->arena, sizeof *found) : NULL;
        if (!found)
            return unknown;
        *found = (struct looked_up){program_find(step->probe, name), step->line->looked_up};
        step->line->looked_up = found;
    }
    return found->program.is_shim && may_select_anew(step) ? unknown : found->program;
}

struct program step_program(const struct step *step) {
    const struct program unknown = {.name = step->name, .state = PROGRAM_UNKNOWN};
    struct program found = step->is_builtin ? unknown : step_look_up(step, step->name);
    /* An absolute path names a program of PATH if the search finds that very path. */
    bool is_as_typed =
        step->typed == step->name || (found.path && strcmp(found.path, step->typed) == 0);
    return is_as_typed ? found : unknown;
}
