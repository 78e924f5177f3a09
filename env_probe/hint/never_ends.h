/* The commands that run until they are stopped: those that follow or watch, and servers. */
#pragma once

#include "env_probe/cure/site.h"
#include "env_probe/line/line.h"

struct endless {
    const char *why; /* NULL if the command ends by itself. */
    const char *fix; /* In words. */
};

struct endless endless_form_of(struct arena *arena, const struct step *command);
/* `code` is the script that the command runs, or else the command itself. */
bool is_server(const struct step *command, struct span code, struct span output);
/* Whether the end of the output is what a server prints once it has started. */
bool shows_server(struct span output);

/* In words: to start `what` in the background, with its output in a file. */
const char *fix_by_background(const struct site *site, const char *what);

/* Whether the line goes on at once after it. */
bool is_quick(const struct step *command);
/* After a command that may be slow, a later one may never have started. */
bool follows_quick_commands(const struct step *first, const struct step *command);
