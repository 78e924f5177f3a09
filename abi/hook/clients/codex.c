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
    [END] = {0},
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

/*
 * No event tells of the sandbox or of an exit status, but the transcript does. It has one JSON
 * object on each line. Its format is Codex's own affair, so anything unexpected means unknown.
 */

enum { MAX_SEARCHED_BYTES = 64 * 1024 * 1024 };

struct text {
    const char *start;
    size_t length;
};

/* Takes the last line off the text. */
static struct text last_line(struct text *text) {
    size_t start = text->length;
    while (start > 0 && text->start[start - 1] != '\n')
        start--;
    struct text line = {text->start + start, text->length - start};
    text->length = start ? start - 1 : 0;
    return line;
}

static bool holds(struct text line, const char *word) {
    return *word && memmem(line.start, line.length, word, strlen(word));
}

static uint32_t sandbox_flags(const json_t *policy) {
    const json_t *network = json_object_get(policy, "network_access");
    uint32_t offline = !network || json_is_false(network) ? JAATO_COMMANDS_NO_NETWORK : 0;
    if (event_text_is(policy, "type", "read-only"))
        return JAATO_COMMANDS_READ_ONLY | offline;
    if (!event_text_is(policy, "type", "workspace-write"))
        return 0;
    /* The user may have opened more folders, such as a package manager's cache. */
    bool has_more_folders = json_array_size(json_object_get(policy, "writable_roots")) > 0;
    return has_more_folders ? offline : JAATO_COMMANDS_WRITE_WORKSPACE | offline;
}

static void take_status(const json_t *item, const char *call, jaato_outcome *outcome) {
    const json_t *status = json_object_get(item, "exit_code");
    json_int_t value = json_integer_value(status);
    if (event_text_is(item, "id", call) && json_is_integer(status) && value >= 0 && value < 256) {
        outcome->exit_status = (int32_t)value;
        outcome->flags &= ~(uint32_t)JAATO_RECORD_NO_STATUS;
    }
}

/* A command for which the model asked the user for more rights did not run under the policy. */
static bool asks_for_rights(const json_t *payload, const char *call) {
    if (!event_text_is(payload, "call_id", call))
        return false;
    json_t *arguments = json_loads(event_text(payload, "arguments"), JSON_ALLOW_NUL, NULL);
    bool asks = *event_text(arguments, "sandbox_permissions") &&
                !event_text_is(arguments, "sandbox_permissions", "use_default");
    json_decref(arguments);
    return asks;
}

/* Reads backwards, up to the record with which the turn began. */
static void read_turn(struct text transcript, const char *call, struct occasion *occasion) {
    bool is_exempt = false;
    for (bool has_turn = false; !has_turn && transcript.length;) {
        struct text line = last_line(&transcript);
        has_turn = holds(line, "\"type\":\"turn_context\"");
        if (!has_turn && !holds(line, call))
            continue;
        json_t *record = json_loadb(line.start, line.length, JSON_ALLOW_NUL, NULL);
        const json_t *payload = json_object_get(record, "payload");
        take_status(json_object_get(payload, "item"), call, &occasion->outcome);
        is_exempt = is_exempt || (*call && asks_for_rights(payload, call));
        if (event_text_is(record, "type", "turn_context") && !is_exempt)
            occasion->call.command_flags |=
                sandbox_flags(json_object_get(payload, "sandbox_policy"));
        json_decref(record);
    }
}

static void look_closer(const json_t *event, struct occasion *occasion) {
    int file = open(event_text(event, "transcript_path"), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    struct stat status;
    size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    char *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    (void)close(file);
    if (bytes == MAP_FAILED)
        return;
    size_t skipped = size > MAX_SEARCHED_BYTES ? size - MAX_SEARCHED_BYTES : 0;
    read_turn((struct text){bytes + skipped, size - skipped}, event_text(event, "tool_use_id"),
              occasion);
    (void)munmap(bytes, size);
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
    .look_closer = look_closer,
    .answer = event_answer_with_context,
};
