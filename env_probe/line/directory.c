/* Keeps track of the folder in which the line's commands run. In any doubt it is unknown. */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

void doubt_directory(struct walker *walker, const char *before) {
    if (!before || !text_is(walker->state.directory, before))
        walker->state.directory = NULL;
}

/* Where the name leads if there is no link on its way. NULL if it has a .. after another name. */
static const char *path_by_name(struct probe *probe, const char *directory, const char *name) {
    const char *path = path_is_absolute(name) ? "/" : directory;
    bool has_descended = false;
    struct span part;
    for (struct span rest = span_of(name); path && span_next(&rest, '/', &part);) {
        if (span_is(part, "..")) {
            path = has_descended ? NULL : path_parent(probe, path);
        } else if (part.length && !span_is(part, ".")) {
            path = path_in(probe, path, span_copy(&probe->arena, part));
            has_descended = true;
        }
    }
    return path;
}

/* The folder's name, if it is written out and only the directory decides where it leads. */
static const char *target_of(const struct walker *walker, const struct step *step) {
    const struct shell_word *operand = step->words->next;
    const char *name = operand && !operand->next ? shell_literal(operand) : NULL;
    if (!name || *name == '-' || !step->is_builtin || variable_nonempty(step->probe, "CDPATH") ||
        step_has_set(step, "CDPATH") || (!step->line->has_run && step->changed & CHANGED_VARIABLES))
        return NULL;
    /* The shell takes .. off the name that it came by, and the kernel off the real one. */
    return walker->state.came_by_link && strstr(name, "..") ? NULL : name;
}

void note_cd(struct walker *walker, const struct step *step) {
    const char *name = target_of(walker, step), *path = NULL;
    /* A folder that is there now keeps its place, whatever the line writes first. */
    struct step now = *step;
    now.changed &= ~(unsigned)CHANGED_FILES;
    enum file_place place = name ? step_find_file(&now, name, &path) : FILE_UNKNOWN;
    if (place == FILE_ABSENT && step->line->has_run && !(step->changed & CHANGED_FILES))
        return; /* It failed, and left the shell where it was. */
    const char *by_name =
        place == FILE_INSIDE ? path_by_name(step->probe, step->directory, name) : NULL;
    bool is_followed = by_name && file_is_directory(step->probe->real, path);
    walker->changed |= CHANGED_DIRECTORY;
    walker->state.came_by_link |= !is_followed || strcmp(by_name, path) != 0;
    /* Readers tell the workspace by its address. */
    if (is_followed && text_is(step->workspace, path))
        path = step->workspace;
    walker->state.directory = is_followed ? path : NULL;
}

void note_sourced_script(struct walker *walker, const struct step *step) {
    const char *name = step_verb(step), *path = NULL, *text = NULL;
    bool is_activation = span_ends(span_of(name), "bin/activate");
    if (is_activation)
        walker->state.activation = step;
    /* Once the line has run, a script that sets up the shell is taken to stay where it is. */
    bool stays = step->line->has_run &&
                 (is_activation || step_find_file(step, name, &path) != FILE_INSIDE ||
                  (file_text(step->probe->real, path, &text) == 0 && !strstr(text, "cd ")));
    if (!stays)
        walker->state.directory = NULL;
}
