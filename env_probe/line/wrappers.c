/* Sees through the commands that start another: env, sudo, timeout, xargs, find -exec and so on. */
#include "env_probe/line/walker.h"

#include <string.h>

/* Reads a word of short options. Gives the last word that it takes, or NULL to stop. */
static const struct shell_word *read_letters(struct walker *walker, const struct shell_word *word,
                                             struct step *inner) {
    const struct wrapper_syntax *wrapper = inner->row->wrapper;
    for (const char *letter = word->text + 1; *letter; letter++) {
        if (strchr(wrapper->queries, *letter))
            return NULL;
        /* With these, xargs runs nothing if its input is empty. */
        inner->unsure |= strchr("rI", *letter) && text_is(inner->wrapper, "xargs");
        if (strchr(wrapper->valued, *letter)) {
            const struct shell_word *last = letter[1] ? word : word->next;
            const char *value = last == word || !last ? letter + 1 : last->text;
            if (*letter == 'u' && last && text_is(inner->wrapper, "env"))
                inner->changed |= CHANGED_VARIABLES | (text_is(value, "PATH") ? CHANGED_PATH : 0);
            return last;
        }
        if (!strchr(wrapper->flags, *letter)) {
            note_anything_changed(walker);
            return NULL;
        }
    }
    return word;
}

/* Gives the first word after the options, or NULL. */
static const struct shell_word *skip_options(struct walker *walker, struct step *inner) {
    const struct wrapper_syntax *wrapper = inner->row->wrapper;
    const struct shell_word *word = inner->words->next;
    for (; word && word->text[0] == '-'; word = word ? word->next : NULL) {
        const char *option = word->text;
        if (text_is(option, "--"))
            return word->next;
        if (text_among(option, "--help --version"))
            return NULL;
        if (text_is(inner->wrapper, "env") && (!option[1] || strchr(option, 'i')))
            inner->changed |= CHANGED_VARIABLES | CHANGED_PATH;
        inner->unsure |= text_is(option, "--no-run-if-empty") || strstr(option, "--replace=");
        if (option[1] != '-') {
            word = read_letters(walker, word, inner);
        } else if (!text_among(option, wrapper->long_flags) &&
                   (!strchr(option, '=') || wrapper->takes_assignments)) {
            note_anything_changed(walker);
            return NULL;
        }
    }
    return word;
}

static const struct shell_word *next_exec(const struct shell_word *word) {
    while (word && !text_among(word->text, "-exec -execdir -ok -okdir"))
        word = word->next;
    return word;
}

/* Copies the words of an -exec, without the ; or + that ends them. */
static const struct shell_word *words_of_exec(struct arena *arena, const struct shell_word *word) {
    struct shell_word *first = NULL, **to = &first;
    for (; word && !text_among(word->text, "; +"); word = word->next, to = &(*to)->next) {
        *to = arena_allocate(arena, sizeof **to);
        if (!*to)
            return NULL;
        **to = (struct shell_word){NULL, word->source, word->text, word->traits};
    }
    return first;
}

/* Only the first -exec is followed. */
static bool unwrap_find(struct walker *walker, struct step *inner) {
    const struct shell_word *action = next_exec(inner->words);
    if (!action)
        return false;
    if (next_exec(action->next))
        note_anything_changed(walker);
    inner->words = words_of_exec(&inner->probe->arena, action->next);
    inner->unsure = inner->more_arguments = true;
    inner->directory = strstr(action->text, "dir") ? NULL : inner->directory;
    return inner->words;
}

static bool unwrap_runner(struct step *inner) {
    const struct runner_syntax *runner = inner->row->runner;
    const struct shell_word *word = inner->words->next;
    if (runner->verb)
        word = word && text_is(word->text, runner->verb) ? word->next : NULL;
    for (; word && word->text[0] == '-'; word = word->next) {
        if (span_starts(span_of(word->text), "--directory") || text_is(word->text, "--cwd"))
            inner->directory = NULL;
        if (word->next && text_among(word->text, runner->valued))
            word = word->next;
    }
    inner->runner = inner->wrapper;
    inner->changed |= CHANGED_PATH | CHANGED_VARIABLES;
    inner->words = word;
    return word;
}

bool unwrap(struct walker *walker, const struct step *outer, struct step *inner) {
    const struct wrapper_syntax *wrapper = outer->row->wrapper;
    *inner = *outer;
    inner->wrapper = outer->name;
    if (text_is(outer->name, "find"))
        return unwrap_find(walker, inner);
    if (!wrapper)
        return outer->row->runner && unwrap_runner(inner);
    const struct shell_word *word = skip_options(walker, inner);
    if (text_is(outer->name, "timeout"))
        inner->time_limit = word;
    for (unsigned i = 0; word && i < wrapper->operands; i++)
        word = word->next;
    for (; word && wrapper->takes_assignments && strchr(word->text, '='); word = word->next)
        note_assignment(walker, word);
    if (text_among(outer->name, "sudo doas")) {
        inner->as_other_user = true;
        inner->changed |= CHANGED_VARIABLES;
    } else if (text_is(outer->name, "xargs")) {
        inner->input = (struct span){0};
        inner->has_input = inner->more_arguments = true;
        /* With no input, GNU's xargs runs its command once, and BSD's does not. */
        inner->unsure |= outer->probe->platform == SYS_DARWIN;
    }
    inner->words = word;
    return word;
}
