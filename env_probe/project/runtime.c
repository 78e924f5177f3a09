#include "env_probe/project/runtime.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_ENTRIES = 1000, OLDEST_PYTHON = 6, NEWEST_PYTHON = 20 };

/* From each installer's manual. A relative one is in the home folder, and * is any version. */
static const struct home {
    const char *programs, *folders;
} homes[] = {
    {"python3 python", ".pyenv/versions/*/bin .local/share/uv/python/cpython-*/bin "
                       ".asdf/installs/python/*/bin .local/share/mise/installs/python/*/bin"},
    {"node", ".nvm/versions/node/*/bin .config/nvm/versions/node/*/bin "
             ".local/share/fnm/node-versions/*/installation/bin .volta/tools/image/node/*/bin "
             ".asdf/installs/nodejs/*/bin .local/share/mise/installs/node/*/bin"},
    {"go", "sdk/go*/bin .local/share/mise/installs/go/*/bin /usr/local/go*/bin /usr/lib/go-*/bin"},
    {"cargo rustc", ".rustup/toolchains/*/bin /usr/local/rustup/toolchains/*/bin"},
    {"java javac", ".sdkman/candidates/java/*/bin /usr/lib/jvm/*/bin "
                   "/Library/Java/JavaVirtualMachines/*/Contents/Home/bin"},
    {"ruby", ".rbenv/versions/*/bin .rubies/ruby-*/bin .rvm/rubies/ruby-*/bin "
             ".asdf/installs/ruby/*/bin .local/share/mise/installs/ruby/*/bin"},
};

struct search {
    struct probe *probe;
    const char *program, *requirement;
    struct runtime best;
};

/* Java 8 and those before it call themselves 1.8 and so on. */
static const char *as_compared(const char *program, const char *version) {
    bool is_old_java =
        version && text_among(program, "java javac") && span_starts(span_of(version), "1.");
    return is_old_java ? version + strlen("1.") : version;
}

static void consider(struct search *search, struct runtime runtime) {
    runtime.version = as_compared(search->program, runtime.version);
    if (runtime.typed && version_fit(runtime.version, search->requirement) == VERSION_FITS &&
        (!search->best.path || version_compare(runtime.version, search->best.version) > 0))
        search->best = runtime;
}

static void consider_pythons_on_path(struct search *search) {
    for (int minor = NEWEST_PYTHON; minor >= OLDEST_PYTHON && !search->best.path; minor--) {
        const char *name = arena_format(&search->probe->arena, "python3.%d", minor);
        const char *series = arena_format(&search->probe->arena, "3.%d", minor);
        if (version_fit(series, search->requirement) == VERSION_TOO_OLD)
            continue;
        struct program python = program_find(search->probe, name);
        if (python.state != PROGRAM_FOUND || !python.path || python.is_opaque_shim)
            continue;
        const char *version = program_version(search->probe, &python);
        consider(search, (struct runtime){python.path, name, version ? version : series});
    }
}

/* `label` is what stands for the star. Where it is a version, the program need not be read. */
static void consider_copy(struct search *search, const char *folder, const char *label) {
    struct probe *probe = search->probe;
    const char *path = path_in(probe, folder, search->program);
    if (!file_is_regular(probe->system, path) || file_may_execute(probe->system, path) != 0)
        return;
    label += *label == 'v';
    struct program program = {search->program, PROGRAM_FOUND, .path = path, .target = path};
    const char *version = text_is_digit(*label)
                              ? arena_copy(&probe->arena, label, strspn(label, "0123456789."))
                              : program_version(probe, &program);
    consider(search, (struct runtime){path, shell_path(probe, path), version});
}

static void consider_copies(struct search *search, const char *pattern) {
    struct probe *probe = search->probe;
    const char *star = strrchr(pattern, '*');
    if (!star)
        return;
    const char *start = arena_copy(&probe->arena, pattern, (size_t)(star - pattern));
    const char *prefix = path_base(start);
    const char *parent = arena_copy(&probe->arena, start, (size_t)(prefix - start));
    struct texts names = {0};
    (void)file_list(probe->system, parent, MAX_ENTRIES, &names);
    for (size_t i = 0; i < names.count; i++)
        if (project_word(names.items[i]) && span_starts(span_of(names.items[i]), prefix))
            consider_copy(search,
                          arena_format(&probe->arena, "%s%s%s", parent, names.items[i], star + 1),
                          names.items[i] + strlen(prefix));
}

struct runtime runtime_that_fits(struct probe *probe, const char *program,
                                 const char *requirement) {
    struct search search = {probe, program, requirement, {0}};
    if (text_among(program, "python3 python"))
        consider_pythons_on_path(&search);
    /* A host that keeps commands in the workspace would refuse the path of any other copy. */
    if (search.best.path || probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE)
        return search.best;
    const char *home = variable_nonempty(probe, "HOME");
    struct texts folders = {0};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (text_among(program, homes[i].programs))
            folders = texts_split(&probe->arena, homes[i].folders, ' ');
    for (size_t i = 0; i < folders.count; i++)
        if (*folders.items[i] == '/')
            consider_copies(&search, folders.items[i]);
        else if (home && path_is_absolute(home))
            consider_copies(&search, path_in(probe, home, folders.items[i]));
    return search.best;
}

const char *runtime_advice(struct probe *probe, const char *program, const char *requirement) {
    struct runtime other = runtime_that_fits(probe, program, requirement);
    if (!other.path)
        return NULL;
    if (!strchr(other.typed, '/'))
        return arena_format(&probe->arena, "use %s", other.typed);
    /* Its package manager and its scripts find it by PATH, so its own path would not do. */
    const char *folder = path_parent(probe, other.path);
    folder = folder ? shell_path(probe, folder) : NULL;
    return folder ? arena_format(&probe->arena, "put %s first on PATH", folder) : NULL;
}

bool runtime_report_if_old(struct project *project, struct runtime_check check) {
    struct probe *probe = project->probe;
    if (check.requirement && !check.version) {
        struct program program = program_find(probe, check.program);
        check.version = program.state == PROGRAM_FOUND ? program_version(probe, &program) : NULL;
    }
    const char *version = as_compared(check.program, project_word(check.version));
    if (version_fit(version, check.requirement) != VERSION_TOO_OLD)
        return false;
    const char *shown = requirement_shown(check.requirement);
    const char *wanted = shown ? arena_format(&probe->arena, "%s %s", check.program, shown)
                               : arena_format(&probe->arena, "a later %s", check.program);
    project_report(project,
                   (struct problem){
                       .kind = "old_runtime",
                       .cause = arena_format(&probe->arena, "%s asks for %s, but %s is %s",
                                             check.source, wanted, check.program, version),
                       .advice = runtime_advice(probe, check.program, check.requirement),
                       .signs = texts_split(&probe->arena, check.signs ? check.signs : "", '|'),
                       .programs = check.programs,
                   });
    return true;
}
