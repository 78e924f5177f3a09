/* Claude Code. */
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/hook/event.h"
#include "abi/hook/settings.h"
#include "abi/hook/startup.h"

enum { START, SUBAGENT, WORKTREE, SUCCESS, FAILURE, END };

static const struct subscription subscriptions[] = {
    [START] = {"SessionStart", NULL, "startup", "names", false,
               "{\"hook_event_name\":\"SessionStart\",\"source\":\"startup\"}"},
    [SUBAGENT] = {"SubagentStart", NULL, "general-purpose", "names", false,
                  "{\"hook_event_name\":\"SubagentStart\",\"agent_id\":\"a\"}"},
    [WORKTREE] = {"PostToolUse", "EnterWorktree|ExitWorktree", "EnterWorktree", "names", false,
                  "{\"hook_event_name\":\"PostToolUse\",\"tool_name\":\"EnterWorktree\"}"},
    [SUCCESS] = {"PostToolUse", "Bash", "Bash", "names", true,
                 "{\"hook_event_name\":\"PostToolUse\",\"tool_name\":\"Bash\","
                 "\"tool_input\":{\"command\":\"$COMMAND\"},"
                 "\"tool_response\":{\"stdout\":\"$OUTPUT\"}}"},
    [FAILURE] = {"PostToolUseFailure", "Bash", "Bash", "names", true,
                 "{\"hook_event_name\":\"PostToolUseFailure\",\"tool_name\":\"Bash\","
                 "\"tool_input\":{\"command\":\"$COMMAND\"},\"error\":\"Exit code 1\\n$OUTPUT\"}"},
    [END] = {0},
};

static const char *shell(void) {
    const char *path = client_shell_among(getenv("CLAUDE_CODE_SHELL"), " bash zsh ");
    path = path ? path : client_shell_among(getenv("SHELL"), " bash zsh ");
    return path ? path : client_usual_shell("zsh", "bash");
}

static uint32_t seconds_in(const json_t *milliseconds) {
    double seconds = json_number_value(milliseconds) / 1000;
    return seconds > 0 && seconds < INT32_MAX ? (uint32_t)seconds : 0;
}

/* Of a text such as "2m 30s", or 0 if it has another form. */
static uint32_t seconds_of_duration(const char *text) {
    uint32_t seconds = 0;
    for (char *unit; *text >= '0' && *text <= '9'; text = unit + 1 + (unit[1] == ' ')) {
        unsigned long number = strtoul(text, &unit, 10);
        uint32_t each = *unit == 's' ? 1 : *unit == 'm' ? 60 : *unit == 'h' ? 3600 : 0;
        if (!each || unit[1] == 's' || number > 1000)
            return 0;
        seconds += (uint32_t)number * each;
    }
    return seconds;
}

/* `error` is "Exit code 127", a newline and the output; else the command never ran. */
static bool read_failure(const json_t *event, struct occasion *occasion) {
    const char *status = event_after(event_text(event, "error"), "Exit code ");
    if (!status || json_is_true(json_object_get(event, "is_interrupt")))
        return false;
    occasion->outcome.exit_status = event_number(status);
    occasion->outcome.flags = strstr(status, " truncated]") ? JAATO_RECORD_CUT_OUTPUT : 0;
    /* A command that may not go on in the background is killed at its time limit. */
    const char *limit = event_after(status, "143\nCommand timed out after ");
    if (limit) {
        occasion->outcome.kind = JAATO_OUTCOME_TIMED_OUT;
        occasion->call.time_limit = seconds_of_duration(limit);
    }
    return event_take_output(json_object_get(event, "error"), &occasion->outcome);
}

static bool read_response(const json_t *response, struct occasion *occasion) {
    jaato_outcome *outcome = &occasion->outcome;
    bool has_output = event_take_output(json_object_get(response, "stdout"), outcome);
    bool is_running = json_object_get(response, "backgroundTaskId");
    if (json_object_get(response, "timedOutAfterMs")) {
        outcome->kind = JAATO_OUTCOME_TIMED_OUT;
        outcome->flags = is_running ? JAATO_RECORD_STILL_RUNNING : 0;
        occasion->call.time_limit = seconds_in(json_object_get(response, "timedOutAfterMs"));
        return true;
    }
    /* It reports the status 1 of grep, find or diff as a success, but undoes that line's cd. */
    if (json_object_get(response, "returnCodeInterpretation"))
        outcome->flags = JAATO_RECORD_NO_STATUS;
    else if (occasion->call.command_flags & JAATO_COMMANDS_KEEP_DIRECTORY)
        outcome->flags = JAATO_RECORD_LAST_DIRECTORY;
    return has_output && !is_running && !json_is_true(json_object_get(response, "interrupted"));
}

/*
 * A session that is resumed or forked still has the brief. "new" comes from Copilot CLI, which
 * runs a project's entries for Claude Code too, and ignores their answers.
 */
static bool lacks_brief(const json_t *event) {
    return !event_text_is(event, "source", "resume") && !event_text_is(event, "source", "fork") &&
           !event_text_is(event, "source", "new");
}

static const struct subscription *read_event(const json_t *event, struct occasion *occasion) {
    if (json_object_get(event, "agent_id")) { /* A subagent's cd does not last. */
        occasion->call.command_flags &= ~(uint32_t)JAATO_COMMANDS_KEEP_DIRECTORY;
        occasion->call.command_flags |= JAATO_COMMANDS_START_AFRESH;
    }
    if (event_text_is(event, "hook_event_name", "SessionStart"))
        return lacks_brief(event) ? &subscriptions[START] : NULL;
    if (event_text_is(event, "hook_event_name", "SubagentStart"))
        return &subscriptions[SUBAGENT];
    bool is_command = event_take_command(event, "Bash", &occasion->outcome);
    if (event_text_is(event, "hook_event_name", "PostToolUseFailure"))
        return is_command && read_failure(event, occasion) ? &subscriptions[FAILURE] : NULL;
    if (!event_text_is(event, "hook_event_name", "PostToolUse"))
        return NULL;
    if (event_text_is(event, "tool_name", "EnterWorktree") ||
        event_text_is(event, "tool_name", "ExitWorktree"))
        return &subscriptions[WORKTREE];
    return is_command && read_response(json_object_get(event, "tool_response"), occasion)
               ? &subscriptions[SUCCESS]
               : NULL;
}

/* Its settings files. A later one overrides an earlier one. */
enum { USER_FILE, PROJECT_FILE, LOCAL_FILE, MANAGED_FILE, FILE_COUNT };

#ifdef __APPLE__
static const char managed_folder[] = "/Library/Application Support/ClaudeCode";
#else
static const char managed_folder[] = "/etc/claude-code";
#endif

static void read_settings(const char *workspace, json_t *files[FILE_COUNT]) {
    const struct client *claude = &client_claude;
    const char *project = getenv("CLAUDE_PROJECT_DIR") ? getenv("CLAUDE_PROJECT_DIR") : workspace;
    files[USER_FILE] = settings_of_user(claude);
    files[PROJECT_FILE] = settings_in(claude, project, claude->settings.project_file);
    files[LOCAL_FILE] = settings_in(claude, project, ".claude/settings.local.json");
    files[MANAGED_FILE] = settings_in(claude, managed_folder, "managed-settings.json");
}

/* Without these programs, it warns and runs commands with no sandbox. */
static bool can_start_sandbox(void) {
#ifdef __APPLE__
    return true;
#else
    return client_program_in(getenv("PATH"), "bwrap") && client_program_in(getenv("PATH"), "socat");
#endif
}

/* Whether the line holds the program with which one of the patterns starts, as in "docker *". */
static bool may_be_excluded(const char *line, const json_t *patterns) {
    for (size_t i = 0; line && i < json_array_size(patterns); i++) {
        const char *pattern = json_string_value(json_array_get(patterns, i));
        if (pattern && memmem(line, strlen(line), pattern, strcspn(pattern, " :*")))
            return true;
    }
    return false;
}

static bool has_sandbox(json_t *files[FILE_COUNT]) {
    bool is_on = false;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const json_t *enabled = json_object_get(json_object_get(files[i], "sandbox"), "enabled");
        is_on = enabled ? json_is_true(enabled) : is_on;
    }
    return is_on && can_start_sandbox();
}

static bool may_write_more(const json_t *event, json_t *files[FILE_COUNT], const char *line) {
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const json_t *sandbox = json_object_get(files[i], "sandbox");
        const json_t *folders = json_object_get(sandbox, "filesystem");
        if (json_array_size(json_object_get(folders, "allowWrite")) ||
            json_is_true(json_object_get(folders, "disabled")) ||
            may_be_excluded(line, json_object_get(sandbox, "excludedCommands")))
            return true;
    }
    const json_t *input = json_object_get(event, "tool_input");
    return json_is_true(json_object_get(input, "dangerouslyDisableSandbox"));
}

/*
 * Before each command, Claude Code sources the file that the user's CLAUDE_ENV_FILE names, and then
 * those that hooks have written for the session. People activate a venv there.
 */

enum { OTHER_HOOKS_MILLISECONDS = 500, POLL_MILLISECONDS = 20 };

static const char env_file_variable[] = "CLAUDE_ENV_FILE";

/* At a session's start that variable names the hook's own file, so the user's is read at source. */
static void copy_env_file_of_client(char path[PATH_MAX]) {
    char name[64], *variable = NULL;
    const char *process = getenv("CLAUDE_PID");
    (void)snprintf(name, sizeof name, "/proc/%d/environ", process ? event_number(process) : 0);
    FILE *variables = fopen(name, "rb");
    if (!variables)
        return;
    for (size_t size = 0; getdelim(&variable, &size, '\0', variables) > 0;) {
        const char *value = event_after(event_after(variable, env_file_variable), "=");
        if (value)
            (void)snprintf(path, PATH_MAX, "%s", value);
    }
    free(variable);
    (void)fclose(variables);
}

/* Copies a file that the settings name. Returns whether other hooks start beside this one. */
static bool read_start_settings(json_t *files[FILE_COUNT], char path[PATH_MAX]) {
    bool has_other_hooks = false;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const char *named = event_text(json_object_get(files[i], "env"), env_file_variable);
        if (*named)
            (void)snprintf(path, PATH_MAX, "%s", named);
        has_other_hooks = has_other_hooks || settings_have_other_hook(files[i], "SessionStart");
    }
    return has_other_hooks;
}

static void find_session_env_files(const json_t *event, int milliseconds, glob_t *found) {
    char pattern[PATH_MAX];
    const char *folder = settings_user_folder(&client_claude);
    const char *session = event_text(event, "session_id");
    if (!folder || !*session)
        return;
    (void)snprintf(pattern, sizeof pattern, "%s/session-env/%s/*.sh", folder, session);
    for (; glob(pattern, 0, NULL, found) != 0 && milliseconds > 0;
         milliseconds -= POLL_MILLISECONDS)
        (void)poll(NULL, 0, POLL_MILLISECONDS);
}

static void source_env_files(const json_t *event, json_t *files[FILE_COUNT], jaato_call *call) {
    char users[PATH_MAX] = "";
    bool has_other_hooks = false;
    const char *named = getenv(env_file_variable);
    if (named && access(named, R_OK) == 0)
        (void)snprintf(users, sizeof users, "%s", named);
    /* The doctor's events have no session: it must not source what an untrusted project names. */
    if (event_text_is(event, "hook_event_name", "SessionStart") &&
        *event_text(event, "session_id")) {
        copy_env_file_of_client(users);
        has_other_hooks = read_start_settings(files, users);
    }
    glob_t found = {0};
    find_session_env_files(event, has_other_hooks ? OTHER_HOOKS_MILLISECONDS : 0, &found);
    /* The hook is outside the sandbox, and these files may run what the agent wrote inside it. */
    const char *runner = has_sandbox(files) ? NULL : call->command_shell;
    bool is_known = !*users || startup_source(runner, users);
    for (size_t i = 0; is_known && i < found.gl_pathc; i++)
        is_known = startup_source(runner, found.gl_pathv[i]);
    if (!is_known || (has_other_hooks && !found.gl_pathc))
        call->command_flags |= JAATO_COMMANDS_MORE_PROGRAMS;
    globfree(&found);
}

static void look_closer(const json_t *event, struct occasion *occasion) {
    json_t *files[FILE_COUNT];
    read_settings(occasion->call.workspace, files);
    /* The network is not closed: the client asks the user about each new host. */
    if (has_sandbox(files) && !may_write_more(event, files, occasion->outcome.command))
        occasion->call.command_flags |= JAATO_COMMANDS_WRITE_WORKSPACE;
    source_env_files(event, files, &occasion->call);
    for (size_t i = 0; i < FILE_COUNT; i++)
        json_decref(files[i]);
}

const struct client client_claude = {
    .name = "claude",
    .title = "Claude Code",
    .settings = {.folder = ".claude",
                 .variable = "CLAUDE_CONFIG_DIR",
                 .file = "settings.json",
                 .project_file = ".claude/settings.json",
                 .switch_off = "{\"disableAllHooks\":true}"},
    .subscriptions = subscriptions,
    .shell = shell,
    .programs = "rg grep find",
    .keeps_definitions = true,
    .setting = "GIT_EDITOR=true",
    .command_flags = JAATO_COMMANDS_KEEP_DIRECTORY | JAATO_COMMANDS_EMPTY_INPUT,
    .read = read_event,
    .look_closer = look_closer,
    .answer = event_answer_with_context,
};
