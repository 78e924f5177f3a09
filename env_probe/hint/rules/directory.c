/* A relative path that is not where the command ran, but starts at a folder above that. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"
#include "env_probe/read/path.h"

/* The path is taken from the line, so a message need only be of the right kind. */
static const char *const patterns[] = {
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

/* The relative path in a word, without pytest's ::name. NULL if it holds none. */
static const char *path_in_word(struct arena *arena, const struct shell_word *word) {
    const char *text = shell_literal(word);
    if (!text || !*text || *text == '-' || path_is_absolute(text) || strchr(text, '\n'))
        return NULL;
    const char *test = strstr(text, "::");
    return test ? arena_copy(arena, text, (size_t)(test - text)) : text;
}

/* These can write, but without such an option not to the files that they are given. */
static bool only_reads(const struct step *step) {
    if (text_is(step->name, "sed"))
        return !step_has_letter(step, "i") && !span_find(step->command->source, "--in-place");
    if (text_is(step->name, "sort"))
        return !step_has_letter(step, "o") && !span_find(step->command->source, "--o");
    if (text_is(step->name, "find"))
        return !step_argument(step,
                              "-delete -exec -execdir -fls -fprint -fprint0 -fprintf -ok -okdir");
    return step_is(step, ONLY_READS) ||
           (text_is(step->name, "git") && text_is(step_verb(step), "add"));
}

static bool is_file_operand(const struct step *step, const struct shell_word *word) {
    /* git's other words are verbs and branches. */
    if (text_is(step->name, "git"))
        return strpbrk(word->text, "/.");
    if (text_is(step->name, "find"))
        return word->text == step_verb(step);
    return step_is(step, TAKES_FILES) &&
           !(step_is(step, TAKES_PATTERN) && word->text == step_verb(step));
}

/* Any other word may name what is to be written or removed, and then it means this folder. */
static bool must_exist(const struct step *command, const struct shell_word *word) {
    if (word == command->words)
        return strchr(word->text, '/');
    if (word->text == step_script(command) || text_among(command->name, "cd pushd"))
        return true;
    for (const struct step *each = command; each;
         each = each->has_output ? each->next_program : NULL)
        if (!only_reads(each))
            return false;
    return is_file_operand(command, word);
}

/* An earlier command may have moved or removed the file, which then was meant in this folder. */
static bool follows_only_readers(const struct failure *failure, const struct step *command) {
    const struct step *each = failure->programs;
    while (each != command && (each->is_builtin || only_reads(each)))
        each = each->next_program;
    return each == command;
}

static void explain_word(struct failure *failure, const struct step *command,
                         const struct shell_word *word) {
    struct probe *probe = failure->probe;
    const char *path = path_in_word(&probe->arena, word);
    /* Some programs name the file by its absolute path, so a / may come before it. */
    const char *named = path && span_starts(span_of(path), "./") ? path + strlen("./") : path;
    if (!path || !find_word(failure->message, named, "._-") || !must_exist(command, word) ||
        !follows_only_readers(failure, command))
        return;
    struct site site = failure_site(failure, command);
    const char *base = site_base_above(&site, path);
    if (!base)
        return;
    const char *here = site_folder_name(&site, site.checkout.directory);
    const char *target = walk_within(probe, site.checkout.top, base, path).path;
    const char *why =
        strcmp(target, site.checkout.directory) == 0
            ? arena_format(&probe->arena, "the command already ran in %s", here)
            : arena_format(&probe->arena, "the command ran in %s; that path starts at %s", here,
                           site_folder_name(&site, base));
    hint_give(failure, (struct advice){shell_path(probe, path), why, .is_news = true,
                                       .command = command, .is_proven = !command->unsure});
}

static void explain(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program) {
        for (const struct shell_word *word = each->words; word && !failure->hint; word = word->next)
            explain_word(failure, each, word);
        for (const struct shell_redirect *from = each->command->redirects; from && !failure->hint;
             from = from->next)
            if (text_is(from->symbol, "<") && from->target)
                explain_word(failure, each, from->target);
    }
}

const struct rule directory_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
