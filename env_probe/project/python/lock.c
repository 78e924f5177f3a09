/* Compares what is installed with uv.lock or poetry.lock. Both have a [[package]] for each. */
#include "env_probe/project/python/python.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"

enum { MAX_LOCK = 32 << 20, MAX_PACKAGES = 5000, MAX_HEAD = 256, MAX_DIFFERENCES = 50 };

static const char header[] = "[[package]]";
/* A venv comes with these, so they can be there although no group that is installed has them. */
static const char seeds[] = "pip setuptools wheel";

/* Nearly all of a lock file is hashes. The name and the version come first, so only they are
 * parsed. */
static bool next_package(struct arena *arena, struct span *rest, struct toml *package) {
    const char *start = span_find(*rest, header);
    if (!start)
        return false;
    *rest = span_from(*rest, (size_t)(start - rest->start) + strlen(header));
    *package = toml_parse(
        arena, (struct span){rest->start, rest->length < MAX_HEAD ? rest->length : MAX_HEAD});
    return true;
}

/* A folder's or a repository's version is whatever it says when it is installed. */
static bool is_from_index(const struct toml *package) {
    return !toml_has(package, "source") || toml_has(package, "source.registry");
}

/* A manager installs into the first site-packages. Those behind it are the system's. */
static struct python_dists own_dists(const struct python_path *path) {
    const struct python_folder *folder = path->first;
    while (folder && folder->origin != PYTHON_INSTALLED)
        folder = folder->next;
    return folder ? python_dists_in(folder) : (struct python_dists){0};
}

struct texts lock_differences(const struct python_project *python, const struct python *candidate) {
    struct probe *probe = python->root.probe;
    const struct checkout *root = &python->root.checkout;
    struct texts differing = {0}, found = {0};
    const char *file = NULL;
    struct span text;
    if (!python->lock || !candidate->library ||
        checkout_file(probe, root, root->directory, python->lock, SYS_REGULAR, &file) != 0 ||
        file_start(probe->real, file, MAX_LOCK, &text) != 0 || text.length == MAX_LOCK)
        return found;
    struct python_path path =
        python_path_of(candidate, &(struct python_launch){.ignores_variables = true});
    struct python_dists installed = own_dists(&path);
    bool *agrees = arena_allocate(&probe->arena, installed.count * sizeof *agrees);
    if (!agrees)
        return found;
    struct toml package;
    for (size_t i = 0; i < MAX_PACKAGES && next_package(&probe->arena, &text, &package); i++) {
        const char *name = project_word(toml_value(&package, "name"));
        const char *locked = toml_value(&package, "version");
        if (!name || !locked || !is_from_index(&package) || text_among(name, seeds))
            continue;
        const struct python_dist *dist = python_dists_find(&probe->arena, &installed, name);
        if (dist && version_compare(dist->version, locked) == 0)
            agrees[dist - installed.items] = true;
        else if (dist)
            texts_add(&probe->arena, &differing, name);
    }
    /* A package is locked once for each range of Pythons that needs another version. */
    for (size_t i = 0; i < differing.count && found.count < MAX_DIFFERENCES; i++) {
        const struct python_dist *dist =
            python_dists_find(&probe->arena, &installed, differing.items[i]);
        if (dist && !agrees[dist - installed.items])
            texts_add_once(&probe->arena, &found, differing.items[i]);
    }
    return found;
}
