#include "env_probe/project/python/manifest.h"

#include <string.h>

#include "env_probe/detect/python/python_dists.h"
#include "env_probe/parse/ini.h"
#include "env_probe/read/files.h"

enum { MAX_NAME = 64, MAX_ENTRIES = 5000, MAX_FOLDERS = 40 };

static const char never_shipped[] =
    "test tests testing doc docs example examples benchmarks scripts tools tasks";

struct texts python_names_in(const struct python_manifest *manifest, const char *folder) {
    const struct checkout *checkout = &manifest->checkout;
    struct texts names = {0};
    if (!checkout_file(manifest->probe, checkout, checkout->directory, folder, SYS_DIRECTORY,
                       &folder))
        (void)file_list(manifest->probe->real, folder, MAX_ENTRIES, &names);
    return names;
}

const char *python_home_of(struct probe *probe, const struct checkout *checkout,
                           const char *module) {
    static const char *const homes[] = {"src", ".", "lib", "python"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *path = arena_format(&probe->arena, "%s/%s", homes[i], module);
        /* Only below src is a folder without __init__.py likely to be a package. */
        if (checkout_has_file(probe, checkout, arena_format(&probe->arena, "%s.py", path)) ||
            checkout_has_file(probe, checkout,
                              arena_format(&probe->arena, "%s/__init__.py", path)) ||
            (text_is(homes[i], "src") && checkout_has_folder(probe, checkout, path)))
            return homes[i];
    }
    return NULL;
}

static const char *first_package_in(const struct python_manifest *manifest, const char *home) {
    struct probe *probe = manifest->probe;
    struct texts names = python_names_in(manifest, home);
    for (size_t i = 0, tried = 0; i < names.count && tried < MAX_FOLDERS; i++) {
        const char *name = names.items[i];
        if (strlen(name) > MAX_NAME || !span_is_word(span_of(name), "_") ||
            text_among(name, never_shipped))
            continue;
        tried++;
        if (checkout_has_file(probe, &manifest->checkout,
                              arena_format(&probe->arena, "%s/%s/__init__.py", home, name)))
            return name;
    }
    return NULL;
}

const char *python_main_module(const struct python_manifest *manifest) {
    if (manifest->name && python_home_of(manifest->probe, &manifest->checkout, manifest->name))
        return manifest->name;
    const char *package = first_package_in(manifest, "src");
    return package ? package : first_package_in(manifest, ".");
}

bool python_uses_setuptools(const struct python_manifest *manifest) {
    const char *backend = toml_value(&manifest->settings, "build-system.build-backend");
    return !backend || span_starts(span_of(backend), "setuptools");
}

bool python_lacks_poetrys_package(const struct python_manifest *manifest) {
    const struct toml *settings = &manifest->settings;
    const char *backend = toml_value(settings, "build-system.build-backend");
    bool is_poetrys =
        backend ? span_starts(span_of(backend), "poetry") : toml_has(settings, "tool.poetry");
    return is_poetrys && manifest->name && !toml_has(settings, "tool.poetry.packages") &&
           !toml_has(settings, "tool.poetry.package-mode") &&
           !python_home_of(manifest->probe, &manifest->checkout, manifest->name);
}

static bool is_installable(const struct python_manifest *manifest) {
    const struct toml *settings = &manifest->settings;
    if (python_lacks_poetrys_package(manifest) ||
        text_is(toml_value(settings, "tool.poetry.package-mode"), "false") ||
        text_is(toml_value(settings, "tool.uv.package"), "false"))
        return false;
    if (*manifest->script || (toml_has(settings, "build-system") && manifest->name))
        return true;
    /* pip then falls back on setuptools, which refuses a folder of loose scripts. */
    return manifest->name &&
           (toml_has(settings, "project.version") || toml_has(settings, "project.dynamic")) &&
           (toml_has(settings, "tool.setuptools") ||
            checkout_has_folder(manifest->probe, &manifest->checkout, "src") ||
            python_home_of(manifest->probe, &manifest->checkout, manifest->name));
}

/* setup.py is code, so only a literal counts: KEY="value", after the call has begun. */
static const char *setup_argument(const struct python_manifest *manifest, const char *key) {
    const char *call = strstr(manifest->script, "setup(");
    size_t length = strlen(key);
    for (const char *at = call ? strstr(call, key) : NULL; at; at = strstr(at + length, key)) {
        const char *value = at + length + strspn(at + length, " =");
        if (strchr("(, \t\n", at[-1]) && (*value == '"' || *value == '\''))
            return arena_copy(&manifest->probe->arena, value + 1, strcspn(value + 1, "\"'"));
    }
    return NULL;
}

static const char *config_value(const struct python_manifest *manifest, const char *section,
                                const char *key) {
    struct span value = ini_value(span_of(manifest->config), section, key);
    return value.length ? span_copy(&manifest->probe->arena, value) : NULL;
}

static const char *name_of(const struct python_manifest *manifest) {
    const char *name = toml_value(&manifest->settings, "project.name");
    name = name ? name : toml_value(&manifest->settings, "tool.poetry.name");
    name = name ? name : config_value(manifest, "metadata", "name");
    name = name ? name : setup_argument(manifest, "name");
    return name && strlen(name) <= MAX_NAME && span_is_word(span_of(name), "._-")
               ? python_dist_name(&manifest->probe->arena, span_of(name))
               : NULL;
}

static void read_requires_python(struct python_manifest *manifest) {
    const struct {
        const char *value, *source;
    } places[] = {
        {toml_value(&manifest->settings, "project.requires-python"), "pyproject.toml"},
        {toml_value(&manifest->settings, "tool.poetry.dependencies.python"), "pyproject.toml"},
        {config_value(manifest, "options", "python-requires"), "setup.cfg"},
        {setup_argument(manifest, "python_requires"), "setup.py"},
    };
    for (size_t i = 0; i < COUNT_OF(places) && !manifest->requires_python; i++) {
        manifest->requires_python = places[i].value;
        manifest->requires_source = places[i].source;
    }
}

struct python_manifest python_manifest_of(struct probe *probe, const struct checkout *checkout) {
    const char *text = "";
    int error = checkout_text(probe, checkout, checkout->directory, "pyproject.toml", &text);
    struct python_manifest manifest = {
        .probe = probe,
        .checkout = *checkout,
        .settings = toml_parse(&probe->arena, span_of(text)),
        .script = checkout_read(probe, checkout, "setup.py"),
        .config = checkout_read(probe, checkout, "setup.cfg"),
    };
    manifest.is_unreadable = manifest.settings.is_malformed || (error && !file_is_absent(error));
    if (manifest.is_unreadable)
        manifest.settings = (struct toml){0};
    manifest.name = name_of(&manifest);
    manifest.is_installable = is_installable(&manifest);
    read_requires_python(&manifest);
    return manifest;
}
