#include "abi/hook/startup.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_MILLISECONDS = 3000, MAX_REPORT_BYTES = 256 * 1024, REPORT_DESCRIPTOR = 9 };

/* The files may print anything, so the report has a descriptor of its own. It ends in a NUL. */
static const char script[] =
    "if [ -n \"$ZSH_VERSION\" ]; then\n"
    "    [ ! -r \"${ZDOTDIR:-$HOME}/.zshrc\" ] || . \"${ZDOTDIR:-$HOME}/.zshrc\"\n"
    "    names=$(builtin alias + ; builtin typeset +f)\n"
    "elif [ -n \"$BASH_VERSION\" ]; then\n"
    "    [ ! -r \"$HOME/.bashrc\" ] || . \"$HOME/.bashrc\"\n"
    "    names=$(compgen -a -A function)\n"
    "fi\n"
    "printf '%s\\n%s\\n\\0' \"$PATH\" \"$names\" >&9\n";

static void become_shell(const char *shell, int report) {
    /* In a session of its own it has no terminal, and can be stopped with its children. */
    (void)setsid();
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0)
        _exit(1);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        (void)dup2(nothing, descriptor);
    (void)dup2(report, REPORT_DESCRIPTOR);
    execl(shell, shell, "-l", "-c", script, (char *)NULL);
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

static bool ask_shell(const char *shell, char *report) {
    int ends[2];
    if (!shell || pipe(ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0)
        become_shell(shell, ends[1]);
    (void)close(ends[1]);
    bool has_report = child > 0 && read_report(ends[0], report);
    (void)close(ends[0]);
    if (child > 0) {
        (void)kill(has_report ? child : -child, SIGKILL);
        (void)waitpid(child, NULL, 0);
    }
    return has_report;
}

struct startup startup_of_shell(const struct client *client, const char *shell) {
    static char report[MAX_REPORT_BYTES], programs[MAX_REPORT_BYTES + 64];
    char *names = ask_shell(shell, report) ? strchr(report, '\n') : NULL;
    if (!names)
        return (struct startup){NULL, client->programs};
    *names++ = '\0';
    for (char *end = names; (end = strchr(end, '\n'));)
        *end = ' ';
    (void)snprintf(programs, sizeof programs, "%s %s", client->programs,
                   client->keeps_definitions ? names : "");
    return (struct startup){client->has_login_path ? report : getenv("PATH"), programs};
}
