#include "env_probe/parse/requirement.h"

#include <string.h>

enum { MAX_NUMBERS = 4, FULL_VERSION = 3, MAX_SHOWN = 48 };

struct numbers {
    uint64_t items[MAX_NUMBERS];
    size_t count;
};

static struct numbers numbers_of(const char *text) {
    struct numbers numbers = {0};
    text += text_lower(*text) == 'v';
    while (numbers.count < MAX_NUMBERS) {
        const char *rest = text_number(text, &numbers.items[numbers.count]);
        numbers.count += rest != NULL;
        if (!rest || *rest != '.')
            break;
        text = rest + 1;
    }
    return numbers;
}

int version_compare(const char *one, const char *other) {
    struct numbers left = numbers_of(one), right = numbers_of(other);
    for (size_t i = 0; i < MAX_NUMBERS; i++)
        if (left.items[i] != right.items[i])
            return left.items[i] < right.items[i] ? -1 : 1;
    return 0;
}

/* Whether the version starts with the first `count` numbers of the bound. */
static enum version_fit fit_of_prefix(const struct numbers *version, const struct numbers *bound,
                                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i >= version->count && bound->items[i])
            return VERSION_UNDECIDED;
        if (version->items[i] != bound->items[i])
            return version->items[i] < bound->items[i] ? VERSION_TOO_OLD : VERSION_TOO_NEW;
    }
    return VERSION_FITS;
}

/* How many numbers of the bound may not rise, for ^, ~, ~= and ~>. */
static size_t fixed_numbers(struct span sign, const struct numbers *bound) {
    size_t count = 1;
    if (span_is(sign, "~"))
        return bound->count > 1 ? 2 : 1;
    if (!span_is(sign, "^"))
        return bound->count > 1 ? bound->count - 1 : 1;
    while (count < bound->count && !bound->items[count - 1])
        count++;
    return count;
}

static enum version_fit fit_of_clause(const struct numbers *version, struct span sign,
                                      const struct numbers *bound) {
    enum version_fit place = fit_of_prefix(version, bound, bound->count);
    bool is_below = place == VERSION_TOO_OLD, is_above = place == VERSION_TOO_NEW;
    if (place == VERSION_UNDECIDED || !sign.length || span_among(sign, "= == ==="))
        return place;
    if (span_is(sign, ">="))
        return is_below ? VERSION_TOO_OLD : VERSION_FITS;
    if (span_is(sign, "<"))
        return is_below ? VERSION_FITS : VERSION_TOO_NEW;
    if (span_among(sign, "^ ~ ~= ~>"))
        return is_below ? place : fit_of_prefix(version, bound, fixed_numbers(sign, bound));
    /* For npm 3.8.5 is not above 3.8, and for pip it is. */
    if (place == VERSION_FITS && (bound->count < FULL_VERSION || version->count < FULL_VERSION))
        return VERSION_UNDECIDED;
    if (span_is(sign, ">"))
        return is_above ? VERSION_FITS : VERSION_TOO_OLD;
    if (span_is(sign, "<="))
        return is_above ? VERSION_TOO_NEW : VERSION_FITS;
    return span_is(sign, "!=") && place != VERSION_FITS ? VERSION_FITS : VERSION_UNDECIDED;
}

/* All the clauses up to the next `|` must hold. Moves `text` there. */
static enum version_fit fit_of_range(const struct numbers *version, const char **text) {
    enum version_fit fit = VERSION_FITS;
    const char *at = *text + strspn(*text, " \t,");
    *text += strcspn(*text, "|");
    while (at < *text) {
        bool is_upper_end = *at == '-';
        struct span sign = {at, strspn(at, "<>=!~^-")};
        at += sign.length + strspn(at + sign.length, " \t");
        struct numbers bound = numbers_of(at);
        if (!bound.count && !span_starts(span_of(at), "*")) {
            fit = VERSION_UNDECIDED;
            break;
        }
        at += strcspn(at, " \t,|");
        at += strspn(at, " \t,");
        enum version_fit clause = fit_of_clause(version, *at == '-' ? span_of(">=") : sign, &bound);
        if (is_upper_end)
            clause = fit_of_prefix(version, &bound, bound.count);
        if (is_upper_end && clause == VERSION_TOO_OLD)
            clause = VERSION_FITS;
        if (fit == VERSION_FITS || (fit == VERSION_UNDECIDED && clause != VERSION_FITS))
            fit = clause;
    }
    return fit;
}

enum version_fit version_fit(const char *version, const char *requirement) {
    struct numbers numbers = numbers_of(version ? version : "");
    if (!numbers.count || !requirement)
        return VERSION_UNDECIDED;
    enum version_fit fit = VERSION_TOO_NEW;
    do {
        requirement += strspn(requirement, "|");
        enum version_fit range = fit_of_range(&numbers, &requirement);
        if (range == VERSION_FITS)
            return range;
        /* A version between two ranges is too old for the later one. */
        if (fit != VERSION_UNDECIDED && range != VERSION_TOO_NEW)
            fit = range;
    } while (*requirement);
    return fit;
}

const char *requirement_shown(const char *requirement) {
    size_t length = requirement ? strspn(requirement, "0123456789.xv*<>=!~^|,- ") : 0;
    return length && length <= MAX_SHOWN && !requirement[length] ? requirement : NULL;
}
