#include "env_probe/project/bundler/gems.h"

#include <stdlib.h>
#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/parse/gem_lock.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_GEMS = 10000, MAX_VERSIONS = 100 };

static const char records[] = "specifications";
/* Each has a folder for each version of Ruby. A relative one is in the home folder. */
static const char shared_places[] =
    ".gem/ruby .local/share/gem/ruby /var/lib/gems /usr/share/rubygems-integration";

static void add_names_in(struct tree tree, const char *folder, struct texts *gems) {
    struct texts files = {0};
    (void)file_list(tree, folder, MAX_GEMS, &files);
    for (size_t i = 0; i < files.count; i++)
        texts_add(&tree.probe->arena, gems, files.items[i]);
}

static void add_for_each_version(struct probe *probe, const char *place, const char *inside,
                                 struct texts *gems) {
    struct texts versions = {0};
    (void)file_list(probe->system, place, MAX_VERSIONS, &versions);
    for (size_t i = 0; i < versions.count; i++)
        add_names_in(probe->system,
                     arena_format(&probe->arena, "%s/%s/%s", place, versions.items[i], inside),
                     gems);
}

/* With a place of its own, Bundler sees only those of Ruby's gems that are its standard library. */
static void add_gems_of_ruby(struct probe *probe, bool only_default, struct texts *gems) {
    struct program ruby = program_find(probe, "ruby");
    const char *path = NULL;
    if (!ruby.target || file_resolve(probe->system, ruby.target, &path) != 0)
        return;
    const char *prefix = path_parent(probe, path_parent(probe, path));
    if (!prefix)
        return;
    path = path_in(probe, prefix, "lib/ruby/gems");
    add_for_each_version(probe, path, "specifications/default", gems);
    if (!only_default)
        add_for_each_version(probe, path, records, gems);
}

static void add_shared_gems(struct probe *probe, struct texts *gems) {
    const char *home = variable_nonempty(probe, "HOME");
    const char *chosen = variable_nonempty(probe, "GEM_HOME");
    struct texts places = texts_split(&probe->arena, shared_places, ' ');
    if (chosen && path_is_absolute(chosen))
        add_names_in(probe->system, path_in(probe, chosen, records), gems);
    for (size_t i = 0; i < places.count; i++)
        if (*places.items[i] == '/')
            add_for_each_version(probe, places.items[i], records, gems);
        else if (home && path_is_absolute(home))
            add_for_each_version(probe, path_in(probe, home, places.items[i]), records, gems);
}

static void add_own_gems(const struct project *project, const char *place, struct texts *gems) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    const char *folder = NULL, *found = NULL;
    struct texts versions = {0};
    if (checkout_file(probe, checkout, checkout->directory, path_in(probe, place, "ruby"),
                      SYS_DIRECTORY, &folder) == 0)
        (void)file_list(probe->real, folder, MAX_VERSIONS, &versions);
    for (size_t i = 0; i < versions.count; i++)
        if (checkout_file(probe, checkout, folder, path_in(probe, versions.items[i], records),
                          SYS_DIRECTORY, &found) == 0)
            add_names_in(probe->real, found, gems);
}

static int compare_texts(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* Leaves "name-1.2.3" of "name-1.2.3.gemspec" and "name-1.2.3-x86_64-linux.gemspec". */
static const char *without_platform(struct arena *arena, const char *file) {
    size_t end = strlen(file) - (span_ends(span_of(file), ".gemspec") ? strlen(".gemspec") : 0);
    const char *stem = arena_copy(arena, file, end);
    for (const char *dash = stem; (dash = strchr(dash, '-')); dash++) {
        size_t length = strcspn(dash + 1, "-");
        if (text_is_digit(dash[1]) && memchr(dash + 1, '.', length))
            return arena_copy(arena, stem, (size_t)(dash - stem) + 1 + length);
    }
    return stem;
}

bool bundler_has_gems(const struct project *project, const char *lock, const char *place) {
    struct probe *probe = project->probe;
    struct texts locked = gems_in_lock(&probe->arena, span_of(lock)), here = {0};
    if (place)
        add_own_gems(project, place, &here);
    else
        add_shared_gems(probe, &here);
    add_gems_of_ruby(probe, place, &here);
    if (!here.count)
        return !locked.count;
    for (size_t i = 0; i < here.count; i++)
        here.items[i] = without_platform(&probe->arena, here.items[i]);
    qsort((void *)here.items, here.count, sizeof(char *), compare_texts);
    for (size_t i = 0; i < locked.count; i++)
        if (!bsearch((const void *)&locked.items[i], (const void *)here.items, here.count,
                     sizeof(char *), compare_texts))
            return false;
    return true;
}
