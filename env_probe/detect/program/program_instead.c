/* Other ways to type a program that is missing. */
#include "env_probe/detect/program/program.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

/* Where the docker command looks for its plugins, from docker/cli's manager_unix.go. */
static bool has_compose_plugin(struct probe *probe) {
    const char *home =
        variable_nonempty(probe, probe->platform == SYS_WINDOWS ? "USERPROFILE" : "HOME");
    const char *config = variable_nonempty(probe, "DOCKER_CONFIG");
    const char *folders[] = {
        config || !home ? config : path_in(probe, home, ".docker"),
        "/usr/local/lib/docker",
        "/usr/local/libexec/docker",
        "/usr/lib/docker",
        "/usr/libexec/docker",
    };
    const char *plugin = probe->platform == SYS_WINDOWS ? "cli-plugins\\docker-compose.exe"
                                                        : "cli-plugins/docker-compose";
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (folders[i] && file_may_execute(probe->system, path_in(probe, folders[i], plugin)) == 0)
            return true;
    return false;
}

/* Elsewhere, `py` is another program (pythonpy). */
static bool is_windows(struct probe *probe) {
    return probe->platform == SYS_WINDOWS;
}

/*
 * Each takes the same arguments as the name that it stands in for. The first whose program is found
 * wins. The odd names are those of Debian's, Fedora's, Homebrew's and python.org's packages.
 */
static const struct stand_in {
    const char *names, *command;
    bool (*applies)(struct probe *probe); /* NULL for always. */
} stand_ins[] = {
    {"python", "python3", NULL},
    {"python3", "python", NULL},
    {"python python3", "py", is_windows},
    {"pip", "pip3", NULL},
    {"pip3", "pip", NULL},
    {"node", "nodejs", NULL},
    {"yarn", "yarnpkg", NULL},
    {"fd", "fdfind", NULL},
    {"bat", "batcat", NULL},
    {"docker-compose", "docker compose", has_compose_plugin},
    {"sha1sum", "shasum -a 1", NULL},
    {"sha256sum", "shasum -a 256", NULL},
    {"sha512sum", "shasum -a 512", NULL},
    {"timeout", "gtimeout", NULL},
    {"make", "gmake", NULL},
    {"make", "mingw32-make", NULL},
    {"awk", "gawk", NULL},
    {"awk", "mawk", NULL},
    {"cc", "gcc", NULL},
    {"cc", "clang", NULL},
};

/* Git Bash finds a batch file only by its whole name. */
static const char *with_extension(struct probe *probe, const char *name) {
    const char *path = NULL;
    return is_windows(probe) && search_path_find(probe, name, &path) == 0 ? path_base(path) : NULL;
}

const char *program_instead(struct probe *probe, const char *name) {
    for (const struct stand_in *row = stand_ins; row < stand_ins + COUNT_OF(stand_ins); row++) {
        if (!text_among(name, row->names))
            continue;
        const char *first = arena_copy(&probe->arena, row->command, strcspn(row->command, " "));
        struct program program = program_find(probe, first);
        /* One with a warning, such as the Store's alias of python, may be no better. */
        if (program.state == PROGRAM_FOUND && !program.warning &&
            (!row->applies || row->applies(probe)))
            return row->command;
    }
    return with_extension(probe, name);
}
