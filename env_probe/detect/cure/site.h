/* Where a command ran and how it was typed, so that a fix can be worded to work in its place. */
#pragma once

#include "env_probe/detect/repository/project.h"

struct site {
    struct probe *probe;
    struct project project; /* As seen from the folder where the command ran. */
    const char *start;      /* Where the line began, and so where a fix will be typed. */
    struct span line;
    struct span word;   /* The program's word in the line. No start if something else ran it. */
    const char *caller; /* Then the line's command that did, such as "make"; or NULL. */
    bool is_posix;      /* The shell knows `.`, `export` and `&&`. */
};

/* For a command that ran where its line began. */
struct site site_of(struct probe *probe, struct span line);
/* The same site, in another link-free folder of the project. */
struct site site_in(struct site site, const char *directory);
/* The same site, but with the project of a script's folder, if that lies further down. */
struct site site_for_script_in(struct site site, const char *folder);

/* A word as a shell must be given it. NULL if it needs more than a pair of quotes. */
const char *shell_word_for(struct arena *arena, const char *text);
/* Whether a URL in the line has a user name or a password. */
bool line_has_password(struct span line);
/* Whether a line is fit to be said again: it is one short line, and has no password in a URL. */
bool may_repeat_line(struct span line);

/* The line with `old`, a part of it, replaced. NULL if the result may not be repeated. */
const char *site_line_with(const struct site *site, struct span old, const char *text);
/* `command`, made to run in the folder of site->project, wherever the line began. */
const char *site_in_folder(const struct site *site, const char *command);
/* `first && line`, for a `first` that must run in the same shell; in words for a long line. */
const char *site_after(const struct site *site, const char *first);
/* An absolute path as a double-quoted word can hold it where the line began: "$PWD/src". */
const char *site_absolute(const struct site *site, const char *path);
/* The line again, after `setup` if that is not NULL, so that it uses the venv at this path. */
const char *site_with_venv(const struct site *site, const char *setup, const char *venv);
