/* One pass over a line: the state that the walker and its helpers share. Judges use judge.h. */
#pragma once

#include "env_probe/check/known_shell.h"
#include "env_probe/check/step.h"

enum {
    MAX_LOOKS = 256,
    MAX_FUNCTIONS = 64,
    MAX_EDITS = 32,
    MAX_REWRITE_BYTES = 200,
};

#define LIMIT_OF_SIZE "the command is over the limit of 128 KiB"
#define LIMIT_OF_DEPTH "the command is over the limit of 32 nested levels"

/* Words, each between newlines. It is small so that searching it keeps the pass linear. */
struct word_set {
    char text[1024];
    size_t length;
};

struct function {
    const char *name;
    const struct shell_command *body;
    bool was_walked;
};

struct check {
    struct probe *probe;
    struct span line;
    enum check_time time;
    unsigned kinds;
    bool is_rewrite; /* The line is our own correction of the one that was given. */
    bool was_parsed;
    struct verdict verdict;
    struct edit edits[MAX_EDITS];
    size_t edit_count;
    bool has_problem;    /* This pass has found one that is certain. */
    bool beyond_mending; /* Some problem has no edit. */

    const char *workspace;      /* As the host gave it; NULL if it cannot be read. */
    const char *real_workspace; /* The same, free of links. */
    const char *directory;      /* As in struct step. */
    const char *activated;      /* The bin folder of a venv that the line has activated, or NULL. */
    unsigned changed;           /* enum change */
    struct word_set set_variables, written_files;
    struct function functions[MAX_FUNCTIONS];
    size_t function_count;
    struct program programs[MAX_LOOKS]; /* Those that were looked up. */
    size_t program_count, looks;
    struct install_facts *installs; /* NULL until installs.c needs them. */
    unsigned left;                  /* enum scope: those that the line may have left by now. */
    bool has_asked_machine;         /* It has run a test such as `command -v x`. */
};

enum scope { SCOPE_LOOP = 1 << 0, SCOPE_FUNCTION = 1 << 1, SCOPE_SHELL = 1 << 2 };

/* What a command takes over from the commands around it. */
struct context {
    const struct known_shell *shell;
    unsigned depth;
    unsigned changed; /* By the wrappers of an inner shell. */
    bool guarded, hushed, unsure, as_other_user;
    const struct shell_command *pipeline; /* The first command of the one that it is in. */
    bool pipe_may_be_empty;
    bool is_last; /* Nothing runs after it if it fails. */
};

enum outcome {
    OUTCOME_SUCCEEDS, /* Or else the line fails anyway. */
    OUTCOME_FAILS,
    OUTCOME_UNKNOWN,
};

/* walk.c */
void walk_script(struct check *check, const struct shell_script *script, struct context context);
/* Walks the function's body if the line has defined one of that name. */
bool walk_function(struct check *check, const char *name, struct context context);

/* step.c */
struct step step_for(struct check *check, const struct shell_command *command,
                     struct context context);
void walk_simple_command(struct check *check, const struct shell_command *command,
                         struct context context);

/* wrappers.c. Fills in the step that `outer` starts; false if it starts none that we can see. */
bool unwrap(const struct step *outer, struct step *inner);
/* The same for each -exec of a find, from the word at `rest` on. */
bool unwrap_find(const struct step *outer, const struct shell_word **rest, struct step *inner);

/* inner_shell.c. Walks the script of `sh -c` or `sh <<E`; false if the step is no such thing. */
bool walk_inner_shell(const struct step *step, struct context context);

/* changes.c */
void note_assignment(struct check *check, const struct shell_word *word);
void note_redirects(const struct step *step);
void note_changes(const struct step *step);
void note_anything_changed(struct check *check);

/* input.c */
/* The redirection that gives the command its standard input, or NULL. */
const struct shell_redirect *input_redirect(const struct shell_command *command);
/* Whether a find is sure to come to its first action. */
bool find_has_match(const struct step *step);
bool may_read_nothing(struct check *check, const struct shell_command *command,
                      struct context context);
bool may_print_nothing(struct check *check, const struct shell_command *command,
                       struct context context);
bool may_loop_over_nothing(struct check *check, const struct shell_command *loop,
                           struct context context);

/* outcome.c */
enum outcome outcome_of(const struct step *step, bool is_last);
/* Whether a test is about the machine, so that what depends on it is written for some other one. */
bool asks_about_machine(const struct shell_command *command);
/* Whether the step is a test that may be false. After n=0, [ $n -lt 3 ] is seen to be true. */
bool may_test_falsely(const struct step *step);
bool discards(const struct shell_command *command, int descriptor);

/* places.c */
void find_workspace(struct check *check);
/* Whether the folder of an absolute path is on PATH, so that we may look into it. */
bool is_in_path_folder(const struct step *step, const char *path);

/* Whether a file of this name, executable or not, may be in a folder of PATH. */
bool may_be_on_search_path(const struct step *step, const char *name);

/* glob.c. Whether a word's pattern matches any file. */
enum glob_result { GLOB_MATCHES, GLOB_MATCHES_NOTHING, GLOB_UNKNOWN };
enum glob_result match_glob(const struct step *step, const struct shell_word *word);
/* Whether `name` may match. A bracket expression stands for any one character. */
bool may_match(const char *pattern, const char *name);

/* A walk over a command's words that tells which are patterns for the program itself to read. */
struct argument {
    const struct shell_word *word;
    bool is_pattern, awaits_pattern;
};
/* Start with a zeroed `argument`. */
bool next_argument(const struct shell_command *command, struct argument *argument);
/* Whether the shell is meant to expand its braces, as it is not in {"a":1,"b":2}. */
bool means_braces(const struct argument *argument);

/* report.c. The line with its edits made, or NULL if they do not make a sure and short one. */
const char *mended_line(struct check *check);

/* syntax.c. Constructs that stop the shell as it reads the script, and those that fail when run. */
void judge_script_syntax(const struct step *step, const struct shell_script *script);
void judge_command_syntax(const struct step *step);

/* no_shell.c. Whether the line needs the shell that it will not get, which is then reported. */
bool judge_no_shell(const struct step *step, const struct shell_script *script);

/* installs.c. The command that installs the step's program here, or NULL. */
const char *install_command_for(const struct step *step);

/* habits.c. For a shell whose language we do not parse. */
void judge_habits(const struct step *step);
