#include "env_probe/hint/files.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_FOLDERS = 100, MAX_LOOKUPS = 300, MAX_ENTRIES = 500, MAX_DEPTH = 3 };

/* They hold other people's files, or copies of the project's. */
static const char skipped[] =
    "__pycache__ dist node_modules site-packages target third_party vendor venv";

struct walk site_walk(const struct site *site, const char *name) {
    if (!site->project.folders.count || site->probe->platform == SYS_WINDOWS)
        return (struct walk){.error = EXDEV, .path = ""};
    return walk_within(site->probe, site->project.top, site->project.directory, name);
}

const char *site_text(const struct site *site, const char *name) {
    struct walk file = site_walk(site, name);
    const char *text = NULL;
    return !file.error && file_text(site->probe->real, file.path, &text) == 0 ? text : NULL;
}

struct site site_of_script(struct site site, const struct typed *command) {
    const char *script = command ? typed_script(command) : NULL;
    struct walk file = script ? site_walk(&site, script) : (struct walk){.error = ENOENT};
    return file.error ? site : site_for_script_in(site, path_parent(site.probe, file.path));
}

/* A name with a dot is taken for a file's, which saves a system call for most entries. */
static void add_subfolders(struct probe *probe, const char *folder, struct texts *folders,
                           size_t *lookups) {
    struct texts names = {0};
    (void)file_list(probe->real, folder, MAX_ENTRIES, &names);
    for (size_t i = 0; i < names.count && folders->count < MAX_FOLDERS && *lookups < MAX_LOOKUPS;
         i++) {
        if (strchr(names.items[i], '.') || text_among(names.items[i], skipped))
            continue;
        const char *path = path_in(probe, folder, names.items[i]);
        struct sys_file file;
        ++*lookups;
        if (file_stat_link(probe->real, path, &file) == 0 && file.kind == SYS_DIRECTORY)
            texts_add_once(&probe->arena, folders, path);
    }
}

static struct texts folders_to_try(const struct site *site) {
    struct texts folders = {0};
    size_t lookups = 0, listed = 0;
    for (size_t i = 0; i < site->project.folders.count; i++)
        texts_add(&site->probe->arena, &folders, site->project.folders.items[i]);
    for (int depth = 0; depth < MAX_DEPTH; depth++)
        for (size_t end = folders.count; listed < end && folders.count < MAX_FOLDERS; listed++)
            add_subfolders(site->probe, folders.items[listed], &folders, &lookups);
    return folders;
}

const char *site_search(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    if (probe->platform == SYS_WINDOWS || !*name || path_is_absolute(name))
        return NULL;
    struct texts folders = folders_to_try(site);
    const char *found = NULL, *target = NULL;
    const char *first = arena_copy(&probe->arena, name, strcspn(name, "/"));
    for (size_t i = 1; i < folders.count; i++) {
        struct sys_file file;
        /* One call rules out most folders, where a walk would take one for each name. */
        if (*first != '.' &&
            file_stat_link(probe->real, path_in(probe, folders.items[i], first), &file) != 0)
            continue;
        struct walk walk = walk_within(probe, site->project.top, folders.items[i], name);
        if (walk.error || (target && strcmp(walk.path, target) == 0))
            continue;
        if (found)
            return NULL;
        found = folders.items[i];
        target = walk.path;
    }
    return found;
}
