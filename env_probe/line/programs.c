#include "env_probe/line/programs.h"

#include "env_probe/detect/python/python.h"

enum {
    QUIET = ONLY_READS | QUICK,
    TEXT_FILTER = ONLY_READS | TAKES_FILES | FILTER,
    TEXT_VIEWER = TEXT_FILTER | SHOWS_FILES,
    TEXT_EDITOR = INSTALLS_NOTHING | TAKES_FILES | FILTER | SHOWS_FILES,
};

#define WRAPPER(...) (&(const struct wrapper_syntax){__VA_ARGS__})
#define RUNNER(...) (&(const struct runner_syntax){__VA_ARGS__})

/* A program stands in one row only. The facts are from each one's manual. */
/* clang-format off */
static const struct program_row rows[] = {
    /* The shell's own commands, and those that read. */
    {": [ date echo false kill printf pwd test true which", .traits = QUIET},
    {". cd export popd pushd set source", .traits = QUICK},
    {"basename break continue df dirname exit free hostname id jobs nproc printenv ps return seq "
     "shift sleep trap type ulimit umask uname uptime wait whereis whoami", .traits = ONLY_READS},
    {"ls stat", .traits = QUIET | TAKES_FILES},
    {"cmp comm du file readlink realpath tree", .traits = ONLY_READS | TAKES_FILES},
    {"diff strings", .traits = ONLY_READS | TAKES_FILES | SHOWS_FILES},
    {"bat less more zcat zgrep", .traits = SHOWS_FILES},
    {"cat head", .traits = TEXT_VIEWER | QUICK},
    {"tail", TEXT_VIEWER | QUICK, .following_options = "-f -F --follow"},
    {"cut nl tac", .traits = TEXT_VIEWER},
    {"wc", .traits = TEXT_FILTER | QUICK},
    {"base64 bc cksum column fold hexdump md5sum od paste rev sha1sum sha256sum",
        .traits = TEXT_FILTER},
    {"egrep fgrep grep", .traits = TEXT_VIEWER | TAKES_PATTERN | QUICK},
    {"jq", .traits = TEXT_VIEWER | TAKES_PATTERN},
    {"rg", .traits = ONLY_READS | TAKES_FILES | SHOWS_FILES | TAKES_PATTERN},
    {"pgrep tr", .traits = ONLY_READS | TAKES_PATTERN},
    {"pkill", .traits = QUIET | TAKES_PATTERN},
    {"expr", .traits = ONLY_READS | TAKES_PATTERN | EXPANDS_GLOBS},

    /* Those that write files. */
    {"sed", .traits = TEXT_EDITOR | TAKES_PATTERN | QUICK},
    {"awk gawk", .traits = TEXT_EDITOR | TAKES_PATTERN},
    {"sort uniq", .traits = TEXT_EDITOR},
    {"fd yq", .traits = TAKES_PATTERN},
    {"mkdir rm rmdir touch", .traits = INSTALLS_NOTHING | TAKES_FILES | QUICK},
    {"find tee", .traits = INSTALLS_NOTHING},
    {"chmod cp mv", .traits = TAKES_FILES | QUICK},
    {"unzip", .traits = EXPANDS_GLOBS},
    {"emacs nano nvim vi vim", .traits = EDITOR},
    {"git", QUICK | EXPANDS_GLOBS, .reading_verbs = "blame diff grep log show status",
        .slow_words = "clone fetch pull push submodule"},

    /* Wrappers. */
    {"command", ONLY_READS, .wrapper = WRAPPER("", "", "", "vV", 0, false)},
    {"doas", .wrapper = WRAPPER("n", "u", "", "", 0, false)},
    {"env", ONLY_READS, .wrapper = WRAPPER("iv0", "u", "--ignore-environment", "", 0, true)},
    {"exec", ONLY_READS, .wrapper = WRAPPER("", "a", "", "", 0, false)},
    {"nice", .wrapper = WRAPPER("0123456789", "n", "", "", 0, false)},
    {"nohup", .wrapper = WRAPPER("", "", "", "", 0, false)},
    {"setsid", .wrapper = WRAPPER("cfw", "", "--fork --wait", "", 0, false)},
    {"stdbuf", .wrapper = WRAPPER("", "ioe", "", "", 0, false)},
    {"sudo", ONLY_READS,
        .wrapper = WRAPPER("bEHnPS", "ugp", "--non-interactive --preserve-env", "klvV", 0, true)},
    {"time", ONLY_READS, .wrapper = WRAPPER("apqv", "fo", "--verbose --portability", "", 0, true)},
    {"timeout",
        .wrapper = WRAPPER("fpv", "ks", "--foreground --preserve-status --verbose", "", 1, false)},
    {"xargs", ONLY_READS, .wrapper = WRAPPER("0oprtx", "adEILnPs",
                                             "--null --no-run-if-empty --verbose", "", 0, false)},

    /* Shells and interpreters. */
    {"ash bash dash ksh mksh sh zsh", .traits = SHELL | INTERPRETER | PROMPTS},
    {"python", INTERPRETER | PROMPTS, .serving_words = "gunicorn http.server runserver uvicorn",
        .slow_words = "build build_ext install", .testing_words = "pytest unittest"},
    {"node", INTERPRETER | PROMPTS, .following_options = "--watch", .testing_words = "--test"},
    {"perl ruby", .traits = INTERPRETER},
    {"irb mysql psql", .traits = PROMPTS},

    /* Other machines. */
    {"adb aws az chroot gcloud lxc nerdctl oc rsync scp ssh sshpass vagrant wsl", .traits = REMOTE},
    {"docker docker-compose kubectl podman", REMOTE, .slow_words = "build pull"},
    {"curl wget", .traits = FETCHES | EXPANDS_GLOBS},
    {"dmesg gh glab systemctl", .traits = FETCHES},
    {"journalctl", FETCHES, .following_options = "-f --follow"},

    /* Package managers. */
    {"apt apt-get dpkg", EXPANDS_GLOBS, .slow_words = "install update upgrade"},
    {"apt-cache", .traits = EXPANDS_GLOBS},
    {"apk brew dnf gem yum", .slow_words = "add install update upgrade"},
    {"pip", OWN_ENVIRONMENT | EXPANDS_GLOBS, .slow_words = "download install wheel"},
    {"uv", EXPANDS_GLOBS, .slow_words = "add build install lock sync",
        .runner = RUNNER("run", "-p -w --directory --env-file --extra --group --only-group "
                                "--package --project --python --with --with-requirements")},
    {"conda mamba micromamba", OWN_ENVIRONMENT, .slow_words = "create install update",
        .runner = RUNNER("run", "-n -p --cwd --name --prefix")},
    {"hatch pdm pipenv pixi poetry", OWN_ENVIRONMENT, .slow_words = "add install lock sync update",
        .runner = RUNNER("run", "-e --environment")},
    {"pipx pre-commit uvx", OWN_ENVIRONMENT, .slow_words = "install"},
    {"nox tox", .traits = OWN_ENVIRONMENT | RUNS_TESTS},
    {"bun npm pnpm yarn", NODE_MANAGER, .slow_words = "add build ci i install",
        .serving_words = "dev preview serve start watch", .testing_words = "t test",
        .following_options = "--hot --watch --watchAll"},
    {"npx", .runner = RUNNER(NULL, "-p --package")},
    {"bundle composer playwright", .slow_words = "install update"},

    /* Builds and tests. */
    {"c++ cc clang clang++ g++ gcc", .traits = TAKES_FILES},
    {"gmake make ninja", SLOW, .testing_words = "check test"},
    {"gradle gradlew mvn mvnw", SLOW, .testing_words = "check test verify"},
    {"cmake", .slow_words = "--build"},
    {"bazel deno dotnet swift", .slow_words = "build install restore", .testing_words = "test",
     .following_options = "--watch"},
    {"meson", .slow_words = "compile install", .testing_words = "test"},
    {"cargo go", .slow_words = "build check clippy download fetch install", .testing_words = "test"},
    {"ctest py.test pytest rspec", .traits = RUNS_TESTS},
    {"jest vitest", RUNS_TESTS, .following_options = "--watch --watchAll"},
    {"mocha", RUNS_TESTS, .following_options = "-w --watch"},
    {"esbuild rollup sass tsc", .following_options = "-w --watch"},

    /* Servers. */
    {"daphne gunicorn http-server hypercorn mongod nodemon postgres redis-server serve uvicorn",
        .traits = SERVER},
    {"django-admin manage.py", .serving_words = "runserver", .testing_words = "test"},
    {"fastapi flask streamlit", .serving_words = "dev run"},
    {"astro hugo jekyll mkdocs next ng nuxt rails vite", .slow_words = "build",
        .serving_words = "dev preview serve server start"},
    {"webpack", .serving_words = "serve server", .following_options = "-w --watch"},
    {"jupyter", .serving_words = "lab notebook"},
    {"php", .serving_words = "-S"},
    {"nc ncat", .serving_words = "-l -lk -lp"},
    {"busybox", .serving_words = "httpd"},
};
/* clang-format on */

const struct program_row *program_row_of(const char *name) {
    static const struct program_row none;
    if (!name)
        return &none;
    if (python_is_name(span_of(name)))
        name = "python";
    else if (span_starts(span_of(name), "pip3"))
        name = "pip";
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_among(name, rows[i].names))
            return &rows[i];
    return &none;
}

bool program_is(const char *name, unsigned traits) {
    return program_row_of(name)->traits & traits;
}
