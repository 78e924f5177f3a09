/*
 * What the hook knows of a coding agent. Each is one file of clients/ and one row of clients.c.
 * test_real_clients.py confirms each fact against the real program.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "abi/jaato_plugin.h"

/* An event for which `jaato-env setup` writes an entry. */
struct subscription {
    const char *event;
    const char *matcher; /* The entry's, if it needs one. */
    const char *subject; /* What the client compares a matcher with. NULL if it ignores them. */
    /*
     * How it compares them. "exact": as text. "search" and "whole": as a regular expression, with a
     * part or all of the subject. "names": as a list of names if it is one, else as "search".
     */
    const char *matching;
    bool is_for_hint; /* Else it is for the brief. */
    /* The event as JSON, for the doctor, who adds "cwd" and fills in $COMMAND and $OUTPUT. */
    const char *sample;
};

/* What the library is asked about. A client's functions get it filled from the client's row. */
struct occasion {
    jaato_call call;
    jaato_outcome outcome; /* Only for a hint. */
};

struct settings_place {
    const char *folder;       /* The user's, in the home folder. */
    const char *variable;     /* Names another folder, */
    bool variable_is_home;    /* or another home folder. */
    const char *file;         /* In that folder. */
    const char *project_file; /* From the project's root. */
    bool has_flat_entries;    /* They stand in no groups, and the file is ours alone. */
    bool allows_comments;
    const char *switch_off;   /* The setting that turns all hooks off, as JSON; or NULL. */
    const char *last_step;    /* What only the user can do after a set-up; or NULL. */
    const char *project_step; /* The same, for a project's file. */
};

struct client {
    const char *name, *title;
    struct settings_place settings;
    const struct subscription *subscriptions; /* The last has no event. */

    /* The path of the shell that runs its commands, in static memory; or NULL. */
    const char *(*shell)(void);
    const char *programs;   /* Those that it brings or shadows, separated by spaces. */
    bool has_login_path;    /* Its commands get the PATH of the shell's start-up files. */
    bool skips_bashrc;      /* Those files are only the login files. */
    bool keeps_definitions; /* They get those files' aliases and functions. */
    const char *setting;    /* A variable that it sets for commands, as NAME=value; or NULL. */
    uint32_t command_flags; /* JAATO_COMMANDS_* */

    /* Which of its subscriptions this event is, or NULL if the event needs no answer. */
    const struct subscription *(*read)(const json_t *event, struct occasion *occasion);
    /* Optional. Adds facts that cost a file or a process, once there may be something to say. */
    void (*look_closer)(const json_t *event, struct occasion *occasion);
    /* What to print so that the model gets the text. */
    json_t *(*answer)(const json_t *event, json_t *text);
};

extern const struct client client_claude, client_codex, client_gemini, client_copilot;
/* Ends in NULL. */
extern const struct client *const client_table[];

/* NULL for a name that is in no row. */
const struct client *client_named(const char *name);
/* Whether its commands get anything from the shell's start-up files. */
bool client_has_startup(const struct client *client);

/* The path itself if it is a program with one of these names, each with a space on both sides. */
const char *client_shell_among(const char *path, const char *names);
/* The first program of this name in folders that are separated by colons, in static memory. */
const char *client_program_in(const char *folders, const char *name);
/* The first of two shells, or else the second, where systems usually have them. */
const char *client_usual_shell(const char *first, const char *second);
