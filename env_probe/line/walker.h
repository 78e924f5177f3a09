/* The state that the walker's files share. Whoever reads the steps sees only line.h. */
#pragma once

#include "env_probe/line/line.h"

enum { MAX_FUNCTIONS = 64 };

#define LIMIT_OF_DEPTH "the command is over the limit of 32 nested levels"

struct variable {
    struct span name;
    const char *value; /* NULL if it is unknown. */
    const struct variable *earlier;
};

/* What a copy of the shell takes over, and does not hand back. */
struct shell_state {
    const char *directory;
    const struct step *activation;
    bool came_by_link;  /* Then `cd ..` may not lead to the directory's parent. */
    bool may_have_left; /* It has met exit, break or the like. */
};

struct walker {
    struct line *line;
    struct step **steps_end, **programs_end;
    struct shell_state state;
    unsigned changed; /* enum change */
    const struct variable *variables;
    struct function {
        const char *name;
        const struct shell_command *body;
        bool was_walked;
    } functions[MAX_FUNCTIONS];
    size_t variable_count, function_count, program_count;
};

/* What a command takes over from the commands around it. */
struct context {
    struct step around; /* Each step inside starts as a copy of this. */
    unsigned depth;
    bool is_apart; /* It runs in a copy of the shell, or in an inner one. */
    bool is_last;  /* If it fails, so does the line. */
};

/* walk.c */
void walk_script(struct walker *walker, struct shell_script script, const struct context *context);
/* Walks the function's body if the line has defined one of that name. */
bool walk_function(struct walker *walker, const char *name, const struct context *context);

/* command.c */
/* Adds a copy of `model` to the line, with the walker's present state. NULL when out of memory. */
struct step *add_step(struct walker *walker, const struct step *model);
void walk_simple_command(struct walker *walker, struct context *context);

/* wrappers.c. Fills in the step that `outer` starts; false if it starts none that we can see. */
bool unwrap(struct walker *walker, const struct step *outer, struct step *inner);

/* inner_shell.c. Walks the script of `sh -c` or `sh <<E`; false if the step is no such thing. */
bool walk_inner_shell(struct walker *walker, const struct step *step,
                      const struct context *context);

/* changes.c */
void note_assignment(struct walker *walker, const struct shell_word *word);
/* What a command of any kind changes through its redirections and expansions. */
void note_side_effects(struct walker *walker, const struct shell_command *command);
void note_changes(struct walker *walker, const struct step *step);
void note_anything_changed(struct walker *walker);

/* directory.c */
void note_cd(struct walker *walker, const struct step *step);
/* For `.` and its like, whose script may hold a cd. */
void note_sourced_script(struct walker *walker, const struct step *step);
/* For after a part that may not have run: if it has left `before`, the folder is unknown. */
void doubt_directory(struct walker *walker, const char *before);
