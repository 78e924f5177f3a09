/* Portable spellings of bash's constructs, for the rewrite. */
#include "env_probe/check/rules/syntax.h"

#include <inttypes.h>
#include <string.h>

#define SPAN_ARGUMENTS(span) (int)(span).length, (span).start

static struct span between(const char *start, const char *end) {
    return (struct span){start, (size_t)(end - start)};
}

static const char *end_of(struct span span) {
    return span.start + span.length;
}

/* An operand of [[ ]] as [ ] needs it, where the shell would split it or expand its globs. */
static const char *test_operand(struct arena *arena, const struct shell_word *word) {
    if (word->traits & SHELL_SPLITS)
        return word->traits & (SHELL_QUOTED | SHELL_TILDE) || strpbrk(word->text, "*?[")
                   ? NULL
                   : arena_format(arena, "\"%.*s\"", SPAN_ARGUMENTS(word->source));
    bool is_all_quoted = span_unquote(word->source).length == strlen(word->text) &&
                         word->traits & SHELL_QUOTED && word->source.start[0] != '\\';
    return is_all_quoted || !strpbrk(word->text, "*?[({") ? span_copy(arena, word->source) : NULL;
}

/* Beside -eq, [[ ]] reads an expression: there a variable may be empty, or 010 may mean 8. */
static bool is_decimal(const char *operand) {
    return text_among(operand, "0 $? $# \"$?\" \"$#\"") ||
           (*operand != '0' && !operand[strspn(operand, "0123456789")]);
}

const char *mend_double_brackets(struct arena *arena, const struct shell_mark *mark) {
    const char *parts[4] = {0}, *previous_end = mark->source.start + strlen("[[");
    size_t count = 0;
    const struct shell_word *last = NULL;
    for (const struct shell_word *word = mark->command->words; word; word = word->next) {
        /* What lies between the words is an operator such as && or <. */
        if (count == COUNT_OF(parts) || span_trim(between(previous_end, word->source.start)).length)
            return NULL;
        parts[count] = test_operand(arena, word);
        if (!parts[count++])
            return NULL;
        previous_end = end_of(word->source);
        last = word;
    }
    size_t first = text_among(parts[0], "!");
    const char *negation = first ? "! " : "", **part = parts + first;
    if (count - first == 2 && text_among(part[0], "-d -e -f -L -n -r -s -w -x -z"))
        return arena_format(arena, "[ %s%s %s ]", negation, part[0], part[1]);
    if (count - first != 3)
        return NULL;
    /* An unquoted variable on the right of = is a pattern. */
    bool compares_text = text_among(part[1], "= == !=") && !(last->traits & SHELL_SPLITS);
    bool compares_numbers = text_among(part[1], "-eq -ne -lt -le -gt -ge") && is_decimal(part[0]) &&
                            is_decimal(part[2]);
    return compares_text || compares_numbers
               ? arena_format(arena, "[ %s%s %s %s ]", negation, part[0],
                              text_among(part[1], "==") ? "=" : part[1], part[2])
               : NULL;
}

const char *mend_function(struct arena *arena, const struct shell_mark *mark) {
    /* The body follows the mark, so there is a character after it. */
    bool has_parentheses = *end_of(mark->source) == '(';
    return arena_format(arena, "%s%s", mark->command->words->text, has_parentheses ? "" : "() ");
}

const char *mend_both_outputs(struct arena *arena, const struct shell_mark *mark) {
    struct span rest = span_from(mark->source, 2); /* After &> or >&. */
    return arena_format(arena, ">%.*s 2>&1", SPAN_ARGUMENTS(rest));
}

const char *mend_pipe_both(struct arena *arena, const struct shell_mark *mark) {
    return arena_format(arena, "%s2>&1 |", mark->source.start[-1] == ' ' ? "" : " ");
}

const char *mend_file_contents(struct arena *arena, const struct shell_mark *mark) {
    struct span rest = span_trim(span_from(mark->source, strlen("$(")));
    return span_starts(rest, "<")
               ? arena_format(arena, "$(cat %.*s", SPAN_ARGUMENTS(span_trim(span_from(rest, 1))))
               : NULL;
}

/* Turns 1..3 into 1,2,3 and a..c into a,b,c. NULL for any other form, or a long one. */
static const char *range_as_list(struct arena *arena, const char *range, const char **as_seq) {
    enum { MAX_ITEMS = 26 };
    uint64_t from = (unsigned char)range[0], to = 0;
    bool is_letters = text_is_letter(range[0]);
    if (is_letters) {
        to = (unsigned char)range[3];
    } else {
        const char *dots = text_number(range, &from);
        const char *end =
            dots && span_starts(span_of(dots), "..") ? text_number(dots + 2, &to) : NULL;
        if (!end || *end || (range[0] == '0' && dots > range + 1) || (dots[2] == '0' && dots[3]))
            return NULL;
        if (from <= to)
            *as_seq = arena_format(arena, "$(seq %" PRIu64 " %" PRIu64 ")", from, to);
    }
    if ((from < to ? to - from : from - to) >= MAX_ITEMS ||
        (is_letters && (from < 'a') != (to < 'a')))
        return NULL;
    const char *list = "";
    for (uint64_t at = from;; at = from < to ? at + 1 : at - 1) {
        list = is_letters ? arena_format(arena, "%s,%c", list, (char)at)
                          : arena_format(arena, "%s,%" PRIu64, list, at);
        if (at == to)
            return *list ? list + 1 : NULL;
    }
}

/* Expands the first pair of braces. A later round takes the next. */
const char *mend_braces(struct arena *arena, struct span word) {
    const char *open = span_find(word, "{"), *close = span_find(word, "}"), *as_seq = NULL;
    if (word.length > MAX_REWRITE_BYTES || close < open)
        return NULL;
    struct span before = between(word.start, open), after = between(close + 1, end_of(word));
    const char *items = span_copy(arena, between(open + 1, close));
    if (strpbrk(span_copy(arena, between(word.start, close)), "'\"\\$`") || strchr(items, '{'))
        return NULL;
    if (!strchr(items, ','))
        items = strlen(items) >= strlen("a..b") && strstr(items, "..")
                    ? range_as_list(arena, items, &as_seq)
                    : NULL;
    if (!items)
        return before.length || after.length ? NULL : as_seq;
    struct texts words = {0};
    struct span item;
    for (struct span rest = span_of(items); span_next(&rest, ',', &item);)
        texts_add(arena, &words,
                  arena_format(arena, "%.*s%.*s%.*s", SPAN_ARGUMENTS(before), SPAN_ARGUMENTS(item),
                               SPAN_ARGUMENTS(after)));
    return texts_join(arena, &words, " ");
}
