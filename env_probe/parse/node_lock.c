#include "env_probe/parse/node_lock.h"

#include <string.h>

#include "env_probe/base/json.h"

/* A yarn entry repeats its version for each name, so this bounds the memory that a file costs. */
enum { MAX_VERSION = 100 };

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

struct texts packages_in_npm_lock(struct arena *arena, struct span text) {
    static const char folder[] = "node_modules/";
    struct texts packages = {0};
    const char *problem = NULL, *path = NULL;
    json_t *lock = parse_json_text(arena, text, &problem);
    json_t *entries = value_at(lock, "packages");
    for (json_t *entry; (entry = member_taken_from(arena, entries, &path)); json_decref(entry)) {
        const char *version = text_at(entry, "version");
        size_t start = span_starts(span_of(path), folder) ? strlen(folder) : 0;
        if (version && strstr(path, folder))
            add(arena, &packages, span_of(path + start), span_of(version));
    }
    json_decref(lock);
    return packages;
}

/* Under `packages:` the keys are such as `'@scope/a@1.0.0':`, or `/a@1.0.0(peer@2.0.0):`. */
struct texts packages_in_pnpm_lock(struct arena *arena, struct span text) {
    struct texts packages = {0};
    bool is_in_packages = false;
    for (struct span line, name; span_next(&text, '\n', &line);) {
        if (line.length && !text_is_space(*line.start))
            is_in_packages = span_starts(line, "packages:");
        if (!is_in_packages || !span_starts(line, "  ") || span_starts(line, "   "))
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
