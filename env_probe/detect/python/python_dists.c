#include "env_probe/detect/python/python_dists.h"

#include <stdlib.h>
#include <string.h>

#include "env_probe/read/path.h"

enum { MAX_VERSION = 32 };

static char normal(char letter) {
    return (char)(letter == '-' || letter == '.' ? '_' : text_lower(letter));
}

const char *python_dist_name(struct arena *arena, struct span name) {
    char *copy = arena_allocate(arena, name.length + 1);
    for (size_t i = 0; copy && i < name.length; i++)
        copy[i] = normal(name.start[i]);
    return copy ? copy : "";
}

/* For NAME-VERSION.dist-info or NAME[-VERSION[-pyX.Y]].egg-info, VERSION. Else no start. */
static struct span version_in(const char *entry, const char *name) {
    size_t length = 0;
    while (name[length] && normal(entry[length]) == normal(name[length]))
        length++;
    struct span rest = span_of(entry + length);
    const char *suffix = span_ends(rest, ".dist-info") ? ".dist-info" : ".egg-info";
    if (name[length] || !span_ends(rest, suffix))
        return (struct span){0};
    rest.length -= strlen(suffix);
    if (!rest.length)
        return rest;
    struct span version = {0};
    if (*rest.start == '-' && text_is_digit(rest.start[1]))
        (void)span_next(&(struct span){rest.start + 1, rest.length - 1}, '-', &version);
    return version;
}

bool python_has_dist(const struct python_path *path, const char *name) {
    for (const struct python_folder *folder = path->first; folder; folder = folder->next)
        for (size_t i = 0; i < folder->names.count; i++)
            if (version_in(folder->names.items[i], name).start)
                return true;
    return false;
}

const char *python_dist_folder(const struct python_path *path, const char *name) {
    for (const struct python_folder *folder = path->first; folder; folder = folder->next)
        for (size_t i = 0; folder->origin == PYTHON_INSTALLED && i < folder->names.count; i++)
            if (version_in(folder->names.items[i], name).length)
                return path_in(folder->tree.probe, folder->path, folder->names.items[i]);
    return NULL;
}

/* The NAME of such an entry ends where a number follows a hyphen. */
static struct span name_in(const char *entry) {
    const char *end = entry;
    while (*end && !(*end == '-' && text_is_digit(end[1])))
        end++;
    return (struct span){entry, (size_t)(end - entry)};
}

static int compare_dists(const void *one, const void *other) {
    return strcmp(((const struct python_dist *)one)->name,
                  ((const struct python_dist *)other)->name);
}

struct python_dists python_dists_in(const struct python_folder *folder) {
    struct arena *arena = &folder->tree.probe->arena;
    struct python_dists dists = {arena_allocate(arena, folder->names.count * sizeof *dists.items),
                                 0};
    for (size_t i = 0; dists.items && i < folder->names.count; i++) {
        const char *name = python_dist_name(arena, name_in(folder->names.items[i]));
        struct span version = version_in(folder->names.items[i], name);
        if (version.length)
            dists.items[dists.count++] = (struct python_dist){name, span_copy(arena, version)};
    }
    if (dists.count)
        qsort(dists.items, dists.count, sizeof *dists.items, compare_dists);
    return dists;
}

const struct python_dist *python_dists_find(struct arena *arena, const struct python_dists *dists,
                                            const char *name) {
    const struct python_dist wanted = {python_dist_name(arena, span_of(name)), NULL};
    return dists->count ? bsearch(&wanted, dists->items, dists->count, sizeof wanted, compare_dists)
                        : NULL;
}

const char *python_module_version(const struct python_path *path, const char *name,
                                  const struct python_module *module) {
    struct probe *probe = path->python->tree.probe;
    const char *home = path_parent(probe, module->path);
    const char *package = python_package_of(name);
    struct span version = {0};
    size_t count = 0;
    for (const struct python_folder *folder = path->first; folder && home; folder = folder->next)
        for (size_t i = 0; i < folder->names.count && strcmp(folder->path, home) == 0; i++) {
            struct span found = version_in(folder->names.items[i], name);
            if (!found.start && package)
                found = version_in(folder->names.items[i], package);
            /* Debian ships some packages with both kinds of metadata. */
            if (found.length && (!count || !span_is(found, span_copy(&probe->arena, version)))) {
                version = found;
                count++;
            }
        }
    /* Two versions are left by a broken upgrade, and either may be the wrong one. */
    return module->origin == PYTHON_INSTALLED && count == 1 && version.length <= MAX_VERSION &&
                   span_is_word(version, ".+!")
               ? span_copy(&probe->arena, version)
               : NULL;
}

bool python_imports_from(const struct python_path *path, const char *folder) {
    struct probe *probe = path->python->tree.probe;
    for (const struct python_folder *each = path->first; each; each = each->next)
        if (each->origin == PYTHON_LOCAL && path_is_within(each->path, folder))
            return true;
    const char *inside = path_in(probe, folder, "");
    for (size_t i = 0; i < path->finders.count; i++)
        if (strstr(path->finders.items[i], inside))
            return true;
    return false;
}
