/* The sets in which a project lists packages: extras, groups and requirements files. */
#include "env_probe/project/python/packages.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/parse/ini.h"
#include "env_probe/project/project.h"
#include "env_probe/read/path.h"

enum { MAX_REQUIREMENT = 48, MAX_NAMES = 500, MAX_NAMED = 20, MAX_SETS = 48, MAX_ASKED = 12 };

static struct arena *arena_of(struct choice choice) {
    return &choice.manifest->probe->arena;
}

/* The package of a requirement; NULL for an option, a path, a URL or a comment. */
static const char *package_in(struct arena *arena, struct span line) {
    struct span name = {line.start, 0};
    while (name.length < line.length &&
           span_is_word((struct span){line.start + name.length, 1}, "._-"))
        name.length++;
    bool ends_well = name.length == line.length || strchr(" \t[(<>=!~#;", line.start[name.length]);
    return name.length && name.length <= MAX_REQUIREMENT && text_is_letter(*name.start) && ends_well
               ? python_dist_name(arena, name)
               : NULL;
}

/* False if it was done before, so that sets which include each other end. */
static bool covers(struct choice choice, const char *kind, const char *name) {
    struct texts *covered = &choice.packages->covered;
    const char *key = arena_format(arena_of(choice), "%s %s", kind, name);
    if (covered->count == MAX_SETS || texts_has(covered, key))
        return false;
    texts_add(arena_of(choice), covered, key);
    return true;
}

static void ask_for(struct choice choice, struct texts *list, const char *name) {
    if (list->count < MAX_ASKED)
        texts_add_once(arena_of(choice), list, name);
}

/* setup.py is code, so only a literal key counts, with the strings of a list right after it. */
static bool setup_extra(struct choice choice, const char *name, struct texts *requirements) {
    struct arena *arena = arena_of(choice);
    const char *script = choice.manifest->script;
    const char *const forms[] = {
        arena_format(arena, "\"%s\":", name),    arena_format(arena, "'%s':", name),
        arena_format(arena, "[\"%s\"] =", name), arena_format(arena, "['%s'] =", name),
        arena_format(arena, " %s=[", name),
    };
    const char *at = NULL;
    for (size_t i = 0; i < COUNT_OF(forms) && !at && text_has_any_case(script, "extra"); i++)
        at = strstr(script, forms[i]);
    if (!at)
        return false;
    at += strcspn(at, ":=") + 1;
    at += strspn(at, " ");
    /* A list of Python strings is an array in TOML too. */
    struct toml list = toml_parse(arena, span_of(arena_format(arena, "a=%.4000s", at)));
    if (*at == '[')
        *requirements = toml_values(arena, &list, "a");
    return true;
}

static bool extra_of(struct choice choice, const char *name, struct texts *requirements) {
    struct arena *arena = arena_of(choice);
    const struct python_manifest *manifest = choice.manifest;
    const char *const keys[] = {
        arena_format(arena, "project.optional-dependencies.%s", name),
        arena_format(arena, "tool.poetry.extras.%s", name),
        arena_format(arena, "tool.setuptools.dynamic.optional-dependencies.%s", name),
        arena_format(arena,
                     "tool.hatch.metadata.hooks.uv-dynamic-versioning.optional-dependencies.%s",
                     name),
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (toml_has(&manifest->settings, keys[i])) {
            *requirements = toml_values(arena, &manifest->settings, keys[i]);
            return true;
        }
    *requirements = ini_lines(arena, span_of(manifest->config), "options.extras_require", name);
    return requirements->count || setup_extra(choice, name, requirements);
}

/* The versions that a requirement allows, such as ">=1,<2"; or "". */
static const char *limit_in(struct arena *arena, const char *line) {
    const char *text = arena_copy(arena, line, strcspn(line, "#@;\\"));
    text += strcspn(text, "<>=!~");
    return span_copy(arena, span_trim((struct span){text, strcspn(text, ")-")}));
}

static void count_package(struct choice choice, const char *name, struct span line) {
    struct arena *arena = arena_of(choice);
    struct python_packages *packages = choice.packages;
    const char *limit = limit_in(arena, span_copy(arena, line));
    texts_add_once(arena, &packages->names, name);
    if (*limit && packages->limits.count < MAX_NAMES) {
        texts_add(arena, &packages->limited, name);
        texts_add(arena, &packages->limits, limit);
    }
}

/* NOLINTBEGIN(misc-no-recursion): `covers` bounds it. */

/* Counts the extras in the brackets of a requirement on the project itself. */
static void count_own_extras(struct choice choice, struct span line) {
    const char *bracket = span_find(line, "[");
    if (!bracket)
        return;
    struct span name, rest = {bracket + 1, strcspn(bracket + 1, "]")};
    while (choice.packages->covered.count < MAX_SETS && span_next(&rest, ',', &name)) {
        const char *extra = span_copy(arena_of(choice), span_trim(name));
        struct texts requirements = {0};
        if (covers(choice, "extra", extra) && extra_of(choice, extra, &requirements))
            choice_count(choice, requirements);
    }
}

void choice_count(struct choice choice, struct texts requirements) {
    struct python_packages *packages = choice.packages;
    for (size_t i = 0; i < requirements.count && packages->names.count < MAX_NAMES; i++) {
        struct span line = span_trim(span_of(requirements.items[i]));
        const char *name = package_in(arena_of(choice), line);
        if (!name)
            continue;
        packages->has_pytest |= text_is(name, "pytest") || span_starts(span_of(name), "pytest_");
        if (text_is(choice.manifest->name, name))
            count_own_extras(choice, line);
        else if (!span_find(line, ";")) /* A marker may leave it out on this machine. */
            count_package(choice, name, line);
    }
}

static void count_group(struct choice choice, const char *name) {
    struct arena *arena = arena_of(choice);
    const struct toml *settings = &choice.manifest->settings;
    const char *key = arena_format(arena, "dependency-groups.%s", name);
    choice_count(choice, toml_values(arena, settings, key));
    struct texts others =
        toml_values(arena, settings, arena_format(arena, "%s.include-group", key));
    for (size_t i = 0; i < others.count; i++)
        if (covers(choice, "group", others.items[i]))
            count_group(choice, others.items[i]);
}

static void count_file(struct choice choice, const char *path, const char *text) {
    struct arena *arena = arena_of(choice);
    struct texts lines = texts_split(arena, text, '\n');
    choice.packages->has_hashes |= strstr(text, "--hash=") != NULL;
    choice_count(choice, lines);
    for (size_t i = 0; i < lines.count && choice.packages->covered.count < MAX_SETS; i++) {
        const char *line = span_trim(span_of(lines.items[i])).start;
        if (!span_starts(span_of(line), "-r"))
            continue;
        line += strspn(line + 2, " ") + 2;
        const char *other = arena_format(arena, "%.*s%.*s", (int)(path_base(path) - path), path,
                                         (int)strcspn(line, " \t\r"), line);
        if (covers(choice, "file", other))
            count_file(choice, other,
                       checkout_read(choice.manifest->probe, &choice.manifest->checkout, other));
    }
}
/* NOLINTEND(misc-no-recursion) */

/* The requirement without spaces and marker, if nothing in it could be prose; else NULL. */
static const char *plain_requirement(struct arena *arena, const char *line) {
    struct texts words = texts_split(arena, arena_copy(arena, line, strcspn(line, ";#")), ' ');
    const char *text = texts_join(arena, &words, "");
    const char *limits = text + strcspn(text, "<>=!~");
    bool is_spaced_name =
        words.count > 1 && !strpbrk(words.items[0], "<>=!~[") && !strchr("<>=!~[", *words.items[1]);
    return strlen(text) <= MAX_REQUIREMENT && span_is_word(span_of(text), "._-[],<>=!~*") &&
                   !is_spaced_name && !limits[strspn(limits, "0123456789.,<>=!~*abrc")]
               ? text
               : NULL;
}

static const char *requirement_in(const struct python_manifest *manifest, const char *file,
                                  const char *package) {
    struct arena *arena = &manifest->probe->arena;
    struct span rest = span_of(checkout_read(manifest->probe, &manifest->checkout, file)), line;
    for (size_t i = 0; i < MAX_NAMES && span_next(&rest, '\n', &line); i++) {
        line = span_trim(line);
        if (text_is(package_in(arena, line), package))
            return plain_requirement(
                arena, arena_copy(arena, line.start, strcspn(span_copy(arena, line), "\\")));
    }
    return NULL;
}

const char *python_requirement_of(const struct python_manifest *manifest, const char *package) {
    static const char *const folders[] = {".", "requirements", "docs", "tests"};
    struct arena *arena = &manifest->probe->arena;
    const char *name = python_dist_name(arena, span_of(package)), *found = NULL;
    size_t opened = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct texts files = python_names_in(manifest, folders[i]);
        for (size_t j = 0; j < files.count && !found && opened < MAX_ASKED; j++) {
            const char *path = arena_format(arena, "%s/%s", folders[i], files.items[j]);
            if (!strstr(path, "requirements") || !span_ends(span_of(path), ".txt"))
                continue;
            opened++;
            found = requirement_in(manifest, path, name);
        }
    }
    return found;
}

bool choice_name(struct choice choice, struct texts requirements) {
    struct arena *arena = arena_of(choice);
    struct python_packages *packages = choice.packages;
    bool has_all = true;
    for (size_t i = 0; i < requirements.count && i < MAX_NAMES; i++) {
        const char *line = requirements.items[i];
        const char *name = package_in(arena, span_of(line));
        if (name && (texts_has(&packages->names, name) || text_is(choice.manifest->name, name)))
            continue;
        const char *plain = name && !strchr(line, ';') ? plain_requirement(arena, line) : NULL;
        if (!plain || packages->named.count == MAX_NAMED) {
            has_all = false;
            continue;
        }
        texts_add(arena, &packages->named, plain);
        choice_count(choice, (struct texts){&plain, 1, 1});
    }
    return has_all;
}

bool choice_add_extra(struct choice choice, const char *name) {
    struct texts requirements = {0};
    if (!project_word(name) || !extra_of(choice, name, &requirements))
        return false;
    if (covers(choice, "extra", name)) {
        ask_for(choice, &choice.packages->extras, name);
        choice_count(choice, requirements);
    }
    return true;
}

struct texts choice_poetry_table(struct choice choice, const char *table) {
    struct arena *arena = arena_of(choice);
    const struct toml *settings = &choice.manifest->settings;
    table = arena_format(arena, "tool.poetry.%s", table);
    struct texts names = toml_names(arena, settings, table), needed = {0};
    for (size_t i = 0; i < names.count && i < MAX_NAMES; i++)
        /* A table of options may make the package optional. */
        if (!text_is(names.items[i], "python") &&
            toml_value(settings, arena_format(arena, "%s.%s", table, names.items[i])))
            texts_add(arena, &needed, names.items[i]);
    return needed;
}

/* What the managers' own tables, which are older than [dependency-groups], have for a group. */
static struct texts managers_group(struct choice choice, const char *name) {
    struct arena *arena = arena_of(choice);
    const struct toml *settings = &choice.manifest->settings;
    struct texts found =
        choice_poetry_table(choice, arena_format(arena, "group.%s.dependencies", name));
    if (!found.count)
        found =
            toml_values(arena, settings, arena_format(arena, "tool.pdm.dev-dependencies.%s", name));
    if (!found.count && text_is(name, "dev"))
        found = choice_poetry_table(choice, "dev-dependencies");
    if (!found.count && text_is(name, "dev"))
        found = toml_values(arena, settings, "tool.uv.dev-dependencies");
    return found;
}

bool choice_add_group(struct choice choice, const char *name, bool is_default) {
    if (!project_word(name))
        return false;
    bool is_standard = toml_has(&choice.manifest->settings,
                                arena_format(arena_of(choice), "dependency-groups.%s", name));
    struct texts others = managers_group(choice, name);
    if (!is_standard && !others.count)
        return false;
    if (!covers(choice, "group", name))
        return true;
    bool is_for_pip = choice.packages->owner == OWNER_PIP;
    if (!is_default && (is_standard || !is_for_pip))
        ask_for(choice, &choice.packages->groups, name);
    count_group(choice, name);
    if (is_for_pip)
        (void)choice_name(choice, others);
    else
        choice_count(choice, others);
    return true;
}

bool choice_add_file(struct choice choice, const char *path) {
    const struct python_manifest *manifest = choice.manifest;
    const char *text =
        project_word(path) ? checkout_read(manifest->probe, &manifest->checkout, path) : "";
    if (*text && covers(choice, "file", path)) {
        ask_for(choice, &choice.packages->files, path);
        count_file(choice, path, text);
    }
    return *text;
}
