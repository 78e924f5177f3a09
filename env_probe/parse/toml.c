#include "env_probe/parse/toml.h"

#include <string.h>

/* Each key is stored whole, so these bound the memory that a file can cost. */
enum { MAX_KEY = 256, MAX_DEPTH = 16, MAX_ENTRIES = 20000 };

struct reader {
    struct arena *arena;
    struct span rest;
    struct toml toml;
};

static bool take(struct reader *reader, const char *text) {
    if (!span_starts(reader->rest, text))
        return false;
    reader->rest = span_from(reader->rest, strlen(text));
    return true;
}

static struct span take_until(struct reader *reader, const char *stops) {
    struct span taken = {reader->rest.start, 0};
    while (taken.length < reader->rest.length && !strchr(stops, taken.start[taken.length]))
        taken.length++;
    reader->rest = span_from(reader->rest, taken.length);
    return taken;
}

static void skip_spaces_and_comments(struct reader *reader) {
    while (reader->rest.length) {
        if (*reader->rest.start == '#')
            (void)take_until(reader, "\n");
        else if (text_is_space(*reader->rest.start))
            reader->rest = span_from(reader->rest, 1);
        else
            return;
    }
}

/* A string without its quotes, or else a bare word. Its start is NULL if there is neither. */
static struct span read_word(struct reader *reader, const char *stops) {
    static const char *const quotes[] = {"\"\"\"", "'''", "\"", "'"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (!take(reader, quotes[i]))
            continue;
        const struct span inside = reader->rest;
        for (size_t at = 0; at < inside.length; at++) {
            reader->rest = span_from(inside, at);
            if (take(reader, quotes[i])) {
                /* A long string may end in quotes of its own. */
                while (quotes[i][1] && take(reader, quotes[i] + 2))
                    at++;
                return (struct span){inside.start, at};
            }
            at += *quotes[i] == '"' && inside.start[at] == '\\';
        }
        return (struct span){0};
    }
    struct span bare = span_trim(take_until(reader, stops));
    return bare.length ? bare : (struct span){0};
}

static const char *read_key(struct reader *reader, const char *key) {
    do {
        skip_spaces_and_comments(reader);
        struct span part = read_word(reader, ".=]\n");
        if (!part.start || strlen(key) + part.length > MAX_KEY)
            return NULL;
        key = arena_format(reader->arena, "%s%s%.*s", key, *key ? "." : "", (int)part.length,
                           part.start);
        skip_spaces_and_comments(reader);
    } while (take(reader, "."));
    return key;
}

static bool add(struct reader *reader, const char *key, struct span value) {
    if (!key || !value.start || reader->toml.keys.count == MAX_ENTRIES)
        return false;
    texts_add(reader->arena, &reader->toml.keys, key);
    texts_add(reader->arena, &reader->toml.values, span_copy(reader->arena, value));
    return !reader->arena->out_of_memory;
}

static bool read_value(struct reader *reader, const char *key, int depth);

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static bool read_pair(struct reader *reader, const char *table, int depth) {
    const char *key = read_key(reader, table);
    return key && take(reader, "=") && read_value(reader, key, depth);
}

static bool read_value(struct reader *reader, const char *key, int depth) {
    skip_spaces_and_comments(reader);
    bool is_array = take(reader, "[");
    if (!is_array && !take(reader, "{"))
        return add(reader, key, read_word(reader, ",]}#\n"));
    if (depth == MAX_DEPTH || !add(reader, key, span_of("")))
        return false;
    for (;;) {
        skip_spaces_and_comments(reader);
        if (take(reader, is_array ? "]" : "}"))
            return true;
        if (!take(reader, ",") &&
            !(is_array ? read_value(reader, key, depth + 1) : read_pair(reader, key, depth + 1)))
            return false;
    }
}
/* NOLINTEND(misc-no-recursion) */

struct toml toml_parse(struct arena *arena, struct span text) {
    struct reader reader = {.arena = arena, .rest = span_trim(text)};
    const char *table = "";
    bool is_good = true;
    for (skip_spaces_and_comments(&reader); is_good && reader.rest.length;
         skip_spaces_and_comments(&reader)) {
        const char *end = take(&reader, "[[") ? "]]" : take(&reader, "[") ? "]" : NULL;
        if (end)
            table = read_key(&reader, "");
        is_good = end ? add(&reader, table, span_of("")) && take(&reader, end)
                      : read_pair(&reader, table, 0);
    }
    reader.toml.is_malformed = !is_good;
    return arena->out_of_memory ? (struct toml){0} : reader.toml;
}

/* What follows `key` in a key that is it or lies below it: "" or ".rest". Else NULL. */
static const char *after(const char *whole, const char *key) {
    size_t length = strlen(key);
    return strncmp(whole, key, length) == 0 && (!whole[length] || whole[length] == '.')
               ? whole + length
               : NULL;
}

bool toml_has(const struct toml *toml, const char *key) {
    for (size_t i = 0; i < toml->keys.count; i++)
        if (after(toml->keys.items[i], key))
            return true;
    return false;
}

static bool is_value_of(const struct toml *toml, size_t entry, const char *key) {
    return *toml->values.items[entry] && strcmp(toml->keys.items[entry], key) == 0;
}

const char *toml_value(const struct toml *toml, const char *key) {
    for (size_t i = 0; i < toml->keys.count; i++)
        if (is_value_of(toml, i, key))
            return toml->values.items[i];
    return NULL;
}

struct texts toml_values(struct arena *arena, const struct toml *toml, const char *key) {
    struct texts values = {0};
    for (size_t i = 0; i < toml->keys.count; i++)
        if (is_value_of(toml, i, key))
            texts_add(arena, &values, toml->values.items[i]);
    return values;
}

struct texts toml_names(struct arena *arena, const struct toml *toml, const char *key) {
    struct texts names = {0};
    for (size_t i = 0; i < toml->keys.count; i++) {
        const char *rest = after(toml->keys.items[i], key);
        if (!rest || !*rest)
            continue;
        const char *name = arena_copy(arena, rest + 1, strcspn(rest + 1, "."));
        if (!names.count || strcmp(names.items[names.count - 1], name) != 0)
            texts_add(arena, &names, name);
    }
    return names;
}
