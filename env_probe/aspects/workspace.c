#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/cure/cure.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/repository/directory.h"
#include "env_probe/detect/repository/git_operation.h"
#include "env_probe/detect/repository/git_trust.h"
#include "env_probe/project/commands.h"
#include "env_probe/project/managers.h"
#include "env_probe/project/pins.h"
#include "env_probe/project/subprojects.h"

static json_t *git_answer(struct probe *probe, const struct repository *repository) {
    struct git_operation operation = git_operation_find(probe, repository);
    json_t *git = json_object();
    put_text(probe, git, "root", repository->root);
    put_text(probe, git, "branch", repository->branch);
    put_text(probe, git, "commit", repository->commit);
    put_text(probe, git, "operation", operation.name);
    if (repository->damage)
        probe_note(probe, "%s", repository->damage);
    /* No command is offered: git runs a trusted repository's hooks, so trust is the user's call. */
    if (git_will_refuse(probe, repository))
        probe_note(probe, "git will refuse this repository: another user owns it, and "
                          "safe.directory does not list it. Ask the user");
    else if (operation.advice)
        probe_note(probe, "%s", operation.advice);
    return git;
}

static json_t *projects_answer(struct probe *probe, const struct checkout *checkout) {
    struct subprojects found = subprojects_find(probe, checkout);
    json_t *projects = json_object();
    for (size_t i = 0; i < found.count; i++)
        put(probe, projects, text_as_utf8(&probe->arena, found.items[i].name),
            answer_texts(probe, &found.items[i].managers));
    return projects;
}

static json_t *pins_answer(struct probe *probe, const struct checkout *checkout) {
    struct pins found = pins_find(probe, checkout);
    json_t *pins = json_object();
    for (size_t i = 0; i < COUNT_OF(found.items); i++)
        put_text(probe, pins, found.items[i].language, found.items[i].version);
    return pins;
}

static void note_missing_programs(struct probe *probe, const struct texts *names) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        struct program program = program_find(probe, name);
        if (program.state != PROGRAM_MISSING ||
            (text_is(name, "cc") && program_instead(probe, name)))
            continue;
        struct site site = site_of(probe, span_of(name));
        site.word = site.line;
        struct cure cure =
            program.broken ? (struct cure){.why = program.broken} : cure_for_program(&site, name);
        probe_note(probe, "the project needs %s: %s%s%s", name,
                   cure.why ? cure.why : "it is not on PATH", cure.fix ? ". Fix: " : "",
                   cure.fix ? cure.fix : "");
    }
}

static json_t *commands_answer(struct probe *probe, const struct commands *commands) {
    json_t *lines = json_object();
    note_missing_programs(probe, &commands->programs);
    put_text(probe, lines, "setup", commands->setup);
    put_text(probe, lines, "build", commands->build);
    put_text(probe, lines, "test", commands->test);
    return lines;
}

json_t *aspect_workspace(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    const char *given = NULL;
    const char *problem = working_directory(probe, &given);
    if (problem)
        return answer_error(probe, WORKING_DIRECTORY_HINT, "%s", problem);
    struct checkout checkout;
    int error = checkout_find(probe, &checkout);
    if (error)
        return answer_error(probe, "Ask the host for access to it.",
                            "The workspace could not be read: %s", text_of_error(error));

    json_t *answer = json_object();
    put_if_any(probe, answer, "git", git_answer(probe, &checkout.repository));
    struct commands commands = commands_find(probe, &checkout);
    put_text(probe, answer, "kind", commands.kind);
    put_if_any(probe, answer, "commands", commands_answer(probe, &commands));
    struct managers managers = managers_find(probe, &checkout, commands.managers);
    put_if_any(probe, answer, "package_managers", answer_texts(probe, &managers.names));
    if (managers.is_incomplete)
        probe_note(probe, "package_managers may be incomplete: a file could not be read");
    else if (!managers.names.count)
        put_if_any(probe, answer, "projects", projects_answer(probe, &checkout));
    put_if_any(probe, answer, "pins", pins_answer(probe, &checkout));
    put_text(probe, answer, "virtual_env", venv_report(probe, &checkout));
    if (checkout_is_read_only(probe, &checkout))
        put(probe, answer, "writable", json_false());
    if (checkout_forbids_execution(probe, &checkout))
        probe_note(probe, "the workspace is on a noexec mount: no program or compiled module in it "
                          "can be run");
    return answer;
}
