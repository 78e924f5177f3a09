/* The conda environment that a project's environment.yml describes. */
#include "env_probe/project/python/python.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_PACKAGES = 200, MAX_RECORDS = 5000 };

static const char manifest_name[] = "environment.yml";
/* Where editors, too, look for a project's own conda environment. */
static const char own_folder[] = ".conda";

struct conda_manifest {
    const char *name;      /* May be NULL. */
    struct texts packages; /* Those that conda installs on every platform. */
};

/* The package of an item such as "conda-forge::numpy>=1.2"; NULL for "pip:" or a selector. */
static const char *package_in(struct arena *arena, struct span item) {
    const char *text = span_lower(arena, span_unquote(item)), *channel = strstr(text, "::");
    text = channel ? channel + strlen("::") : text;
    return strpbrk(text, ":[") ? NULL : arena_copy(arena, text, strcspn(text, " =<>!~#"));
}

/* Only the usual form of the YAML is read: one item on each line. */
static struct conda_manifest manifest_of(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    struct span rest = span_of(checkout_read(probe, &python->manifest.checkout, manifest_name));
    struct conda_manifest manifest = {0};
    bool is_in_list = false;
    ptrdiff_t list_indent = -1;
    for (struct span raw; manifest.packages.count < MAX_PACKAGES && span_next(&rest, '\n', &raw);) {
        struct span line = span_trim(raw);
        if (!line.length || span_starts(line, "#"))
            continue;
        if (!span_starts(line, "- ")) {
            is_in_list = span_starts(line, "dependencies:");
            if (span_starts(line, "name:"))
                manifest.name =
                    span_copy(&probe->arena, span_unquote(span_from(line, strlen("name:"))));
        } else if (is_in_list && (list_indent < 0 || line.start - raw.start == list_indent)) {
            list_indent = line.start - raw.start;
            texts_add(&probe->arena, &manifest.packages,
                      package_in(&probe->arena, span_from(line, strlen("- "))));
        }
    }
    return manifest;
}

/* conda keeps a record called NAME-VERSION-BUILD.json of each package. */
static bool has_record(const struct texts *records, const char *package) {
    size_t length = strlen(package);
    for (size_t i = 0; i < records->count; i++) {
        const char *record = records->items[i];
        if (span_starts(span_of(record), package) && record[length] == '-' &&
            text_is_digit(record[length + 1]))
            return true;
    }
    return false;
}

static bool has_packages(struct probe *probe, const char *folder, const struct texts *packages) {
    struct texts records = {0};
    if (file_list(probe->real, path_in(probe, folder, "conda-meta"), MAX_RECORDS, &records) != 0)
        return false;
    for (size_t i = 0; i < packages->count; i++)
        if (!has_record(&records, packages->items[i]))
            return false;
    return true;
}

/* conda, mamba and micromamba all list the environments that they make in one file. */
static const char *folder_named(struct probe *probe, const char *name) {
    const char *home = variable_nonempty(probe, "HOME"), *text = "";
    if (home && project_word(name))
        (void)file_text(probe->real, path_in(probe, home, ".conda/environments.txt"), &text);
    for (struct span rest = span_of(text), line; *text && span_next(&rest, '\n', &line);) {
        const char *folder = span_copy(&probe->arena, span_trim(line));
        if (path_is_absolute(folder) && text_is(path_base(folder), name))
            return folder;
    }
    return NULL;
}

struct python conda_environment(const struct python_project *python) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    struct conda_manifest manifest = manifest_of(python);
    if (!manifest.packages.count)
        return (struct python){0};
    const char *const folders[] = {
        checkout_has_folder(probe, checkout, own_folder)
            ? path_in(probe, checkout->directory, own_folder)
            : NULL,
        python->on_path.prefix,
        folder_named(probe, manifest.name),
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i] || !has_packages(probe, folders[i], &manifest.packages))
            continue;
        struct python found = environment_python(probe, folders[i]);
        found.name = environment_path(python, folders[i]);
        if (found.library && !environment_is_borrowed(python, &found))
            return python_is_same(&found, &python->on_path) ? python->on_path : found;
    }
    return (struct python){0};
}

const char *conda_new_environment(const struct python_project *python, const char **folder) {
    struct probe *probe = python->manifest.probe;
    if (!manifest_of(python).packages.count || probe->platform == SYS_WINDOWS)
        return NULL;
    /* Neither form asks a question, and each is safe to run twice. */
    bool has_only_micromamba = program_find(probe, "conda").state != PROGRAM_FOUND &&
                               program_find(probe, "micromamba").state == PROGRAM_FOUND;
    project_needs(python->project, has_only_micromamba ? "micromamba" : "conda");
    *folder = path_in(probe, python->manifest.checkout.directory, own_folder);
    return arena_format(&probe->arena, "%s -p ./%s -f %s && echo '*' >%s/.gitignore",
                        has_only_micromamba ? "micromamba create -y" : "conda env update",
                        own_folder, manifest_name, own_folder);
}
