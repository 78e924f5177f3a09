/*
 * What a project is, how to work on it, and what is wrong with it. The brief, `workspace`, `tools`,
 * `python` and the hints only show this answer. It is read from files: nothing is run.
 *
 * To add an ecosystem, define a `struct ecosystem` in a file or folder of its own, and give it a
 * row in table.c. Its functions fill in a `struct project`, by these rules:
 *
 *   - A line honours the lock file, leaves `git status` clean, and changes nothing that another
 *     checkout uses. One that is not known is left out.
 *   - A line is plain: `a && b` is fine, but it has no `cd` and no final `;`. project_typed adds
 *     what the host needs. Each name in it goes through shell_word or shell_path.
 *   - The workspace is untrusted, and these texts reach a system prompt. From its files they take
 *     only what project_word or requirement_shown lets through.
 *   - A problem is reported only when it is certain.
 */
#pragma once

#include "env_probe/detect/repository/checkout.h"

/* A command line, and where it must run. */
struct project_line {
    const char *text;   /* NULL if there is none. */
    const char *folder; /* Absolute and free of links. NULL for the project's own folder. */
};

/* A program that the lines need on PATH. Whoever shows it adds the cure, if it is missing. */
struct need {
    const char *program;
    const char *requirement; /* Such as ">=1.26": see parse/requirement.h. May be NULL. */
    const char *source;      /* The file that asks for that, such as "go.mod". */
    struct need *next;
};

/* Something that makes commands fail as if the code were wrong, or pass although it is. */
struct problem {
    const char *kind;  /* A name that programs can rely on, such as "wrong_copy". */
    const char *cause; /* A clause that stands alone: "node_modules is behind package-lock.json". */
    struct project_line fix; /* One step that is safe to run twice. */
    const char *advice;      /* Words, where no line will do: "use python3.12". */

    /*
     * A hint gives the problem after a failed command whose output holds one of `signs`, as whole
     * words. Without signs there is no hint. The next three narrow that, if they are set. A program
     * of an activated venv counts by its path, and one behind `uv run` or `npx` as that runner.
     */
    struct texts signs;
    struct texts symptoms;  /* The output also holds one of these, such as "No such file". */
    const char *programs;   /* The line runs one of these: ".venv/bin/python pytest". */
    struct texts unless;    /* The line holds none of these, such as "PYTHONPATH=". */
    bool spoils_a_pass;     /* It is also given after tests that passed, by the same signs. */
    bool spoils_activation; /* It is also given if a module is not found after an `activate`. */
    bool is_minor;          /* Most work is not hindered, so the brief gives no fix. */
    struct problem *next;
};

struct project {
    /* These are set before the ecosystem is asked. */
    struct probe *probe;
    const struct ecosystem *ecosystem;
    /*
     * Its `directory` is the project's folder, which has the manifest. `describe` may move it up,
     * as from a CMakeLists.txt that is only a part of another.
     */
    struct checkout checkout;

    /* `describe` sets these. Each may stay empty. */
    const char *workspace; /* The root of the uv, Cargo, Go or npm workspace that it is part of. */
    const char *manager;   /* Who owns its environment, in one word: "uv", "pnpm", "cargo". */
    const char *environment; /* The absolute path of its venv or node_modules, made yet or not. */
    struct project_line setup, build, test;
    struct project_line add; /* Adds the packages whose names follow: "uv add". */
    bool is_set_up;          /* `setup` has been done, so only a fix shows it. */
    const char *obstacle;    /* Why lines are unknown: "package.json is malformed". */
    struct need *needs;      /* See project_needs. */
    const void *details;     /* The ecosystem's own, from `describe` to `examine`. */

    struct problem *problems; /* `examine` adds these with project_report, the worst first. */
    bool is_examined;
    struct project *next; /* In the lists that the functions below give. */
};

struct ecosystem {
    const char *kind; /* The `kind` of the aspect `workspace`, such as "cargo". */
    /*
     * Such as "Rust". Ecosystems of one language are rivals: a folder with both Meson's and CMake's
     * files is one project. NULL for make, which counts only if nothing else can test the folder.
     */
    const char *language;
    /* Space-separated file names, any of which marks its folder. No more is read of 200 projects.
     */
    const char *manifests;
    void (*describe)(struct project *project);
    void (*examine)(struct project *project); /* May be NULL. Cures do not pay for it. */
};

/* ---- For those who show the answer ---- */

/* The projects of the checkout's directory, one for each language, the one to test first. */
struct project *projects_in(struct probe *probe, const struct checkout *checkout);
/*
 * Those of the nearest folder that has any, up to the checkout's top. If these have no test, as in
 * docs/, those of the next folder that has one follow. NULL if there is none.
 */
struct project *projects_nearest(struct probe *probe, const struct checkout *checkout);
/* The nearest project of one kind, such as "python"; or NULL. */
struct project *project_nearest_of(struct probe *probe, const struct checkout *checkout,
                                   const char *kind);
/* Whether a line of the list's projects runs tests. A makefile's counts only `with_make`. */
bool projects_have_test(const struct project *projects, bool with_make);
/* The git repository as a project, which has only problems and their needs. NULL without one. */
struct project *project_of_repository(struct probe *probe, const struct checkout *checkout);
/* The test line of its makefile, justfile, Taskfile, nox or tox, if that is here and is news. */
struct project_line project_runner(const struct project *project);
/* Its problems. They are looked for once. */
const struct problem *project_problems(struct project *project);
/*
 * The line as this host takes it in the link-free folder `from`: "(cd api && make test)". NULL if
 * there is no line, or if the host or its operator's rules allow no form of it.
 */
const char *project_typed(const struct project *project, struct project_line line,
                          const char *from);
/* The same for `add`, with the placeholder NAME where the packages go. */
const char *project_typed_to_add(const struct project *project, const char *from);
/* Its cause, after the name of the project's folder if that lies below `from`. */
const char *problem_cause(const struct project *project, const struct problem *problem,
                          const char *from);
/* Its fix as typed in `from`, else its advice. May be NULL. */
const char *problem_fix(const struct project *project, const struct problem *problem,
                        const char *from);

/* ---- For ecosystems ---- */

/* Adds the space-separated programs to its needs. */
void project_needs(struct project *project, const char *programs);
/* Adds one that must meet a requirement, so that no system package that is too old is advised. */
void project_needs_version(struct project *project, const char *program, const char *requirement,
                           const char *source);
void project_report(struct project *project, struct problem problem);
/* The text if it is one short plain word, such as an extra's name or a version; else NULL. */
const char *project_word(const char *text);
