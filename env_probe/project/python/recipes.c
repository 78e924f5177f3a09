/* What a project's own runners and CI install before they test. Only the plain forms are read. */
#include "env_probe/project/python/packages.h"

#include <string.h>

#include "env_probe/parse/ini.h"

enum { MAX_ITEMS = 60, MAX_WORKFLOWS = 4, MAX_LINE = 300, MAX_LINES_TRIED = 20 };

/* These upload or measure, and no test imports them. */
static const char reporters[] = "codecov coveralls";
static const char not_for_tests[] =
    "doc docs documentation lint linting typing types mypy dev develop development release";
static const char workflow_stems[] = "test tests testing pytest unit unittest unittests ci run "
                                     "python pythonpackage main build";
static const char *const runner_files[] = {"noxfile.py", "justfile", "Justfile", "Makefile"};

static struct arena *arena_of(struct choice choice) {
    return &choice.manifest->probe->arena;
}

static const char *text_of(struct choice choice, const char *name) {
    return checkout_read(choice.manifest->probe, &choice.manifest->checkout, name);
}

static void add_all(struct arena *arena, struct texts *to, struct texts from) {
    for (size_t i = 0; i < from.count && to->count < MAX_ITEMS; i++)
        texts_add(arena, to, from.items[i]);
}

/* Lines such as `py39: x` hold for some environments only, and `{[base]deps}` is another key. */
static struct texts tox_ini_lines(struct arena *arena, struct span text, const char *key) {
    struct texts lines = ini_lines(arena, text, "testenv", key), found = {0};
    for (size_t i = 0; i < lines.count && i < MAX_ITEMS; i++) {
        const char *line = lines.items[i];
        if (span_starts(span_of(line), "{["))
            add_all(
                arena, &found,
                ini_lines(arena, text, arena_copy(arena, line + 2, strcspn(line + 2, "]")), key));
        else if (!strchr(line, ':'))
            texts_add(arena, &found, line);
    }
    return found;
}

/* A list of the environment that tox's others build on. */
static struct texts tox_list(struct choice choice, const char *key) {
    struct arena *arena = arena_of(choice);
    const struct toml *settings = &choice.manifest->settings;
    const char *inside = toml_value(settings, "tool.tox.legacy_tox_ini");
    struct toml own = toml_parse(arena, span_of(text_of(choice, "tox.toml")));
    struct texts found =
        tox_ini_lines(arena, span_of(inside ? inside : text_of(choice, "tox.ini")), key);
    add_all(arena, &found, toml_values(arena, &own, arena_format(arena, "env_run_base.%s", key)));
    add_all(arena, &found,
            toml_values(arena, settings, arena_format(arena, "tool.tox.env_run_base.%s", key)));
    return found;
}

/* A list of the first of Hatch's environments that has it, by how likely each is to run tests. */
static struct texts hatch_list(struct choice choice, const char *key) {
    static const char *const environments[] = {"hatch-test", "test", "tests", "default"};
    struct arena *arena = arena_of(choice);
    struct toml own = toml_parse(arena, span_of(text_of(choice, "hatch.toml")));
    struct texts found = {0};
    for (size_t i = 0; i < COUNT_OF(environments) && !found.count; i++) {
        const char *name = arena_format(arena, "envs.%s.%s", environments[i], key);
        found = toml_values(arena, &own, name);
        add_all(arena, &found,
                toml_values(arena, &choice.manifest->settings,
                            arena_format(arena, "tool.hatch.%s", name)));
    }
    return found;
}

/* Takes names with commas between them. Gives whether one was an extra that tests may need. */
static bool add_extras(struct choice choice, const char *names) {
    struct texts list = texts_split(arena_of(choice), names, ',');
    bool has_any = false;
    for (size_t i = 0; i < list.count && i < MAX_ITEMS; i++) {
        const char *name = span_copy(arena_of(choice), span_unquote(span_of(list.items[i])));
        has_any |= !text_among(name, not_for_tests) && choice_add_extra(choice, name);
    }
    return has_any;
}

static bool add_every_extra(struct choice choice) {
    struct arena *arena = arena_of(choice);
    const struct toml *settings = &choice.manifest->settings;
    struct texts extras = toml_names(arena, settings, "project.optional-dependencies");
    add_all(arena, &extras, toml_names(arena, settings, "tool.poetry.extras"));
    if (toml_has(settings, "tool.uv.conflicts") || !extras.count)
        return false;
    choice.packages->has_all_extras = true;
    return add_extras(choice, texts_join(arena, &extras, ","));
}

/* For a command such as `pip install -e .[a,b]` or `uv sync --extra a`. */
static bool add_extras_of_command(struct choice choice, struct span command) {
    struct arena *arena = arena_of(choice);
    const char *line = span_copy(arena, command), *own = strstr(line, ".[");
    bool has_any = own && add_extras(choice, arena_copy(arena, own + 2, strcspn(own + 2, "]")));
    struct texts words = texts_split(arena, line, ' ');
    for (size_t i = 0; i < words.count; i++) {
        const char *next = i + 1 < words.count ? words.items[i + 1] : "";
        if (text_among(words.items[i], "--extra --extras -E"))
            has_any |= add_extras(choice, next);
        else if (text_among(words.items[i], "--group --with") && strstr(next, "test"))
            (void)choice_add_group(choice, next, false);
        else if (text_is(words.items[i], "--all-extras"))
            has_any |= add_every_extra(choice);
    }
    return has_any;
}

/* Later commands are mostly for special cases, so only the first that asks for an extra counts. */
static bool add_first_extras(struct choice choice, const char *text) {
    size_t tried = 0;
    struct span line;
    for (struct span rest = span_of(text);
         tried < MAX_LINES_TRIED && span_next(&rest, '\n', &line);) {
        line = span_trim(line);
        bool may_ask =
            span_find(line, ".[") || span_find(line, "-extra") || span_find(line, " -E ");
        if (!may_ask || line.length > MAX_LINE || *line.start == '#')
            continue;
        tried++;
        if (add_extras_of_command(choice, line))
            return true;
    }
    return false;
}

static bool is_test_workflow(const char *name) {
    return span_among_any_case((struct span){name, strcspn(name, "._-")}, workflow_stems) &&
           !strstr(name, "doc") && !strstr(name, "release") && !strstr(name, "publish");
}

static bool add_extras_of_workflows(struct choice choice) {
    struct texts names = python_names_in(choice.manifest, ".github/workflows");
    /* In reverse, test.yml comes before test-nightly.yml, ci.yml and build.yml. */
    for (size_t i = names.count, opened = 0; i-- > 0 && opened < MAX_WORKFLOWS;) {
        if (!is_test_workflow(names.items[i]))
            continue;
        opened++;
        const char *path = arena_format(arena_of(choice), ".github/workflows/%s", names.items[i]);
        if (add_first_extras(choice, text_of(choice, path)))
            return true;
    }
    return false;
}

static void add_extras_of_runners(struct choice choice) {
    for (size_t i = 0; i < COUNT_OF(runner_files); i++)
        if (add_first_extras(choice, text_of(choice, runner_files[i])))
            return;
}

void choice_add_recipe_sets(struct choice choice) {
    struct arena *arena = arena_of(choice);
    if (!choice.manifest->name && !choice.manifest->is_installable)
        return;
    struct texts extras = tox_list(choice, "extras"),
                 groups = tox_list(choice, "dependency_groups");
    add_all(arena, &extras, hatch_list(choice, "features"));
    for (size_t i = 0; i < groups.count && i < MAX_ITEMS; i++)
        (void)choice_add_group(choice, groups.items[i], false);
    struct texts commands = tox_list(choice, "deps");
    add_all(arena, &commands, tox_list(choice, "commands"));
    if (!add_extras(choice, texts_join(arena, &extras, ",")) &&
        !add_first_extras(choice, texts_join(arena, &commands, "\n")) &&
        !add_extras_of_workflows(choice))
        add_extras_of_runners(choice);
}

void choice_add_recipe_packages(struct choice choice) {
    struct arena *arena = arena_of(choice);
    struct texts lines = tox_list(choice, "deps"), requirements = {0};
    if (!lines.count) {
        lines = hatch_list(choice, "dependencies");
        add_all(arena, &lines, hatch_list(choice, "extra-dependencies"));
    }
    for (size_t i = 0; i < lines.count && i < MAX_ITEMS; i++) {
        struct span line = span_of(lines.items[i]);
        if (!span_starts(line, "-r")) {
            texts_add(arena, &requirements, span_among(line, reporters) ? NULL : line.start);
            continue;
        }
        const char *file = span_trim(span_from(line, strlen("-r"))).start;
        const char *root = strstr(file, "}/"); /* As in {toxinidir}/a.txt. */
        (void)choice_add_file(choice, root ? root + strlen("}/") : file);
    }
    (void)choice_name(choice, requirements);
}
