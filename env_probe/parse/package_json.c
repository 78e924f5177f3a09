#include "env_probe/parse/package_json.h"

#include <string.h>

#include "env_probe/base/glob.h"
#include "env_probe/base/json.h"

enum { MAX_DEPENDENCIES = 500, MAX_PATTERNS = 1000, MAX_PATTERN = 200 };
enum { MAX_SCRIPTS = 500, MAX_SCRIPT_NAME = 64 };

static const char *copy_of(struct arena *arena, const json_t *value) {
    return json_is_string(value) ? span_copy(arena, span_of(json_string_value(value))) : NULL;
}

static const char *copy_at(struct arena *arena, const json_t *object, const char *key) {
    return copy_of(arena, value_at(object, key));
}

static struct texts required_names(struct arena *arena, json_t *package, const char *key) {
    struct texts all = keys_taken_from(arena, value_at(package, key)), names = {0};
    const json_t *optional = value_at(package, "optionalDependencies");
    for (size_t i = 0; i < all.count && names.count < MAX_DEPENDENCIES; i++) {
        const char *name = all.items[i];
        /* People write comments as dependencies with names such as "//". */
        bool is_name = span_is_word(span_of(name), "@/._-") && !strchr("/.", *name);
        if (is_name && !strstr(name, "..") && !value_at(optional, name))
            texts_add(arena, &names, name);
    }
    return names;
}

static void read_scripts(struct arena *arena, json_t *scripts, struct package_json *package) {
    const char *name = NULL;
    for (json_t *script; (script = member_taken_from(arena, scripts, &name)); json_decref(script))
        if (json_is_string(script) && strlen(name) <= MAX_SCRIPT_NAME &&
            package->scripts.count < MAX_SCRIPTS) {
            texts_add(arena, &package->script_names, name);
            texts_add(arena, &package->scripts, copy_of(arena, script));
        }
}

static const json_t *exported_entry(const json_t *exports) {
    static const char *const ways_down[] = {".", "node", "import", "require", "default"};
    while (json_is_object(exports)) {
        const json_t *inner = NULL;
        for (size_t i = 0; i < COUNT_OF(ways_down) && !inner; i++)
            inner = value_at(exports, ways_down[i]);
        exports = inner;
    }
    return exports;
}

/* A field of devEngines is one choice, or a list of them. */
static const json_t *first_choice(const json_t *dev_engines, const char *key) {
    const json_t *value = value_at(dev_engines, key);
    return json_is_array(value) ? json_array_get(value, 0) : value;
}

static void read_engines(struct arena *arena, const json_t *json, struct package_json *package) {
    const json_t *dev_engines = value_at(json, "devEngines");
    const json_t *runtime = first_choice(dev_engines, "runtime");
    package->has_dev_engines = dev_engines;
    package->pnpm_range = copy_at(arena, value_at(json, "engines"), "pnpm");
    package->node_range = copy_at(arena, value_at(json, "engines"), "node");
    package->fetches_node = text_is(text_at(runtime, "onFail"), "download");
    if (text_is(text_at(runtime, "name"), "node") && text_at(runtime, "version"))
        package->node_range = copy_at(arena, runtime, "version");

    const char *pinned = text_at(json, "packageManager"); /* Such as "pnpm@9.1.0+sha512.ab". */
    const char *at = pinned ? strchr(pinned, '@') : NULL;
    if (pinned) {
        package->manager = arena_copy(arena, pinned, strcspn(pinned, "@"));
        package->manager_version = at ? arena_copy(arena, at + 1, strcspn(at + 1, "+")) : NULL;
        return;
    }
    const json_t *manager = first_choice(dev_engines, "packageManager");
    package->manager = copy_at(arena, manager, "name");
    package->manager_range = copy_at(arena, manager, "version");
}

static void add_pattern(struct arena *arena, struct texts *patterns, struct span pattern) {
    if (pattern.length && pattern.length <= MAX_PATTERN && patterns->count < MAX_PATTERNS)
        texts_add(arena, patterns, span_copy(arena, pattern));
}

struct package_json package_json_parse(struct arena *arena, struct span text) {
    const char *problem = NULL;
    json_t *json = parse_json_text(arena, span_trim(text), &problem);
    struct package_json package = {.is_valid = json_is_object(json)};
    package.name = copy_at(arena, json, "name");
    package.version = copy_at(arena, json, "version");
    package.entry = copy_of(arena, exported_entry(value_at(json, "exports")));
    if (!package.entry)
        package.entry = copy_at(arena, json, "main");
    package.dependencies = required_names(arena, json, "dependencies");
    package.dev_dependencies = required_names(arena, json, "devDependencies");
    read_scripts(arena, value_at(json, "scripts"), &package);
    read_engines(arena, json, &package);
    const json_t *patterns = value_at(json, "workspaces");
    if (json_is_object(patterns))
        patterns = value_at(patterns, "packages");
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (json_is_string(json_array_get(patterns, i)))
            add_pattern(arena, &package.workspaces,
                        span_of(json_string_value(json_array_get(patterns, i))));
    json_decref(json);
    return arena->out_of_memory ? (struct package_json){0} : package;
}

const char *package_json_script(const struct package_json *package, const char *name) {
    for (size_t i = 0; i < package->scripts.count; i++)
        if (text_is(package->script_names.items[i], name))
            return package->scripts.items[i];
    return NULL;
}

struct texts pnpm_workspace_patterns(struct arena *arena, struct span text) {
    struct texts patterns = {0};
    bool is_in_list = false;
    text = span_trim(text);
    for (struct span line, code, item; span_next(&text, '\n', &line);) {
        if (!span_next(&line, '#', &code) || !span_trim(code).length)
            continue;
        if (!text_is_space(*code.start) && *code.start != '-') {
            is_in_list = span_next(&code, ':', &item) && span_is(span_unquote(item), "packages");
            if (!code.start)
                continue;
        }
        code = span_trim(code);
        if (span_starts(code, "-") || span_starts(code, "["))
            code = span_from(code, 1);
        code.length -= span_ends(code, "]");
        while (is_in_list && span_next(&code, ',', &item))
            add_pattern(arena, &patterns, span_unquote(item));
    }
    return patterns;
}

/* Moves the next name out of a path, past any "." and any extra slash. */
static bool next_name(struct span *path, struct span *name) {
    while (span_next(path, '/', name))
        if (name->length && !span_is(*name, "."))
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): only the first ** recurses; a later one takes all the rest. */
static bool path_matches(struct span pattern, struct span path, bool may_recurse) {
    struct span wanted, name;
    while (next_name(&pattern, &wanted)) {
        if (span_is(wanted, "**")) {
            while (may_recurse && !path_matches(pattern, path, false))
                if (!next_name(&path, &name))
                    return false;
            return true;
        }
        if (!next_name(&path, &name) || !glob_matches(wanted, name))
            return false;
    }
    return !next_name(&path, &name);
}

bool workspace_includes(const struct texts *patterns, const char *folder) {
    bool is_included = false;
    for (size_t i = 0; i < patterns->count; i++) {
        bool excludes = *patterns->items[i] == '!';
        if (!path_matches(span_of(patterns->items[i] + excludes), span_of(folder), true))
            continue;
        if (excludes)
            return false;
        is_included = true;
    }
    return is_included;
}
