/* The only two places in which `check` looks: the workspace and PATH. */
#include "env_probe/check/flow/pass.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/variables.h"

enum { MAX_NAME_BYTES = 255, MAX_PATH_BYTES = 1024, MAX_NAMES_WALKED = 64 };

void find_workspace(struct check *check) {
    struct probe *probe = check->probe;
    const char *given = NULL, *real = NULL;
    /* On Windows we cannot follow links, so we could not tell where a path leads. */
    if (probe->platform == SYS_WINDOWS || command_directory(probe, &given) != 0 ||
        file_resolve(probe->real, given, &real) != 0)
        return;
    check->workspace = given;
    check->real_workspace = check->directory = real;
}

/* Where the walk along `name` starts. Moves `name` past the workspace's own path. */
static const char *start_of(const struct check *check, const char *directory, const char **name) {
    if (!path_is_absolute(*name))
        return directory;
    const char *tops[] = {check->real_workspace, check->workspace};
    for (size_t i = 0; check->workspace && i < COUNT_OF(tops); i++)
        if (path_is_within(*name, tops[i])) {
            *name += strlen(tops[i]);
            return check->real_workspace;
        }
    return NULL;
}

/* Goes name by name, and follows links itself, so that no look ever lands outside. */
enum file_place step_find_file(const struct step *step, const char *name, const char **path) {
    struct probe *probe = step->probe;
    if (!*name || strlen(name) > MAX_PATH_BYTES || !step_may_look(step))
        return FILE_UNKNOWN;
    const char *at = start_of(step->check, step->directory, &name), *last_link = NULL;
    struct span rest = span_of(name), part;
    for (int walked = 0; at && span_next(&rest, '/', &part); walked++) {
        if (!part.length || span_is(part, "."))
            continue;
        if (span_is(part, "..")) {
            at = strcmp(at, step->check->real_workspace) != 0 ? path_parent(probe, at) : NULL;
            continue;
        }
        const char *entry = span_copy(&probe->arena, part), *target = NULL;
        if (walked >= MAX_NAMES_WALKED || step_may_have_written(step, entry))
            return FILE_UNKNOWN;
        *path = path_in(probe, at, entry);
        int error = file_read_link(probe->real, *path, &target);
        if (error == EINVAL) {
            at = *path;
            continue;
        }
        if (error)
            return file_is_absent(error) ? FILE_ABSENT : FILE_UNKNOWN;
        if (!rest.start && !last_link)
            last_link = *path;
        at = start_of(step->check, at, &target);
        rest =
            span_of(rest.start ? arena_format(&probe->arena, "%s/%s", target, rest.start) : target);
    }
    *path = at ? at : last_link;
    return at ? FILE_INSIDE : last_link ? FILE_LINKS_OUT : FILE_UNKNOWN;
}

static bool has_relative_entry(const char *path) {
    struct span entry;
    for (struct span rest = span_of(path); span_next(&rest, ':', &entry);)
        if (!span_starts(entry, "/"))
            return true;
    return false;
}

/* An absolute path names a program of PATH if the search finds that very path. */
static struct program as_typed(const struct step *step, struct program found) {
    if (step->typed == step->name || (found.path && strcmp(found.path, step->typed) == 0))
        return found;
    return (struct program){.name = step->name, .state = PROGRAM_UNKNOWN};
}

bool is_in_path_folder(const struct step *step, const char *path) {
    const char *folders = variable_get(step->probe, "PATH");
    size_t length = (size_t)(path_base(path) - path) - 1;
    struct span entry;
    for (struct span rest = span_of(folders ? folders : "");
         *path == '/' && span_next(&rest, ':', &entry);)
        if (length && entry.length == length && memcmp(entry.start, path, length) == 0)
            return true;
    return false;
}

bool may_be_on_search_path(const struct step *step, const char *name) {
    struct probe *probe = step->probe;
    const char *path = variable_get(probe, "PATH");
    if (!path || has_relative_entry(path) || strlen(name) > MAX_NAME_BYTES || !step_may_look(step))
        return true;
    struct texts folders = texts_split(&probe->arena, path, ':');
    struct sys_file file;
    for (size_t i = 0; i < folders.count; i++)
        if (!file_is_absent(
                file_stat(probe->system, path_in(probe, folders.items[i], name), &file)))
            return true;
    return false;
}

/* Whether a version manager may choose otherwise for this step than it does in the workspace. */
static bool may_select_anew(const struct step *step) {
    static const char *const prefixes[] = {"ASDF_",  "DEVELOPER_DIR", "HOME",   "JAVA_HOME",
                                           "PYENV_", "RBENV_",        "RUSTUP_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (step_may_have_set_any(step, prefixes[i]))
            return true;
    return step->directory != step->check->real_workspace ||
           step_may_have_written(step, "version") || step_may_have_written(step, "toolchain") ||
           (step->words && step->words->next && step->words->next->text[0] == '+');
}

struct program step_look_up(const struct step *step, const char *name) {
    struct check *check = step->check;
    const struct program unknown = {.name = name, .state = PROGRAM_UNKNOWN};
    const char *path = variable_get(step->probe, "PATH");
    /* Without PATH each shell has a default of its own. */
    if (!path || step->changed & CHANGED_PATH || !span_is_word(span_of(name), "_.+-[") ||
        strlen(name) > MAX_NAME_BYTES ||
        (step->directory != check->real_workspace && has_relative_entry(path)))
        return unknown;
    struct program *found = check->programs, *end = found + check->program_count;
    while (found < end && strcmp(found->name, name) != 0)
        found++;
    if (found == end) {
        if (!step_may_look(step))
            return unknown;
        check->programs[check->program_count++] = program_find(step->probe, name);
    }
    return found->is_shim && may_select_anew(step) ? unknown : *found;
}

struct program step_program(const struct step *step) {
    return step->is_builtin ? (struct program){.name = step->name, .state = PROGRAM_UNKNOWN}
                            : as_typed(step, step_look_up(step, step->name));
}
