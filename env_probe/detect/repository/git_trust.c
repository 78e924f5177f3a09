#include "env_probe/detect/repository/git_trust.h"

#include <string.h>

#include "env_probe/parse/git_config.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_FILES = 32, MAX_VARIABLES = 256 };

struct trust {
    struct probe *probe;
    const char *folder; /* The one that safe.directory must list. */
    bool may_be_listed; /* By the settings so far. An empty value starts the list again. */
    bool is_unknown;    /* Some config could not be read. */
    int files_read;
};

/* Under sudo, git also trusts the user who called it. */
static bool is_another_user_s(struct probe *probe, const char *path) {
    struct sys_file file;
    if (file_stat_link(probe->real, path, &file) != 0 || file.owner == sys_user())
        return false;
    const char *caller = sys_user() == 0 ? variable_get(probe, "SUDO_UID") : NULL;
    uint64_t user = 0;
    return !caller || !text_number(caller, &user) || user != file.owner;
}

/* The path with its ~/ filled in. NULL for the forms that only git can fill in. */
static const char *expand(struct probe *probe, const char *path) {
    const char *home = variable_nonempty(probe, "HOME");
    if (home && (strcmp(path, "~") == 0 || span_starts(span_of(path), "~/")))
        return arena_format(&probe->arena, "%s%s", home, path + 1);
    return strchr("~%:", *path) ? NULL : path;
}

/* Newer gits take more forms: ".", a path through links, and a final star for all folders below. */
static bool may_list(struct trust *trust, const char *value) {
    struct probe *probe = trust->probe;
    const char *path = expand(probe, value);
    if (!path || text_among(path, "* ."))
        return true;
    if (!path_is_absolute(path))
        return false;
    bool covers_below = span_ends(span_of(path), "/*");
    if (covers_below)
        path = arena_copy(&probe->arena, path, strlen(path) - 1);
    if (file_resolve(probe->real, path, &path) != 0)
        return false;
    return covers_below ? path_is_within(trust->folder, path) : strcmp(path, trust->folder) == 0;
}

/* A home may be in the workspace. A `file` there must not have us look for a `path` elsewhere. */
static bool leads_out(const struct trust *trust, const char *file, const char *path) {
    return path_is_within(file, trust->folder) && reach_of(trust->probe, path) != REACH_WORKSPACE;
}

static void read_file(struct trust *trust, const char *path, bool is_sure_to_count);

/* A setting that git may not read can add to the list, but cannot empty it. */
// NOLINTNEXTLINE(misc-no-recursion): includes nest, up to MAX_FILES in all.
static void apply(struct trust *trust, const char *file, struct span key, const char *value,
                  bool is_sure_to_count) {
    struct probe *probe = trust->probe;
    if (span_is_any_case(key, "safe.directory")) {
        if (value && *value)
            trust->may_be_listed = trust->may_be_listed || may_list(trust, value);
        else if (is_sure_to_count)
            trust->may_be_listed = false;
        return;
    }
    bool is_conditional = span_starts_any_case(key, "includeIf.");
    if (!value || !(is_conditional || span_is_any_case(key, "include.path")))
        return;
    const char *path = expand(probe, value);
    const char *folder = path_parent(probe, file);
    if (path && folder && !path_is_absolute(path))
        path = path_in(probe, folder, path);
    if (!path || (file && leads_out(trust, file, path)))
        trust->is_unknown = true;
    else
        read_file(trust, path, is_sure_to_count && !is_conditional);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void read_file(struct trust *trust, const char *path, bool is_sure_to_count) {
    struct probe *probe = trust->probe;
    if (!path || !*path || strcmp(path, "/dev/null") == 0)
        return;
    if (++trust->files_read > MAX_FILES || !path_is_absolute(path) ||
        leads_out(trust, path, path)) {
        trust->is_unknown = true;
        return;
    }
    const char *text = "";
    int error = file_text(probe->system, path, &text);
    struct git_config config = git_config_start(&probe->arena, text);
    while (git_config_next(&config))
        apply(trust, path, span_of(config.key), config.value, is_sure_to_count);
    trust->is_unknown |= config.is_malformed || (error && !file_is_absent(error));
}

/* A git in /usr reads /etc/gitconfig. One with another prefix may read its own instead. */
static void read_system_files(struct trust *trust, const char *git) {
    struct probe *probe = trust->probe;
    const char *skips = variable_get(probe, "GIT_CONFIG_NOSYSTEM");
    const char *chosen = variable_get(probe, "GIT_CONFIG_SYSTEM");
    if (skips && git_config_is_true(skips))
        return;
    read_file(trust, chosen ? chosen : "/etc/gitconfig", true);
    const char *prefix = chosen ? NULL : path_parent(probe, path_parent(probe, git));
    if (prefix && !text_among(prefix, "/ /usr"))
        read_file(trust, path_in(probe, prefix, "etc/gitconfig"), false);
}

static void read_user_files(struct trust *trust) {
    struct probe *probe = trust->probe;
    const char *chosen = variable_get(probe, "GIT_CONFIG_GLOBAL");
    const char *folder = variable_nonempty(probe, "XDG_CONFIG_HOME");
    if (chosen) {
        read_file(trust, chosen, true);
        return;
    }
    read_file(trust,
              folder ? path_in(probe, folder, "git/config") : expand(probe, "~/.config/git/config"),
              true);
    read_file(trust, expand(probe, "~/.gitconfig"), true);
}

/* Before 2.38, git did not take safe.directory from these. */
static void read_variables(struct trust *trust) {
    struct probe *probe = trust->probe;
    const char *options = variable_get(probe, "GIT_CONFIG_PARAMETERS");
    const char *count_text = variable_get(probe, "GIT_CONFIG_COUNT");
    uint64_t count = 0;
    if (count_text)
        (void)text_number(count_text, &count);
    trust->is_unknown |=
        count > MAX_VARIABLES || (options && (text_has_any_case(options, "safe.directory") ||
                                              text_has_any_case(options, "include")));
    for (unsigned i = 0; i < count && !trust->is_unknown; i++) {
        const char *key = variable_get(probe, arena_format(&probe->arena, "GIT_CONFIG_KEY_%u", i));
        const char *name = arena_format(&probe->arena, "GIT_CONFIG_VALUE_%u", i);
        apply(trust, NULL, span_of(key ? key : ""), variable_get(probe, name), false);
    }
}

bool git_will_refuse(struct probe *probe, const struct repository *repository) {
    const char *holder = repository->holder;
    const char *git = NULL;
    if (!holder || probe->platform == SYS_WINDOWS)
        return false;
    bool is_foreign = is_another_user_s(probe, holder) ||
                      is_another_user_s(probe, path_in(probe, holder, ".git")) ||
                      is_another_user_s(probe, repository->git_directory);
    if (!is_foreign || search_path_find(probe, "git", &git) != 0)
        return false;
    struct trust trust = {.probe = probe, .folder = holder};
    read_system_files(&trust, git);
    read_user_files(&trust);
    read_variables(&trust);
    return !trust.may_be_listed && !trust.is_unknown;
}
