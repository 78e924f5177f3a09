#include "env_probe/project/managers.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/parse/package_json.h"

/*
 * The file names are from each manager's manual. A manifest is listed only if it leaves no doubt:
 * package.json and pyproject.toml serve many managers. Rows of one language stand together.
 */
static const struct manager {
    const char *language, *name;
    const char *lock_files, *manifests;
    const char *programs; /* Any one will do. */
    const char *wrapper;  /* A script in the project that fetches the manager. */
} table[] = {
    {"JavaScript", "pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml", "pnpm", ""},
    {"JavaScript", "yarn", "yarn.lock", "", "yarn", ""},
    {"JavaScript", "npm", "package-lock.json npm-shrinkwrap.json", "", "npm", ""},
    {"JavaScript", "bun", "bun.lock bun.lockb", "", "bun", ""},
    {"JavaScript", "deno", "deno.lock", "deno.json deno.jsonc", "deno", ""},
    {"Python", "uv", "uv.lock", "", "uv", ""},
    {"Python", "poetry", "poetry.lock", "", "poetry", ""},
    {"Python", "pdm", "pdm.lock", "", "pdm", ""},
    {"Python", "pipenv", "Pipfile.lock", "Pipfile", "pipenv", ""},
    {"Python", "pixi", "pixi.lock", "pixi.toml", "pixi", ""},
    /* The others export this file (PEP 751), so it ranks as a manifest, below their own locks. */
    {"Python", "pip", "", "pylock.toml", "pip pip3 uv", ""},
    {"conda", "conda-lock", "conda-lock.yml", "", "conda-lock micromamba mamba", ""},
    {"Rust", "cargo", "Cargo.lock", "Cargo.toml", "cargo", ""},
    {"Go", "go", "go.mod go.sum", "go.work", "go", ""},
    {"Ruby", "bundler", "Gemfile.lock gems.locked", "Gemfile gems.rb", "bundle", ""},
    {"PHP", "composer", "composer.lock", "composer.json", "composer", "composer.phar"},
    {"Elixir", "mix", "mix.lock", "mix.exs", "mix", ""},
    {"Dart", "pub", "pubspec.lock", "pubspec.yaml", "dart flutter", ""},
    {"Swift", "swift", "Package.resolved", "Package.swift", "swift", ""},
    {"CocoaPods", "cocoapods", "Podfile.lock", "Podfile", "pod", ""},
    {".NET", "nuget", "packages.lock.json", "", "dotnet nuget", ""},
    {"JVM", "gradle", "gradle.lockfile",
     "build.gradle build.gradle.kts settings.gradle settings.gradle.kts", "gradle", "gradlew"},
    {"JVM", "maven", "", "pom.xml", "mvn", "mvnw"},
    {"Bazel", "bazel", "MODULE.bazel.lock", "MODULE.bazel", "bazel bazelisk", ""},
    {"Nix", "nix", "flake.lock", "flake.nix", "nix", ""},
};

struct search {
    struct probe *probe;
    const struct checkout *checkout;
    const struct texts *folders;
    const char *place;                 /* Starts each note about these folders. */
    const char *subject;               /* What a note says needs a manager. */
    const struct project *projects;    /* May be NULL. */
    const struct manager *first, *end; /* The rows of the language in hand. */
    bool has_failed;                   /* For that language. */
    struct managers found;
};

/* The first of the space-separated `names` that is a file in the folder, or NULL. */
static const char *first_file(struct search *search, const char *folder, const char *names) {
    struct span name;
    for (struct span rest = span_of(names); span_next(&rest, ' ', &name) && name.length;) {
        const char *file = span_copy(&search->probe->arena, name);
        const char *path = NULL;
        int error =
            checkout_file(search->probe, search->checkout, folder, file, SYS_REGULAR, &path);
        /* A link out of the project counts by its name, as we do not look where it leads. */
        if (!error || error == EXDEV)
            return file;
        search->has_failed |= checkout_read_failed(error);
    }
    return NULL;
}

/* The manager that package.json declares, or NULL. */
static const struct manager *declared_in(struct search *search, const char *folder) {
    struct probe *probe = search->probe;
    const char *text = NULL;
    if (strcmp(search->first->language, "JavaScript") != 0)
        return NULL;
    search->has_failed |=
        checkout_read_failed(checkout_text(probe, search->checkout, folder, "package.json", &text));
    if (!strstr(text, "packageManager"))
        return NULL;
    struct package_json package = package_json_parse(&probe->arena, span_of(text));
    /* For the workspace's own folder, the note on its commands tells of this. */
    if (!package.is_valid && *search->place)
        probe_note(probe, "%spackageManager was not read: package.json is malformed or too large",
                   search->place);
    for (const struct manager *row = search->first; row < search->end; row++)
        if (text_is(package.manager, row->name))
            return row;
    return NULL;
}

/* Whether a project of the language in hand has lines, which may do without the manager. */
static bool has_project(const struct search *search) {
    for (const struct project *project = search->projects; project; project = project->next)
        for (const struct manager *row = search->first; row < search->end; row++)
            if (text_is(project->manager, row->name) &&
                (project->needs || project->setup.text || project->test.text))
                return true;
    return false;
}

static void note_if_not_installed(struct search *search, const struct manager *manager) {
    struct probe *probe = search->probe;
    struct texts programs = texts_split(&probe->arena, manager->programs, ' ');
    const char *broken = NULL;
    if (has_project(search))
        return;
    for (size_t i = 0; i < search->folders->count; i++)
        if (first_file(search, search->folders->items[i], manager->wrapper))
            return;
    for (size_t i = 0; i < programs.count; i++) {
        struct program program = program_find(probe, programs.items[i]);
        if (program.state != PROGRAM_MISSING)
            return;
        broken = i ? broken : program.broken;
    }
    const char *name = programs.count ? programs.items[0] : "";
    const char *instead = program_instead(probe, name);
    probe_note(probe, "%s needs %s, which %s%s%s", search->subject, name,
               broken ? "cannot start: " : "is not on PATH", broken ? broken : "",
               instead ? arena_format(&probe->arena, "; use `%s`", instead) : "");
}

/* Returns false if the folder has no such file of the language, so that the search goes on. */
static bool settle(struct search *search, const char *folder, bool by_manifest) {
    struct probe *probe = search->probe;
    const struct manager *declared = by_manifest ? NULL : declared_in(search, folder);
    const struct manager *chosen[COUNT_OF(table)] = {declared};
    size_t count = declared != NULL;
    struct texts files = {0};
    for (const struct manager *row = search->first; row < search->end; row++) {
        const char *names = by_manifest ? row->manifests : row->lock_files;
        const char *file = row == declared ? NULL : first_file(search, folder, names);
        texts_add(&probe->arena, &files, file);
        if (file && !declared)
            chosen[count++] = row;
    }
    search->found.is_incomplete |= search->has_failed;
    if (search->has_failed)
        return true;
    if (declared && files.count)
        probe_note(probe, "%spackageManager is %s, though there is %s", search->place,
                   declared->name, texts_join(&probe->arena, &files, " and "));
    else if (files.count > 1 && !by_manifest)
        probe_note(probe, "%s%s are lock files of rival managers: see which is current",
                   search->place, texts_join(&probe->arena, &files, " and "));
    for (size_t i = 0; i < count; i++) {
        texts_add(&probe->arena, &search->found.names, chosen[i]->name);
        note_if_not_installed(search, chosen[i]);
    }
    return count > 0;
}

static bool settle_by_nearest(struct search *search, bool by_manifest) {
    for (size_t i = 0; i < search->folders->count; i++)
        if (settle(search, search->folders->items[i], by_manifest))
            return true;
    return false;
}

static struct managers settle_each_language(struct search search) {
    search.end = table;
    while (search.end < table + COUNT_OF(table)) {
        search.first = search.end;
        search.has_failed = false;
        while (search.end < table + COUNT_OF(table) &&
               strcmp(search.end->language, search.first->language) == 0)
            search.end++;
        if (!settle_by_nearest(&search, false))
            (void)settle_by_nearest(&search, true);
    }
    return search.found;
}

struct managers managers_find(struct probe *probe, const struct checkout *checkout,
                              const struct project *projects) {
    return settle_each_language((struct search){probe, checkout, &checkout->folders, .place = "",
                                                .subject = "the project", .projects = projects});
}

struct managers managers_of_subproject(struct probe *probe, const struct checkout *checkout,
                                       const char *name, const char *folder) {
    const struct texts folders = {.items = &folder, .count = 1};
    const char *place = arena_format(&probe->arena, "in %s, ", name);
    return settle_each_language(
        (struct search){probe, checkout, &folders, .place = place, .subject = name});
}

bool managers_mark(struct probe *probe, const struct checkout *checkout,
                   const struct folder *folder) {
    for (const struct manager *row = table; row < table + COUNT_OF(table) && !folder->error; row++)
        if (folder_has_file(probe, checkout, folder, row->lock_files) ||
            folder_has_file(probe, checkout, folder, row->manifests))
            return true;
    return false;
}
