/* Fails operation N, for every N, in every request. */
#include "test/c/harness.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "env_probe/base/json.h"
#include "test/c/accessors.h"
#include "test/c/faults.h"

enum { ANSWER_SIZE = 8192 };

static char config[200];
static char workspace[100];
static char search_path[200];
static const char *environment[16];
static jaato_call call;

static void tell_weather(void *context, const jaato_query *query, jaato_reply *reply) {
    static const char weather[] =
        "{\"a rather long key for the lexer\": [1234567890.1234, \"ok\"]}";
    (void)context, (void)query;
    reply->ok = 1;
    reply->data = weather;
    reply->length = sizeof weather - 1;
}

static const jaato_aspect weather = {.size = sizeof weather,
                                     .flags = JAATO_ASPECT_IN_ALL,
                                     .name = "weather",
                                     .answer = tell_weather};

/* On the composed system, or on this one, where a warm instance has facts in its file cache. */
static void prepare(bool composed) {
    write_system();
    write_file("/work/docs/guide.md", "");
    write_file("/work/.venv/bin/activate", "");
    (void)snprintf(workspace, sizeof workspace, "%s/work", scratch);
    (void)snprintf(
        config, sizeof config,
        "{\"sysroot\":\"%s\",\"brief_in_system_prompt\":true,\"hints_after_commands\":true}",
        composed ? scratch : "");
    /* The same small programs serve on this system: its own would be read thousands of times. */
    (void)snprintf(search_path, sizeof search_path, "PATH=/missing:%s/usr/bin:%s/bin",
                   composed ? "" : scratch, composed ? "" : scratch);
    environment[0] = search_path;
    for (size_t i = 0; system_environment[i]; i++)
        environment[i + 1] = system_environment[i];
    call = (jaato_call){.size = sizeof call,
                        .session = &every_type_session,
                        .workspace = workspace,
                        .command_shell = composed ? NULL : "/bin/sh",
                        .pending_venv = composed ? "/work/.venv" : NULL,
                        .environment = environment};
    faults_include_jansson();
}

/* Lines that hide a failure behind a pipe, their output, and what each one's hint says. */
static const struct {
    const char *line, *output, *says;
} failures[] = {
    {FAULTY_LINE, "ModuleNotFoundError: No module named 'numpy'\nsh: 1: moved: not found",
     "numpy: python3 cannot import it"},
    {"./run.sh | tail", "./run.sh: 2: pytest: not found", "pytest: "},
    {"python3 job.py | tail", "ModuleNotFoundError: No module named 'yaml'", "yaml: "},
    {"cc a.c | tail", "a.c:1:10: fatal error: zlib.h: No such file or directory", "zlib.h: "},
    {"cd docs && cat job.py | tail", "cat: job.py: No such file or directory", "ran in docs/"},
    {". .venv/bin/activate && python3 job.py | tail", "ModuleNotFoundError: No module named 'yaml'",
     "yaml: "},
};

/* The steps that follow the requests. */
enum { STEP_SCHEMA, STEP_INSTRUCTIONS, STEP_HINTS };

/* This machine may have what the later ones miss. */
static size_t failure_count(bool composed) {
    return composed ? COUNT_OF(failures) : 1;
}

static int32_t run_step(jaato_instance *made, size_t step, char answer[ANSWER_SIZE]) {
    int32_t status = 0;
    if (step < request_count) {
        text_copy(answer, ANSWER_SIZE, ask_with(made, &call, every_request[step], &status));
        return status;
    }
    if (step >= request_count + STEP_HINTS) {
        size_t i = step - request_count - STEP_HINTS;
        text_copy(answer, ANSWER_SIZE,
                  hint_after(made, &call, failures[i].line, failures[i].output, &status));
        return status;
    }
    jaato_text text = {.size = sizeof text};
    status = step == request_count + STEP_SCHEMA ? plugin->tools[0]->describe(made, &text)
                                                 : plugin->instructions(made, &call, &text);
    text_copy(answer, ANSWER_SIZE, text.data);
    plugin->release(&text);
    return status;
}

struct outcome {
    bool fired;
    int32_t status;
    char answer[ANSWER_SIZE];
    char afterwards[ANSWER_SIZE]; /* From the same instance, once the fault is over. */
};

/* Calls no Check function while it counts blocks, as Check's own allocations are wrapped too. */
static void run(size_t step, struct faults fault, bool is_warm, struct outcome *outcome) {
    const jaato_aspect *aspect = &weather;
    const jaato_setup setup = {sizeof setup, (uint32_t)strlen(config), 1, 0, config, &aspect};
    jaato_instance *made = NULL;
    int free_descriptor = dup(0);
    close(free_descriptor);
    faults = (struct faults){.active = true};
    plugin->create(&setup, &made, NULL);
    if (is_warm)
        run_step(made, step, outcome->answer);
    fault.active = true;
    fault.live_blocks = faults.live_blocks;
    faults = fault;
    outcome->status = run_step(made, step, outcome->answer);
    outcome->fired = faults.fired;
    faults.target = FAULT_NONE;
    run_step(made, step, outcome->afterwards);
    plugin->destroy(made);
    faults.active = false;
    int next_descriptor = dup(0);
    close(next_descriptor);
    if (faults.live_blocks || next_descriptor != free_descriptor)
        ck_abort_msg("step %zu leaks at fault %ld", step, fault.countdown);
}

typedef bool judge(const struct outcome *got, const struct outcome *right, int error);

/* The machine's free memory moves, so `resources` is judged on the composed system only. */
static bool varies(size_t step, bool composed) {
    return !composed && step < request_count && strstr(every_request[step], "resources");
}

/* A sweep is quadratic, so the slowest checkers set this to fail only every Nth operation. */
static long stride(void) {
    const char *text = getenv("FAULT_STRIDE");
    return text ? strtol(text, NULL, 10) : 1;
}

static void sweep(bool composed, struct faults fault, judge *is_acceptable) {
    static struct outcome right;
    static struct outcome got;
    long struck = 0;
    prepare(composed);
    for (size_t step = 0; step < request_count + STEP_HINTS + failure_count(composed); step++) {
        run(step, (struct faults){0}, false, &right);
        for (int is_warm = 0; is_warm <= !composed && !varies(step, composed); is_warm++) {
            got.fired = true;
            for (fault.countdown = 0; got.fired; fault.countdown += stride()) {
                run(step, fault, is_warm, &got);
                struck += got.fired;
                if (!is_acceptable(&got, &right, fault.error) ||
                    strcmp(got.afterwards, right.answer) != 0)
                    ck_abort_msg("step %zu, fault %ld:\n%.1200s\nthen %.600s\nnot %.1200s", step,
                                 fault.countdown, got.answer, got.afterwards, right.answer);
            }
        }
    }
    ck_assert_int_gt(struck, 10);
}

static bool is_right(const struct outcome *got, const struct outcome *right, int error) {
    (void)error;
    return got->status == right->status && strcmp(got->answer, right->answer) == 0;
}

static bool is_right_or_no_memory(const struct outcome *got, const struct outcome *right,
                                  int error) {
    return is_right(got, right, error) ||
           (got->status == JAATO_NO_MEMORY && strstr(got->answer, "{\"error\":\"Out of memory."));
}

static bool has_equal(const json_t *array, const json_t *value) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

/* Whether all that `got` says is true. It may say less, or say that it does not know. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool says_no_more(json_t *got, json_t *right, int error) {
    if (json_is_null(got))
        return true;
    /* An error that the fault caused must name it. */
    const char *message = json_string_value(json_object_get(got, "error"));
    if (message)
        return json_equal(got, right) || strstr(message, text_of_error(error));
    for (size_t i = 0; i < json_array_size(got); i++)
        if (!has_equal(right, json_array_get(got, i)))
            return false;
    if (!json_is_object(got))
        return json_is_array(got) || json_equal(got, right);
    /* The next source is named as such, and may well be another shell. */
    if (json_object_get(got, "source") &&
        !json_equal(json_object_get(got, "source"), json_object_get(right, "source")))
        return true;
    /* Limits that could not be read are owned up to. */
    if (json_object_get(got, "jobs") && json_object_get(got, "notes"))
        return true;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(got, key, value) {
        /* As with a problem of `check`, a program may get another fix. */
        bool is_vaguer =
            text_among(key, "notes fixes") ||
            (strcmp(key, "current") == 0 && strcmp(json_string_value(value), "sh") == 0);
        /* execvp, too, passes over a command that it may not look at. A write would fail too. */
        bool is_as_execvp = error == EACCES &&
                            span_among_any_case(span_of(key), "missing paths flavors "
                                                              "package_manager install writable");
        if (!is_vaguer && !is_as_execvp && !says_no_more(value, json_object_get(right, key), error))
            return false;
    }
    return true;
}

/* A problem may be lost, or get another fix, but none may be made up. */
static bool finds_no_more(const json_t *got, const char *right, int error) {
    const json_t *problems = json_object_get(got, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        bool is_as_execvp = error == EACCES && strcmp(text_at(problem, "kind"), "program") == 0;
        if (!is_as_execvp && !strstr(right, text_at(problem, "word")))
            return false;
    }
    return problems;
}

static bool hints_no_more(const char *got, const char *right) {
    static const char *const words[] = {"numpy", "own", "linked", "moved", "python3:", "sed:"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(got, words[i]) && !strstr(right, words[i]))
            return false;
    return strcmp(got, "null") == 0 || span_starts(span_of(got), "\"[environment] ");
}

/* The brief is made of the aspects judged above; it must stay a brief. */
static bool is_true(const struct outcome *got, const struct outcome *right, int error) {
    json_t *said = json_loads(got->answer, JSON_DECODE_ANY, NULL);
    json_t *truth = json_loads(right->answer, JSON_DECODE_ANY, NULL);
    bool verdict = false;
    if (span_starts(span_of(right->answer), "\"Commands run"))
        verdict =
            span_starts(span_of(got->answer), "\"Commands run") && json_string_length(said) <= 1000;
    else if (span_starts(span_of(right->answer), "\"[environment]"))
        verdict = hints_no_more(got->answer, right->answer);
    else if (json_object_get(truth, "problems"))
        verdict = finds_no_more(said, right->answer, error);
    else
        verdict = said && says_no_more(said, truth, error);
    json_decref(said);
    json_decref(truth);
    return verdict;
}

START_TEST(the_steps_reach_every_judge) {
    static struct outcome hint;
    prepare(_i);
    for (size_t i = 0; i < failure_count(_i); i++) {
        run(request_count + STEP_HINTS + i, (struct faults){0}, false, &hint);
        assert_has(hint.answer, failures[i].says);
    }
    recreate(config, NULL);
    static const char *const kinds[] = {"module", "syntax", "program", "option"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_has(ask(&call, "{\"command\":\"" FAULTY_LINE "\"}"), kinds[i]);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    sweep(_i & 1,
          (struct faults){.target = FAULT_ALLOCATION, .error = ENOMEM, .persistent = _i & 2},
          is_right_or_no_memory);
}
END_TEST

/* Each is a workspace of its own: two files, each a name and its text. */
static const char *const projects[][4] = {
    {"pyproject.toml",
     "[project]\nname='a'\nrequires-python='>=4'\n[dependency-groups]\ntest=['pytest']\n",
     "uv.lock", "[[package]]\nname='pytest'\nversion='8'\n"},
    {"pyproject.toml",
     "[tool.poetry]\nname='a'\n[tool.poetry.group.test.dependencies]\npytest='*'\n",
     "tests/test_a.py", ""},
    {"setup.py", "setup(name='a', extras_require={'test': ['pytest']})", "tox.ini",
     "[testenv]\ndeps=six\ncommands=pytest"},
    {"package.json", "{\"scripts\":{\"test\":\"vitest\"},\"devDependencies\":{\"vitest\":\"1\"}}",
     "yarn.lock", "vitest@1:\n  version \"1.0.0\"\n"},
    {"Cargo.toml", "[package]\nname='a'\nrust-version='1.99'\n", "go.mod", "module a\ngo 1.99\n"},
    {"pom.xml",
     "<project><properties><maven.compiler.release>21</maven.compiler.release></properties></"
     "project>",
     "mvnw", "#!/bin/sh\n"},
    {"build.gradle", "plugins { id 'java' }", "Gemfile", "gem 'rspec'\n"},
    {"CMakeLists.txt", "project(a C)\noption(A_TESTS x OFF)\nenable_testing()\n", "meson.build",
     "project('a')\n"},
    {"api/configure.ac", "AC_INIT", "web/Makefile", "test:\n"},
};

START_TEST(any_allocation_may_fail_in_a_project) {
    static struct outcome right;
    static struct outcome got;
    char path[64];
    prepare(true);
    for (size_t i = 0; i < COUNT_OF(projects[_i]); i += 2) {
        (void)snprintf(path, sizeof path, "/project/%s", projects[_i][i]);
        write_file(path, projects[_i][i + 1]);
    }
    (void)snprintf(workspace, sizeof workspace, "%s/project", scratch);
    size_t brief = request_count + STEP_INSTRUCTIONS;
    run(brief, (struct faults){0}, false, &right);
    assert_has(right.answer, "Project");
    struct faults fault = {.target = FAULT_ALLOCATION, .error = ENOMEM, .persistent = true};
    for (got.fired = true; got.fired; fault.countdown += stride()) {
        run(brief, fault, false, &got);
        ck_assert(is_right_or_no_memory(&got, &right, ENOMEM));
    }
}
END_TEST

START_TEST(any_allocation_of_create_may_fail) {
    prepare(true);
    const jaato_aspect *aspect = &weather;
    const jaato_setup setup = {sizeof setup, (uint32_t)strlen(config), 1, 0, config, &aspect};
    bool fired = true;
    for (long turn = 0; fired; turn++) {
        jaato_instance *made = NULL;
        faults = (struct faults){true, FAULT_ALLOCATION, ENOMEM, turn, _i, false, 0};
        int32_t status = plugin->create(&setup, &made, NULL);
        faults.target = FAULT_NONE;
        int32_t unused = 0;
        bool works = made && strstr(ask_with(made, &call, "{}", &unused), "Pop OS");
        plugin->destroy(made);
        faults.active = false;
        fired = faults.fired;
        ck_assert(status == JAATO_OK ? works : status == JAATO_NO_MEMORY && !made);
        ck_assert_int_eq(faults.live_blocks, 0);
    }
}
END_TEST

static const int errors[] = {EACCES, EIO, EMFILE};

START_TEST(a_failed_read_costs_only_its_fact) {
    sweep(_i & 1, (struct faults){.target = FAULT_READ, .error = errors[_i / 2]}, is_true);
}
END_TEST

START_TEST(a_failed_lookup_costs_only_its_fact) {
    sweep(_i & 1, (struct faults){.target = FAULT_LOOKUP, .error = errors[_i / 2]}, is_true);
}
END_TEST

START_TEST(interrupted_and_short_reads_cost_nothing) {
    sweep(_i & 1,
          (struct faults){
              .target = FAULT_READ, .error = _i & 2 ? SHORT_READ : EINTR, .persistent = _i & 2},
          is_right);
}
END_TEST

START_TEST(endless_interrupts_do_not_hang) {
    sweep(true, (struct faults){.target = FAULT_READ, .error = EINTR, .persistent = true}, is_true);
}
END_TEST

void add_fault_tests(Suite *suite) {
    TCase *tests = new_case(suite);
    tcase_set_tags(tests, "slow");
    tcase_add_loop_test(tests, the_steps_reach_every_judge, 0, 2);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 4);
    tcase_add_loop_test(tests, any_allocation_may_fail_in_a_project, 0, COUNT_OF(projects));
    tcase_add_loop_test(tests, any_allocation_of_create_may_fail, 0, 2);
    tcase_add_loop_test(tests, a_failed_read_costs_only_its_fact, 0, 6);
    tcase_add_loop_test(tests, a_failed_lookup_costs_only_its_fact, 0, 4);
    tcase_add_loop_test(tests, interrupted_and_short_reads_cost_nothing, 0, 4);
    tcase_add_test(tests, endless_interrupts_do_not_hang);
}
