/* The steps that the lines of several owners share. */
#include "env_probe/project/python/python.h"

#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/ignored.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

const char *lines_then(struct arena *arena, const char *first, const char *second) {
    if (first && second)
        return arena_format(arena, "%s && %s", first, second);
    return first ? first : second;
}

const char *lines_options(struct probe *probe, const char *option, const struct texts *words) {
    const char *text = "";
    for (size_t i = 0; i < words->count; i++)
        text = arena_format(&probe->arena, "%s %s%s%s", text, option, *option ? " " : "",
                            shell_word(probe, words->items[i]));
    return text;
}

struct new_venv lines_new_venv(struct python_project *python, const struct python *base,
                               const char *folder) {
    struct probe *probe = python->manifest.probe;
    if (!base->name)
        return (struct new_venv){0};
    struct new_venv lines =
        new_venv_lines(base, folder,
                       !git_ignores(probe, &python->manifest.checkout, folder) ||
                           lines_hide_egg_info(python, folder));
    python->lacks_venv_module |= lines.lacks_module;
    return lines;
}

/* Each manager refuses to work for a project that asks for another version of it. */
static const char *wanted_release(const struct python_project *python, const char *name) {
    struct probe *probe = python->root.probe;
    const char *key =
        text_is(name, "uv") ? "tool.uv.required-version" : "tool.poetry.requires-poetry";
    const char *range = requirement_shown(toml_value(&python->root.settings, key));
    /* The newest meets a mere minimum, and pip does not know Poetry's ^. */
    if (!range || strchr(range, '^') || (*range == '>' && !strchr(range, ',')))
        return name;
    return shell_word(probe, arena_format(&probe->arena, "%s%s%s", name,
                                          text_is_digit(*range) ? "==" : "", range));
}

/*
 * A manager in the project's own venv would uninstall or downgrade itself. Its copy lies in the
 * checkout all the same, as that is the one place where every host lets commands write.
 */
struct manager lines_manager(struct python_project *python, const char *name) {
    struct probe *probe = python->manifest.probe;
    const struct checkout *checkout = &python->manifest.checkout;
    if (program_find(probe, name).state == PROGRAM_FOUND)
        return (struct manager){.typed = name};
    const char *home = path_in(probe, python->root.checkout.directory,
                               arena_format(&probe->arena, ".%s-tool", name));
    const char *path = probe->platform == SYS_WINDOWS
                           ? arena_format(&probe->arena, "%s\\Scripts\\%s.exe", home, name)
                           : arena_format(&probe->arena, "%s/bin/%s", home, name);
    const char *folder = path_between(probe, checkout->directory, home);
    const char *typed = path_between(probe, checkout->directory, path);
    if (checkout_has_file(probe, checkout, typed))
        return (struct manager){typed, path, NULL};
    struct python base = python->on_path.name ? python->on_path : environment_base(python).python;
    struct new_venv venv = lines_new_venv(python, &base, folder);
    if (!venv.make)
        return (struct manager){0};
    return (struct manager){typed, path,
                            arena_format(&probe->arena, "%s && %s %s", venv.make, venv.install,
                                         wanted_release(python, name))};
}

const char *lines_hide_egg_info(const struct python_project *python, const char *venv) {
    const struct python_manifest *manifest = &python->manifest;
    struct probe *probe = manifest->probe;
    bool has_src = checkout_has_folder(probe, &manifest->checkout, "src");
    const char *made = arena_format(&probe->arena, "%s%s.egg-info", has_src ? "src/" : "",
                                    manifest->name ? manifest->name : "a");
    if (!python->installs_itself || !python_uses_setuptools(manifest) ||
        probe->platform == SYS_WINDOWS || git_ignores(probe, &manifest->checkout, made))
        return NULL;
    return arena_format(&probe->arena, "find . -maxdepth 2 -name '*.egg-info' -exec cp %s '{}' ';'",
                        shell_path(probe, path_in(probe, venv, ".gitignore")));
}

/* A manager writes to its cache, which a sandbox forbids. */
bool lines_go_direct(const struct python_project *python, struct manager manager) {
    return python->project->is_set_up &&
           (!manager.typed || manager.fetch || host_has_sandbox(python->manifest.probe));
}
