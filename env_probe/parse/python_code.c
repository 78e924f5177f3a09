#include "env_probe/parse/python_code.h"

#include <string.h>

enum { MAX_MENTIONS = 32, MAX_PAIRED_BYTES = 8192 };

static bool is_in_name(char letter) {
    return text_is_letter(letter) || text_is_digit(letter) || letter == '_';
}

struct span python_name_at(struct span text) {
    size_t length = 0;
    while (length < text.length && is_in_name(text.start[length]))
        length++;
    return (struct span){text.start, length};
}

static struct span after_any(struct span text, const char *letters) {
    while (text.length && *text.start && strchr(letters, *text.start))
        text = span_from(text, 1);
    return text;
}

/* Moves the next name out of `rest`. Lines that are comments and escapes such as \n are skipped. */
static bool next_name(struct span *rest, struct span *name) {
    while (rest->length && !is_in_name(*rest->start)) {
        size_t skipped = *rest->start == '\\' && rest->length > 1 ? 2 : 1;
        if (*rest->start == '\n' && span_starts(after_any(span_from(*rest, 1), " \t"), "#"))
            while (skipped < rest->length && rest->start[skipped] != '\n')
                skipped++;
        *rest = span_from(*rest, skipped);
    }
    *name = python_name_at(*rest);
    *rest = span_from(*rest, name->length);
    return name->length;
}

bool python_may_change_imports(struct span code) {
    struct span previous = {0};
    for (struct span name; next_name(&code, &name); previous = name)
        if (span_among(name, "meta_path path_hooks addsitedir builtins chdir pip ensurepip") ||
            (span_is(previous, "sys") && span_among(name, "path modules as")) ||
            (span_is(previous, "from") && span_is(name, "sys")))
            return true;
    return false;
}

/* Reads `a.b as c, d`. */
static void add_imported(struct arena *arena, struct span *code, struct texts *modules) {
    for (struct span name; modules->count <= MAX_MENTIONS && next_name(code, &name);) {
        texts_add_once(arena, modules, span_copy(arena, name));
        while (code->length && (is_in_name(*code->start) || *code->start == '.' ||
                                *code->start == ' ' || *code->start == '\t'))
            *code = span_from(*code, 1);
        if (!span_starts(*code, ","))
            return;
    }
}

bool python_mentioned_imports(struct arena *arena, struct span code, struct texts *modules) {
    for (struct span name; modules->count <= MAX_MENTIONS && next_name(&code, &name);) {
        bool is_call = span_among(name, "__import__ exec eval");
        if (is_call && !span_starts(code, "('") && !span_starts(code, "(\""))
            return false;
        if (span_among(name, "import from"))
            add_imported(arena, &code, modules);
        else if (span_is(name, "__import__") && next_name(&code, &name))
            texts_add_once(arena, modules, span_copy(arena, name));
    }
    return modules->count <= MAX_MENTIONS;
}

/* Moves `code` past the next string that starts with the name, up to the end of that name. */
static bool next_quoted(struct span *code, const char *name) {
    for (size_t i = 0; i < code->length; i++)
        if ((code->start[i] == '\'' || code->start[i] == '"') &&
            span_starts(span_from(*code, i + 1), name)) {
            *code = span_from(*code, i + 1 + strlen(name));
            return true;
        }
    return false;
}

static bool starts_with_quote(struct span text) {
    return span_starts(text, "'") || span_starts(text, "\"");
}

bool python_quotes_module(struct span code, const char *name) {
    while (next_quoted(&code, name))
        if (starts_with_quote(code) || span_starts(code, "."))
            return true;
    return false;
}

/* The strings that follow each other at the start of the code, joined. */
static const char *joined_strings(struct arena *arena, struct span code) {
    char *joined = arena_allocate(arena, MAX_PAIRED_BYTES);
    size_t length = 0;
    while (joined && starts_with_quote(code)) {
        struct span rest = span_from(code, 1);
        struct span part;
        span_next(&rest, *code.start, &part);
        if (!rest.start || part.length >= MAX_PAIRED_BYTES - length)
            return NULL;
        memcpy(joined + length, part.start, part.length);
        length += part.length;
        code = after_any(rest, " \t\r\n");
    }
    return joined;
}

const char *python_paired_string(struct arena *arena, struct span code, const char *name) {
    while (next_quoted(&code, name)) {
        struct span value = starts_with_quote(code) ? span_from(code, 1) : span_of("");
        if (!span_starts(value, ":") && !span_starts(value, ","))
            continue;
        value = after_any(span_from(value, 1), " \t\r\n");
        if (starts_with_quote(value))
            return joined_strings(arena, value);
    }
    return NULL;
}
