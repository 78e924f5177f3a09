/* Claude Code. */
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/hook/event.h"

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
    [END] = {NULL},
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

/* `error` is "Exit code 127", a newline and the output; else the command never ran. */
static bool read_failure(const json_t *event, struct occasion *occasion) {
    const char *status = event_after(event_text(event, "error"), "Exit code ");
    if (!status || json_is_true(json_object_get(event, "is_interrupt")))
        return false;
    occasion->outcome.exit_status = event_number(status);
    occasion->outcome.flags = strstr(status, " truncated]") ? JAATO_RECORD_CUT_OUTPUT : 0;
    /* A command that may not go on in the background is killed at its time limit. */
    if (event_after(status, "143\nCommand timed out after ")) {
        occasion->outcome.kind = JAATO_OUTCOME_TIMED_OUT;
        occasion->call.time_limit =
            seconds_in(json_object_get(json_object_get(event, "tool_input"), "timeout"));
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
    .answer = event_answer_with_context,
};
