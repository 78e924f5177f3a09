/* A relative path that is not where the command ran, but is in one other place of the project. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/harm.h"
#include "env_probe/hint/quotation.h"
#include "env_probe/read/path.h"

static const char from_python[] = "FileNotFoundError: [Errno 2] No such file or directory: '@'";
static const char from_node[] = "Error: ENOENT: no such file or directory, * '@'";

/* The path is taken from the line, so a message need only be of the right kind. */
static const char *const patterns[] = {
    from_python,
    from_node,
    "*o such file*",
    "*can't cd to *",
    "#: *: not found",
    "*pathspec '*' did not match any file*", /* git */
    "fatal: ambiguous argument '*': unknown revision or path*",
    "ERROR: file or directory not found: *", /* pytest */
    "Error: Cannot find module '*'",         /* node */
    "Could not find '*'",
    "ImportError: Start directory is not importable: *", /* unittest */
    NULL,
};

static bool is_in_path(char letter) {
    return text_is_letter(letter) || text_is_digit(letter) || (letter && strchr("._-", letter));
}

/* Some programs name the file by its absolute path, so a / may come before it. */
static bool names(struct span message, const char *path) {
    const char *end = message.start + message.length;
    path += span_starts(span_of(path), "./") ? strlen("./") : 0;
    for (const char *at = message.start;
         *path && (at = span_find((struct span){at, (size_t)(end - at)}, path)); at++)
        if (at > message.start && !is_in_path(at[-1]) &&
            (at + strlen(path) == end || !is_in_path(at[strlen(path)])))
            return true;
    return false;
}

/* The relative path in a word, without pytest's ::name. NULL if it holds none. */
static const char *path_in_word(struct arena *arena, const struct shell_word *word) {
    const char *text = shell_literal(word);
    if (!text || !*text || *text == '-' || path_is_absolute(text) || strchr(text, '\n'))
        return NULL;
    const char *test = strstr(text, "::");
    return test ? arena_copy(arena, text, (size_t)(test - text)) : text;
}

static const char *where_it_ran(const struct site *site) {
    const char *folder = path_between(site->probe, site->project.top, site->project.directory);
    return text_among(folder, ".") ? "the top folder" : folder;
}

/* The word, for a command that runs in `folder`, if its path counts from `base`. Else NULL. */
static const char *word_from(const struct site *site, const struct shell_word *word,
                             const char *base, const char *folder) {
    struct probe *probe = site->probe;
    const char *path = path_in_word(&probe->arena, word);
    struct site there = site_in(*site, base);
    struct walk walk = path ? site_walk(&there, path) : (struct walk){.error = ENOENT};
    if (!path || walk.error)
        return NULL;
    const char *way = path_between(probe, folder, walk.link ? walk.link : walk.path);
    bool is_program = word->source.start == site->word.start && !strchr(way, '/');
    return shell_word_for(&probe->arena,
                          arena_format(&probe->arena, "%s%s%s", is_program ? "./" : "", way,
                                       word->text + strlen(path)));
}

/* The line, with each path from this word on that is only there from `base` made right. */
static const char *corrected_line(struct site site, const struct shell_word *word,
                                  const char *base) {
    struct arena *arena = &site.probe->arena;
    const char *text = word_from(&site, word, base, site.project.directory);
    struct span replaced = word->source;
    for (word = word->next; word && text; word = word->next) {
        const char *path = path_in_word(arena, word);
        const char *next = path && site_walk(&site, path).error == ENOENT
                               ? word_from(&site, word, base, site.project.directory)
                               : NULL;
        const char *gap = replaced.start + replaced.length;
        if (!next || word->source.start < gap)
            continue;
        text = arena_format(arena, "%s%.*s%s", text, (int)(word->source.start - gap), gap, next);
        replaced.length = (size_t)(word->source.start - replaced.start) + word->source.length;
    }
    return failure_corrected(&site, replaced, text);
}

static void explain_needless_cd(struct failure *failure, const struct site *site,
                                const struct typed *cd) {
    struct arena *arena = &failure->probe->arena;
    const struct shell_command *command = cd->command, *next = command->next;
    bool is_joined = next && (command->link == SHELL_AND || command->link == SHELL_THEN);
    struct span start = {command->source.start,
                         is_joined ? (size_t)(next->source.start - command->source.start) : 0};
    hint_give(failure,
              (struct advice){
                  span_copy(arena, command->source),
                  arena_format(arena, "the command already runs in %s", where_it_ran(site)),
                  "leave the cd out",
                  .corrected = is_joined ? site_line_with(site, start, "") : NULL, .command = cd});
}

static void explain_word(struct failure *failure, const struct typed *command,
                         const struct shell_word *word) {
    struct arena *arena = &failure->probe->arena;
    const char *path = path_in_word(arena, word);
    if (!path || !names(failure->message, path) || (word == command->words && !strchr(path, '/')))
        return;
    struct site site = failure_site(failure, command);
    const char *base = site_walk(&site, path).error == ENOENT ? site_search(&site, path) : NULL;
    const char *right = base ? word_from(&site, word, base, site.project.directory) : NULL;
    bool is_cd = text_among(command->name, "cd pushd");
    if (!right || (is_cd ? line_does_harm(command) : does_harm(command)))
        return;
    if (is_cd && text_among(right, "."))
        explain_needless_cd(failure, &site, command);
    else
        hint_give(failure,
                  (struct advice){
                      path,
                      arena_format(arena, "the command ran in %s, where there is no such path",
                                   where_it_ran(&site)),
                      arena_format(arena, "use %s", right),
                      .corrected = line_does_harm(failure->commands) && !is_cd && command->next
                                       ? NULL
                                       : corrected_line(site, word, base),
                      .command = command});
}

/* A script that opens a relative path expects to be run from that path's folder. */
static void explain_script(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    const struct typed *command = failure->commands;
    if (!command || command->next || !*command->name)
        return;
    struct site site = failure_site(failure, command);
    const char *text = typed_script(command)              ? site_text(&site, typed_script(command))
                       : typed_argument(command, "-c -e") ? span_copy(arena, site.line)
                                                          : NULL;
    /* A script that writes the file would overwrite the one that we found. */
    bool may_write = !text || code_does_harm(text);
    const char *base =
        site_walk(&site, failure->name).error == ENOENT ? site_search(&site, failure->name) : NULL;
    const char *folder =
        base ? shell_word_for(arena, path_between(site.probe, site.start, base)) : NULL;
    if (!folder || may_write || !span_is_word(span_of(failure->name), "._/-"))
        return;
    const struct shell_word *script = command->words;
    while (script && typed_script(command) && script->text != typed_script(command))
        script = script->next;
    if (!script)
        return;
    /* Code that is given in the line has no path to correct, but its interpreter may have. */
    const char *moved = typed_script(command) || strchr(script->text, '/')
                            ? word_from(&site, script, site.project.directory, base)
                            : script->text;
    const char *line = moved ? site_line_with(&site, script->source, moved) : NULL;
    if (line)
        hint_give(failure,
                  (struct advice){
                      failure->name,
                      arena_format(arena, "the command ran in %s, and this path counts from %s",
                                   where_it_ran(&site), folder),
                      .fix = arena_format(arena, "cd %s && %s", folder, line)});
}

static void explain(struct failure *failure) {
    for (const struct typed *each = failure->commands; each && !failure->hint; each = each->next) {
        if (!*each->name || is_remote(each) ||
            text_among(each->name, "echo printf mkdir touch [ test"))
            continue;
        for (const struct shell_word *word = each->words; word && !failure->hint; word = word->next)
            explain_word(failure, each, word);
        for (const struct shell_redirect *from = each->command->redirects; from && !failure->hint;
             from = from->next)
            if (text_among(from->symbol, "<") && from->target)
                explain_word(failure, each, from->target);
    }
    if (!failure->hint && *failure->name)
        explain_script(failure);
}

const struct rule directory_rule = {AFTER_ERROR, patterns, explain};
