/* Where a command ran and how it was typed, so that a fix can be worded to work in its place. */
#pragma once

#include "env_probe/detect/repository/checkout.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/line/line.h"

struct site {
    struct probe *probe;
    struct checkout checkout; /* As seen from the folder where the command ran. */
    const char *start;        /* Where the line began, and so where a fix will be typed. */
    struct span line;
    struct span word;       /* The program's word in the line. No start if something else ran it. */
    const char *caller;     /* Then the line's command that did, such as "make"; or NULL. */
    const char *activation; /* The venv's script that the line has sourced, as typed; or NULL. */
    bool is_posix;          /* The shell knows `.`, `export` and `&&`. */
};

/* For a command that ran where its line began. */
struct site site_of(struct probe *probe, struct span line);
/* For a step of a line. It has no folders if the walker does not know where the step runs. */
struct site site_of_step(const struct step *step);
/* The same site, in another link-free folder of the project. */
struct site site_in(struct site site, const char *directory);
/* The same site, but with the project of a script's folder, if that lies further down. */
struct site site_for_script_in(struct site site, const char *folder);

/* A path of the project as a word, counted from where the line began. */
const char *site_path(const struct site *site, const char *path);
/* `command`, made to run in the folder of site->checkout, wherever the line began. NULL if it may
 * not be advised. */
const char *site_in_folder(const struct site *site, const char *command);

/* Fixes in words. Each is NULL if the host could not run a line that follows it. */

/* To type `word` in place of the program's. NULL too if something else ran the program. */
const char *fix_by_word(const struct site *site, const char *word);
/* To put a folder, given as a word, into a variable such as PATH. */
const char *fix_by_variable(const struct site *site, const char *variable, const char *folder);
/* To use the venv at this path. `program` is the name in it that replaces the typed one. */
const char *fix_by_venv(const struct site *site, const char *venv, const char *program);
