/* Sees through the commands that start another: env, sudo, timeout, xargs, find -exec and so on. */
#include "env_probe/line/walker.h"

#include <string.h>

/* Options from each program's manual. Any other ends the unwrapping, as it may take a value. */
static const struct wrapper {
    const char *name;
    const char *flags;      /* Letters that take no value. */
    const char *valued;     /* Letters that take one. */
    const char *long_flags; /* A long option with = needs no listing. */
    const char *queries;    /* Letters with which it starts no command. */
    unsigned operands;      /* Words between the options and the command. */
    bool takes_assignments;
} wrappers[] = {
    {"command", "", "", "", "vV", 0, false},
    {"doas", "n", "u", "", "", 0, false},
    {"env", "iv0", "u", "--ignore-environment", "", 0, true},
    {"exec", "", "a", "", "", 0, false},
    {"nice", "0123456789", "n", "", "", 0, false},
    {"nohup", "", "", "", "", 0, false},
    {"setsid", "cfw", "", "--fork --wait", "", 0, false},
    {"stdbuf", "", "ioe", "", "", 0, false},
    {"sudo", "bEHnPS", "ugp", "--non-interactive --preserve-env", "klvV", 0, true},
    {"time", "apqv", "fo", "--verbose --portability", "", 0, true},
    {"timeout", "fpv", "ks", "--foreground --preserve-status --verbose", "", 1, false},
    {"xargs", "0oprtx", "adEILnPs", "--null --no-run-if-empty --verbose", "", 0, false},
};

/* Reads a word of short options. Gives the last word that it takes, or NULL to stop. */
static const struct shell_word *read_letters(const struct wrapper *wrapper,
                                             const struct shell_word *word, struct step *inner) {
    for (const char *letter = word->text + 1; *letter; letter++) {
        if (strchr(wrapper->queries, *letter))
            return NULL;
        /* With these, xargs runs nothing if its input is empty. */
        inner->unsure |= strchr("rI", *letter) && text_is(wrapper->name, "xargs");
        if (strchr(wrapper->valued, *letter)) {
            const struct shell_word *last = letter[1] ? word : word->next;
            const char *value = last == word || !last ? letter + 1 : last->text;
            if (*letter == 'u' && last && text_is(wrapper->name, "env"))
                inner->changed |= CHANGED_VARIABLES | (text_is(value, "PATH") ? CHANGED_PATH : 0);
            return last;
        }
        if (!strchr(wrapper->flags, *letter)) {
            note_anything_changed(inner->pass);
            return NULL;
        }
    }
    return word;
}

/* Gives the first word after the options, or NULL. */
static const struct shell_word *skip_options(const struct wrapper *wrapper, struct step *inner) {
    const struct shell_word *word = inner->words->next;
    for (; word && word->text[0] == '-'; word = word ? word->next : NULL) {
        const char *option = word->text;
        if (text_is(option, "--"))
            return word->next;
        if (text_among(option, "--help --version"))
            return NULL;
        if (text_is(wrapper->name, "env") && (!option[1] || strchr(option, 'i')))
            inner->changed |= CHANGED_VARIABLES | CHANGED_PATH;
        inner->unsure |= text_is(option, "--no-run-if-empty") || strstr(option, "--replace=");
        if (option[1] != '-') {
            word = read_letters(wrapper, word, inner);
        } else if (!text_among(option, wrapper->long_flags) &&
                   (!strchr(option, '=') || wrapper->takes_assignments)) {
            note_anything_changed(inner->pass);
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
static bool unwrap_find(struct step *inner) {
    const struct shell_word *action = next_exec(inner->words);
    if (!action)
        return false;
    if (next_exec(action->next))
        note_anything_changed(inner->pass);
    inner->words = words_of_exec(&inner->probe->arena, action->next);
    inner->unsure = inner->more_arguments = true;
    inner->directory = strstr(action->text, "dir") ? NULL : inner->directory;
    return inner->words;
}

bool unwrap(const struct step *outer, struct step *inner) {
    *inner = *outer;
    inner->wrapper = outer->name;
    if (text_is(outer->name, "find"))
        return unwrap_find(inner);
    const struct wrapper *wrapper = wrappers;
    while (strcmp(wrapper->name, outer->name) != 0)
        if (++wrapper == wrappers + COUNT_OF(wrappers))
            return false;
    const struct shell_word *word = skip_options(wrapper, inner);
    for (unsigned i = 0; word && i < wrapper->operands; i++)
        word = word->next;
    for (; word && wrapper->takes_assignments && strchr(word->text, '='); word = word->next)
        note_assignment(outer->pass, word);
    if (text_among(wrapper->name, "sudo doas")) {
        inner->as_other_user = true;
        inner->changed |= CHANGED_VARIABLES;
    } else if (text_is(wrapper->name, "xargs")) {
        inner->input = (struct span){0};
        inner->more_arguments = true;
        /* With no input, GNU's xargs runs its command once, and BSD's does not. */
        inner->unsure |= outer->probe->platform == SYS_DARWIN;
    }
    inner->words = word;
    return word;
}
