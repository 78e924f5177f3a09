/* Codex. */
#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/hook/event.h"

enum { START, SUBAGENT, COMMAND, END };

static const struct subscription subscriptions[] = {
    [START] = {"SessionStart", NULL, "startup", "names", false,
               "{\"hook_event_name\":\"SessionStart\",\"source\":\"startup\"}"},
    [SUBAGENT] = {"SubagentStart", NULL, "default", "names", false,
                  "{\"hook_event_name\":\"SubagentStart\",\"agent_id\":\"a\"}"},
    [COMMAND] = {"PostToolUse", "Bash", "Bash", "names", true,
                 "{\"hook_event_name\":\"PostToolUse\",\"tool_name\":\"Bash\","
                 "\"tool_input\":{\"command\":\"$COMMAND\"},\"tool_response\":\"$OUTPUT\"}"},
    [END] = {NULL},
};

static const char *shell(void) {
    const struct passwd *user = getpwuid(getuid());
    const char *path = client_shell_among(user ? user->pw_shell : NULL, " bash sh zsh ");
#ifdef __APPLE__
    return path ? path : client_usual_shell("zsh", "bash");
#else
    return path ? path : client_usual_shell("bash", "zsh");
#endif
}

static const struct subscription *read_event(const json_t *event, struct occasion *occasion) {
    /* A session that is resumed or forked still has the brief. */
    if (event_text_is(event, "hook_event_name", "SessionStart"))
        return event_text_is(event, "source", "resume") || event_text_is(event, "source", "fork")
                   ? NULL
                   : &subscriptions[START];
    if (event_text_is(event, "hook_event_name", "SubagentStart"))
        return &subscriptions[SUBAGENT];
    occasion->outcome.flags = JAATO_RECORD_NO_STATUS; /* It has one event for every ending. */
    return event_text_is(event, "hook_event_name", "PostToolUse") &&
                   event_take_command(event, "Bash", &occasion->outcome) &&
                   event_take_output(json_object_get(event, "tool_response"), &occasion->outcome)
               ? &subscriptions[COMMAND]
               : NULL;
}

const struct client client_codex = {
    .name = "codex",
    .title = "Codex",
    .settings = {.folder = ".codex",
                 .variable = "CODEX_HOME",
                 .file = "hooks.json",
                 .project_file = ".codex/hooks.json",
                 .last_step = "Codex runs no hook until you trust it: start codex, type /hooks, "
                              "and review them.",
                 .project_step = "Codex ignores this file unless you trust the project, which it "
                                 "asks when it first starts there."},
    .subscriptions = subscriptions,
    .shell = shell,
    .programs = "rg",
    .has_login_path = true,
    .setting = "PAGER=cat",
    .command_flags = JAATO_COMMANDS_START_AFRESH | JAATO_COMMANDS_EMPTY_INPUT,
    .read = read_event,
    .answer = event_answer_with_context,
};
