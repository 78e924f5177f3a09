/*
 * Parses a command line of the POSIX shell language, with bash's additions, in linear time and
 * memory. It knows no dialect: each construct that some shell lacks is marked for a judge to weigh.
 */
#pragma once

#include "env_probe/base/text.h"

enum {
    SHELL_MAX_BYTES = 128 * 1024, /* Linux passes no longer argument to `sh -c`. */
    SHELL_MAX_DEPTH = 32,         /* Of nested lists and expansions. Fits a 128 KiB stack. */
};

/* Stands in a word's text for each part that is only known at run time. */
#define SHELL_UNKNOWN_PART "\x01"

enum shell_trait {
    SHELL_QUOTED = 1 << 0,  /* Has quotes or a backslash. */
    SHELL_EXPANDS = 1 << 1, /* Has a variable, a substitution or $'...'. */
    SHELL_SPLITS = 1 << 2,  /* Has an expansion that may give no word, or several. */
    SHELL_GLOB = 1 << 3,
    SHELL_BRACES = 1 << 4,
    SHELL_TILDE = 1 << 5,
    SHELL_ASSIGNS = 1 << 6, /* Starts with NAME= */
};

struct shell_word {
    struct shell_word *next;
    struct span source; /* As it was typed. */
    const char *text;   /* Without its quotes. Never NULL. */
    unsigned traits;
};

/* The word's text if the shell passes exactly that on; else NULL, as for a NULL word. */
const char *shell_literal(const struct shell_word *word);

struct shell_redirect {
    struct shell_redirect *next;
    struct span source;
    const char *symbol; /* Such as ">>", "<<-" or "&>". */
    int descriptor;     /* The one that is redirected; -1 for {name}>. */
    struct shell_word *target;
    struct span heredoc; /* The body as it was typed. Its start is NULL for other redirections. */
    struct shell_redirect *next_heredoc; /* The parser's queue of bodies still to be read. */
};

enum shell_construct {
    SHELL_DOUBLE_BRACKETS,      /* [[ ]] */
    SHELL_ARITHMETIC_COMMAND,   /* (( )) */
    SHELL_ARITHMETIC_FOR,       /* for (( )) */
    SHELL_FUNCTION_KEYWORD,     /* function f */
    SHELL_FUNCTION_NAME,        /* my-name() */
    SHELL_SELECT,               /* select x in */
    SHELL_TIMED_COMPOUND,       /* time ( ) */
    SHELL_CASE_FALL_THROUGH,    /* ;& */
    SHELL_CASE_CONTINUE,        /* ;;& */
    SHELL_ARRAY,                /* a=( ) */
    SHELL_ELEMENT_ASSIGNMENT,   /* a[0]= */
    SHELL_APPEND,               /* a+= */
    SHELL_PROCESS_SUBSTITUTION, /* <( ) */
    SHELL_HERE_STRING,          /* <<< */
    SHELL_BOTH_OUTPUTS,         /* &> */
    SHELL_APPEND_BOTH,          /* &>> */
    SHELL_PIPE_BOTH,            /* |& */
    SHELL_DUPLICATE_TO_FILE,    /* >& file */
    SHELL_NAMED_DESCRIPTOR,     /* {name}> */
    SHELL_HIGH_DESCRIPTOR,      /* 200> */
    SHELL_ANSI_QUOTES,          /* $'...' */
    SHELL_EXTENDED_GLOB,        /* !(a) */
    SHELL_VARIABLE,             /* Any but ${x:-a} and its kin. The mark covers the name. */
    SHELL_SUBSTRING,            /* ${x:1} */
    SHELL_REPLACEMENT,          /* ${x/a/b} */
    SHELL_CASE_CHANGE,          /* ${x,,} */
    SHELL_INDIRECTION,          /* ${!x} */
    SHELL_SUBSCRIPT,            /* ${a[1]} */
    SHELL_TRANSFORMATION,       /* ${x@Q} */
    SHELL_FILE_CONTENTS,        /* $(<file) */
    SHELL_POWER,                /* $((2**3)) */
    SHELL_INCREMENT,            /* $((i++)) */
    SHELL_NUMBER_BASE,          /* $((16#ff)) */
};

struct shell_mark {
    struct shell_mark *next, *next_in_script;
    enum shell_construct construct;
    struct span source;
    const struct shell_command *command;
};

enum shell_kind {
    SHELL_SIMPLE,
    SHELL_SUBSHELL,
    SHELL_GROUP,
    SHELL_IF,       /* Its bodies are condition, branch, condition, branch, and maybe the `else`. */
    SHELL_WHILE,    /* Its bodies are the condition and the loop. */
    SHELL_UNTIL,    /* Likewise. */
    SHELL_FOR,      /* Its words are the variable and the values; none for `for (( ))`. */
    SHELL_CASE,     /* Its word is the subject, and each branch is a body. */
    SHELL_FUNCTION, /* Its word is the name. */
    SHELL_TEST,     /* [[ ]] with its words, or (( )) with none. */
};

/* What joins a command to the next. */
enum shell_link { SHELL_THEN, SHELL_BACKGROUND, SHELL_AND, SHELL_OR, SHELL_PIPE };

struct shell_body {
    struct shell_body *next;
    struct shell_command *first; /* NULL if it is empty. */
};

struct shell_command {
    struct shell_command *next;
    enum shell_kind kind;
    enum shell_link link;
    bool negated; /* It starts a pipeline that follows `!`. */
    struct span source;
    struct shell_word *assignments, *words;
    struct shell_redirect *redirects;
    struct shell_body *bodies;
    struct shell_body *substitutions; /* Those in its words; heredocs are not looked into. */
    struct shell_mark *marks;
};

enum shell_status {
    SHELL_PARSED,
    SHELL_NOT_FOLLOWED, /* A syntax error, a construct that we do not know, or no memory. */
    SHELL_TOO_LONG,
    SHELL_TOO_DEEP,
};

/* Has commands and marks only if it is SHELL_PARSED. */
struct shell_script {
    enum shell_status status;
    struct shell_command *first;
    struct shell_mark *marks;
};

/*
 * `depth` is how much of SHELL_MAX_DEPTH the caller has used. Spans point into `text`, but for
 * those between backquotes that hold escapes: they point into an unescaped copy.
 */
struct shell_script shell_parse(struct arena *arena, struct span text, unsigned depth);

/*
 * Reads `text` as a host with no shell does (Python's shlex.split): one simple command whose words
 * are all literal, as only blanks, quotes and backslashes mean anything.
 */
struct shell_script shell_split(struct arena *arena, struct span text);
