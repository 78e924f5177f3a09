/* A build tool or git that found no project where it ran, though one other folder has one. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/harm.h"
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

static const struct tool {
    const char *names;
    const char *files; /* Any one of these marks a project. */
    const char *sign;  /* Its messages hold this, so another tool of the line is not blamed. */
} tools[] = {
    {"make gmake", "Makefile makefile GNUmakefile", "make"},
    {"git", ".git", "git"},
    {"npm pnpm yarn", "package.json", "package"},
    {"cargo", "Cargo.toml", "Cargo"},
    {"go", "go.mod", "mod"},
    {"cmake", "CMakeLists.txt", "CMake"},
    {"pip pip3 python python3 uv poetry", "pyproject.toml setup.py", "pyproject"},
};

/* The one other folder that has one of the files, if the site's own has none. */
static const char *folder_of_project(const struct site *site, const struct tool *tool) {
    struct texts files = texts_split(&site->probe->arena, tool->files, ' ');
    const char *folder = NULL;
    for (size_t i = 0; i < files.count; i++)
        if (site_walk(site, files.items[i]).error != ENOENT)
            return NULL;
    for (size_t i = 0; i < files.count && !folder; i++)
        folder = site_search(site, files.items[i]);
    return folder;
}

/* Whether a later command names something that is here, and so must stay in this folder. */
static bool rest_stays_here(const struct site *site, const struct typed *command) {
    for (command = command->next; command; command = command->next)
        for (const struct shell_word *word = command->words; word; word = word->next)
            if (strpbrk(word->text, "./") && !text_among(word->text, ".") &&
                !site_walk(site, word->text).error)
                return true;
    return false;
}

static const char *line_in_folder(const struct site *site, const struct typed *command,
                                  const char *way) {
    struct arena *arena = &site->probe->arena;
    struct span source = command->command->source;
    const char *moved = arena_format(arena, "cd %s && %s", way, span_copy(arena, source));
    bool is_apart = command->has_input || rest_stays_here(site, command);
    return site->is_posix
               ? site_line_with(site, source, is_apart ? arena_format(arena, "(%s)", moved) : moved)
               : NULL;
}

static bool lacks_target(const struct failure *failure, struct site there,
                         const struct typed *make) {
    const char *makefile = site_text(&there, "Makefile"), *target = typed_verb(make);
    return makefile && *target && span_find(failure->message, target) &&
           !strstr(makefile, target) && !strstr(makefile, "include ");
}

static void explain_command(struct failure *failure, const struct typed *command,
                            const struct tool *tool) {
    struct probe *probe = failure->probe;
    struct arena *arena = &probe->arena;
    struct site site = failure_site(failure, command);
    const char *folder = folder_of_project(&site, tool);
    const char *way =
        folder ? shell_word_for(arena, path_between(probe, site.project.directory, folder)) : NULL;
    if (!way || line_does_harm(command) || typed_argument(command, "-C -f --prefix") ||
        (text_among(command->name, "make gmake") &&
         lacks_target(failure, site_in(site, folder), command)))
        return;
    const char *here = path_between(probe, site.project.top, site.project.directory);
    const char *line = line_in_folder(&site, command, way);
    /* With -C these need no shell, and leave the next command's folder alone. */
    bool has_option =
        text_among(command->name, "make gmake git") && !typed_find(command->next, tool->names);
    const char *with_option = arena_format(arena, "%s -C %s", command->name, way);
    hint_give(failure,
              (struct advice){command->name,
                              arena_format(arena, "it ran in %s, and its project is in %s%s",
                                           text_among(here, ".") ? "the top folder" : here, way,
                                           span_ends(span_of(way), "..") ? "/" : ""),
                              line ? line : arena_format(arena, "run it in %s", way),
                              .corrected =
                                  has_option ? site_line_with(&site, site.word, with_option) : NULL,
                              .fix_has_line = true, .command = command});
}

static void explain(struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(tools) && !failure->hint; i++) {
        const struct typed *command = typed_find(failure->commands, tools[i].names);
        if (command && span_find(failure->message, tools[i].sign))
            explain_command(failure, command, &tools[i]);
    }
}

const struct rule no_project_rule = {AFTER_ERROR, patterns, explain};
