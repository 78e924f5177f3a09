/* One pass over a line: the state that the walker's files share. Rules see only step.h. */
#pragma once

#include "env_probe/line/line.h"

enum { MAX_LOOKUPS = 256, MAX_FUNCTIONS = 64, MAX_VARIABLES = 64, MAX_EDITS = 32 };

#define LIMIT_OF_DEPTH "the command is over the limit of 32 nested levels"

struct pass {
    struct probe *probe;
    struct span line;
    enum check_time time;
    unsigned kinds;
    bool is_rewrite; /* The line is our own correction of the one that was given. */
    bool was_parsed;

    struct verdict verdict;
    struct edit edits[MAX_EDITS];
    size_t edit_count;
    bool has_problem; /* This pass has found one that a rewrite must correct. */
    bool forbids_rewrite;

    const char *given_workspace;       /* As the host spells it. */
    const char *workspace, *directory; /* As in struct step. */
    unsigned changed;                  /* enum change */
    bool may_have_left;                /* It has met exit, break or the like. */
    struct variable {
        struct span name;
        const char *value; /* NULL if it is unknown. */
    } variables[MAX_VARIABLES];
    struct function {
        const char *name;
        const struct shell_command *body;
        bool was_walked;
    } functions[MAX_FUNCTIONS];
    struct program programs[MAX_LOOKUPS]; /* Those that were looked up. */
    size_t variable_count, function_count, program_count, lookups, cures;
};

/* What a command takes over from the commands around it. */
struct context {
    const struct known_shell *shell;
    unsigned depth;
    unsigned changed; /* By the wrappers of an inner shell. */
    bool guarded, discards_errors, unsure, as_other_user;
    bool is_apart; /* It runs in a copy of the shell, or in an inner one. */
    bool is_last;  /* If it fails, so does the line. */
};

/* walk.c */
void walk_script(struct pass *pass, const struct shell_script *script, struct context context);
/* Walks the function's body if the line has defined one of that name. */
bool walk_function(struct pass *pass, const char *name, struct context context);

/* command.c */
struct step step_for(struct pass *pass, const struct shell_command *command,
                     struct context context);
void walk_simple_command(struct pass *pass, const struct shell_command *command,
                         struct context context);

/* wrappers.c. Fills in the step that `outer` starts; false if it starts none that we can see. */
bool unwrap(const struct step *outer, struct step *inner);

/* inner_shell.c. Walks the script of `sh -c` or `sh <<E`; false if the step is no such thing. */
bool walk_inner_shell(const struct step *step, struct context context);

/* changes.c */
void note_assignment(struct pass *pass, const struct shell_word *word);
/* What a command of any kind changes through its redirections and expansions. */
void note_side_effects(const struct step *step);
void note_changes(const struct step *step);
void note_anything_changed(struct pass *pass);

/* report.c. The line with its edits made, or NULL if they do not make a sure and short one. */
const char *rewritten_line(struct pass *pass);
