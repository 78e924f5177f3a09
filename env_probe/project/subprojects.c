#include "env_probe/project/subprojects.h"

#include <errno.h>
#include <string.h>

#include "env_probe/project/managers.h"
#include "env_probe/project/table.h"

enum { MAX_FOLDERS = 200, MAX_NAME = 64 };

/* What lies in these is other people's code, a build's output, or a test's input. */
static const char foreign_folders[] =
    "node_modules vendor third_party third-party deps external venv site-packages __pycache__ "
    "build _build target dist fixtures testdata";

struct search {
    struct probe *probe;
    const struct checkout *checkout;
    size_t searched;
    struct subprojects found;
};

/* The name goes into the answer, so it must be one short line, and no sentence. */
static bool may_be_shown(const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return strchr(name, ' ') == strrchr(name, ' ') && strlen(name) <= MAX_NAME;
}

/* A makefile alone marks no project here, as most are only parts of the one above. */
static const struct ecosystem *ecosystem_of(const struct search *search,
                                            const struct folder *folder) {
    for (const struct ecosystem *const *row = ecosystems; *row; row++)
        if ((*row)->language &&
            folder_has_file(search->probe, search->checkout, folder, (*row)->manifests))
            return *row;
    return NULL;
}

/* Adds the projects in `parent`. Its other folders go to `others`, if that has room for them. */
static size_t add_children(struct search *search, const char *prefix, const struct folder *parent,
                           struct subproject *others) {
    struct probe *probe = search->probe;
    struct subprojects *found = &search->found;
    size_t other_count = 0;
    for (size_t i = 0; i < parent->names.count && !found->has_more; i++) {
        const char *base = parent->names.items[i];
        struct subproject child = {.name = arena_format(&probe->arena, "%s%s", prefix, base)};
        if (*base == '.' || text_among(base, foreign_folders) || !may_be_shown(child.name) ||
            checkout_file(probe, search->checkout, parent->path, base, SYS_DIRECTORY, &child.path))
            continue;
        found->has_more = ++search->searched > MAX_FOLDERS;
        if (found->has_more)
            break;
        struct folder folder = folder_read(probe, child.path);
        child.ecosystem = ecosystem_of(search, &folder);
        if (!child.ecosystem && !managers_mark(probe, search->checkout, &folder)) {
            if (others)
                others[other_count++] = child;
        } else if (found->count < MAX_SUBPROJECTS) {
            found->items[found->count++] = child;
        } else {
            found->has_more = true;
        }
    }
    return other_count;
}

struct subprojects subprojects_find(struct probe *probe, const struct checkout *checkout) {
    struct search search = {probe, checkout, 0, {0}};
    struct folder top = folder_read(probe, checkout->directory);
    struct subproject *groups = arena_allocate(&probe->arena, MAX_FOLDERS * sizeof *groups);
    if (top.error)
        probe_note(probe, "no projects were looked for: %s",
                   top.error == EFBIG ? "the workspace has too many entries"
                                      : text_of_error(top.error));
    size_t count = add_children(&search, "", &top, groups);
    for (size_t i = 0; i < count && !search.found.has_more; i++) {
        struct folder group = folder_read(probe, groups[i].path);
        (void)add_children(&search, arena_format(&probe->arena, "%s/", groups[i].name), &group,
                           NULL);
    }
    if (search.found.has_more)
        probe_note(probe, "there may be more projects: the search stops at %d, or %d folders",
                   MAX_SUBPROJECTS, MAX_FOLDERS);
    return search.found;
}
