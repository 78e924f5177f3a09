#include "env_probe/hint/message.h"

#include <string.h>

#define WILDCARDS "%@#*'"

enum { MAX_KEY_BYTES = 64, MAX_STEPS = 20000 };

struct matching {
    struct span name;
    size_t steps; /* Left to take. They bound the backtracking that hostile output can cause. */
};

static size_t quote_length(struct span text) {
    if (span_starts(text, "‘") || span_starts(text, "’"))
        return strlen("‘");
    return text.length && *text.start && strchr("'\"`", *text.start);
}

static bool is_in_name(char letter) {
    return text_is_letter(letter) || text_is_digit(letter) || (letter && strchr("._+-/@", letter));
}

/* Whether a wildcard that has taken the text before `at` may take one more byte. */
static bool may_take(char wildcard, struct span text, size_t at) {
    struct span taken = {text.start, at};
    if (wildcard == '%')
        return is_in_name(text.start[at]);
    if (wildcard != '#')
        return true;
    if (text.start[at] == ' ')
        return span_ends(taken, ":") || span_ends(taken, ": line");
    return !quote_length(span_from(text, at));
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes one level down for each of the pattern's wildcards. */
static bool matches(struct matching *matching, const char *pattern, struct span text) {
    for (; *pattern && !strchr("%@#*", *pattern); pattern++) {
        size_t length =
            *pattern == '\'' ? quote_length(text) : text.length && *text.start == *pattern;
        if (!length)
            return false;
        text = span_from(text, length);
    }
    if (!*pattern)
        return !text.length;
    for (size_t length = 0; matching->steps; length++, matching->steps -= matching->steps > 0) {
        bool is_whole = *pattern != '%' || length == text.length || !is_in_name(text.start[length]);
        if ((length || *pattern == '*') && is_whole &&
            matches(matching, pattern + 1, span_from(text, length))) {
            if (strchr("%@", *pattern) && !matching->name.start)
                matching->name = (struct span){text.start, length};
            return true;
        }
        if (length == text.length || !may_take(*pattern, text, length))
            break;
    }
    return false;
}

static struct span key_of(const char *pattern) {
    struct span key = {pattern, 0};
    for (const char *at = pattern; *at; at += strspn(at, WILDCARDS)) {
        size_t length = strcspn(at, WILDCARDS);
        if (length > key.length)
            key = (struct span){at, length};
        at += length;
    }
    key.length = key.length < MAX_KEY_BYTES ? key.length : MAX_KEY_BYTES - 1;
    return key;
}

const char *message_key(struct arena *arena, const char *pattern) {
    return span_copy(arena, key_of(pattern));
}

static struct span without_margin(struct span line) {
    static const char *const margins[] = {"E  ", "npm error ", "npm ERR! "};
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(margins); i++)
        if (span_starts(line, margins[i]))
            return span_trim(span_from(line, strlen(margins[i])));
    return line;
}

bool message_next(struct span *rest, const char *pattern, struct message *message) {
    char key[MAX_KEY_BYTES];
    struct span longest = key_of(pattern);
    text_copy(key, longest.length + 1, longest.start);
    struct matching matching = {.steps = MAX_STEPS};
    for (const char *at; matching.steps && rest->start && (at = span_find(*rest, key));) {
        while (at > rest->start && at[-1] != '\n')
            at--;
        *rest = span_from(*rest, (size_t)(at - rest->start));
        struct span line;
        (void)span_next(rest, '\n', &line);
        line = without_margin(line);
        if (line.length <= MAX_MESSAGE_BYTES && matches(&matching, pattern, line) &&
            matching.name.length <= MAX_NAME_BYTES) {
            *message = (struct message){line, matching.name.start ? matching.name : span_of("")};
            return true;
        }
        matching.name = (struct span){0};
    }
    return false;
}

bool has_phrase(struct span text, const char *const *phrases) {
    while (*phrases && !span_find(text, *phrases))
        phrases++;
    return *phrases;
}

static bool are_joined(const char *pair, const char *joiners) {
    return span_is_word((struct span){pair, 2}, joiners);
}

const char *find_word(struct span text, const char *word, const char *joiners) {
    const char *end = text.start + text.length, *at = text.start;
    size_t length = strlen(word);
    for (; length && (at = span_find((struct span){at, (size_t)(end - at)}, word)); at++)
        if ((at == text.start || !are_joined(at - 1, joiners)) &&
            (at + length == end || !are_joined(at + length - 1, joiners)))
            return at;
    return NULL;
}
