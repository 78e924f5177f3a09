#include "env_probe/project/python/tests.h"

#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/ini.h"
#include "env_probe/project/project.h"
#include "env_probe/read/files.h"

enum { MAX_FOLDERS = 30, MAX_SAMPLES = 12, MAX_SAMPLE = 32 << 10, MAX_WORDS = 8, MAX_PATTERN = 24 };

static const char helper_files[] = "conftest.py __init__.py context.py";
static const char quotes[] = "\"'";
static const char discover_options[] =
    "-b -p -s -t -v --buffer --pattern --start-directory --verbose";

/* pytest refuses to start on an option whose plugin is missing. From each plugin's manual. */
static const struct {
    const char *option, *plugin;
} plugins[] = {
    {" --cov", "pytest-cov"},         {" --no-cov", "pytest-cov"},
    {" -n", "pytest-xdist"},          {" --numprocesses", "pytest-xdist"},
    {" --dist", "pytest-xdist"},      {" --timeout", "pytest-timeout"},
    {" --asyncio", "pytest-asyncio"}, {" --benchmark", "pytest-benchmark"},
};

/* A setting of pytest's, from whichever file has it, with spaces between its parts; or NULL. */
static const char *pytest_setting(const struct python_manifest *manifest, const char *key) {
    static const char *const files[] = {"pytest.ini", "tox.ini"};
    struct arena *arena = &manifest->probe->arena;
    struct texts parts = toml_values(arena, &manifest->settings,
                                     arena_format(arena, "tool.pytest.ini_options.%s", key));
    if (!parts.count)
        parts = toml_values(arena, &manifest->settings, arena_format(arena, "tool.pytest.%s", key));
    if (!parts.count)
        parts = ini_lines(arena, span_of(manifest->config), "tool:pytest", key);
    for (size_t i = 0; i < COUNT_OF(files) && !parts.count; i++)
        parts =
            ini_lines(arena, span_of(checkout_read(manifest->probe, &manifest->checkout, files[i])),
                      "pytest", key);
    return parts.count ? arena_format(arena, " %s", texts_join(arena, &parts, " ")) : NULL;
}

static const char *below(const struct python_manifest *manifest, const char *folder,
                         const char *name) {
    return arena_format(&manifest->probe->arena, "%s/%s", folder, name);
}

static bool has_file(const struct python_manifest *manifest, const char *name) {
    return checkout_has_file(manifest->probe, &manifest->checkout, name);
}

/* The paths of the entries that may be folders: those without a dot. */
static struct texts folders_in(const struct python_manifest *manifest, const char *folder) {
    struct texts names = python_names_in(manifest, folder), folders = {0};
    for (size_t i = 0; i < names.count && folders.count < MAX_FOLDERS; i++)
        if (!strchr(names.items[i], '.'))
            texts_add(&manifest->probe->arena, &folders, below(manifest, folder, names.items[i]));
    return folders;
}

static struct texts test_files_in(const struct python_manifest *manifest, const char *folder) {
    struct texts names = python_names_in(manifest, folder), files = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct span name = span_of(names.items[i]);
        if (span_ends(name, "_test.py") || (span_starts(name, "test_") && span_ends(name, ".py")))
            texts_add(&manifest->probe->arena, &files, name.start);
    }
    return files;
}

static struct span start_of(const struct python_manifest *manifest, const char *path) {
    const struct checkout *checkout = &manifest->checkout;
    struct span code = span_of("");
    if (!checkout_file(manifest->probe, checkout, checkout->directory, path, SYS_REGULAR, &path))
        (void)file_start(manifest->probe->real, path, MAX_SAMPLE, &code);
    return code;
}

static bool inserts_folder(struct span code, const char *home) {
    return (span_find(code, "sys.path.insert") || span_find(code, "sys.path[")) &&
           span_find(code, home);
}

bool python_tests_put_first(const struct python_manifest *manifest, const char *folder,
                            const char *home, bool is_by_pytest) {
    const char *setting = is_by_pytest ? pytest_setting(manifest, "pythonpath") : NULL;
    if (setting && strstr(setting, home))
        return true;
    struct texts files = texts_split(&manifest->probe->arena, helper_files, ' ');
    struct texts tests = test_files_in(manifest, folder);
    texts_add(&manifest->probe->arena, &files, tests.count ? tests.items[0] : NULL);
    for (size_t i = 0; i < files.count; i++)
        if (inserts_folder(start_of(manifest, below(manifest, folder, files.items[i])), home))
            return true;
    return is_by_pytest && inserts_folder(start_of(manifest, "conftest.py"), home);
}

static bool has_tests_in_subfolder(const struct python_manifest *manifest, const char *folder) {
    struct texts inner = folders_in(manifest, folder);
    for (size_t i = 0; i < inner.count; i++)
        if (test_files_in(manifest, inner.items[i]).count)
            return true;
    return false;
}

static bool has_tests_in_a_package(const struct python_manifest *manifest, const char *home) {
    struct texts packages = folders_in(manifest, home);
    for (size_t i = 0; i < packages.count; i++)
        if (has_file(manifest, below(manifest, packages.items[i], "__init__.py")) &&
            (test_files_in(manifest, packages.items[i]).count ||
             has_tests_in_subfolder(manifest, packages.items[i])))
            return true;
    return false;
}

static bool is_unittest_file(const struct python_manifest *manifest, const char *path) {
    struct span code = start_of(manifest, path);
    return span_find(code, "TestCase") && !span_find(code, "pytest") &&
           !span_find(code, "\ndef test");
}

/* unittest passes over what it does not recognise, and pytest runs both kinds: so doubt is no. */
static bool has_only_unittest(const struct python_manifest *manifest, const char *folder) {
    struct texts files = test_files_in(manifest, folder);
    if (has_file(manifest, "conftest.py") || has_file(manifest, "pytest.ini") ||
        has_file(manifest, below(manifest, folder, "conftest.py")) ||
        toml_has(&manifest->settings, "tool.pytest") || strstr(manifest->config, "pytest"))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!span_starts(span_of(files.items[i]), "test") ||
            (i < MAX_SAMPLES &&
             !is_unittest_file(manifest, below(manifest, folder, files.items[i]))))
            return false;
    return files.count && !has_tests_in_subfolder(manifest, folder);
}

static const char *unittest_arguments(const struct python_manifest *manifest, const char *folder) {
    if (!has_only_unittest(manifest, folder ? folder : "."))
        return NULL;
    /* From the top, discovery enters packages, and their relative imports work. */
    if (!folder)
        return "-m unittest";
    bool is_package = has_file(manifest, below(manifest, folder, "__init__.py"));
    return arena_format(&manifest->probe->arena, "-m unittest discover -s %s%s", folder,
                        is_package ? " -t ." : "");
}

/* The words after `discover`, if each is an option, a folder of the project or a plain pattern. */
static const char *discover_arguments(const struct python_manifest *manifest, const char *text) {
    struct probe *probe = manifest->probe;
    struct texts words =
        texts_split(&probe->arena, arena_copy(&probe->arena, text, strcspn(text, "\r\n{$&;")), ' ');
    const char *line = "-m unittest discover";
    for (size_t i = 0; i < words.count; i++) {
        const char *start = words.items[i] + strspn(words.items[i], quotes);
        const char *word = arena_copy(&probe->arena, start, strcspn(start, quotes));
        bool is_pattern = span_ends(span_of(word), ".py") && strlen(word) <= MAX_PATTERN &&
                          span_is_word(span_of(word), "._*");
        bool is_folder =
            project_word(word) && checkout_has_folder(probe, &manifest->checkout, word);
        if (i == MAX_WORDS || !(is_pattern || is_folder || text_among(word, discover_options)))
            return NULL;
        line = arena_format(&probe->arena, "%s %s", line, shell_word(probe, word));
    }
    return line;
}

/* Only the project's own recipe knows of tests whose files have unusual names. */
static const char *unittest_of_recipe(const struct python_manifest *manifest) {
    static const char *const files[] = {"tox.ini", "pyproject.toml", "Makefile"};
    static const char command[] = "-m unittest discover ";
    const char *line = NULL;
    for (size_t i = 0; i < COUNT_OF(files) && !line; i++) {
        const char *at =
            strstr(checkout_read(manifest->probe, &manifest->checkout, files[i]), command);
        line = at ? discover_arguments(manifest, at + strlen(command)) : NULL;
    }
    return line;
}

/* "" if pytest finds them alone, " tests" or the like if it must be told, else NULL. */
static const char *pytest_target(const struct python_manifest *manifest, const char *folder,
                                 bool has_pytest) {
    struct probe *probe = manifest->probe;
    if (pytest_setting(manifest, "testpaths"))
        return "";
    /* Left to search alone, pytest would also import examples, benchmarks and vendored code. */
    if (folder && (test_files_in(manifest, folder).count ||
                   has_tests_in_subfolder(manifest, folder) || manifest->is_installable))
        return arena_format(&probe->arena, " %s", folder);
    if (test_files_in(manifest, ".").count)
        return "";
    const char *file = checkout_first(probe, &manifest->checkout, "tests.py test.py", SYS_REGULAR);
    if (file)
        return arena_format(&probe->arena, " %s", file);
    /* Each member has a line of its own. In one run, their packages named tests would clash. */
    if (toml_has(&manifest->settings, "tool.uv.workspace") && !manifest->is_installable)
        return NULL;
    return has_pytest || toml_has(&manifest->settings, "tool.pytest") ||
                   has_tests_in_a_package(manifest, ".") || has_tests_in_a_package(manifest, "src")
               ? ""
               : NULL;
}

static void add_pytest(struct choice choice) {
    struct arena *arena = &choice.manifest->probe->arena;
    const char *options = pytest_setting(choice.manifest, "addopts");
    struct texts needed = {0};
    /* A lock file may bring a plugin through another package, and then has chosen its version. */
    if (choice.packages->has_pytest && choice.packages->owner != OWNER_PIP)
        return;
    texts_add(arena, &needed, choice.packages->has_pytest ? NULL : "pytest");
    for (size_t i = 0; options && i < COUNT_OF(plugins); i++)
        texts_add(arena, &needed, strstr(options, plugins[i].option) ? plugins[i].plugin : NULL);
    if (pytest_setting(choice.manifest, "asyncio_mode"))
        texts_add(arena, &needed, "pytest-asyncio");
    (void)choice_name(choice, needed);
}

/* A package of tests that can be run, as tornado.test can. */
static const char *runnable_package(const struct python_manifest *manifest) {
    static const char *const names[] = {"tests", "test"};
    const char *module = python_main_module(manifest);
    for (size_t i = 0; module && i < COUNT_OF(names); i++)
        if (has_file(manifest, below(manifest, below(manifest, module, names[i]), "__main__.py")))
            return arena_format(&manifest->probe->arena, "-m %s.%s", module, names[i]);
    return NULL;
}

/* Django's tests need its settings, which only its own runners and pytest-django load. */
static const char *own_runner(const struct python_manifest *manifest,
                              const struct python_packages *packages) {
    if (has_file(manifest, "manage.py") && !texts_has(&packages->names, "pytest_django"))
        return "manage.py test";
    if (packages->has_pytest)
        return NULL;
    const char *script = checkout_first(manifest->probe, &manifest->checkout,
                                        "runtests.py tests/runtests.py", SYS_REGULAR);
    if (script)
        return script;
    if (texts_has(&packages->names, "django") && has_file(manifest, "tests/settings.py"))
        return "-m django test --settings=tests.settings tests";
    const char *package = runnable_package(manifest);
    return package ? package : unittest_of_recipe(manifest);
}

struct python_tests python_tests_of(const struct python_manifest *manifest,
                                    struct python_packages *packages, bool is_installed) {
    struct probe *probe = manifest->probe;
    struct python_tests tests = {
        .arguments = own_runner(manifest, packages),
        .folder = checkout_first(probe, &manifest->checkout, "tests test testing", SYS_DIRECTORY),
    };
    bool needs_src = !is_installed && checkout_has_folder(probe, &manifest->checkout, "src") &&
                     !pytest_setting(manifest, "pythonpath");
    if (!tests.arguments && !packages->has_pytest && !needs_src)
        tests.arguments = unittest_arguments(manifest, tests.folder);
    const char *target =
        tests.arguments ? NULL : pytest_target(manifest, tests.folder, packages->has_pytest);
    if (!target)
        return tests;
    add_pytest((struct choice){packages, manifest});
    tests.use_pytest = true;
    /* `python -m` puts the checkout first on sys.path, which `pytest` alone does not. */
    tests.arguments =
        arena_format(&probe->arena, "-m pytest%s%s", needs_src ? " -o pythonpath=src" : "", target);
    return tests;
}
