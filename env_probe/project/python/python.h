/* A Python project: what `describe` works out, and `examine` and the cures go on from. */
#pragma once

#include "env_probe/detect/python/new_venv.h"
#include "env_probe/project/project.h"
#include "env_probe/project/python/tests.h"

struct manager {
    const char *typed; /* "uv", or the way to the checkout's own copy. NULL if there is no way. */
    const char *path;  /* Of that copy, made yet or not. NULL for one on PATH. */
    const char *fetch; /* Makes that copy. NULL if it is there. */
};

struct python_project {
    struct project *project;
    struct python_manifest manifest;
    struct python_manifest root; /* That of its uv workspace, else its own. */
    struct python_packages packages;
    struct python_tests tests;
    bool installs_itself;  /* `setup` makes an editable install of it. */
    const char *lock;      /* "uv.lock" or "poetry.lock", in the root's folder; or NULL. */
    struct python on_path; /* What python3 starts. */
    bool is_path_borrowed; /* That is the environment of another checkout or project. */

    /* The owner's part sets these. */
    struct python python;   /* That of the environment. Its `library` is NULL until that is made. */
    const char *run;        /* Starts it from the project's folder: "uv run --frozen python". */
    struct manager manager; /* Empty for pip. */
    const char *runner;     /* Starts any program in it: "uv run --frozen". NULL for pip. */
    const char *prepare;    /* Must run before `add` can, and `setup` holds it; or NULL. */
    bool lacks_venv_module; /* The lines need Debian's python3-venv first. */
};

/* The details of a project of the kind "python". NULL if it has none, as with a bad manifest. */
const struct python_project *python_details(const struct project *project);

/* ---- The owners. Each sets the fields above, and the project's lines but for `test`. ---- */

void pip_describe(struct python_project *python);
void uv_describe(struct python_project *python);
void poetry_describe(struct python_project *python);

/* Finds the uv workspace that the project is the root or a member of. */
void uv_find_workspace(struct python_project *python);
/* The folder of uv's environment, made yet or not. */
const char *uv_environment(const struct python_project *python);
/* The environment that Poetry would use, or NULL if it has yet to make one. */
const char *poetry_environment(const struct python_project *python);
/* The environment that was activated, which Poetry prefers to its own; or NULL. */
const char *poetry_activated(struct probe *probe);
/* One that has the packages of environment.yml. Its `library` is NULL if there is none. */
struct python conda_environment(const struct python_project *python);
/* The steps that make such a one, and its folder. NULL if the project has no such file. */
const char *conda_new_environment(const struct python_project *python, const char **folder);

/* ---- environment.c ---- */

/* Its `library` is NULL for NULL, and for a folder that holds no working Python. */
struct python environment_python(struct probe *probe, const char *folder);
/* The path of that Python from the project's folder, and the same as a word. */
const char *environment_path(const struct python_project *python, const char *folder);
const char *environment_typed(const struct python_project *python, const char *folder);
/* Whether a Python has all that `setup` installs, and imports this checkout. */
bool environment_is_filled(const struct python_project *python, const struct python *candidate);
/* The packages that it has in a version that the manifest or a requirements file rules out. */
struct texts environment_misfits(const struct python_project *python,
                                 const struct python *candidate);
/* Whether installing there would change what another checkout or project uses. */
bool environment_is_borrowed(const struct python_project *python, const struct python *candidate);
/* Whether the root's .venv is a link that leads out of the checkout. */
bool environment_is_linked_out(const struct python_project *python);

struct base_python {
    struct python python; /* Its `name` is NULL if this machine has none. */
    bool is_on_path;      /* It is the one that python3 starts. */
    const char *pin;      /* What .python-version asks for, or NULL. */
};
/* The Python to make a new environment from: the pinned one if it is here, else one that fits. */
struct base_python environment_base(const struct python_project *python);

/* ---- lines.c ---- */

struct manager lines_manager(struct python_project *python, const char *name);
/* Makes a venv in a plain relative folder, hidden from git. Its `make` is NULL without a base. */
struct new_venv lines_new_venv(struct python_project *python, const struct python *base,
                               const char *folder);
/* Joins two steps with &&. Either may be NULL. */
const char *lines_then(struct arena *arena, const char *first, const char *second);
/* " OPTION a OPTION b", with each word quoted. The option may be "". */
const char *lines_options(struct probe *probe, const char *option, const struct texts *words);
/* The step that hides setuptools' NAME.egg-info from git with a venv's .gitignore, or NULL. */
const char *lines_hide_egg_info(const struct python_project *python, const char *venv);
/* Whether `test` should start the environment's Python itself, and not through the manager. */
bool lines_go_direct(const struct python_project *python, struct manager manager);

/* ---- The problems ---- */

enum copy { COPY_NONE, COPY_INSTALLED, COPY_OF_OTHER_CHECKOUT };
/* Which other copy of the project a Python imports, if its current folder is not searched. */
enum copy copy_imported_by(const struct python_project *python, const struct python *candidate);

struct test_start {
    const char *program; /* As it is typed, without quotes: "pytest", ".venv/bin/python". */
    const char
        *folder;      /* The one that Python puts first on sys.path. NULL for the program pytest. */
    const char *from; /* Where a fix will be typed. */
    bool is_by_pytest;
};
/* That tests which start this way import another copy. Its `kind` is NULL if they do not. */
struct problem copy_problem(const struct python_project *python, const struct python *candidate,
                            struct test_start start);
void copy_examine(const struct python_project *python);
/* The packages that are installed in another version than the lock file has. */
struct texts lock_differences(const struct python_project *python, const struct python *candidate);
void python_examine(struct project *project);
/* How a line starts a program of that Python's, such as pytest; NULL if it has none. */
const char *python_program(const struct python_project *python, const struct python *candidate,
                           const char *name);
/* The words with which a line starts a Python: those that PATH leads there, and its path. */
const char *python_programs(const struct python_project *python, const struct python *candidate);
bool python_is_same(const struct python *one, const struct python *other);
