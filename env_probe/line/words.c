/* What a step's words say. */
#include "env_probe/line/line.h"

#include <string.h>

static bool is_among(const struct shell_word *word, const char *words) {
    return words && *word->text && text_among(word->text, words);
}

/* The first word that the row knows decides: `python -m pip install pytest` runs no tests. */
static unsigned trait_by_words(const struct step *step) {
    const struct program_row *row = step->row;
    /* A quick program's other words are its data, as in `git stash push`. */
    if (row->traits & QUICK)
        return row->slow_words && text_among(step_verb(step), row->slow_words) ? SLOW : 0;
    for (const struct shell_word *word = step->words->next; word; word = word->next) {
        if (is_among(word, row->testing_words))
            return RUNS_TESTS;
        if (is_among(word, row->slow_words))
            return SLOW;
        if (is_among(word, row->serving_words))
            return SERVER;
    }
    return 0;
}

static bool only_asks(const struct step *step) {
    const struct shell_word *first = step->words->next;
    return (first && !first->next && text_among(first->text, "--version -V --help")) ||
           (step->row->reading_verbs && text_among(step_verb(step), step->row->reading_verbs));
}

bool step_is(const struct step *step, unsigned traits) {
    const struct program_row *row = step->row;
    if (!step->typed)
        return false;
    if (only_asks(step))
        return ((row->traits & ~(unsigned)(SLOW | SERVER | RUNS_TESTS)) | ONLY_READS) & traits;
    unsigned own = row->traits | trait_by_words(step);
    return (own & SLOW ? own & ~(unsigned)QUICK : own) & traits;
}

const struct shell_word *step_argument(const struct step *step, const char *words) {
    const struct shell_word *word = step->words->next;
    while (word && !is_among(word, words))
        word = word->next;
    return word;
}

bool step_has_letter(const struct step *step, const char *letters) {
    for (const struct shell_word *word = step->words->next; word; word = word->next)
        if (word->text[0] == '-' && word->text[1] != '-' && strpbrk(word->text, letters))
            return true;
    return false;
}

const char *step_verb(const struct step *step) {
    for (const struct shell_word *word = step->words->next; word; word = word->next) {
        if (word->text[0] != '-')
            return word->text;
        if (word->next && text_is(step->name, "git") && text_among(word->text, "-c -C"))
            word = word->next;
    }
    return "";
}

const char *step_script(const struct step *step) {
    if (!step_is(step, INTERPRETER) && !text_among(step->typed, ". source"))
        return step->typed != step->name ? step->typed : NULL;
    const struct shell_word *word = step->words->next;
    for (; word && word->text[0] == '-'; word = word->next) {
        if (text_among(word->text, "- -m -p") || span_ends(span_of(word->text), "c") ||
            (text_is(word->text, "-e") && !step_is(step, SHELL)))
            return NULL;
        if (word->next && step->row == program_row_of("python") && text_among(word->text, "-W -X"))
            word = word->next;
    }
    return shell_literal(word);
}

const struct step *step_named(const struct step *first, const char *names) {
    while (first && !(*first->name && text_among(first->name, names)))
        first = first->next_program;
    return first;
}
