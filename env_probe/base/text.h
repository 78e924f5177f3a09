/* Strings, by ASCII rules: the host's locale must not change an answer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "env_probe/base/arena.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A piece of a longer string. */
struct span {
    const char *start;
    size_t length;
};

struct span span_of(const char *text);
struct span span_from(struct span span, size_t offset);
/* Drops the spaces around the text, and a byte order mark before it. */
struct span span_trim(struct span span);
/* Trims, and drops one pair of quotes around the text. */
struct span span_unquote(struct span span);
bool span_is(struct span span, const char *text);
bool span_is_any_case(struct span span, const char *text);
bool span_starts(struct span span, const char *prefix);
bool span_ends(struct span span, const char *suffix);
bool span_starts_any_case(struct span span, const char *prefix);
/* Whether `word` is one of the space-separated `words`. */
bool span_among(struct span word, const char *words);
bool span_among_any_case(struct span word, const char *words);
/* Whether it is not empty, and holds only ASCII letters, digits and the given punctuation. */
bool span_is_word(struct span span, const char *punctuation);
const char *span_find(struct span span, const char *needle);
/* Moves the part before the next separator out of `rest`. Returns false after the last part. */
bool span_next(struct span *rest, char separator, struct span *part);
const char *span_copy(struct arena *arena, struct span span);
const char *span_lower(struct arena *arena, struct span span);

char text_lower(char letter);
bool text_is_space(char letter);
bool text_is_digit(char letter);
bool text_is_letter(char letter);
/* NULL is no text. */
bool text_is(const char *text, const char *other);
/* span_among for a whole string. NULL is none of the words. */
bool text_among(const char *word, const char *words);
bool text_has_any_case(const char *text, const char *needle);
/* Copies as much as fits in `size` bytes, and always ends it with a NUL. */
void text_copy(char *to, size_t size, const char *from);
/* Reads leading decimal digits, up to UINT64_MAX. Returns what follows, or NULL if none lead. */
const char *text_number(const char *text, uint64_t *number);
/* The text itself if it is UTF-8, else a copy with U+FFFD for each bad sequence. */
const char *text_as_utf8(struct arena *arena, const char *text);
/* The cause of a failed system call. strerror is neither thread-safe nor always English. */
const char *text_of_error(int error);
