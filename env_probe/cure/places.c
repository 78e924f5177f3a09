/* Programs that are on this machine, in a usual folder that PATH leaves out. */
#include "env_probe/cure/places.h"

#include <string.h>

#include "env_probe/detect/program/startup.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_VERSIONS = 100 };

/* From each installer's manual. A relative one is in the home folder, and * is any version. */
static const char usual_folders[] =
    ".local/bin .cargo/bin go/bin bin .nvm/versions/node/*/bin .config/nvm/versions/node/*/bin "
    ".local/share/fnm/node-versions/*/installation/bin .volta/bin .npm-global/bin "
    ".local/share/pnpm .yarn/bin .bun/bin .deno/bin .pyenv/versions/*/bin "
    ".rbenv/versions/*/bin .pyenv/shims .pyenv/bin "
    ".asdf/shims .local/share/mise/shims .local/share/gem/ruby/*/bin "
    ".sdkman/candidates/*/current/bin "
    ".dotnet .dotnet/tools .pixi/bin .poetry/bin miniforge3/bin miniconda3/bin anaconda3/bin "
    "Library/Python/*/bin /usr/local/sbin /usr/sbin /sbin /usr/local/go/bin /usr/local/cargo/bin "
    "/usr/local/cuda/bin /usr/lib/postgresql/*/bin /opt/homebrew/bin "
    "/home/linuxbrew/.linuxbrew/bin /snap/bin";

static bool is_program(struct tree tree, const char *path) {
    return file_is_regular(tree, path) && file_may_execute(tree, path) == 0;
}

static uint64_t number_in(const char *version) {
    uint64_t major = 0, minor = 0;
    const char *rest = text_number(version + (*version == 'v'), &major);
    if (rest && *rest == '.')
        (void)text_number(rest + 1, &minor);
    return major * 1000 + minor;
}

/* The major version that the nearest .nvmrc asks for, or 0. */
static uint64_t pinned_node(const struct site *site) {
    const char *text = "";
    for (size_t i = 0; i < site->checkout.folders.count && !*text; i++)
        (void)checkout_text(site->probe, &site->checkout, site->checkout.folders.items[i], ".nvmrc",
                            &text);
    return number_in(span_trim(span_of(text)).start) / 1000;
}

/* The folder of the pinned version that has the program, else of the latest; or NULL. */
static const char *best_version(const struct site *site, const char *pattern, const char *name) {
    struct probe *probe = site->probe;
    const char *star = strrchr(pattern, '*');
    const char *parent = arena_copy(&probe->arena, pattern, (size_t)(star - pattern));
    const char *best = NULL;
    uint64_t best_rank = 0;
    struct texts versions = {0};
    (void)file_list(probe->system, parent, MAX_VERSIONS, &versions);
    uint64_t pinned = versions.count && strstr(pattern, "node") ? pinned_node(site) : 0;
    for (size_t i = 0; i < versions.count; i++) {
        const char *folder =
            arena_format(&probe->arena, "%s%s%s", parent, versions.items[i], star + 1);
        uint64_t number = number_in(versions.items[i]);
        uint64_t rank = number + (pinned && number / 1000 == pinned ? UINT32_MAX : 0);
        if (rank >= best_rank && span_is_word(span_of(versions.items[i]), "._-") &&
            is_program(probe->system, path_in(probe, folder, name))) {
            best = folder;
            best_rank = rank;
        }
    }
    return best;
}

/* A path outside the project as a word, with ~ for the home folder. */
static const char *outside_word(struct probe *probe, const char *path) {
    const char *home = variable_nonempty(probe, "HOME");
    if (!home || !home[1] || !path_is_within(path, home))
        return shell_path(probe, path);
    return arena_format(&probe->arena, "~/%s",
                        shell_word(probe, path + strlen(path_in(probe, home, ""))));
}

static struct cure use_folder(const struct site *site, const char *folder, const char *name) {
    struct probe *probe = site->probe;
    const char *shown = outside_word(probe, folder), *path = path_in(probe, folder, name);
    struct cure cure = {.why =
                            arena_format(&probe->arena, "it is in %s, which is not on PATH", shown),
                        .is_installed = true,
                        .is_news = true};
    if (probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE) {
        cure.fix = "ask the operator to put that folder on PATH: this host refuses outside paths";
        return cure;
    }
    /* nvm's npm starts with `env node`, so it needs its folder on PATH. */
    if (!program_cannot_start(probe->system, path)) {
        cure.replacement = outside_word(probe, path);
        cure.fix = fix_by_word(site, cure.replacement);
    }
    cure.fix = cure.fix ? cure.fix : fix_by_variable(site, "PATH", shown);
    return cure;
}

struct cure cure_by_usual_folder(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    const char *home = variable_nonempty(probe, "HOME");
    struct texts folders = texts_split(&probe->arena, usual_folders, ' ');
    /* Homebrew's prefix on Intel. Elsewhere a PATH without this folder is made so on purpose. */
    texts_add(&probe->arena, &folders, probe->platform == SYS_DARWIN ? "/usr/local/bin" : NULL);
    for (size_t i = 0; i < folders.count && probe->platform != SYS_WINDOWS; i++) {
        const char *folder = folders.items[i];
        bool is_in_home = *folder != '/';
        if (is_in_home && !(home && path_is_absolute(home)))
            continue;
        /* A PATH that leaves out even /usr/bin's copy was cut down on purpose. */
        if (!is_in_home && file_exists(probe->system, path_in(probe, "/usr/bin", name)))
            continue;
        bool has_versions = strchr(folder, '*');
        folder = is_in_home ? path_in(probe, home, folder) : folder;
        if (probe->arena.out_of_memory)
            break;
        folder = has_versions ? best_version(site, folder, name) : folder;
        if (folder && !search_path_has(probe, folder) &&
            is_program(probe->system, path_in(probe, folder, name)))
            return use_folder(site, folder, name);
    }
    return (struct cure){0};
}

/* A venv's python is a link that leads out of the project, and counts by its name. */
static bool project_has_program(const struct site *site, const char *folder, const char *name) {
    struct probe *probe = site->probe;
    const char *path = NULL;
    struct sys_file file;
    if (checkout_file(probe, &site->checkout, site->checkout.top, folder, SYS_DIRECTORY, &folder) !=
            0 ||
        file_stat_link(probe->real, path_in(probe, folder, name), &file) != 0)
        return false;
    int error = checkout_file(probe, &site->checkout, folder, name, SYS_REGULAR, &path);
    return error ? venv_is_python_name(span_of(name)) : file_may_execute(probe->real, path) == 0;
}

static struct cure in_project_folder(const struct site *site, const char *folder,
                                     const char *name) {
    struct probe *probe = site->probe;
    const char *way = path_between(probe, site->checkout.directory, path_in(probe, folder, name));
    return (struct cure){.why = arena_format(&probe->arena, "it is in %s, which is not on PATH",
                                             site_path(site, folder)),
                         .replacement = shell_path(probe, way),
                         .is_installed = true,
                         .is_news = true};
}

struct cure cure_by_project_copy(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->checkout);
    const char *scripts = own.path ? path_in(probe, own.path, "bin") : NULL;
    if (scripts && project_has_program(site, scripts, name) && !venv_is_broken(probe, &own)) {
        struct cure cure = in_project_folder(site, scripts, name);
        cure.fix = fix_by_venv(site, own.path, name);
        return cure;
    }
    for (size_t i = 0; i < site->checkout.folders.count; i++) {
        const char *folder = path_in(probe, site->checkout.folders.items[i], "node_modules/.bin");
        if (!project_has_program(site, folder, name))
            continue;
        struct cure cure = in_project_folder(site, folder, name);
        cure.fix = site->word.start ? fix_by_word(site, cure.replacement)
                                    : fix_by_variable(site, "PATH", site_path(site, folder));
        return cure;
    }
    return (struct cure){0};
}

struct cure cure_by_installed_copy(const struct site *site, const char *name) {
    struct cure cure = cure_by_project_copy(site, name);
    return cure.why ? cure : cure_by_usual_folder(site, name);
}
