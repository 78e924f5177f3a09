/*
 * The C ABI of native jaato plugins, version 1. This header is its manual.
 *
 * A plugin is a shared library with one export, jaato_plugin_init.
 *
 * Growth. Every struct starts with `size`, and grows only at the end. Whoever allocates a struct
 * sets `size` to its sizeof, and `reserved` fields to zero. The other side takes fields past `size`
 * as zero, writes none of them, and so never assigns the struct whole. Fields and flags that it
 * does not know, it ignores. Arrays hold pointers, so their elements can grow too. What is not
 * marked "Since" is of version 1.0.
 *
 * Text. Arguments, answers, replies and the config are UTF-8, and are read by the length that goes
 * with them. Every other string ends in NUL. Paths and variables are the system's bytes; on Windows
 * they are UTF-8.
 *
 * Ownership. Whoever allocates, frees. What the host passes is borrowed until the function
 * returns, unless its comment says otherwise.
 *
 * Threads. Calls may run concurrently, on one instance too; only `destroy` is exclusive. Callbacks
 * run on the calling thread with no lock held. They may call the plugin again, and must return
 * normally: no longjmp, no exception.
 *
 * Conduct. No plugin prints, exits or changes process state, and each works in a forked child. The
 * `environment` plugin promises more: it never starts a process or a thread, opens a socket or
 * writes a file, and keeps no descriptor or lock between calls.
 */
#ifndef JAATO_PLUGIN_H
#define JAATO_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JAATO_ABI_MAJOR 1
#define JAATO_ABI_MINOR 3

/* Statuses. Treat any other value as JAATO_ERROR. */
#define JAATO_OK 0
#define JAATO_ERROR 1     /* The text is {"error": "..."}, usually with a "hint". */
#define JAATO_NO_MEMORY 2 /* The same, from static storage: reporting it allocates nothing. */

/*
 * Text that the plugin hands to the host. The host sets `size`, and may lend a buffer to spare an
 * allocation. The plugin sets `data`, `length` and `owner`, whatever the status.
 */
typedef struct jaato_text {
    uint32_t size;
    uint32_t length;   /* Bytes in `data`, without the NUL that follows them. */
    uint32_t capacity; /* Bytes in `buffer`. */
    uint32_t reserved;
    char *buffer;     /* Optional. A plugin may put the text here; `data` then equals it. */
    const char *data; /* Valid until `release`. */
    void *owner;      /* The plugin's. While it is NULL, `release` may be skipped. */
} jaato_text;

/*
 * What a host callback reports. The plugin passes it zeroed but for `size`, so a callback that
 * dies half way has failed. The plugin copies `data` as soon as the callback returns.
 */
typedef struct jaato_reply {
    uint32_t size;
    uint32_t ok;     /* Set to 1 on success. */
    uint32_t length; /* Bytes in `data`, of a reason too. */
    uint32_t reserved;
    const char *data; /* On success the JSON answer, if one is due. Else the reason, if any. */
} jaato_reply;

/* The C type of a counter. A counter of a later version's type counts as unknown. */
#define JAATO_TYPE_INT32 1
#define JAATO_TYPE_UINT32 2
#define JAATO_TYPE_INT64 3
#define JAATO_TYPE_UINT64 4
#define JAATO_TYPE_SIZE 5   /* size_t */
#define JAATO_TYPE_FLOAT 6  /* NaN means unknown. */
#define JAATO_TYPE_DOUBLE 7 /* NaN means unknown. */
#define JAATO_TYPE_BOOL 8   /* C's bool */
#define JAATO_TYPE_STRING 9 /* const char *, copied at once. NULL means unknown. */

/* Any accessor, cast to one type. */
typedef void (*jaato_accessor)(void);

/*
 * One named value of a session. Any numeric type can stand for any number, so bind the accessor
 * that you already have. A counter that is not bound is unknown, not zero.
 *
 *     accessor   context   The plugin reads
 *     set        NULL      T accessor(void)
 *     set        set       T accessor(void *context)
 *     NULL       set       *(const T *)context, which `begin` may fill
 */
typedef struct jaato_counter {
    uint32_t size;
    uint32_t type; /* JAATO_TYPE_*: the T above. */
    const char *name;
    jaato_accessor accessor;
    void *context;
} jaato_counter;

/*
 * The groups of counters, with their names.
 *
 * Usage: model (a string), context_limit, effective_input_limit, total_tokens, prompt_tokens,
 * output_tokens, tokens_remaining, percent_used, turns, gc_threshold_percent, gc_auto_trigger,
 * gc_preserve_recent_turns, gc_max_turns, gc_continuous.
 *
 * Identity, all strings: session_id, agent_id, agent_type, agent_name.
 */
#define JAATO_GROUP_USAGE 1
#define JAATO_GROUP_IDENTITY 2

/* A conversation, as the host's counters. */
typedef struct jaato_session {
    uint32_t size;
    uint32_t counter_count;
    const jaato_counter *const *counters;
    void *context; /* For `begin` and `end`. */
    /*
     * Optional, each. They bracket one consistent reading of one group: take a lock or a snapshot
     * in `begin`. Unless it sets reply->ok, no counter is read and `end` is not called. A snapshot
     * is safe only if no two calls use the session at once, or under a lock held until `end`.
     */
    void (*begin)(void *context, uint32_t group, jaato_reply *reply);
    void (*end)(void *context, uint32_t group);
} jaato_session;

/*
 * What `prepare_commands` reports. The plugin passes it zeroed but for `size`. A field that is left
 * NULL keeps the call's own value. What the fields point to must stay valid until the plugin's
 * function returns. Since 1.1.
 */
typedef struct jaato_commands {
    uint32_t size;
    uint32_t reserved;
    const char *const *environment; /* As in jaato_call. */
    const char *pending_venv;       /* As in jaato_call. */
} jaato_commands;

/* How the host treats a command line. Since 1.1. */
#define JAATO_COMMANDS_NO_SHELL 1     /* It splits every line into words, and starts no shell. */
#define JAATO_COMMANDS_IN_WORKSPACE 2 /* It refuses words that look like paths outside it. */
/* Since 1.2. Set only what is certain: with neither of the first two, advice assumes neither. */
#define JAATO_COMMANDS_START_AFRESH 4   /* No cd, variable or venv lasts to the next command. */
#define JAATO_COMMANDS_KEEP_DIRECTORY 8 /* The next command starts where a cd left this one. */
#define JAATO_COMMANDS_EMPTY_INPUT 16   /* Standard input is empty, so none waits for it. */
/* They may find more programs than the call's PATH has: only their output proves one missing. */
#define JAATO_COMMANDS_MORE_PROGRAMS 32
/* Since 1.3. A sandbox holds them, unless the user approves one. Set only what is certain. */
#define JAATO_COMMANDS_NO_NETWORK 64
#define JAATO_COMMANDS_WRITE_WORKSPACE 128 /* They can write only there and to temporary files. */
#define JAATO_COMMANDS_READ_ONLY 256

/* The host has no sessions, so what needs one is left out of "all" and of lists. Since 1.3. */
#define JAATO_CALL_NO_SESSION 1

/* What belongs to one call, as agents share an instance. Every pointer may be NULL. */
typedef struct jaato_call {
    uint32_t size;
    uint32_t reserved;
    const jaato_session *session;
    const char *workspace;     /* The directory in which the agent's commands run. */
    const char *command_shell; /* The shell that runs them. */
    const char *command_note;  /* One short trap in the way the host runs them, for the model. */
    /* A Python venv, first on their PATH, that the host makes or gives pip before it runs one. */
    const char *pending_venv;
    /*
     * Their environment: "NAME=value" strings, then NULL. The first of a name counts. With it, the
     * plugin reads no variable of the process. Without it, no thread may change the process's
     * variables during the call.
     */
    const char *const *environment;
    void *context; /* The host's own, handed on to its aspects and to the callbacks below. */
    /*
     * For a host whose commands get an environment that is slow to build. Such a host passes its
     * own variables in `environment`, and the commands' from here. A plugin with
     * JAATO_PLUGIN_PREPARES_COMMANDS calls it at most once, and only for an answer that depends on
     * the difference. Unless it sets reply->ok, that answer is an error. Since 1.1.
     */
    void (*prepare_commands)(void *context, jaato_commands *commands, jaato_reply *reply);
    /*
     * For a host that gives only some lines to `command_shell`, and splits the others into words
     * itself. It replies with the JSON true if it would give this line to the shell, else with
     * false. It must not run the line. Since 1.1.
     */
    void (*gives_shell)(void *context, const char *line, uint32_t length, jaato_reply *reply);
    uint32_t command_flags; /* JAATO_COMMANDS_*. Since 1.1. */
    uint32_t reserved_2;
    /*
     * The names that the host's shell runs in its own way, whether or not PATH has them: programs
     * that it brings, aliases and functions. They are separated by spaces. Since 1.2.
     */
    const char *host_programs;
    /*
     * For a host whose operator denies commands by rules that match a whole line, so that a longer
     * line can pass them. It replies with the JSON true if this command, alone, is denied, else
     * with false; and leaves reply->ok unset if it cannot tell. It must not run the command. Leave
     * it NULL where there are no such rules. Since 1.3.
     */
    void (*denies)(void *context, const char *command, uint32_t length, jaato_reply *reply);
    uint32_t time_limit; /* The seconds after which the host stops a command, or 0. Since 1.3. */
    uint32_t flags;      /* JAATO_CALL_*. Since 1.3. */
} jaato_call;

/* How a command ended. Since 1.1. */
#define JAATO_OUTCOME_EXITED 1      /* It ran, and `exit_status` is set. */
#define JAATO_OUTCOME_NOT_STARTED 2 /* The host tried to start it, and could not. */
#define JAATO_OUTCOME_REFUSED 3     /* The host's rules forbade it. */
#define JAATO_OUTCOME_TIMED_OUT 4   /* The host stopped waiting for it. Since 1.2. */

/* More about the host's record of a command. Since 1.2. */
#define JAATO_RECORD_NO_STATUS 1  /* It exited, but `exit_status` is unknown. */
#define JAATO_RECORD_CUT_OUTPUT 2 /* A part of the output is missing, and its end may be. */
/* jaato_call.workspace is the directory in which the command ended, and not where it started. */
#define JAATO_RECORD_LAST_DIRECTORY 4
#define JAATO_RECORD_STILL_RUNNING 8 /* It timed out, and goes on in the background. */
/* What jaato_call.gives_shell would say of this command. Either saves that call. */
#define JAATO_RECORD_GOT_SHELL 16
#define JAATO_RECORD_GOT_NO_SHELL 32

/* A command that the host has run or refused. Its texts may hold any bytes. Since 1.1. */
typedef struct jaato_outcome {
    uint32_t size;
    uint32_t kind; /* JAATO_OUTCOME_* */
    int32_t exit_status;
    uint32_t command_length;
    uint32_t output_length;
    uint32_t reserved;
    const char *command;
    const char *output; /* Its standard output and error, or the host's message. */
    uint32_t flags;     /* JAATO_RECORD_*. Since 1.2. */
    uint32_t reserved_2;
} jaato_outcome;

/* What a host aspect is asked. */
typedef struct jaato_query {
    uint32_t size;
    uint32_t in_all;    /* 1 when the answer is a part of "all", and should be short. */
    const char *detail; /* "summary" or "full". */
    void *call_context; /* jaato_call.context */
} jaato_query;

#define JAATO_ASPECT_IN_ALL 1

/*
 * An aspect that the host answers. A plugin that has no aspects ignores it. An answer that is an
 * object with a string "error" gives the call the status JAATO_ERROR.
 */
typedef struct jaato_aspect {
    uint32_t size;
    uint32_t flags; /* JAATO_ASPECT_* */
    const char *name;
    const char *description; /* Optional: a few words for the model. */
    void *context;           /* For the callbacks. It and they must outlive the instance. */
    void (*answer)(void *context, const jaato_query *query, jaato_reply *reply);
    /* Optional. Follows every `answer`, once the plugin has copied the reply. */
    void (*release)(void *context, const jaato_reply *reply);
} jaato_aspect;

/* What an instance is made from. `create` copies what it keeps. */
typedef struct jaato_setup {
    uint32_t size;
    uint32_t config_length; /* Bytes in `config`. 0 means none. */
    uint32_t aspect_count;
    uint32_t reserved;
    const char *config; /* Optional: a JSON object. Unknown keys are ignored. */
    const jaato_aspect *const *aspects;
} jaato_setup;

typedef struct jaato_instance jaato_instance;

#define JAATO_TOOL_AUTO_APPROVED 1

/* One row of the executor table. */
typedef struct jaato_tool {
    uint32_t size;
    uint32_t flags; /* JAATO_TOOL_* */
    const char *name;
    /*
     * A JSON object: "name", "description", "parameters" (a JSON Schema), and optionally jaato's
     * "category", "discoverability" and "traits".
     */
    const char *schema;
    /*
     * Runs the tool. `call` may be NULL, and a `length` of 0 means no arguments. The host releases
     * `answer`. Any thread, concurrently.
     */
    int32_t (*execute)(jaato_instance *instance, const jaato_call *call, const char *arguments,
                       uint32_t length, jaato_text *answer);
    /*
     * Optional. Gives this instance's schema, which also has the host's aspects. The host releases
     * `schema`. Any thread, concurrently.
     */
    int32_t (*describe)(jaato_instance *instance, jaato_text *schema);
} jaato_tool;

/* The plugin calls jaato_call.prepare_commands. Without it, pass `environment`. Since 1.1. */
#define JAATO_PLUGIN_PREPARES_COMMANDS 1

/* The descriptor. It and all that it points to are static and immutable. */
typedef struct jaato_plugin {
    uint32_t size;
    uint32_t abi_major;
    uint32_t abi_minor;
    uint32_t tool_count;
    const char *name; /* The library's file name, without its extension. */
    const char *version;
    const char *config_schema; /* Optional: a JSON Schema. */
    const jaato_tool *const *tools;
    /*
     * Makes an instance, which the host destroys. `setup` and `error` may be NULL. On failure
     * *instance is NULL, and `error` says why. Only the status tells: a plugin without state may
     * succeed with NULL. The host releases `error`. Any thread, concurrently.
     */
    int32_t (*create)(const jaato_setup *setup, jaato_instance **instance, jaato_text *error);
    /* Frees an instance; NULL is fine. Any thread, once no call on that instance is running. */
    void (*destroy)(jaato_instance *instance);
    /*
     * Frees the plugin's text, and clears `data`, `length` and `owner`, so a second release is
     * harmless. Any thread, also after `destroy`, but before the library is unloaded.
     */
    void (*release)(jaato_text *text);
    /*
     * Optional. Gives text for the model's system prompt, as a JSON string, or null for none. The
     * host releases `text`. Any thread, concurrently.
     */
    int32_t (*instructions)(jaato_instance *instance, const jaato_call *call, jaato_text *text);
    /*
     * Optional. Gives one line to append to a command's result, as a JSON string, or null if there
     * is nothing to say. The host releases `text`. Any thread, concurrently. Since 1.1.
     */
    int32_t (*hint)(jaato_instance *instance, const jaato_call *call, const jaato_outcome *outcome,
                    jaato_text *text);
    uint32_t flags; /* JAATO_PLUGIN_*. Since 1.1. */
    uint32_t reserved;
    /*
     * Optional. The plugin's own aspects, as a JSON object keyed by name. Each has "text" (a few
     * words), "in_all", "needs_session", and "takes" (its argument's name, or null). Since 1.2.
     */
    const char *aspects;
} jaato_plugin;

#ifdef _WIN32
#define JAATO_EXPORT __declspec(dllexport)
#else
#define JAATO_EXPORT __attribute__((visibility("default")))
#endif

/*
 * The one export. Pass JAATO_ABI_MAJOR. Returns the descriptor, or NULL for a major that the plugin
 * does not speak. It has no side effects. Any thread, any number of times.
 */
JAATO_EXPORT const jaato_plugin *jaato_plugin_init(uint32_t requested_major);

/* Its type, for the result of dlsym or GetProcAddress. */
typedef const jaato_plugin *(*jaato_plugin_init_fn)(uint32_t requested_major);

#ifdef __cplusplus
}
#endif

#endif
