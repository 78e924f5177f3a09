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

const char *rewrite_double_brackets(struct arena *arena, const struct shell_mark *mark) {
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
    if (count - first != 3 || *part[0] == '-')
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

const char *rewrite_function(struct arena *arena, const struct shell_mark *mark) {
    /* The body follows the mark, so there is a character after it. */
    bool has_parentheses = *end_of(mark->source) == '(';
    return arena_format(arena, "%s%s", mark->command->words->text, has_parentheses ? "" : "() ");
}

const char *rewrite_both_outputs(struct arena *arena, const struct shell_mark *mark) {
    struct span rest = span_from(mark->source, 2); /* After &> or >&. */
    /* In `seq 3&>o`, the 3 must not become the number of a descriptor. */
    bool follows_word =
        mark->source.start > mark->command->source.start && mark->source.start[-1] != ' ';
    return arena_format(arena, "%s>%.*s 2>&1", follows_word ? " " : "", SPAN_ARGUMENTS(rest));
}

const char *rewrite_pipe_both(struct arena *arena, const struct shell_mark *mark) {
    return arena_format(arena, "%s2>&1 |", mark->source.start[-1] == ' ' ? "" : " ");
}

const char *rewrite_file_contents(struct arena *arena, const struct shell_mark *mark) {
    struct span rest = span_trim(span_from(mark->source, strlen("$(")));
    return span_starts(rest, "<")
               ? arena_format(arena, "$(cat %.*s", SPAN_ARGUMENTS(span_trim(span_from(rest, 1))))
               : NULL;
}

/* Reads a rising range of numbers with no leading zero, such as 1..15. */
static bool read_range(const char *range, uint64_t *from, uint64_t *to) {
    const char *dots = text_number(range, from);
    const char *end = dots && span_starts(span_of(dots), "..") ? text_number(dots + 2, to) : NULL;
    return end && !*end && *from <= *to && (range[0] != '0' || dots == range + 1) &&
           (dots[2] != '0' || !dots[3]);
}

/* Expands the first pair of braces of a word without quotes. A later round takes the next. */
const char *rewrite_braces(const struct step *step, const struct shell_word *word) {
    enum { MAX_NUMBERS = 20 };
    struct arena *arena = &step->probe->arena;
    struct span source = word->source, command = step->command->source;
    const char *open = span_find(source, "{"), *close = span_find(source, "}");
    /* Before > or <, a number would be read as a descriptor. */
    bool is_followed = end_of(source) < end_of(command) && strchr("<>&", *end_of(source));
    if (source.length > MAX_REWRITE_BYTES || !span_is_word(source, "{},._/*+:@%=-") ||
        close < open || is_followed || word == step->command->words)
        return NULL;
    struct span before = between(source.start, open), after = between(close + 1, end_of(source));
    const char *inside = span_copy(arena, between(open + 1, close));
    struct texts items = {0};
    struct span item;
    uint64_t from = 0, to = 0;
    if (read_range(inside, &from, &to)) {
        if (!before.length && !after.length && !step_may_have_set(step, "IFS"))
            return arena_format(arena, "$(seq %" PRIu64 " %" PRIu64 ")", from, to);
        for (uint64_t i = 0; to - from < MAX_NUMBERS && i <= to - from; i++)
            texts_add(arena, &items, arena_format(arena, "%" PRIu64, from + i));
    } else if (strchr(inside, ',') && !strchr(inside, '{')) {
        for (struct span rest = span_of(inside); span_next(&rest, ',', &item);)
            texts_add(arena, &items, span_copy(arena, item));
    }
    for (size_t i = 0; i < items.count; i++)
        items.items[i] = arena_format(arena, "%.*s%s%.*s", SPAN_ARGUMENTS(before), items.items[i],
                                      SPAN_ARGUMENTS(after));
    return items.count ? texts_join(arena, &items, " ") : NULL;
}
