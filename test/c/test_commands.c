/* What a C host can say about the way it runs commands, and the hint that it gets after one. */
#include "test/c/harness.h"

#include <string.h>

struct host {
    int preparations;
    bool can_prepare;
    const char *shell_reply; /* NULL for the rule "only a line with a semicolon". */
};

static void reply_with(jaato_reply *reply, bool ok, const char *text) {
    reply->ok = ok;
    reply->data = text;
    reply->length = (uint32_t)strlen(text);
}

static void prepare_commands(void *context, jaato_commands *commands, jaato_reply *reply) {
    static const char *const environment[] = {"PATH=/usr/bin:/bin", NULL};
    struct host *host = context;
    host->preparations++;
    commands->environment = environment;
    reply_with(reply, host->can_prepare, "no such venv");
}

static void gives_shell(void *context, const char *line, uint32_t length, jaato_reply *reply) {
    const struct host *host = context;
    const char *by_rule = memchr(line, ';', length) ? "true" : "false";
    reply_with(reply, true, host->shell_reply ? host->shell_reply : by_rule);
}

static jaato_call call_of(struct host *host) {
    static const char *const own_environment[] = {"PATH=/nowhere", NULL};
    return (jaato_call){.size = sizeof(jaato_call),
                        .workspace = scratch,
                        .command_shell = "/bin/dash",
                        .environment = own_environment,
                        .context = host,
                        .prepare_commands = prepare_commands,
                        .gives_shell = gives_shell};
}

START_TEST(the_commands_environment_is_asked_for_once_and_only_where_it_matters) {
    struct host host = {.can_prepare = true};
    const jaato_call call = call_of(&host);
    ask(&call, "{}");
    ck_assert_int_eq(host.preparations, 0);
    assert_has(ask(&call, "{\"names\":[\"sed\"]}"), "\"found\":[\"sed\"]");
    ck_assert_int_eq(host.preparations, 1);
    host.can_prepare = false;
    assert_has(ask(&call, "{\"aspect\":\"tools\"}"), "no such venv");
}
END_TEST

START_TEST(the_host_says_which_lines_get_a_shell) {
    struct host host = {.can_prepare = true};
    jaato_call call = call_of(&host);
    const char *request = "{\"command\":\"X=1 ls\"}";
    assert_has(ask(&call, request), "\"rewrite\":\"X=1 ls;\"");
    host.shell_reply = "perhaps";
    ck_assert_str_eq(ask(&call, request), "{\"problems\":[],\"complete\":false}");
    call.command_flags = JAATO_COMMANDS_NO_SHELL;
    assert_has(ask(&call, request), "no_shell");
    ck_assert_ptr_null(strstr(ask(&call, request), "rewrite"));
}
END_TEST

START_TEST(a_hint_needs_the_config_key_and_proof_in_the_output) {
    struct host host = {.can_prepare = true};
    const jaato_call call = call_of(&host);
    const char *command = "sed -i '' p a | wc;";
    const char *complaint = "sed: can't read p: No such file or directory\n0";
    ck_assert_str_eq(hint_after(instance, &call, command, complaint, NULL), "null");
    recreate("{\"hints_after_commands\":true}", NULL);
    ck_assert_str_eq(hint_after(instance, &call, command, "0", NULL), "null");
    ck_assert_int_eq(host.preparations, 0);
    assert_has(hint_after(instance, &call, command, complaint, NULL), "\"[environment] sed");
}
END_TEST

START_TEST(an_outcome_may_be_absent_short_or_empty) {
    recreate("{\"hints_after_commands\":true}", NULL);
    const jaato_outcome outcomes[] = {
        {.size = 8, .kind = JAATO_OUTCOME_EXITED, .command_length = 99, .command = "x"},
        {.size = sizeof *outcomes, .kind = JAATO_OUTCOME_REFUSED, .command_length = 99},
        {.size = sizeof *outcomes, .kind = JAATO_OUTCOME_NOT_STARTED, .output_length = 99},
    };
    for (size_t i = 0; i <= COUNT_OF(outcomes); i++) {
        jaato_text text = {.size = sizeof text};
        const jaato_outcome *outcome = i < COUNT_OF(outcomes) ? &outcomes[i] : NULL;
        ck_assert_int_eq(plugin->hint(instance, NULL, outcome, &text), JAATO_OK);
        ck_assert_str_eq(text.data, "null");
        plugin->release(&text);
    }
    ck_assert_int_eq(plugin->hint(NULL, NULL, outcomes, NULL), JAATO_ERROR);
}
END_TEST

void add_command_tests(Suite *suite) {
    TCase *tests = new_case(suite);
    tcase_add_test(tests, the_commands_environment_is_asked_for_once_and_only_where_it_matters);
    tcase_add_test(tests, the_host_says_which_lines_get_a_shell);
    tcase_add_test(tests, a_hint_needs_the_config_key_and_proof_in_the_output);
    tcase_add_test(tests, an_outcome_may_be_absent_short_or_empty);
}
