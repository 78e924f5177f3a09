/* Where a Node project's workspace and packages are. */
#include "env_probe/project/node/node.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_MEMBERS = 8, MAX_PATTERNS = 20, MAX_ENTRIES = 5000, MAX_LOCK = 32 << 20 };

struct package_json node_package_in(struct probe *probe, const struct checkout *checkout,
                                    const char *folder) {
    const char *text = "";
    (void)checkout_text(probe, checkout, folder, "package.json", &text);
    return *text ? package_json_parse(&probe->arena, span_of(text)) : (struct package_json){0};
}

bool node_lists(const struct package_json *package, const char *dependency) {
    return dependency && (texts_has(&package->dependencies, dependency) ||
                          texts_has(&package->dev_dependencies, dependency));
}

struct span node_read_lock(struct probe *probe, const struct node *node, const char *file) {
    const struct checkout *root = &node->root;
    const char *path = NULL;
    struct span text = span_of("");
    if (checkout_file(probe, root, root->directory, file, SYS_REGULAR, &path) == 0)
        (void)file_start(probe->real, path, MAX_LOCK, &text);
    /* A part of the list would make a package that is there twice look changed. */
    bool is_whole = text.length && text.length < MAX_LOCK && strlen(text.start) == text.length;
    return is_whole ? span_trim(text) : span_of("");
}

static struct texts members_of(struct probe *probe, const struct checkout *root,
                               const struct package_json *package) {
    const char *text = checkout_read(probe, root, "pnpm-workspace.yaml");
    struct texts patterns = pnpm_workspace_patterns(&probe->arena, span_of(text));
    return patterns.count ? patterns : package->workspaces;
}

static void add_if_member(struct probe *probe, const struct node *node, const char *name,
                          struct texts *found) {
    const struct checkout *root = &node->root;
    const char *path = NULL;
    if (workspace_includes(&node->members, name) &&
        checkout_file(probe, root, root->directory, name, SYS_DIRECTORY, &path) == 0)
        texts_add(&probe->arena, found, path);
}

static struct texts first_members(struct probe *probe, const struct node *node) {
    const struct checkout *root = &node->root;
    struct texts found = {0};
    for (size_t i = 0; i < node->members.count && i < MAX_PATTERNS; i++) {
        const char *pattern = node->members.items[i], *path = NULL;
        const char *parent = arena_copy(&probe->arena, pattern, strcspn(pattern, "*"));
        struct texts names = {0};
        if (found.count == MAX_MEMBERS)
            break;
        if (!strchr(pattern, '*'))
            add_if_member(probe, node, pattern, &found);
        else if (checkout_file(probe, root, root->directory, parent, SYS_DIRECTORY, &path) == 0)
            (void)file_list(probe->real, path, MAX_ENTRIES, &names);
        for (size_t at = 0; at < names.count && found.count < MAX_MEMBERS; at++)
            add_if_member(probe, node, arena_format(&probe->arena, "%s%s", parent, names.items[at]),
                          &found);
    }
    return found;
}

void node_find_root(const struct project *project, struct node *node) {
    struct probe *probe = project->probe;
    const struct checkout *own = &project->checkout;
    node->root = *own;
    node->root_package = node->package;
    node->members = members_of(probe, own, &node->package);
    for (size_t i = 1; i < own->folders.count && !node->members.count; i++) {
        const char *folder = own->folders.items[i];
        struct checkout root = checkout_at(probe, *own, folder);
        struct package_json package = node_package_in(probe, own, folder);
        struct texts members = members_of(probe, &root, &package);
        if (workspace_includes(&members, path_between(probe, folder, own->directory))) {
            node->root = root;
            node->root_package = package;
            node->members = members;
        }
    }
    node->some_members = first_members(probe, node);
}

bool node_modules_is_borrowed(struct probe *probe, const struct node *node) {
    const char *path = NULL;
    return checkout_file(probe, &node->root, node->root.directory, "node_modules", SYS_DIRECTORY,
                         &path) == EXDEV;
}

/* What we cannot read, or may not look at behind a link, is not called missing. */
static bool may_be_there(int error) {
    return !error || error == EXDEV || checkout_read_failed(error);
}

/* 0 if the folder has a file by which Node can load it. */
static int entry_error(struct probe *probe, const struct checkout *checkout, const char *folder) {
    const char *path = NULL;
    int error = checkout_file(probe, checkout, folder, "package.json", SYS_REGULAR, &path);
    return may_be_there(error)
               ? error
               : checkout_file(probe, checkout, folder, "index.js", SYS_REGULAR, &path);
}

bool node_has_package(struct probe *probe, const struct checkout *checkout, const char *name) {
    const char *place = path_in(probe, "node_modules", name), *path = NULL;
    for (size_t i = 0; i < checkout->folders.count; i++) {
        const char *folder = checkout->folders.items[i];
        int error = checkout_file(probe, checkout, folder, place, SYS_DIRECTORY, &path);
        /* An install that was cut short leaves empty folders. A linked one needs no manifest. */
        if (!error && strstr(path, "node_modules"))
            error = entry_error(probe, checkout, path);
        if (may_be_there(error))
            return true;
    }
    return false;
}

struct texts node_missing(struct probe *probe, const struct checkout *checkout,
                          const struct texts *names) {
    struct texts missing = {0};
    for (size_t i = 0; i < names->count; i++)
        if (!node_has_package(probe, checkout, names->items[i]))
            texts_add(&probe->arena, &missing, names->items[i]);
    return missing;
}
