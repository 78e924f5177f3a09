#include "env_probe/base/text.h"

#include <errno.h>
#include <string.h>

char text_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool text_is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

bool text_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool text_is_letter(char letter) {
    return text_lower(letter) >= 'a' && text_lower(letter) <= 'z';
}

struct span span_of(const char *text) {
    return (struct span){text, strlen(text)};
}

struct span span_from(struct span span, size_t offset) {
    return (struct span){span.start + offset, span.length - offset};
}

struct span span_trim(struct span span) {
    if (span_starts(span, "\xEF\xBB\xBF"))
        span = span_from(span, 3);
    while (span.length && text_is_space(span.start[0]))
        span = span_from(span, 1);
    while (span.length && text_is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

struct span span_unquote(struct span span) {
    span = span_trim(span);
    if (span.length >= 2 && (span.start[0] == '"' || span.start[0] == '\'') &&
        span.start[span.length - 1] == span.start[0])
        return (struct span){span.start + 1, span.length - 2};
    return span;
}

bool span_starts(struct span span, const char *prefix) {
    size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.start, prefix, length) == 0;
}

bool span_ends(struct span span, const char *suffix) {
    size_t length = strlen(suffix);
    return span.length >= length && span_starts(span_from(span, span.length - length), suffix);
}

bool span_is(struct span span, const char *text) {
    return span.length == strlen(text) && span_starts(span, text);
}

static bool equal_any_case(const char *one, const char *other, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text_lower(one[i]) != text_lower(other[i]))
            return false;
    return true;
}

bool span_starts_any_case(struct span span, const char *prefix) {
    size_t length = strlen(prefix);
    return span.length >= length && equal_any_case(span.start, prefix, length);
}

bool span_is_any_case(struct span span, const char *text) {
    return span.length == strlen(text) && equal_any_case(span.start, text, span.length);
}

bool span_among(struct span word, const char *words) {
    if (!word.length || !*word.start || memchr(word.start, ' ', word.length))
        return false;
    for (const char *at = strchr(words, *word.start); at; at = strchr(at + 1, *word.start))
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == word.length &&
            memcmp(at, word.start, word.length) == 0)
            return true;
    return false;
}

bool text_is(const char *text, const char *other) {
    return text && other && strcmp(text, other) == 0;
}

bool text_among(const char *word, const char *words) {
    return word && span_among(span_of(word), words);
}

bool span_among_any_case(struct span word, const char *words) {
    struct span candidate;
    for (struct span rest = span_of(words); span_next(&rest, ' ', &candidate);)
        if (word.length && candidate.length == word.length &&
            equal_any_case(candidate.start, word.start, word.length))
            return true;
    return false;
}

/* Where the needle has the byte that is rarest in text, so that memchr stops least often. */
static size_t rarest_in(const char *needle) {
    static const char commonest_first[] = " etaoinsrlcdu_pmfhg.by:vw/";
    size_t rarest = 0, best_rank = 0;
    for (size_t i = 0; needle[i]; i++) {
        size_t rank = strcspn(commonest_first, (char[]){needle[i], '\0'});
        if (rank > best_rank) {
            best_rank = rank;
            rarest = i;
        }
    }
    return rarest;
}

const char *span_find(struct span span, const char *needle) {
    size_t length = strlen(needle), key = span.length > 1024 ? rarest_in(needle) : 0;
    while (span.length >= length) {
        const char *found = memchr(span.start + key, needle[key], span.length - length + 1);
        if (!found || memcmp(found - key, needle, length) == 0)
            return found ? found - key : NULL;
        span = span_from(span, (size_t)(found - key - span.start) + 1);
    }
    return NULL;
}

bool span_next(struct span *rest, char separator, struct span *part) {
    if (!rest->start)
        return false;
    const char *end = memchr(rest->start, separator, rest->length);
    *part = (struct span){rest->start, end ? (size_t)(end - rest->start) : rest->length};
    *rest = end ? span_from(*rest, part->length + 1) : (struct span){NULL, 0};
    return true;
}

const char *span_copy(struct arena *arena, struct span span) {
    return arena_copy(arena, span.start, span.length);
}

const char *span_lower(struct arena *arena, struct span span) {
    char *lowered = arena_allocate(arena, span.length + 1);
    if (!lowered)
        return "";
    for (size_t i = 0; i < span.length; i++)
        lowered[i] = text_lower(span.start[i]);
    return lowered;
}

bool span_is_word(struct span span, const char *punctuation) {
    for (size_t i = 0; i < span.length; i++)
        if (!text_is_letter(span.start[i]) && !text_is_digit(span.start[i]) &&
            !(span.start[i] && strchr(punctuation, span.start[i])))
            return false;
    return span.length > 0;
}

bool text_has_any_case(const char *text, const char *needle) {
    for (struct span rest = span_of(text); rest.length; rest = span_from(rest, 1))
        if (span_starts_any_case(rest, needle))
            return true;
    return false;
}

void text_copy(char *to, size_t size, const char *from) {
    size_t length = strnlen(from, size - 1);
    memmove(to, from, length);
    to[length] = '\0';
}

const char *text_number(const char *text, uint64_t *number) {
    if (!text_is_digit(*text))
        return NULL;
    for (*number = 0; text_is_digit(*text); text++) {
        unsigned digit = (unsigned)(*text - '0');
        *number = *number > (UINT64_MAX - digit) / 10 ? UINT64_MAX : *number * 10 + digit;
    }
    return text;
}

/* The bytes of the first character, or of its longest valid start (Unicode table 3-7). */
static size_t first_character(const char *text, bool *valid) {
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    *valid = lead < 0x80;
    if (lead < 0xC2 || lead > 0xF4)
        return 1;
    size_t wanted = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    size_t length = 1;
    for (; length < wanted && bytes[length] >= low && bytes[length] <= high; length++) {
        low = 0x80;
        high = 0xBF;
    }
    *valid = length == wanted;
    return length;
}

const char *text_as_utf8(struct arena *arena, const char *text) {
    bool valid = true;
    for (const char *at = text; *at && valid;)
        at += (unsigned char)*at < 0x80 ? 1 : first_character(at, &valid);
    if (valid)
        return text;
    char *repaired = arena_allocate(arena, strlen(text) * 3 + 1);
    if (!repaired)
        return "";
    for (char *to = repaired; *text;) {
        size_t length = first_character(text, &valid);
        struct span piece = valid ? (struct span){text, length} : span_of("\xEF\xBF\xBD");
        memcpy(to, piece.start, piece.length);
        to += piece.length;
        text += length;
    }
    return repaired;
}

const char *text_of_error(int error) {
    static const struct {
        int error;
        const char *text;
    } causes[] = {
        {ENOENT, "it does not exist"},
        {ENOTDIR, "it is not a directory"},
        {EACCES, "access is refused"},
        {EPERM, "access is refused"},
        {ENAMETOOLONG, "its path is over the limit of 4095 bytes"},
        {EFBIG, "it is over the limit of 1 MiB"},
        {EINVAL, "it is not the expected kind of file"},
        {EMFILE, "too many files are open"},
        {ELOOP, "its links form a loop"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].error == error)
            return causes[i].text;
    return "the system reported an error";
}
