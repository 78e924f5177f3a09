#include "env_probe/hint/never_ends.h"

#include "env_probe/detect/python/python.h"
#include "env_probe/hint/message.h"

/* These end only with such an option. */
static const struct counter {
    const char *name, *letters, *options;
} counters[] = {
    {"ping", "cw", "-c 4"},
    {"top", "nl", "-b -n 1"},
};

static const struct shell_word *following_option(const struct step *command) {
    if (step_is(command, REMOTE) && step_argument(command, "logs"))
        return step_argument(command, "--follow") || text_is(step_verb(command), "logs")
                   ? step_argument(command, "-f --follow")
                   : NULL;
    if (text_is(command->name, "kubectl") && step_argument(command, "get"))
        return step_argument(command, "-w --watch");
    const char *options = command->row->following_options;
    return options ? step_argument(command, options) : NULL;
}

struct endless endless_form_of(struct arena *arena, const struct step *command) {
    const struct shell_word *option = following_option(command);
    if (option)
        return (struct endless){
            arena_format(arena, "with %s it waits for changes for ever", option->text),
            arena_format(arena, "leave %s out", option->text)};
    for (const struct counter *row = counters; row < counters + COUNT_OF(counters); row++)
        if (text_among(command->name, row->name) && !step_has_letter(command, row->letters))
            return (struct endless){"it repeats for ever",
                                    arena_format(arena, "add %s", row->options)};
    if (text_is(command->name, "watch"))
        return (struct endless){"it repeats for ever",
                                .fix = "run its command once, without watch"};
    if (text_among(command->name, "docker docker-compose") && step_argument(command, "up") &&
        !step_argument(command, "-d --detach --wait --abort-on-container-exit --exit-code-from"))
        return (struct endless){"it follows the containers for ever", "add -d"};
    if (text_is(command->name, "tail") && step_has_letter(command, "fF"))
        return (struct endless){"with -f it follows its input for ever", "leave the f out"};
    return (struct endless){0};
}

bool shows_server(struct span output) {
    static const char *const banners[] = {"istening on",    "istening at",   "Serving HTTP",
                                          "unning on http", "erver running", "erver started",
                                          "CTRL+C to quit", "Local: ",       NULL};
    enum { BANNER_BYTES = 400 };
    struct span end =
        span_from(output, output.length > BANNER_BYTES ? output.length - BANNER_BYTES : 0);
    return has_phrase(end, banners);
}

bool is_server(const struct step *command, struct span code, struct span output) {
    static const char *const calls[] = {"serve_forever(", "uvicorn.run(", "run_app(", ".listen(",
                                        NULL};
    if (step_is(command, SERVER) ||
        (python_is_name(span_of(command->name)) && step_argument(command, "flask streamlit") &&
         step_argument(command, "run")))
        return true;
    /* A test often starts a server of its own, and is then merely slow. */
    if (span_find(command->command->source, "test") ||
        !(step_script(command) || step_is(command, INTERPRETER) ||
          text_among(command->name, "cargo go java make")))
        return false;
    bool serves =
        has_phrase(code, calls) || (span_find(code, "Flask(") && span_find(code, "app.run("));
    /* A server in a thread leaves the program free to end. */
    return shows_server(output) || (serves && !span_find(code, "Thread("));
}

const char *fix_by_background(const struct site *site, const char *what) {
    struct arena *arena = &site->probe->arena;
    if (!site->is_posix)
        return arena_format(arena, "start %s as a background job", what);
    return arena_format(arena, "start %s alone in the background, with >/tmp/job.log 2>&1 &", what);
}

bool is_quick(const struct step *command) {
    enum { MAX_QUICK_SECONDS = 5 };
    if (command->job || !text_is(command->name, "sleep"))
        return command->job || step_is(command, QUICK);
    uint64_t seconds = 0;
    const char *unit = text_number(step_verb(command), &seconds);
    return unit && seconds <= MAX_QUICK_SECONDS && (!*unit || *unit == '.' || *unit == 's');
}

bool follows_quick_commands(const struct step *first, const struct step *command) {
    while (first != command && is_quick(first))
        first = first->next_program;
    return first == command;
}
