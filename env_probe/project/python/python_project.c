#include "env_probe/project/python/python_project.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/parse/ini.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_NAME = 64, MAX_PACKAGES = 500, MAX_ENTRIES = 5000, MAX_FOLDERS = 30, MAX_INCLUDES = 8 };

/* Those for tests come first: the ones for development often bring far more than tests need. */
static const char *const set_names[] = {"test", "tests",   "testing",
                                        "dev",  "develop", "development"};
/* Each %s stands for one of those names. */
static const char *const file_patterns[] = {
    "requirements-%s.txt", "requirements_%s.txt", "%s-requirements.txt",
    "%s_requirements.txt", "requirements/%s.txt", "%s/requirements.txt",
};

struct reading {
    struct probe *probe;
    const struct checkout *checkout;
    const char *script, *config; /* setup.py and setup.cfg */
    struct python_project found;
};

static bool is_in_name(char letter) {
    return text_is_letter(letter) || text_is_digit(letter) || (letter && strchr("._-", letter));
}

/* Skips options, paths and URLs, and what a marker may leave out on this machine. */
static void add_requirement(struct arena *arena, struct texts *names, struct span line) {
    line = span_trim(line);
    struct span name = {line.start, 0};
    while (name.length < line.length && is_in_name(name.start[name.length]))
        name.length++;
    struct span rest = span_from(line, name.length);
    if (name.length && name.length <= MAX_NAME && text_is_letter(*name.start) &&
        (!rest.length || strchr(" \t[(<>=!~#", *rest.start)) && !span_find(rest, ";") &&
        !span_find(rest, "@") && names->count < MAX_PACKAGES)
        texts_add_once(arena, names, python_dist_name(arena, name));
}

static void add_requirements(struct reading *reading, struct texts *names, struct texts lines) {
    for (size_t i = 0; i < lines.count; i++)
        add_requirement(&reading->probe->arena, names, span_of(lines.items[i]));
}

/* Adds a list of pyproject.toml, with the extras of the project itself that it names. */
static void add_list(struct reading *reading, struct texts *names, const char *key) {
    struct arena *arena = &reading->probe->arena;
    struct python_project *found = &reading->found;
    struct texts lines = toml_values(arena, &found->settings, key);
    add_requirements(reading, names, lines);
    for (size_t i = 0; i < lines.count && i < MAX_PACKAGES; i++) {
        const char *line = lines.items[i], *extra = strchr(line, '[');
        found->has_limits |= strpbrk(line, "<~![;@") || strstr(line, "==");
        if (extra &&
            text_among(found->name,
                       python_dist_name(arena, (struct span){line, (size_t)(extra - line)})))
            add_requirements(reading, names,
                             toml_values(arena, &found->settings,
                                         arena_format(arena, "project.optional-dependencies.%.*s",
                                                      (int)strcspn(extra + 1, ",]"), extra + 1)));
    }
}

/* Adds the packages of the first set in the table that has a usual name, and returns that name. */
static const char *add_set(struct reading *reading, const char *table) {
    struct arena *arena = &reading->probe->arena;
    const struct toml *settings = &reading->found.settings;
    for (size_t i = 0; i < COUNT_OF(set_names); i++) {
        const char *key = arena_format(arena, "%s.%s", table, set_names[i]);
        if (toml_has(settings, key)) {
            add_list(reading, &reading->found.packages, key);
            return set_names[i];
        }
    }
    return NULL;
}

/*
 * setup.py is code, so only a literal key counts. pip merely warns of an extra that is not there.
 */
static const char *setuptools_extra(struct reading *reading) {
    struct arena *arena = &reading->probe->arena;
    const char *script = text_has_any_case(reading->script, "extras") ? reading->script : "";
    for (size_t i = 0; i < COUNT_OF(set_names); i++)
        if (ini_value(span_of(reading->config), "options.extras_require", set_names[i]).start ||
            strstr(script, arena_format(arena, "\"%s\":", set_names[i])) ||
            strstr(script, arena_format(arena, "'%s':", set_names[i])))
            return set_names[i];
    return NULL;
}

static bool add_file(struct reading *reading, const char *name) {
    struct arena *arena = &reading->probe->arena;
    const char *text = checkout_read(reading->probe, reading->checkout, name);
    /* One hash makes pip ask for hashes of all else on the line, which a checkout cannot have. */
    if (!*text || (reading->found.is_installable && strstr(text, "--hash=")))
        return false;
    texts_add(arena, &reading->found.requirement_files, name);
    struct texts lines = texts_split(arena, text, '\n');
    add_requirements(reading, &reading->found.packages, lines);
    for (size_t i = 0, included = 0; i < lines.count && included < MAX_INCLUDES; i++) {
        if (!span_starts(span_of(lines.items[i]), "-r"))
            continue;
        const char *file =
            lines.items[i] + strlen("-r") + strspn(lines.items[i] + strlen("-r"), " ");
        const char *path = arena_format(arena, "%.*s%.*s", (int)(path_base(name) - name), name,
                                        (int)strcspn(file, " \t\r"), file);
        add_requirements(
            reading, &reading->found.packages,
            texts_split(arena, checkout_read(reading->probe, reading->checkout, path), '\n'));
        included++;
    }
    return true;
}

static void add_file_for_tests(struct reading *reading) {
    for (size_t i = 0; i < COUNT_OF(set_names); i++)
        for (size_t j = 0; j < COUNT_OF(file_patterns); j++) {
            const char *pattern = file_patterns[j];
            const char *gap = strstr(pattern, "%s");
            if (add_file(reading,
                         arena_format(&reading->probe->arena, "%.*s%s%s", (int)(gap - pattern),
                                      pattern, set_names[i], gap + 2)))
                return;
        }
}

/* Poetry's own tables have a key for each package. It installs every group by default. */
static void add_poetry_packages(struct reading *reading, struct texts *names, const char *table) {
    struct arena *arena = &reading->probe->arena;
    const struct toml *settings = &reading->found.settings;
    table = arena_format(arena, "tool.poetry.%s", table);
    struct texts own = toml_names(arena, settings, table);
    for (size_t i = 0; i < own.count && i < MAX_PACKAGES; i++)
        /* A table of options may make the package optional. */
        if (strcmp(own.items[i], "python") != 0 &&
            toml_value(settings, arena_format(arena, "%s.%s", table, own.items[i])))
            add_requirement(arena, names, span_of(own.items[i]));
}

static void read_packages(struct reading *reading) {
    struct python_project *found = &reading->found;
    add_list(reading, &found->dependencies, "project.dependencies");
    add_poetry_packages(reading, &found->dependencies, "dependencies");
    add_poetry_packages(reading, &found->poetry_tools, "group.test.dependencies");
    if (!found->poetry_tools.count) {
        add_poetry_packages(reading, &found->poetry_tools, "group.dev.dependencies");
        add_poetry_packages(reading, &found->poetry_tools, "dev-dependencies");
    }
    add_requirements(reading, &found->packages, found->dependencies);
    found->extra = add_set(reading, "project.optional-dependencies");
    if (!found->extra)
        found->extra = setuptools_extra(reading);
    /* An extra that brings pytest is enough. */
    if (!texts_has(&found->packages, "pytest"))
        found->group = add_set(reading, "dependency-groups");
    if (!found->is_installable || !toml_has(&found->settings, "project.dependencies"))
        (void)add_file(reading, "requirements.txt");
    bool has_set = found->extra || found->group;
    bool is_for_tests = span_starts(span_of(found->extra ? found->extra : ""), "test");
    if (!has_set || (!is_for_tests && !texts_has(&found->packages, "pytest")))
        add_file_for_tests(reading);
}

static struct texts names_in(struct reading *reading, const char *name) {
    const char *folder = NULL;
    struct texts names = {0};
    if (checkout_file(reading->probe, reading->checkout, reading->checkout->directory, name,
                      SYS_DIRECTORY, &folder) == 0)
        (void)file_list(reading->probe->real, folder, MAX_ENTRIES, &names);
    return names;
}

/* The paths of the entries that may be folders: those without a dot. */
static struct texts folders_in(struct reading *reading, const char *name) {
    struct texts names = names_in(reading, name), folders = {0};
    for (size_t i = 0; i < names.count && folders.count < MAX_FOLDERS; i++)
        if (!strchr(names.items[i], '.'))
            texts_add(&reading->probe->arena, &folders,
                      arena_format(&reading->probe->arena, "%s/%s", name, names.items[i]));
    return folders;
}

static bool has_test_files(struct reading *reading, const char *folder) {
    struct texts names = names_in(reading, folder);
    for (size_t i = 0; i < names.count; i++) {
        struct span file = span_of(names.items[i]);
        if (span_ends(file, "_test.py") || (span_starts(file, "test_") && span_ends(file, ".py")))
            return true;
    }
    return false;
}

static bool has_tests_below(struct reading *reading, const char *folder) {
    struct texts inner = folders_in(reading, folder);
    for (size_t i = 0; i < inner.count; i++)
        if (has_test_files(reading, inner.items[i]))
            return true;
    return has_test_files(reading, folder);
}

static bool has_tests_in_a_package(struct reading *reading, const char *home) {
    struct arena *arena = &reading->probe->arena;
    struct texts packages = folders_in(reading, home);
    for (size_t i = 0; i < packages.count; i++)
        if (checkout_has_file(reading->probe, reading->checkout,
                              arena_format(arena, "%s/__init__.py", packages.items[i])) &&
            has_test_files(reading, arena_format(arena, "%s/tests", packages.items[i])))
            return true;
    return false;
}

static void find_tests(struct reading *reading) {
    struct probe *probe = reading->probe;
    const struct checkout *checkout = reading->checkout;
    struct python_project *found = &reading->found;
    const char *folder = checkout_first(probe, checkout, "tests test testing", SYS_DIRECTORY);
    bool names_its_tests = toml_has(&found->settings, "tool.pytest.ini_options.testpaths") ||
                           toml_has(&found->settings, "tool.pytest.testpaths") ||
                           strstr(reading->config, "testpaths") ||
                           strstr(checkout_read(probe, checkout, "pytest.ini"), "testpaths") ||
                           strstr(checkout_read(probe, checkout, "tox.ini"), "testpaths");
    found->has_tests = true;
    if (names_its_tests || has_test_files(reading, "."))
        return;
    /* Left to search alone, pytest would also import examples, benchmarks and vendored code. */
    if (folder && (found->is_installable || has_tests_below(reading, folder)))
        found->tests = folder;
    else
        found->tests = checkout_first(probe, checkout, "tests.py test.py", SYS_REGULAR);
    found->has_tests = found->tests || texts_has(&found->packages, "pytest") ||
                       toml_has(&found->settings, "tool.pytest") ||
                       has_tests_in_a_package(reading, ".") ||
                       has_tests_in_a_package(reading, "src");
}

const char *python_project_home_of(struct probe *probe, const struct checkout *checkout,
                                   const char *module) {
    static const char *const homes[] = {".", "src", "lib", "python"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *path = arena_format(&probe->arena, "%s/%s", homes[i], module);
        /* Only below src is a folder without __init__.py likely to be a package. */
        if (checkout_has_file(probe, checkout, arena_format(&probe->arena, "%s.py", path)) ||
            checkout_has_file(probe, checkout,
                              arena_format(&probe->arena, "%s/__init__.py", path)) ||
            (strcmp(homes[i], "src") == 0 && checkout_has_folder(probe, checkout, path)))
            return homes[i];
    }
    return NULL;
}

static bool is_installable(struct reading *reading) {
    const struct python_project *found = &reading->found;
    const struct toml *settings = &found->settings;
    if (text_is(toml_value(settings, "tool.poetry.package-mode"), "false") ||
        text_is(toml_value(settings, "tool.uv.package"), "false"))
        return false;
    if (*reading->script || (toml_has(settings, "build-system") && found->name))
        return true;
    /* pip then falls back on setuptools, which refuses a folder of loose scripts. */
    return found->name &&
           (toml_has(settings, "project.version") || toml_has(settings, "project.dynamic")) &&
           (toml_has(settings, "tool.setuptools") ||
            checkout_has_folder(reading->probe, reading->checkout, "src") ||
            python_project_home_of(reading->probe, reading->checkout, found->name));
}

static const char *name_of(struct reading *reading) {
    const struct toml *settings = &reading->found.settings;
    const char *given = toml_value(settings, "project.name");
    given = given ? given : toml_value(settings, "tool.poetry.name");
    struct span name =
        given ? span_of(given) : ini_value(span_of(reading->config), "metadata", "name");
    return name.length <= MAX_NAME && span_is_word(name, "._-")
               ? python_dist_name(&reading->probe->arena, name)
               : NULL;
}

struct python_project python_project_of(struct probe *probe, const struct checkout *checkout) {
    if (!checkout_first(probe, checkout,
                        "pyproject.toml setup.py requirements.txt requirements-dev.txt pytest.ini",
                        SYS_REGULAR))
        return (struct python_project){0};
    struct reading reading = {probe,
                              checkout,
                              checkout_read(probe, checkout, "setup.py"),
                              checkout_read(probe, checkout, "setup.cfg"),
                              {.is_there = true}};
    struct python_project *found = &reading.found;
    found->settings =
        toml_parse(&probe->arena, span_of(checkout_read(probe, checkout, "pyproject.toml")));
    found->name = name_of(&reading);
    found->is_installable = is_installable(&reading);
    read_packages(&reading);
    find_tests(&reading);
    return *found;
}
