/* A build tool or git that found no project where it ran, though other folders have one. */
#include "env_probe/hint/rule.h"

#include <errno.h>

#include "env_probe/hint/files.h"
#include "env_probe/project/table.h"
#include "env_probe/read/path.h"

#include <string.h>

static const char *const patterns[] = {
    "#: *No targets specified and no makefile found*",
    "#: *No rule to make target *",
    "fatal: not a git repository*",
    "enoent *package.json*",
    "The 'npm ci' command can only install with an existing*",
    "*ERR_PNPM_NO_*",
    "error Couldn't find a package.json file*",
    "error: could not find 'Cargo.toml' in *",
    "*go.mod file not found in current directory*",
    "*does not contain main module*",
    "go: cannot find main module*",
    "*does not appear to contain CMakeLists.txt*",
    "*a build file meson.build*",
    "*there is no POM in this directory*",
    "*does not contain a Gradle build*",
    "Could not locate Gemfile*",
    "*either 'setup.py' nor 'pyproject.toml' found*",
    "error: No 'pyproject.toml' found*",
    "Poetry could not find a pyproject.toml file*",
    NULL,
};

enum { MAX_LISTED = 6 };

static const struct tool {
    const char *names;
    const char *kind; /* Its ecosystem, whose manifests mark a project unless `files` is set. */
    const char *noun;
    const char *sign; /* Its messages hold this, so another tool of the line is not blamed. */
    const char *files;
} tools[] = {
    {"make gmake", "make", "makefile", "make", NULL},
    {"git", NULL, "repository", "git", ".git"},
    {"npm pnpm yarn", "node", "package.json", "package", NULL},
    {"cargo", "cargo", "Cargo.toml", "Cargo", NULL},
    {"go", "go", "go.mod", "mod", NULL},
    {"cmake", "cmake", "CMakeLists.txt", "CMake", NULL},
    {"meson", "meson", "meson.build", "meson.build", NULL},
    {"mvn", "maven", "pom.xml", "POM", NULL},
    {"gradle", "gradle", "Gradle build", "Gradle", NULL},
    {"bundle", "bundler", "Gemfile", "Gemfile", NULL},
    /* A requirements file marks a Python project too, but not one that these could install. */
    {"pip pip3 python python3 uv poetry", NULL, "Python project", "pyproject",
     "pyproject.toml setup.py"},
};

static bool lacks_project(const struct site *site, const char *names) {
    struct texts files = texts_split(&site->probe->arena, names, ' ');
    for (size_t i = 0; i < files.count; i++)
        if (site_walk(site, files.items[i]).error != ENOENT)
            return false;
    return true;
}

/* The tool was told where its project is, so this folder is not at fault. */
static bool looks_elsewhere(const struct step *command) {
    static const char options[] = "-C -f --cwd --dir --directory --file --git-dir --makefile "
                                  "--manifest-path --prefix --project";
    for (const struct shell_word *word = command->words->next; word; word = word->next) {
        size_t length = span_starts(span_of(word->text), "--") ? strcspn(word->text, "=")
                                                               : strnlen(word->text, 2);
        if (length && span_among((struct span){word->text, length}, options))
            return true;
    }
    return step_has_set(command, "GIT_DIR");
}

/* Only the agent knows which project it meant, so all are listed and none is chosen. */
static void explain_command(struct failure *failure, const struct step *command,
                            const struct tool *tool) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, command);
    const char *files = tool->files ? tool->files : ecosystem_of_kind(tool->kind)->manifests;
    if (looks_elsewhere(command) || !lacks_project(&site, files))
        return;
    struct texts folders = site_folders_with(&site, files), listed = {0};
    for (size_t i = 0; i < folders.count && i < MAX_LISTED; i++) {
        const char *way = path_between(probe, site.checkout.directory, folders.items[i]);
        texts_add(&probe->arena, &listed,
                  shell_path(probe, text_is(path_base(way), "..") ? path_in(probe, way, "") : way));
    }
    if (!listed.count)
        return;
    const char *why = arena_format(&probe->arena, "there is no %s here. %s one: %s%s", tool->noun,
                                   listed.count == 1 ? "Another folder has" : "These folders have",
                                   texts_join(&probe->arena, &listed, ", "),
                                   folders.count > listed.count ? " and more" : "");
    hint_give(failure, (struct advice){command->name, why, .is_news = true, .command = command,
                                       .is_proven = !command->unsure});
}

static void explain(struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(tools) && !failure->hint; i++) {
        const struct step *command = step_named(failure->programs, tools[i].names);
        if (command && span_find(failure->message, tools[i].sign))
            explain_command(failure, command, &tools[i]);
    }
}

const struct rule no_project_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
