/* Copilot CLI. Under these names for its events, it sends them in nearly Claude Code's form. */
#include "abi/hook/event.h"

#include <string.h>

enum { START, SUBAGENT, COMMAND, END };

static const struct subscription subscriptions[] = {
    [START] = {"SessionStart", NULL, NULL, NULL, false,
               "{\"hook_event_name\":\"SessionStart\",\"source\":\"new\"}"},
    [SUBAGENT] = {"SubagentStart", NULL, "general-purpose", "whole", false,
                  "{\"agentName\":\"general-purpose\"}"},
    [COMMAND] = {"PostToolUse", "Bash", "Bash", "whole", true,
                 "{\"hook_event_name\":\"PostToolUse\",\"tool_name\":\"Bash\","
                 "\"tool_input\":{\"command\":\"$COMMAND\"},\"tool_result\":{"
                 "\"text_result_for_llm\":\"$OUTPUT\\n<shellId: 0 completed with exit code 0>\"}}"},
    [END] = {0},
};

static const char *shell(void) {
    return client_usual_shell("bash", "bash");
}

/* What follows the words in the text; or NULL, also if the text is NULL. */
static const char *beyond(const char *text, const char *words) {
    return event_after(text ? strstr(text, words) : NULL, words);
}

/* The output's last line tells how the command ended, or that it has not. */
static bool read_result(const json_t *result, struct occasion *occasion) {
    jaato_outcome *outcome = &occasion->outcome;
    if (!event_take_output(json_object_get(result, "text_result_for_llm"), outcome))
        return false;
    if (event_after(outcome->output, "Output too large to read at once"))
        outcome->flags = JAATO_RECORD_CUT_OUTPUT;
    const char *ending = event_cut_last_line(outcome, "<");
    const char *status = beyond(ending, " completed with exit code ");
    const char *seconds = beyond(ending, " is still running after ");
    if (status) {
        outcome->exit_status = event_number(status);
    } else if (seconds) {
        outcome->kind = JAATO_OUTCOME_TIMED_OUT;
        outcome->flags |= JAATO_RECORD_STILL_RUNNING;
        occasion->call.time_limit = (uint32_t)event_number(seconds);
    }
    return status || seconds;
}

static const struct subscription *read_event(const json_t *event, struct occasion *occasion) {
    /* A session that is resumed has lost what hooks added, so every start needs the brief. */
    if (event_text_is(event, "hook_event_name", "SessionStart"))
        return &subscriptions[START];
    if (!json_object_get(event, "hook_event_name")) /* A subagent's start does not name itself. */
        return *event_text(event, "agentName") ? &subscriptions[SUBAGENT] : NULL;
    return event_text_is(event, "hook_event_name", "PostToolUse") &&
                   event_take_command(event, "Bash", &occasion->outcome) &&
                   read_result(json_object_get(event, "tool_result"), occasion)
               ? &subscriptions[COMMAND]
               : NULL;
}

static json_t *answer(const json_t *event, json_t *text) {
    (void)event;
    return json_pack("{sO}", "additionalContext", text);
}

const struct client client_copilot = {
    .name = "copilot",
    .title = "Copilot CLI",
    .settings = {.folder = ".copilot",
                 .variable = "COPILOT_HOME",
                 .file = "hooks/jaato-env.json",
                 .project_file = ".github/hooks/jaato-env.json",
                 .has_flat_entries = true,
                 .switch_off = "{\"disableAllHooks\":true}",
                 .project_step = "Copilot CLI ignores this file unless you trust the folder."},
    .subscriptions = subscriptions,
    .shell = shell,
    .programs = "rg",
    .has_login_path = true,
    .skips_bashrc = true,
    .command_flags = JAATO_COMMANDS_START_AFRESH | JAATO_COMMANDS_EMPTY_INPUT,
    .read = read_event,
    .answer = answer,
};
