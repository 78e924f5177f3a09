#include "env_probe/hint/files.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_FOLDERS = 100, MAX_LOOKUPS = 500, MAX_ENTRIES = 500, MAX_DEPTH = 3 };

/* They hold other people's files, or copies of the project's. */
static const char skipped[] =
    "__pycache__ dist node_modules site-packages target third_party vendor venv";

struct walk site_walk(const struct site *site, const char *name) {
    if (!site->checkout.folders.count || site->probe->platform == SYS_WINDOWS)
        return (struct walk){.error = EXDEV, .path = ""};
    return walk_within(site->probe, site->checkout.top, site->checkout.directory, name);
}

const char *site_text(const struct site *site, const char *name) {
    struct walk file = site_walk(site, name);
    const char *text = NULL;
    return !file.error && file_text(site->probe->real, file.path, &text) == 0 ? text : NULL;
}

struct site site_of_script(struct site site, const struct step *command) {
    const char *script = command ? step_script(command) : NULL;
    struct walk file = script ? site_walk(&site, script) : (struct walk){.error = ENOENT};
    return file.error ? site : site_for_script_in(site, path_parent(site.probe, file.path));
}

static void add_subfolders(struct probe *probe, const char *folder, struct texts *folders,
                           size_t *lookups) {
    struct texts names = {0};
    (void)file_list(probe->real, folder, MAX_ENTRIES, &names);
    for (size_t i = 0; i < names.count && folders->count < MAX_FOLDERS && *lookups < MAX_LOOKUPS;
         i++) {
        if (names.items[i][0] == '.' || text_among(names.items[i], skipped))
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
    for (size_t i = 0; i < site->checkout.folders.count; i++)
        texts_add(&site->probe->arena, &folders, site->checkout.folders.items[i]);
    for (int depth = 0; depth < MAX_DEPTH; depth++)
        for (size_t end = folders.count; listed < end && folders.count < MAX_FOLDERS; listed++)
            add_subfolders(site->probe, folders.items[listed], &folders, &lookups);
    return folders;
}

const char *site_base_above(const struct site *site, const char *name) {
    const struct checkout *checkout = &site->checkout;
    if (site_walk(site, name).error != ENOENT || path_is_absolute(name) || strstr(name, ".."))
        return NULL;
    for (size_t i = 1; i < checkout->folders.count; i++)
        if (!walk_within(site->probe, checkout->top, checkout->folders.items[i], name).error)
            return checkout->folders.items[i];
    return NULL;
}

struct texts site_folders_with(const struct site *site, const char *names) {
    struct probe *probe = site->probe;
    struct texts files = texts_split(&probe->arena, names, ' '), found = {0}, folders = {0};
    if (probe->platform != SYS_WINDOWS)
        folders = folders_to_try(site);
    for (size_t i = 1; i < folders.count; i++)
        for (size_t j = 0; j < files.count; j++)
            if (!walk_within(probe, site->checkout.top, folders.items[i], files.items[j]).error)
                texts_add_once(&probe->arena, &found, folders.items[i]);
    return found;
}

const char *site_folder_name(const struct site *site, const char *folder) {
    struct probe *probe = site->probe;
    const char *way = path_between(probe, site->checkout.top, folder);
    if (text_is(way, "."))
        return site->checkout.repository.root ? "the repository's root" : "the workspace's top";
    return shell_path(probe, arena_format(&probe->arena, "%s/", way));
}
