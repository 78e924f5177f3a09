#include "env_probe/base/json.h"

#include <errno.h>
#include <string.h>

#include "env_probe/base/c_locale.h"

/* jansson recurses for each level, and a host's thread may have a small stack. */
enum { MAX_DEPTH = 32 };

/* The length of the string, word or single other character that starts the text. */
static size_t token_length(struct span text) {
    static const char breaks[] = "\"[]{},: \t\r\n";
    size_t length = 1;
    if (text.start[0] == '"') {
        while (length < text.length && text.start[length] != '"')
            length += text.start[length] == '\\' ? 2 : 1;
        return length < text.length ? length + 1 : text.length;
    }
    if (!strchr(breaks, text.start[0]))
        while (length < text.length && !strchr(breaks, text.start[length]))
            length++;
    return length;
}

static bool measure(struct span text, size_t *longest_token) {
    size_t depth = 0;
    while (text.length && depth <= MAX_DEPTH) {
        char first = text.start[0];
        if (first == '[' || first == '{')
            depth++;
        else if ((first == ']' || first == '}') && depth)
            depth--;
        size_t length = token_length(text);
        if (length > *longest_token)
            *longest_token = length;
        text = span_from(text, length);
    }
    return depth <= MAX_DEPTH;
}

/*
 * jansson's lexer ignores a failure to grow its token buffer, and then drops a character, overruns
 * the buffer or aborts. So it is fed `["aaaa",TEXT]`: the padding grows the buffer for good, and
 * the feed stops before the padding's closing quote if an allocation has failed.
 */
struct feed {
    size_t padding;
    struct span pieces[4];
    size_t next;
};

static size_t feed_lexer(void *to, size_t capacity, void *state) {
    struct feed *feed = state;
    if (feed->next == 1 && feed->padding) {
        size_t length = feed->padding < capacity ? feed->padding : capacity;
        feed->padding -= length;
        memset(to, 'a', length);
        return length;
    }
    if (feed->next == COUNT_OF(feed->pieces) || (feed->next == 1 && errno == ENOMEM))
        return 0;
    struct span *piece = &feed->pieces[feed->next];
    size_t length = piece->length < capacity ? piece->length : capacity;
    memcpy(to, piece->start, length);
    *piece = span_from(*piece, length);
    feed->next += piece->length == 0;
    return length;
}

static const char *describe_error(struct arena *arena, const json_error_t *error, size_t position) {
    switch (json_error_code(error)) {
    case json_error_invalid_utf8:
        return "not valid UTF-8";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "not usable, as a string holds a NUL character";
    default:
        return arena_format(arena, "not valid JSON, near byte %u", (unsigned)position);
    }
}

json_t *parse_json_text(struct arena *arena, struct span text, const char **problem) {
    size_t longest_token = 0;
    *problem = "nested past the limit of 32 levels";
    if (!measure(text, &longest_token))
        return NULL;
    *problem = "not valid JSON";
    if (memchr(text.start, '\0', text.length))
        return NULL;
    /* The buffer doubles from 16 bytes, so this leaves room for any token and a character more. */
    size_t padding = 8;
    while (padding * 2 < longest_token + 4)
        padding *= 2;
    struct feed feed = {padding, {span_of("[\""), span_of("\","), text, span_of("]")}, 0};

    void *locale = NULL;
    if (!c_locale_enter(&locale)) {
        arena->out_of_memory = true;
        return NULL;
    }
    json_error_t error = {0}; /* jansson sets no code when it runs out of memory. */
    errno = 0;
    json_t *pair = json_load_callback(feed_lexer, &feed, JSON_DECODE_INT_AS_REAL, &error);
    arena->out_of_memory |= !pair && errno == ENOMEM;
    c_locale_leave(locale);

    if (!pair) {
        size_t position = (size_t)error.position - padding - strlen("[\"\",");
        *problem = describe_error(arena, &error, position < text.length ? position : text.length);
    }
    json_t *value = json_array_size(pair) == 2 ? json_incref(json_array_get(pair, 1)) : NULL;
    json_decref(pair);
    return value;
}

/* Always reports success: jansson overlooks some failures, so the buffer records them instead. */
static int collect(const char *bytes, size_t length, void *output) {
    buffer_add(output, bytes, length);
    return 0;
}

void write_json_text(struct buffer *output, json_t *value) {
    /* With 15 digits, 33.3 does not print as 33.299999999999997. */
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    void *locale = NULL;
    bool entered = value && c_locale_enter(&locale);
    if (!entered || json_dump_callback(value, collect, output, flags) != 0)
        output->out_of_memory = true;
    if (entered)
        c_locale_leave(locale);
    json_decref(value);
}

void compact_json_text(struct buffer *output, struct span text) {
    while (text.length) {
        size_t length = token_length(text);
        if (!text_is_space(text.start[0]))
            buffer_add(output, text.start, length);
        text = span_from(text, length);
    }
}

json_t *value_at(const json_t *object, const char *key) {
    return json_object_iter_value(json_object_iter_at((json_t *)object, key));
}

const char *text_at(const json_t *object, const char *key) {
    return json_string_value(value_at(object, key));
}

json_t *member_taken_from(struct arena *arena, json_t *object, const char **key) {
    void *first = json_object_iter(object);
    if (!first)
        return NULL;
    json_t *value = json_incref(json_object_iter_value(first));
    *key = span_copy(arena, span_of(json_object_iter_key(first)));
    if (json_object_del(object, json_object_iter_key(first)) == 0)
        return value;
    json_decref(value);
    return NULL;
}

struct texts keys_taken_from(struct arena *arena, json_t *object) {
    struct texts keys = {0};
    const char *key = NULL;
    for (json_t *value; (value = member_taken_from(arena, object, &key)); json_decref(value))
        texts_add(arena, &keys, key);
    return keys;
}
