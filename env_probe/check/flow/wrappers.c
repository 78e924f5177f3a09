/* Sees through the commands that start another: env, sudo, timeout, xargs, find -exec and so on. */
#include "env_probe/check/flow/pass.h"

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
    {"env", "v0", "", "", "", 0, true},
    {"exec", "", "a", "", "", 0, false},
    {"nice", "0123456789", "n", "", "", 0, false},
    {"nohup", "", "", "", "", 0, false},
    {"setsid", "cfw", "", "--fork --wait", "", 0, false},
    {"stdbuf", "", "ioe", "", "", 0, false},
    {"sudo", "bEHnPS", "ugp", "--non-interactive --preserve-env", "klvV", 0, true},
    {"time", "apqv", "fo", "--verbose --portability", "", 0, true},
    {"timeout", "fpv", "ks", "--foreground --preserve-status --verbose", "", 1, false},
    {"xargs", "0ioprtx", "adEILnPs", "--null --no-run-if-empty --verbose", "", 0, false},
};

/* Reads a word of short options. Gives the last word that it takes, or NULL to stop. */
static const struct shell_word *read_letters(const struct wrapper *wrapper,
                                             const struct shell_word *word, struct step *inner) {
    for (const char *letter = word->text + 1; *letter; letter++) {
        if (strchr(wrapper->queries, *letter))
            return NULL;
        /* With these, xargs runs nothing if its input is empty. */
        inner->unsure |= strchr("rIi", *letter) && text_among(wrapper->name, "xargs");
        if (strchr(wrapper->valued, *letter))
            return letter[1] ? word : word->next;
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
        if (text_among(option, "--"))
            return word->next;
        if (text_among(option, "--help --version"))
            return NULL;
        inner->unsure |= text_among(option, "--no-run-if-empty") || strstr(option, "--replace=");
        if (option[1] && option[1] != '-') {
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

/* Only the first -exec is followed, and its words run on to the end of find's own. */
static bool unwrap_find(struct step *inner) {
    const struct shell_word *action = next_exec(inner->words);
    if (action && next_exec(action->next))
        note_anything_changed(inner->pass);
    inner->words = action ? action->next : NULL;
    inner->unsure = inner->more_arguments = true;
    inner->directory = NULL;
    return inner->words;
}

bool unwrap(const struct step *outer, struct step *inner) {
    *inner = *outer;
    inner->wrapper = outer->name;
    if (text_among(outer->name, "find"))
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
    } else if (text_among(wrapper->name, "xargs")) {
        inner->input = (struct span){0};
        inner->more_arguments = true;
        /* With no input, GNU's xargs runs its command once, and BSD's does not. */
        inner->unsure |= outer->probe->platform == SYS_DARWIN;
    }
    inner->words = word;
    return word;
}
