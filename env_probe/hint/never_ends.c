#include "env_probe/hint/never_ends.h"

#include <string.h>

#include "env_probe/detect/python/python.h"

/* From each program's manual. */
static const struct follower {
    const char *names;
    const char *verb;    /* NULL for any. */
    const char *options; /* With one of these it never ends. */
} followers[] = {
    {"tail journalctl", NULL, "-f -F --follow"},
    {"docker podman kubectl", "logs", "-f --follow"},
    {"docker", "compose", "--follow"},
    {"tsc webpack rollup mocha sass", NULL, "-w --watch"},
    {"jest vitest node esbuild npm pnpm yarn", NULL, "--watch --watchAll"},
    {"kubectl", "get", "-w --watch"},
};

/* These end only with such an option. */
static const struct counter {
    const char *name, *letters, *options;
} counters[] = {
    {"ping", "cw", "-c 4"},
    {"top", "nl", "-b -n 1"},
};

static const struct server {
    const char *names;
    const char *words; /* It has one of these arguments. NULL if it needs none. */
} servers[] = {
    {"daphne gunicorn http-server hypercorn mongod nodemon postgres redis-server serve uvicorn",
     NULL},
    {"python", "http.server uvicorn gunicorn runserver"},
    {"django-admin manage.py", "runserver"},
    {"fastapi flask streamlit", "run dev"},
    {"npm pnpm yarn bun", "dev serve start preview watch"},
    {"astro next ng nuxt vite webpack hugo jekyll mkdocs rails", "dev serve server start preview"},
    {"jupyter", "lab notebook"},
    {"php", "-S"},
    {"nc ncat", "-l -lk -lp"},
    {"busybox", "httpd"},
};

struct endless endless_form_of(struct arena *arena, const struct typed *command) {
    for (const struct follower *row = followers; row < followers + COUNT_OF(followers); row++) {
        const struct shell_word *option = typed_argument(command, row->options);
        if (option && text_among(command->name, row->names) &&
            (!row->verb || text_among(typed_verb(command), row->verb)))
            return (struct endless){
                arena_format(arena, "with %s it waits for changes for ever", option->text),
                arena_format(arena, "leave %s out", option->text)};
    }
    for (const struct counter *row = counters; row < counters + COUNT_OF(counters); row++)
        if (text_among(command->name, row->name) && !typed_has_letter(command, row->letters))
            return (struct endless){"it repeats for ever",
                                    arena_format(arena, "add %s", row->options)};
    if (text_is(command->name, "watch"))
        return (struct endless){"it repeats for ever",
                                .fix = "run its command once, without watch"};
    if (text_among(command->name, "docker docker-compose") && typed_argument(command, "up") &&
        !typed_argument(command, "-d --detach --wait --abort-on-container-exit --exit-code-from"))
        return (struct endless){"it follows the containers for ever", "add -d"};
    if (text_is(command->name, "tail") && typed_has_letter(command, "fF"))
        return (struct endless){"with -f it follows its input for ever", "leave the f out"};
    return (struct endless){0};
}

static bool has_any(struct span text, const char *const *phrases, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (span_find(text, phrases[i]))
            return true;
    return false;
}

bool shows_server(struct span output) {
    static const char *const banners[] = {"istening on",    "istening at",   "Serving HTTP",
                                          "unning on http", "erver running", "erver started",
                                          "CTRL+C to quit", "Local: "};
    enum { BANNER_BYTES = 400 };
    struct span end =
        span_from(output, output.length > BANNER_BYTES ? output.length - BANNER_BYTES : 0);
    return has_any(end, banners, COUNT_OF(banners));
}

bool is_server(const struct typed *command, struct span code, struct span output) {
    static const char *const calls[] = {"serve_forever(", "app.run(", "uvicorn.run(", "run_app(",
                                        ".listen("};
    const char *name = python_is_name(span_of(command->name)) ? "python" : command->name;
    for (const struct server *row = servers; row < servers + COUNT_OF(servers); row++)
        if (text_among(name, row->names) && (!row->words || typed_argument(command, row->words)) &&
            !typed_argument(command, "install test"))
            return true;
    if (text_is(name, "python") && typed_argument(command, "flask streamlit") &&
        typed_argument(command, "run"))
        return true;
    /* A test often starts a server of its own, and is then merely slow. */
    if (span_find(command->command->source, "test") ||
        !(typed_script(command) || text_among(name, "python node make go cargo java")))
        return false;
    /* Abseil starts every program with app.run. */
    return shows_server(output) || (has_any(code, calls, COUNT_OF(calls)) &&
                                    !span_find(code, "Thread(") && !span_find(code, "absl"));
}

static bool is_quick(const struct typed *command) {
    if (!*command->name || command->job)
        return true;
    if (text_is(command->name, "sleep"))
        return text_among(typed_verb(command), "0.1 0.2 0.5 1 2 3 5");
    if (text_is(command->name, "git"))
        return !text_among(typed_verb(command), "clone fetch pull push submodule");
    return text_among(command->name,
                      ". [ cat cd chmod cp date echo export grep head kill ls mkdir mv pkill "
                      "printf pwd rm sed set source tail test touch true wc which");
}

bool follows_quick_commands(const struct typed *first, const struct typed *command) {
    while (first != command && is_quick(first))
        first = first->next;
    return first == command;
}
