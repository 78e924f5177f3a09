/* Chooses the fewest sets that let the tests run: those for development often bring far more. */
#include "env_probe/project/python/packages.h"

#include "env_probe/parse/ini.h"

enum { MAX_GROUPS = 40 };

static const char for_tests[] = "test tests testing";
static const char for_development[] = "dev develop development devel";
/* The star stands for one of those names. */
static const char file_patterns[] =
    "requirements-*.txt requirements_*.txt *-requirements.txt *_requirements.txt "
    "requirements/*.txt */requirements.txt requirements/requirements-*.txt "
    "requirements.*.txt */requirements-*.txt requirements-*.lock";

static bool add_first_file(struct choice choice, const char *name) {
    struct arena *arena = &choice.manifest->probe->arena;
    struct texts patterns = texts_split(arena, file_patterns, ' ');
    for (size_t i = 0; i < patterns.count && choice.packages->owner == OWNER_PIP; i++) {
        struct texts parts = texts_split(arena, patterns.items[i], '*');
        const char *start = *patterns.items[i] == '*' ? name : "";
        if (choice_add_file(choice,
                            arena_format(arena, "%s%s", start, texts_join(arena, &parts, name))))
            return true;
    }
    return false;
}

/* A file is taken only where no extra or group of these names has brought pytest. */
static bool add_sets(struct choice choice, const char *names) {
    struct texts list = texts_split(&choice.manifest->probe->arena, names, ' ');
    bool has_any = false;
    for (size_t i = 0; i < list.count; i++)
        has_any |= choice_add_extra(choice, list.items[i]);
    for (size_t i = 0; i < list.count; i++)
        has_any |= choice_add_group(choice, list.items[i], false);
    bool is_enough = has_any && choice.packages->has_pytest;
    for (size_t i = 0; i < list.count && !is_enough; i++)
        is_enough = add_first_file(choice, list.items[i]);
    return has_any || is_enough;
}

static struct texts all_groups(struct choice choice) {
    struct arena *arena = &choice.manifest->probe->arena;
    struct texts groups = toml_names(arena, &choice.manifest->settings, "dependency-groups");
    struct texts poetrys = toml_names(arena, &choice.manifest->settings, "tool.poetry.group");
    groups.count = groups.count < MAX_GROUPS ? groups.count : MAX_GROUPS;
    for (size_t i = 0; i < poetrys.count && i < MAX_GROUPS; i++)
        texts_add_once(arena, &groups, poetrys.items[i]);
    texts_add_once(arena, &groups, "dev");
    return groups;
}

static bool is_default_group(struct choice choice, const char *name) {
    struct arena *arena = &choice.manifest->probe->arena;
    const struct toml *settings = &choice.manifest->settings;
    if (choice.packages->owner == OWNER_POETRY)
        return !text_is(
            toml_value(settings, arena_format(arena, "tool.poetry.group.%s.optional", name)),
            "true");
    if (!toml_has(settings, "tool.uv.default-groups"))
        return text_is(name, "dev");
    struct texts defaults = toml_values(arena, settings, "tool.uv.default-groups");
    return texts_has(&defaults, name) || texts_has(&defaults, "all");
}

static void add_default_groups(struct choice choice) {
    struct texts groups = all_groups(choice);
    for (size_t i = 0; i < groups.count; i++)
        if (is_default_group(choice, groups.items[i]))
            (void)choice_add_group(choice, groups.items[i], true);
}

static void add_dependencies(struct choice choice) {
    const struct python_manifest *manifest = choice.manifest;
    struct arena *arena = &manifest->probe->arena;
    const struct texts lists[] = {
        toml_values(arena, &manifest->settings, "project.dependencies"),
        choice_poetry_table(choice, "dependencies"),
        ini_lines(arena, span_of(manifest->config), "options", "install_requires"),
    };
    bool is_for_pip = choice.packages->owner == OWNER_PIP;
    if (is_for_pip)
        (void)choice_add_file(choice, "requirements.txt");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        /* pip cannot install the dependencies without the project, except by name. */
        if (is_for_pip && !manifest->is_installable)
            choice.packages->are_too_many |= !choice_name(choice, lists[i]);
        choice_count(choice, lists[i]);
    }
}

static bool add_group(struct choice choice, const char *name) {
    return choice_add_group(choice, name, false);
}

/* A set under another name, such as "unit" or "ci", shows its purpose by listing pytest. */
static void add_set_with_pytest(struct choice choice, struct texts names,
                                bool (*add)(struct choice, const char *)) {
    for (size_t i = 0; i < names.count && i < MAX_GROUPS && !choice.packages->has_pytest; i++) {
        struct python_packages trial = {.owner = choice.packages->owner};
        (void)add((struct choice){&trial, choice.manifest}, names.items[i]);
        if (trial.has_pytest)
            (void)add(choice, names.items[i]);
    }
}

void python_packages_choose(struct python_packages *packages,
                            const struct python_manifest *manifest) {
    const struct choice choice = {packages, manifest};
    struct arena *arena = &manifest->probe->arena;
    add_dependencies(choice);
    if (packages->owner != OWNER_PIP)
        add_default_groups(choice);
    bool has_set = add_sets(choice, for_tests);
    choice_add_recipe_sets(choice);
    if (!packages->has_pytest && packages->owner == OWNER_PIP)
        choice_add_recipe_packages(choice);
    if (!packages->has_pytest && !has_set)
        (void)add_sets(choice, for_development);
    add_set_with_pytest(choice, texts_split(arena, for_development, ' '), add_sets);
    add_set_with_pytest(choice, all_groups(choice), add_group);
    add_set_with_pytest(choice,
                        toml_names(arena, &manifest->settings, "project.optional-dependencies"),
                        choice_add_extra);
}
