/* Installed packages that are not the versions in the lock file. */
#include "env_probe/project/node/node.h"

#include <stdlib.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* What code says when it was written for another version of a package. */
static const char signs_of_other_version[] =
    "is not a function|is not a constructor|does not provide an export|has no exported member|"
    "Cannot find module|Cannot find package|ERR_PACKAGE_PATH_NOT_EXPORTED|ERR_REQUIRE_ESM";

static struct texts packages_in(struct probe *probe, const struct node *node, const char *file) {
    return node->manager->packages_in_lock(&probe->arena, node_read_lock(probe, node, file));
}

/* For a manager that keeps no record: the root's own dependencies, less those that are links. */
static struct texts direct_packages(struct probe *probe, const struct node *node) {
    const struct package_json *root = &node->root_package;
    const struct texts *lists[] = {&root->dependencies, &root->dev_dependencies};
    struct texts packages = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++) {
            const char *name = lists[i]->items[at], *folder = NULL, *version = NULL;
            if (checkout_file(probe, &node->root, node->root.directory,
                              path_in(probe, "node_modules", name), SYS_DIRECTORY, &folder) == 0 &&
                strstr(folder, "node_modules"))
                version = node_package_in(probe, &node->root, folder).version;
            if (version)
                texts_add(&probe->arena, &packages,
                          arena_format(&probe->arena, "%s %s", name, version));
        }
    return packages;
}

static int compare_texts(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static int compare_names(const void *one, const void *other) {
    const char *package = *(const char *const *)one;
    return strncmp(package, *(const char *const *)other, strcspn(package, " ") + 1);
}

/* A tarball, a commit or "1.0.0+build" may be written in more than one way. */
static bool has_plain_version(const char *package) {
    const char *version = strchr(package, ' ');
    return version && text_is_digit(version[1]) && span_is_word(span_of(version + 1), ".-");
}

/* The first installed package that the lock file has only in other versions, or NULL. */
static const char *first_changed(const struct texts *installed, struct texts locked) {
    if (!locked.count)
        return NULL;
    qsort((void *)locked.items, locked.count, sizeof(char *), compare_texts);
    for (size_t i = 0; i < installed->count; i++) {
        const void *key = (const void *)&installed->items[i], *all = (const void *)locked.items;
        const char *const *namesake =
            (const char *const *)bsearch(key, all, locked.count, sizeof(char *), compare_names);
        if (namesake && has_plain_version(*namesake) && has_plain_version(installed->items[i]) &&
            !bsearch(key, all, locked.count, sizeof(char *), compare_texts))
            return installed->items[i];
    }
    return NULL;
}

static struct sys_time changed_at(struct probe *probe, const struct node *node, const char *name) {
    const char *path = NULL;
    struct sys_file file = {0};
    if (checkout_file(probe, &node->root, node->root.directory, name, SYS_REGULAR, &path) == 0)
        (void)file_stat(probe->real, path, &file);
    return file.changed;
}

/* npm departs from a lock file that is behind package.json. Another install would do so again. */
static bool was_installed_since_lock(struct probe *probe, const struct node *node) {
    struct sys_time record = changed_at(probe, node, node->manager->record);
    struct sys_time lock = changed_at(probe, node, node->lock_file);
    return record.seconds != lock.seconds ? record.seconds > lock.seconds
                                          : record.nanoseconds > lock.nanoseconds;
}

void node_report_stale_packages(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    const char *record = node->manager->record;
    if (!node->lock_file || !node->manager->packages_in_lock ||
        (record && was_installed_since_lock(probe, node)))
        return;
    struct texts installed =
        record ? packages_in(probe, node, record) : direct_packages(probe, node);
    const char *changed = installed.count
                              ? first_changed(&installed, packages_in(probe, node, node->lock_file))
                              : NULL;
    if (!changed)
        return;
    const char *name = project_word(arena_copy(&probe->arena, changed, strcspn(changed, " ")));
    struct texts signs = texts_split(&probe->arena, signs_of_other_version, '|');
    texts_add(&probe->arena, &signs, name ? path_in(probe, "node_modules", name) : NULL);
    project_report(project, (struct problem){
                                .kind = "stale_install",
                                .cause = arena_format(
                                    &probe->arena, "node_modules has another version of %s than %s",
                                    name ? name : "a package", node->lock_file),
                                .fix = project->setup,
                                .signs = signs,
                                .programs = node_runners,
                            });
}
