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

/* A test of one plain name, such as [[ -f a.txt ]], means the same in [ ]. */
const char *rewrite_double_brackets(struct arena *arena, const struct shell_mark *mark) {
    struct span inside = {mark->source.start + strlen("[["), mark->source.length - strlen("[[]]")};
    const struct shell_word *test = mark->command->words;
    bool is_plain = test && text_among(test->text, "-d -e -f -L -r -s -w -x") && test->next &&
                    !test->next->next && span_is_word(inside, " -_./");
    return is_plain ? arena_format(arena, "[%.*s]", SPAN_ARGUMENTS(inside)) : NULL;
}

const char *rewrite_both_outputs(struct arena *arena, const struct shell_mark *mark) {
    struct span rest = span_from(mark->source, 2); /* After &> or >&. */
    /* In `seq 3&>o`, the 3 must not become the number of a descriptor. */
    bool follows_word =
        mark->source.start > mark->command->source.start && mark->source.start[-1] != ' ';
    return arena_format(arena, "%s>%.*s 2>&1", follows_word ? " " : "", SPAN_ARGUMENTS(rest));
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
