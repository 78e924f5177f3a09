/* A venv holds its own absolute path in activate, and in the #! line of each script. */
#include "env_probe/detect/python/venv.h"

#include <string.h>

#include "env_probe/parse/shebang.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_SCRIPTS = 1000, MAX_SCRIPTS_READ = 8, MAX_FIRST_LINE = 256 };

static const char *bin_of(struct probe *probe, const struct checkout *checkout,
                          const struct venv *own) {
    const char *bin = NULL, *way = arena_format(&probe->arena, "%s/bin", own->relative);
    return checkout_file(probe, checkout, checkout->directory, way, SYS_DIRECTORY, &bin) ? NULL
                                                                                         : bin;
}

struct texts venv_scripts(struct probe *probe, const struct checkout *checkout,
                          const struct venv *own) {
    const char *bin = bin_of(probe, checkout, own);
    struct texts names = {0}, scripts = {0};
    if (bin)
        (void)file_list(probe->real, bin, MAX_SCRIPTS, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct span name = span_of(names.items[i]);
        if (!span_starts_any_case(name, "activate") && !venv_is_python_name(name))
            texts_add(&probe->arena, &scripts, name.start);
    }
    return scripts;
}

/* NULL for a relocatable venv, whose activate works its path out. */
static const char *folder_in_activate(struct probe *probe, const struct checkout *checkout,
                                      const char *bin) {
    const char *text = "";
    (void)checkout_text(probe, checkout, bin, "activate", &text);
    for (struct span rest = span_of(text), line; span_next(&rest, '\n', &line);) {
        line = span_trim(line);
        line = span_from(line, span_starts(line, "export ") ? strlen("export ") : 0);
        if (!span_starts(line, "VIRTUAL_ENV="))
            continue;
        const char *path =
            span_copy(&probe->arena, span_unquote(span_from(line, strlen("VIRTUAL_ENV="))));
        if (*path == '/' && !strpbrk(path, "'\"\\$"))
            return path_in(probe, path, "bin");
    }
    return NULL;
}

static const char *folder_in_scripts(struct probe *probe, const struct checkout *checkout,
                                     const struct venv *own, const char *bin) {
    struct texts names = venv_scripts(probe, checkout, own);
    for (size_t i = 0; i < names.count && i < MAX_SCRIPTS_READ; i++) {
        const char *path = NULL;
        struct span start = span_of("");
        struct shebang shebang;
        if (checkout_file(probe, checkout, bin, names.items[i], SYS_REGULAR, &path) == 0)
            (void)file_start(probe->real, path, MAX_FIRST_LINE, &start);
        if (!shebang_parse(start, &shebang) || !venv_is_python_name(shebang_name(&shebang)))
            continue;
        const char *folder = path_parent(probe, span_copy(&probe->arena, shebang.interpreter));
        /* A package may also bring a script for the system's Python. */
        if (folder && !text_among(folder, "/bin /usr/bin /usr/local/bin"))
            return folder;
    }
    return NULL;
}

static bool is_another(struct probe *probe, const char *folder, const char *bin) {
    return folder && !text_is(folder, bin) && !file_is_same(probe->real, folder, bin);
}

bool venv_was_moved(struct probe *probe, const struct checkout *checkout, const struct venv *own) {
    const char *bin = bin_of(probe, checkout, own);
    return bin && (is_another(probe, folder_in_activate(probe, checkout, bin), bin) ||
                   is_another(probe, folder_in_scripts(probe, checkout, own, bin), bin));
}
