/* Words that bash leaves alone, and that zsh has read in a way of its own. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/read/files.h"

enum { MAX_ENTRIES = 500 };

static const char no_match[] = "#: no matches found: @";
static const char bad_pattern[] = "#: bad pattern: @";
static const char no_command[] = "#: command not found: @";
static const char no_path[] = "#: no such file or directory: @";
static const char read_only[] = "#: read-only variable: %";
/* What a program says of several words that it got as one. */
static const char no_file[] = "*: *No such file or directory";
static const char bad_option[] = "*: * option *";
static const char *const patterns[] = {
    no_match,         bad_pattern, no_command, no_path, read_only,
    "#: @ not found", no_file,     bad_option, NULL,
};

static void advise_word(struct failure *failure, const struct typed *command,
                        const struct shell_word *word, const char *why, const char *fix,
                        const char *right) {
    struct arena *arena = &failure->probe->arena;
    hint_give(failure,
              (struct advice){span_copy(arena, word->source), why,
                              arena_format(arena, "%s: %s", fix, right), .command = command});
}

static const char *in_quotes(struct arena *arena, const struct shell_word *word) {
    const char *quote = word->traits & SHELL_EXPANDS ? "\"" : "'";
    return word->traits & SHELL_QUOTED
               ? (shell_literal(word) || word->traits & SHELL_EXPANDS || strchr(word->text, '\'')
                      ? NULL
                      : arena_format(arena, "'%s'", word->text))
               : arena_format(arena, "%s%s%s", quote, span_copy(arena, word->source), quote);
}

/* Whether the message names this word, in which a variable may stand for any text. */
static bool is_named(const struct failure *failure, const struct shell_word *word) {
    const char *last = strrchr(word->text, *SHELL_UNKNOWN_PART);
    return last ? span_ends(span_of(failure->name), last + 1) && last[1]
                : strcmp(word->text, failure->name) == 0;
}

/* Whether the program takes the word for a file's name, so that quoting it would not help. */
static bool takes_as_file(const struct typed *command, const struct shell_word *word) {
    if (!strchr(word->text, '*') || word->text[0] == '-')
        return false;
    if (text_among(command->name, "awk grep rg sed"))
        return word->text != typed_verb(command) &&
               !typed_argument(command, "--exclude --glob --include -e -g");
    return text_among(command->name, "cat cc chmod cp diff du gcc head ls mv sort stat tail wc") ||
           (python_is_name(span_of(command->name)) && word == command->words->next) ||
           (text_is(command->name, "git") && text_is(typed_verb(command), "add") &&
            !strchr(word->text, '/')) ||
           (text_is(command->name, "tar") && !typed_argument(command, "--exclude --wildcards"));
}

/* zsh names the first glob that fails. Of the later ones, we can judge only such as *.md. */
static bool other_globs_match(const struct failure *failure, const struct typed *command,
                              const struct shell_word *word) {
    struct site site = failure_site(failure, command);
    struct texts names = {0};
    bool has_others = false, is_later = false;
    (void)file_list(failure->probe->real, site.checkout.directory, MAX_ENTRIES, &names);
    for (const struct shell_word *other = command->words; other; other = other->next) {
        is_later |= other == word;
        if (other == word || !strchr(other->text, '*') || other->traits & SHELL_QUOTED)
            continue;
        bool matches = !is_later;
        for (size_t i = 0; i < names.count && !matches; i++)
            matches = other->text[0] == '*' && span_ends(span_of(names.items[i]), other->text + 1);
        if (!matches)
            return false;
        has_others = true;
    }
    return has_others;
}

static void explain_glob(struct failure *failure, const struct typed *command,
                         const struct shell_word *word) {
    static const char why[] = "zsh stops at a glob that matches no file";
    struct arena *arena = &failure->probe->arena;
    const char *quoted = in_quotes(arena, word);
    /* Where `ls *.txt` is the whole line, the message says all that there is to say. */
    bool wants_files = takes_as_file(command, word);
    if (command->command->kind == SHELL_FOR ||
        (wants_files && other_globs_match(failure, command, word)))
        advise_word(failure, command, word, why, "let it match none",
                    arena_format(arena, "%s(N)", span_copy(arena, word->source)));
    else if (quoted && (!wants_files || failure->commands->next))
        advise_word(failure, command, word, why, "quote it", quoted);
}

static bool sets_variable(struct arena *arena, struct span line, const char *name) {
    static const char *const forms[] = {"for ", "read ", "read -r ", "local "};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (span_find(line, arena_format(arena, "%s%s", forms[i], name)))
            return true;
    return span_find(line, arena_format(arena, "%s=", name));
}

static void explain_variable(struct failure *failure, const char *name, const char *why) {
    struct arena *arena = &failure->probe->arena;
    if (sets_variable(arena, failure->run->line, name))
        hint_give(failure,
                  (struct advice){name, why,
                                  arena_format(arena, "use another name, such as my_%s", name),
                                  .command = failure->commands});
}

/* Whether the line gives the variable several words, and the message bears that out. */
static bool holds_words(const struct failure *failure, struct span variable) {
    const char *start =
        arena_format(&failure->probe->arena, "%.*s=", (int)variable.length, variable.start);
    for (const struct typed *each = failure->commands; each; each = each->next)
        for (const struct shell_word *set = each->command->assignments; set; set = set->next) {
            if (!span_starts(span_of(set->text), start) || !strchr(set->text, ' '))
                continue;
            const char *value = set->text + strlen(start);
            if (span_find(failure->message, value) ||
                (*value == '-' && span_ends(failure->message, "' '")))
                return true;
        }
    return false;
}

static void explain_word(struct failure *failure, const struct typed *command,
                         const struct shell_word *word) {
    struct arena *arena = &failure->probe->arena;
    const char *pattern = failure->pattern;
    struct span variable = span_from(word->source, 1);
    if (pattern == no_match || pattern == bad_pattern) {
        if (is_named(failure, word))
            explain_glob(failure, command, word);
    } else if (span_starts(word->source, "$") && span_is_word(variable, "_")) {
        bool is_unsplit = pattern == no_command || pattern == no_path
                              ? word == command->words && strchr(failure->name, ' ')
                              : holds_words(failure, variable);
        if (is_unsplit)
            advise_word(failure, command, word, "zsh does not split a variable at its spaces",
                        "ask for it", arena_format(arena, "${=%s}", span_copy(arena, variable)));
    } else if (pattern != no_command && pattern != no_path && span_starts(word->source, "=") &&
               strcmp(word->text + 1, failure->name) == 0 && in_quotes(arena, word)) {
        advise_word(failure, command, word,
                    "zsh takes a word that starts with = for a program's name", "quote it",
                    in_quotes(arena, word));
    }
}

static void explain(struct failure *failure) {
    if (!text_is(command_shell_find(failure->probe).name, "zsh"))
        return;
    if (failure->pattern == read_only && text_is(failure->name, "status"))
        explain_variable(failure, "status", "zsh keeps this variable read-only");
    if (failure->pattern == no_command && span_is_word(span_of(failure->name), "._-") &&
        program_find(failure->probe, failure->name).state == PROGRAM_FOUND)
        explain_variable(failure, "path",
                         "zsh ties this variable to PATH, so programs are no longer found");
    for (const struct typed *each = failure->commands; each; each = each->next)
        for (const struct shell_word *word = each->words; word && !failure->hint; word = word->next)
            explain_word(failure, each, word);
}

const struct rule zsh_rule = {AFTER_ERROR, patterns, explain};
