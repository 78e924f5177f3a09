/* Finds the projects of a folder, or of the nearest one above it. */
#include "env_probe/project/table.h"

#include <stdlib.h>
#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/read/files.h"

enum { MAX_ENTRIES = 5000 };

struct folder folder_read(struct probe *probe, const char *path) {
    struct folder folder = {.path = path};
    folder.error = file_list(probe->real, path, MAX_ENTRIES, &folder.names);
    return folder;
}

static int compare_with_name(const void *wanted, const void *item) {
    const struct span *span = wanted;
    const char *name = *(const char *const *)item;
    int order = strncmp(span->start, name, span->length);
    return order ? order : -(name[span->length] != '\0');
}

bool folder_has_file(struct probe *probe, const struct checkout *checkout,
                     const struct folder *folder, const char *names) {
    struct span name;
    for (struct span rest = span_of(names); span_next(&rest, ' ', &name);) {
        bool is_listed =
            folder->names.count && bsearch(&name, (const void *)folder->names.items,
                                           folder->names.count, sizeof(char *), compare_with_name);
        if (!is_listed && !folder->error)
            continue;
        const char *path = NULL;
        int error = checkout_file(probe, checkout, folder->path, span_copy(&probe->arena, name),
                                  SYS_REGULAR, &path);
        if (!error || (is_listed && checkout_read_failed(error)))
            return true;
    }
    return false;
}

static struct project *described(struct probe *probe, const struct checkout *checkout,
                                 const struct ecosystem *ecosystem) {
    struct project *project = arena_allocate(&probe->arena, sizeof *project);
    if (!project)
        return NULL;
    *project = (struct project){.probe = probe, .ecosystem = ecosystem, .checkout = *checkout};
    ecosystem->describe(project);
    return project;
}

static bool has_all_programs(const struct project *project) {
    for (const struct need *need = project->needs; need; need = need->next)
        if (program_find(project->probe, need->program).state == PROGRAM_MISSING)
            return false;
    return true;
}

/* A project that has tests ranks above one that has none, and still higher if they can run. */
static int rank_of(const struct project *project) {
    return project->test.text ? 1 + has_all_programs(project) : 0;
}

/* Keeps the list in the order of rank, with only the best of each language. */
static void insert(struct project **list, struct project *project) {
    const char *language = project->ecosystem->language;
    int rank = *list ? rank_of(project) : 0;
    for (struct project **rival = list; *rival && language; rival = &(*rival)->next)
        if (text_is((*rival)->ecosystem->language, language)) {
            if (rank_of(*rival) >= rank)
                return;
            *rival = (*rival)->next;
            break;
        }
    while (*list && rank_of(*list) >= rank)
        list = &(*list)->next;
    project->next = *list;
    *list = project;
}

bool projects_have_test(const struct project *projects, bool with_make) {
    for (; projects; projects = projects->next)
        if (projects->test.text && (with_make || projects->ecosystem->language))
            return true;
    return false;
}

struct project *projects_in(struct probe *probe, const struct checkout *checkout) {
    struct folder folder = folder_read(probe, checkout->directory);
    struct project *list = NULL;
    for (const struct ecosystem *const *row = ecosystems; *row; row++) {
        /* A makefile often only wraps one of the others, or is made by one. */
        bool is_wrapper = !(*row)->language && list;
        if ((is_wrapper && projects_have_test(list, true)) ||
            !folder_has_file(probe, checkout, &folder, (*row)->manifests))
            continue;
        struct project *project = described(probe, checkout, *row);
        if (project && (!is_wrapper || project->test.text))
            insert(&list, project);
    }
    return list;
}

struct project *projects_nearest(struct probe *probe, const struct checkout *checkout) {
    struct project *nearest = NULL;
    for (size_t i = 0; i < checkout->folders.count && !projects_have_test(nearest, true); i++) {
        struct checkout there = *checkout;
        there.directory = checkout->folders.items[i];
        /* The folders above it are the rest of the list. */
        there.folders = (struct texts){checkout->folders.items + i, checkout->folders.count - i,
                                       checkout->folders.count - i};
        struct project *found = projects_in(probe, &there), **end = &nearest;
        while (*end)
            end = &(*end)->next;
        if (!nearest || projects_have_test(found, true))
            *end = found;
    }
    return nearest;
}

struct project *project_nearest_of(struct probe *probe, const struct checkout *checkout,
                                   const char *kind) {
    const struct ecosystem *ecosystem = ecosystem_of_kind(kind);
    for (size_t i = 0; ecosystem && i < checkout->folders.count; i++) {
        struct folder folder = folder_read(probe, checkout->folders.items[i]);
        if (folder_has_file(probe, checkout, &folder, ecosystem->manifests)) {
            struct checkout there = checkout_at(probe, *checkout, folder.path);
            return described(probe, &there, ecosystem);
        }
    }
    return NULL;
}
