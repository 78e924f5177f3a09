/* What a clone may lack: its submodules, the files that Git LFS keeps, and its history. */
#include "env_probe/project/project.h"

#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/git_config.h"
#include "env_probe/project/lfs.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_SUBMODULES = 100, MAX_NAMED = 3 };

/* How compilers, shells, make, CMake, Cargo, Python and Node say that a file is not there. */
static const char words_of_absence[] =
    "No such file|no such file|not found|does not exist|does not contain|No rule to make target|"
    "Cannot find|cannot find|Could not find|No module named|ENOENT|failed to read|cannot open|"
    "no makefile found|unknown location";

static struct texts submodules_of(const struct project *git) {
    struct arena *arena = &git->probe->arena;
    struct git_config config =
        git_config_start(arena, checkout_read(git->probe, &git->checkout, ".gitmodules"));
    struct texts paths = {0};
    const char *header_of_last = NULL, *header_of_unwanted = NULL;
    while (paths.count < MAX_SUBMODULES && git_config_next(&config)) {
        struct span key = span_of(config.key);
        if (span_is_any_case(key, "submodule.*.path") && config.value) {
            texts_add(arena, &paths, span_copy(arena, span_of(config.value)));
            header_of_last = config.section.start;
        } else if (span_is_any_case(key, "submodule.*.update") && text_is(config.value, "none")) {
            header_of_unwanted = config.section.start;
        }
        /* The project means such a one to stay empty, and `git submodule update` passes it over. */
        if (paths.count && header_of_last && header_of_last == header_of_unwanted) {
            paths.count--;
            header_of_last = NULL;
        }
    }
    return paths;
}

/* Git makes an empty folder for each submodule, so an entry without one is only out of date. */
static bool is_empty_folder(const struct project *git, const char *name) {
    const char *path = NULL;
    struct texts names;
    return checkout_file(git->probe, &git->checkout, git->checkout.directory, name, SYS_DIRECTORY,
                         &path) == 0 &&
           file_list(git->probe->real, path, 0, &names) == 0;
}

/* A path such as `lib` is a part of many others, so it counts only where a path starts with it. */
static void add_signs_of_submodule(const struct project *git, const char *path,
                                   struct texts *signs) {
    static const char *const openings[] = {" ", "'", "\"", "./", "-I"};
    static const char *const imports[] = {"named '", "from '"};
    struct arena *arena = &git->probe->arena;
    texts_add(arena, signs,
              strchr(path, '/') ? path : path_in(git->probe, git->checkout.top, path));
    texts_add(arena, signs, arena_format(arena, "%s.h", path_base(path)));
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        texts_add(arena, signs, arena_format(arena, "%s%s/", openings[i], path_base(path)));
    texts_add(arena, signs, arena_format(arena, "-I%s", path));
    struct texts parts = texts_split(arena, path, '/');
    const char *dotted = texts_join(arena, &parts, ".");
    for (size_t i = 0; i < COUNT_OF(imports); i++) {
        texts_add(arena, signs, arena_format(arena, "%s%s", imports[i], path_base(path)));
        texts_add(arena, signs, arena_format(arena, "%s%s", imports[i], dotted));
    }
}

static void examine_submodules(struct project *git) {
    struct arena *arena = &git->probe->arena;
    struct texts all = submodules_of(git), named = {0};
    struct problem problem = {.kind = "empty_submodule"};
    size_t empty = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (!is_empty_folder(git, all.items[i]))
            continue;
        empty++;
        add_signs_of_submodule(git, all.items[i], &problem.signs);
        if (project_word(all.items[i]) && named.count < MAX_NAMED)
            texts_add(arena, &named, shell_path(git->probe, all.items[i]));
    }
    if (!empty)
        return;
    const char *names = named.count == empty ? texts_join(arena, &named, " ") : NULL;
    problem.cause = !names       ? arena_format(arena, "submodules are empty (%zu)", empty)
                    : empty == 1 ? arena_format(arena, "the submodule %s is empty", names)
                                 : arena_format(arena, "the submodules %s are empty",
                                                texts_join(arena, &named, ", "));
    /* Without names, git would also move a filled submodule off the commit that its user chose. */
    static const char update[] = "git submodule update --init --recursive";
    if (empty == all.count)
        problem.fix.text = update;
    else if (names)
        problem.fix.text = arena_format(arena, "%s %s", update, names);
    else
        problem.advice = arena_format(arena, "give the empty ones to `%s`", update);
    problem.symptoms = texts_split(arena, words_of_absence, '|');
    project_report(git, problem);
}

static void examine_history(struct project *git) {
    struct probe *probe = git->probe;
    struct sys_file file;
    const char *path = path_in(probe, git->checkout.repository.common_directory, "shallow");
    if (file_stat_link(probe->real, path, &file) != 0 || file.kind != SYS_REGULAR || !file.size)
        return;
    static const char signs[] =
        "no merge base|unrelated histories|No names found|No tags can describe|"
        "ambiguous argument 'HEAD~|ambiguous argument 'HEAD^|bad revision 'HEAD~|"
        "pathspec 'HEAD~|upstream 'HEAD~|object name 'HEAD~|object name HEAD~";
    project_report(git,
                   (struct problem){
                       .kind = "shallow_clone",
                       .cause = "the clone is shallow, so it lacks older commits and tags",
                       /* This is git's own meaning of --unshallow, which fails the second time. */
                       .fix = {.text = "git fetch --depth=2147483647 --tags"},
                       .signs = texts_split(&probe->arena, signs, '|'),
                       .is_minor = true,
                   });
}

static void examine(struct project *git) {
    examine_submodules(git);
    lfs_examine(git);
    examine_history(git);
}

struct project *project_of_repository(struct probe *probe, const struct checkout *checkout) {
    static const struct ecosystem ecosystem = {.kind = "git", .examine = examine};
    const char *root = checkout->repository.root;
    struct project *git = root && path_is_within(root, checkout->top)
                              ? arena_allocate(&probe->arena, sizeof *git)
                              : NULL;
    if (git)
        *git = (struct project){.probe = probe,
                                .ecosystem = &ecosystem,
                                .checkout = checkout_at(probe, *checkout, root)};
    return git;
}
