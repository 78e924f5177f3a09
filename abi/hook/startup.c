#include "abi/hook/startup.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_MILLISECONDS = 3000, MAX_REPORT_BYTES = 256 * 1024 };

/*
 * How a shell is made to run its start-up files, and to report PATH and the names that they define.
 * The files may print anything and reopen any descriptor that they can name, so the report's is
 * kept out of their reach. The report ends in a NUL.
 */
struct inquiry {
    const char *options[2];
    int descriptor;
    const char *script;
};

#define REPORT(names) "printf '%s\\n%s\\n\\0' \"$PATH\" \"" names "\""

#define BASH_LOGIN_FILES                                                                           \
    "[ ! -r /etc/profile ] || . /etc/profile\n"                                                    \
    "if [ -r ~/.bash_profile ]; then . ~/.bash_profile\n"                                          \
    "elif [ -r ~/.bash_login ]; then . ~/.bash_login\n"                                            \
    "elif [ -r ~/.profile ]; then . ~/.profile; fi\n"

/*
 * The script runs the login files itself, inside a group that hides the descriptor. The trap sees
 * whether they source .bashrc, which then does not run again.
 */
static const struct inquiry of_bash = {
    {"--noprofile", "-lc"},
    9,
    "{ set -T\n"
    "  trap '[[ ! ${BASH_SOURCE-} -ef ~/.bashrc ]] || jaato_ran_bashrc=1' DEBUG\n" BASH_LOGIN_FILES
    "  trap - DEBUG; set +T\n"
    "  [ -n \"${jaato_ran_bashrc-}\" ] || [ ! -r ~/.bashrc ] || . ~/.bashrc\n"
    "} 9>&-; " REPORT("$(compgen -a -A function)") " >&9"};

static const struct inquiry of_bash_without_rc = {
    {"--noprofile", "-lc"}, 9, "{ " BASH_LOGIN_FILES "} 9>&-; " REPORT("") " >&9"};

/* zsh's redirections can reopen only the descriptors 0 to 9. */
static const struct inquiry of_zsh = {
    {"-l", "-c"},
    19,
    "[ ! -r \"${ZDOTDIR:-$HOME}/.zshrc\" ] || . \"${ZDOTDIR:-$HOME}/.zshrc\"\n" REPORT(
        "$(builtin alias + ; builtin typeset +f)") " >&19"};

static const struct inquiry of_sh = {{"-c", "--"},
                                     9,
                                     "{ [ ! -r /etc/profile ] || . /etc/profile\n"
                                     "  [ ! -r ~/.profile ] || . ~/.profile\n"
                                     "} 9>&-; " REPORT("") " >&9"};

/* In place of names, this one reports the venv. */
static const struct inquiry of_one_file = {
    {"-c", "--"}, 9, "{ . \"$1\"; } 9>&-; " REPORT("${VIRTUAL_ENV-}") " >&9"};

static const struct inquiry *inquiry_for(const struct client *client, const char *shell) {
    const char *slash = strrchr(shell, '/');
    const char *name = slash ? slash + 1 : shell;
    if (strcmp(name, "bash") == 0)
        return client->skips_bashrc ? &of_bash_without_rc : &of_bash;
    return strcmp(name, "zsh") == 0 ? &of_zsh : &of_sh;
}

static void become_shell(const char *shell, const struct inquiry *inquiry, const char *argument,
                         int report) {
    /* In a session of its own it has no terminal, and can outlive the hook. */
    (void)setsid();
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0)
        _exit(1);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        (void)dup2(nothing, descriptor);
    if (dup2(report, inquiry->descriptor) != report)
        (void)close(report);
    execl(shell, shell, inquiry->options[0], inquiry->options[1], inquiry->script, shell, argument,
          (char *)NULL);
    _exit(1);
}

static long long milliseconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Stops at the NUL, as a daemon that the files start may keep the pipe open. */
static bool read_report(int descriptor, char *report) {
    long long deadline = milliseconds_now() + MAX_MILLISECONDS;
    for (size_t length = 0; length < MAX_REPORT_BYTES;) {
        long long left = deadline - milliseconds_now();
        if (left <= 0 || poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, (int)left) <= 0)
            return false;
        ssize_t count = read(descriptor, report + length, MAX_REPORT_BYTES - length);
        if (count <= 0)
            return false;
        length += (size_t)count;
        if (!report[length - 1])
            return true;
    }
    return false;
}

/*
 * Leaves PATH in `report`, and gives the report's second part; or NULL. The shell is left to end by
 * itself: killed, it could leave a file half written or a lock held.
 */
static char *ask_shell(const char *shell, const struct inquiry *inquiry, const char *argument,
                       char *report) {
    int ends[2];
    if (pipe(ends) != 0)
        return NULL;
    pid_t child = fork();
    if (child == 0) {
        (void)close(ends[0]);
        become_shell(shell, inquiry, argument, ends[1]);
    }
    (void)close(ends[1]);
    bool has_report = child > 0 && read_report(ends[0], report);
    (void)close(ends[0]);
    char *end = has_report ? strchr(report, '\n') : NULL;
    if (end)
        *end++ = '\0';
    return end;
}

struct startup startup_of_shell(const struct client *client, const char *shell) {
    static char report[MAX_REPORT_BYTES], programs[MAX_REPORT_BYTES + 64];
    char *names = shell ? ask_shell(shell, inquiry_for(client, shell), NULL, report) : NULL;
    if (!names)
        return (struct startup){NULL, client->programs};
    for (char *end = names; (end = strchr(end, '\n'));)
        *end = ' ';
    (void)snprintf(programs, sizeof programs, "%s %s", client->programs,
                   client->keeps_definitions ? names : "");
    return (struct startup){client->has_login_path ? report : getenv("PATH"), programs};
}

bool startup_source(const char *shell, const char *file) {
    static char report[MAX_REPORT_BYTES];
    char *venv = shell ? ask_shell(shell, &of_one_file, file, report) : NULL;
    if (!venv)
        return false;
    venv[strcspn(venv, "\n")] = '\0';
    (void)setenv("PATH", report, 1);
    (void)(*venv ? setenv("VIRTUAL_ENV", venv, 1) : unsetenv("VIRTUAL_ENV"));
    return true;
}
