/* A build tool or git that found no project where it ran, though other folders have one. */
#include "env_probe/hint/rule.h"

#include <errno.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/path.h"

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
    "*either 'setup.py' nor 'pyproject.toml' found*",
    "error: No 'pyproject.toml' found*",
    "Poetry could not find a pyproject.toml file*",
    NULL,
};

enum { MAX_LISTED = 6 };

static const struct tool {
    const char *names;
    const char *files; /* Any one of these marks a project. */
    const char *noun;
    const char *sign; /* Its messages hold this, so another tool of the line is not blamed. */
} tools[] = {
    {"make gmake", "Makefile makefile GNUmakefile", "makefile", "make"},
    {"git", ".git", "repository", "git"},
    {"npm pnpm yarn", "package.json", "package.json", "package"},
    {"cargo", "Cargo.toml", "Cargo.toml", "Cargo"},
    {"go", "go.mod", "go.mod", "mod"},
    {"cmake", "CMakeLists.txt", "CMakeLists.txt", "CMake"},
    {"pip pip3 python python3 uv poetry", "pyproject.toml setup.py", "Python project", "pyproject"},
};

static bool lacks_project(const struct site *site, const struct tool *tool) {
    struct texts files = texts_split(&site->probe->arena, tool->files, ' ');
    for (size_t i = 0; i < files.count; i++)
        if (site_walk(site, files.items[i]).error != ENOENT)
            return false;
    return true;
}

/* Only the agent knows which project it meant, so all are listed and none is chosen. */
static void explain_command(struct failure *failure, const struct step *command,
                            const struct tool *tool) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, command);
    if (step_argument(command, "-C -f --prefix --manifest-path") || !lacks_project(&site, tool))
        return;
    struct texts folders = site_folders_with(&site, tool->files), listed = {0};
    for (size_t i = 0; i < folders.count && i < MAX_LISTED; i++) {
        const char *way = path_between(probe, site.checkout.directory, folders.items[i]);
        texts_add(&probe->arena, &listed,
                  span_ends(span_of(way), "..") ? path_in(probe, way, "") : shell_path(probe, way));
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
