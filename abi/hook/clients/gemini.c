/* Gemini CLI. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/hook/event.h"
#include "abi/hook/settings.h"

enum { START, SUBAGENT, COMMAND, END };

static const struct subscription subscriptions[] = {
    [START] = {"SessionStart", NULL, "startup", "exact", false,
               "{\"hook_event_name\":\"SessionStart\",\"source\":\"startup\"}"},
    [SUBAGENT] = {"BeforeTool", "invoke_agent", "invoke_agent", "search", false,
                  "{\"hook_event_name\":\"BeforeTool\",\"tool_name\":\"invoke_agent\","
                  "\"tool_input\":{\"agent_name\":\"generalist\",\"prompt\":\"Go.\"}}"},
    [COMMAND] = {"AfterTool", "run_shell_command", "run_shell_command", "search", true,
                 "{\"hook_event_name\":\"AfterTool\",\"tool_name\":\"run_shell_command\","
                 "\"tool_input\":{\"command\":\"$COMMAND\"},\"tool_response\":{\"llmContent\":"
                 "\"<untrusted_context>\\nOutput: $OUTPUT\\n</untrusted_context>\"}}"},
    [END] = {0},
};

static const char *shell(void) {
    return client_program_in(getenv("PATH"), "bash");
}

/* Cuts a prefix off the output, and says whether it was there. */
static bool cut_start(jaato_outcome *outcome, const char *prefix) {
    size_t length = strlen(prefix);
    if (length > outcome->output_length || !event_after(outcome->output, prefix))
        return false;
    outcome->output += length;
    outcome->output_length -= (uint32_t)length;
    return true;
}

static void cut_first_line(jaato_outcome *outcome) {
    const char *end = memchr(outcome->output, '\n', outcome->output_length);
    uint32_t length = end ? (uint32_t)(end + 1 - outcome->output) : outcome->output_length;
    outcome->output += length;
    outcome->output_length -= length;
}

/* The limit is on silence, not on how long a command runs, so its length is not passed on. */
static bool read_timeout(jaato_outcome *outcome) {
    if (!cut_start(outcome,
                   "Command was automatically cancelled because it exceeded the timeout of "))
        return false;
    outcome->kind = JAATO_OUTCOME_TIMED_OUT;
    cut_first_line(outcome);
    return true;
}

/* Inside a tag stand "Output: " and the output, and then a line for each further fact. */
static bool read_result(const json_t *content, jaato_outcome *outcome) {
    if (!event_take_output(content, outcome))
        return false;
    if (event_cut_last_line(outcome, "</untrusted_context>"))
        cut_first_line(outcome);
    if (!cut_start(outcome, "Output: "))
        return read_timeout(outcome);
    (void)event_cut_last_line(outcome, "Process Group PGID: ");
    (void)event_cut_last_line(outcome, "Background PIDs: ");
    if (event_cut_last_line(outcome, "Signal: "))
        return false;
    const char *status = event_cut_last_line(outcome, "Exit Code: ");
    outcome->exit_status = status ? event_number(status) : 0;
    return true;
}

/* The model may name another folder for one command. */
static void take_folder(const char *folder, jaato_call *call) {
    static char path[2 * PATH_MAX];
    if (*folder == '/')
        call->workspace = folder;
    else if (*folder && snprintf(path, sizeof path, "%s/%s", call->workspace, folder) > 0)
        call->workspace = path;
}

/* A project's agent overrides the user's. The file of a remote agent names its card. */
static bool is_local_agent(const char *name, const char *project) {
    char in_project[PATH_MAX];
    (void)snprintf(in_project, sizeof in_project, ".gemini/agents/%s.md", name);
    char *text = settings_text_in(project, in_project);
    if (!text)
        text = settings_text_in(settings_user_folder(&client_gemini),
                                event_after(in_project, ".gemini/"));
    /* Of those that are built in, only one runs commands. */
    bool is_local = text ? !strstr(text, "agent_card") : strcmp(name, "generalist") == 0;
    free(text);
    return is_local;
}

static const struct subscription *read_event(const json_t *event, struct occasion *occasion) {
    const json_t *input = json_object_get(event, "tool_input");
    /* A session that is resumed has lost what hooks added, so every start needs the brief. */
    if (event_text_is(event, "hook_event_name", "SessionStart"))
        return &subscriptions[START];
    if (event_text_is(event, "hook_event_name", "BeforeTool"))
        return event_text_is(event, "tool_name", "invoke_agent") && *event_text(input, "prompt") &&
                       is_local_agent(event_text(input, "agent_name"), occasion->call.workspace)
                   ? &subscriptions[SUBAGENT]
                   : NULL;
    take_folder(event_text(input, "dir_path"), &occasion->call);
    const json_t *content = json_object_get(json_object_get(event, "tool_response"), "llmContent");
    return event_text_is(event, "hook_event_name", "AfterTool") &&
                   event_take_command(event, "run_shell_command", &occasion->outcome) &&
                   read_result(content, &occasion->outcome)
               ? &subscriptions[COMMAND]
               : NULL;
}

/* A subagent's start has no event, so the brief is added to its task. */
static json_t *answer(const json_t *event, json_t *text) {
    if (!event_text_is(event, "hook_event_name", "BeforeTool"))
        return event_answer_with_context(event, text);
    /* The answer replaces the tool's whole input. */
    const json_t *input = json_object_get(event, "tool_input");
    json_t *longer = json_deep_copy(input);
    json_t *task = json_pack("s++", event_text(input, "prompt"), "\n\n", json_string_value(text));
    (void)json_object_set_new(longer, "prompt", task);
    return json_pack("{s{ss so}}", "hookSpecificOutput", "hookEventName", "BeforeTool",
                     "tool_input", longer);
}

const struct client client_gemini = {
    .name = "gemini",
    .title = "Gemini CLI",
    .settings = {.folder = ".gemini",
                 .variable = "GEMINI_CLI_HOME",
                 .variable_is_home = true,
                 .file = "settings.json",
                 .project_file = ".gemini/settings.json",
                 .allows_comments = true,
                 .switch_off = "{\"hooksConfig\":{\"enabled\":false}}",
                 .last_step = "Gemini CLI runs hooks only in a folder that you trust."},
    .subscriptions = subscriptions,
    .shell = shell,
    .programs = "",
    .setting = "PAGER=cat",
    .command_flags = JAATO_COMMANDS_START_AFRESH,
    .read = read_event,
    .answer = answer,
};
