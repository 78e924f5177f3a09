#include "env_probe/parse/node_lock.h"

#include <string.h>

/* A yarn entry repeats its version for each name, so this bounds the memory that a file costs. */
enum { MAX_VERSION = 100 };
enum { MAX_RANGES = 8 };

static void add(struct arena *arena, struct texts *packages, struct span name,
                struct span version) {
    if (name.length && version.length && !span_find(name, " "))
        texts_add(arena, packages,
                  arena_format(arena, "%.*s %.*s", (int)name.length, name.start,
                               (int)version.length, version.start));
}

/* The text before the first of these characters. */
static struct span up_to(struct span text, const char *stops) {
    size_t length = 0;
    while (length < text.length && !strchr(stops, text.start[length]))
        length++;
    return (struct span){text.start, length};
}

/* Splits "name@rest" and "@scope/name@rest". Gives the rest, which may be empty. */
static struct span split_at_sign(struct span text, struct span *name) {
    size_t scope = span_starts(text, "@");
    *name = (struct span){text.start, scope + up_to(span_from(text, scope), "@").length};
    return span_from(text, name->length + (name->length < text.length));
}

static struct span without_opening(struct span text, const char *marks) {
    while (text.length && strchr(marks, *text.start))
        text = span_from(text, 1);
    return text;
}

/* What follows the first `key` in the text. Empty if there is none. */
static struct span after(struct span text, const char *key) {
    const char *found = text.length ? span_find(text, key) : NULL;
    return found ? span_from(text, (size_t)(found - text.start) + strlen(key)) : span_of("");
}

/*
 * An entry is `"node_modules/a": {"version": "1.0.0", ...}`, with the version before any inner
 * object. To parse all of the JSON would take longer than the rest of the brief.
 */
struct texts packages_in_npm_lock(struct arena *arena, struct span text) {
    static const char spaces[] = " \t\r\n:";
    struct texts packages = {0};
    while ((text = after(text, "\"node_modules/")).length) {
        struct span name = up_to(text, "\"");
        text = without_opening(without_opening(span_from(text, name.length), "\""), spaces);
        if (!span_starts(text, "{"))
            continue;
        struct span fields = up_to(span_from(text, 1), "{}");
        struct span version = without_opening(after(fields, "\"version\""), spaces);
        add(arena, &packages, name, up_to(without_opening(version, "\""), "\""));
        text = span_from(text, fields.length);
    }
    return packages;
}

/* Whether the line is a key under `packages:`, which a file of several documents has in each. */
static bool is_pnpm_package(struct span line, bool *is_in_packages) {
    if (line.length && !text_is_space(*line.start))
        *is_in_packages = span_starts(line, "packages:");
    return *is_in_packages && span_starts(line, "  ") && !span_starts(line, "   ");
}

/* Under `packages:` the keys are such as `'@scope/a@1.0.0':`, or `/a@1.0.0(peer@2.0.0):`. */
struct texts packages_in_pnpm_lock(struct arena *arena, struct span text) {
    struct texts packages = {0};
    bool is_in_packages = false;
    for (struct span line, name; span_next(&text, '\n', &line);) {
        if (!is_pnpm_package(line, &is_in_packages))
            continue;
        struct span key = span_trim(up_to(without_opening(line, " '\"/"), "('\""));
        key.length -= span_ends(key, ":");
        struct span version = split_at_sign(key, &name);
        add(arena, &packages, name, version);
    }
    return packages;
}

/* An entry starts `"a@^1", a@^1.2:`. Below it is `version "1.2.3"`, or `version: 1.2.3`. */
struct texts packages_in_yarn_lock(struct arena *arena, struct span text) {
    static const char key[] = "  version";
    struct texts packages = {0};
    struct span heading = span_of("");
    for (struct span line, name, request; span_next(&text, '\n', &line);) {
        if (line.length && !text_is_space(*line.start))
            heading = line;
        if (!span_starts(line, key))
            continue;
        struct span version = span_unquote(without_opening(span_from(line, strlen(key)), ":"));
        version = up_to(version, " ");
        /* An alias shares the entry of the package that it stands for, under another name. */
        while (version.length <= MAX_VERSION && span_next(&heading, ',', &request))
            if (split_at_sign(without_opening(request, " \""), &name).length)
                add(arena, &packages, name, version);
    }
    return packages;
}

/* Its trailing commas are not JSON, but each package has one line: `"a": ["a@1.0.0", ...],`. */
struct texts packages_in_bun_lock(struct arena *arena, struct span text) {
    static const char between[] = "\": [\"";
    struct texts packages = {0};
    for (struct span line, real_name; span_next(&text, '\n', &line);) {
        line = without_opening(line, " \"");
        struct span name = up_to(line, "\""), rest = span_from(line, name.length);
        if (span_starts(rest, between))
            add(arena, &packages, name,
                split_at_sign(up_to(span_from(rest, strlen(between)), "\""), &real_name));
    }
    return packages;
}

/* The lines from here on that start with `indent`. */
static struct span lines_within(struct span text, const char *indent) {
    struct span rest = text, line, block = {text.start, 0};
    while (span_next(&rest, '\n', &line) && span_starts(line, indent))
        block.length = (size_t)(line.start - text.start) + line.length;
    return block;
}

const char *node_range_in_npm_lock(struct arena *arena, struct span text, const char *name) {
    struct span entry = after(text, arena_format(arena, "\n    \"node_modules/%s\": {", name));
    struct span engines = after(lines_within(after(entry, "\n"), "      "), "\"engines\": {");
    struct span range = up_to(after(up_to(engines, "}"), "\"node\": \""), "\"");
    return range.length ? span_copy(arena, range) : NULL;
}

const char *node_range_in_pnpm_lock(struct arena *arena, struct span text, const char *name) {
    const char *key = arena_format(arena, "%s@", name);
    struct texts ranges = {0};
    bool is_in_packages = false;
    for (struct span line; span_next(&text, '\n', &line);) {
        if (!is_pnpm_package(line, &is_in_packages) ||
            !span_starts(without_opening(line, " '/"), key))
            continue;
        struct span engines = up_to(after(lines_within(text, "    "), "engines: {"), "}");
        struct span range = span_unquote(up_to(after(engines, "node: "), ","));
        if (!range.length || ranges.count == MAX_RANGES)
            return NULL;
        texts_add(arena, &ranges, span_copy(arena, range));
    }
    return ranges.count ? texts_join(arena, &ranges, " || ") : NULL;
}
