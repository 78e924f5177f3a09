/* A project with a package.json. The files of this folder share this, and the cures read it. */
#pragma once

#include "env_probe/parse/package_json.h"
#include "env_probe/project/project.h"

/* A row of the one table of Node's package managers. Its commands follow the program's name. */
struct node_manager {
    const char *name;
    const char *lock_files;
    const char *install_locked, *install_unlocked;
    const char *with_dev; /* Overrides NODE_ENV=production. NULL if the manager ignores that. */
    const char *run, *add;
    const char *run_in_members; /* Runs a script in each member that has it. May be NULL. */
    const char *add_to_root;    /* The option without which `add` refuses a workspace's root. */
    const char *package;        /* In npm's registry. */
    const char *version;        /* The one to fetch if the project does not say. */
    struct texts (*packages_in_lock)(struct arena *arena, struct span text);
    /* NULL if the lock file does not keep the packages' `engines`. */
    const char *(*node_range_in_lock)(struct arena *arena, struct span text, const char *name);
    const char *record; /* Its list of what it has installed, in the lock file's form; or NULL. */
};

/* The `details` of such a project. */
struct node {
    struct package_json package;
    /* Where packages are installed: the root of its workspace, or else its own folder. */
    struct checkout root;
    struct package_json root_package;
    struct texts members;      /* The workspace's patterns. Empty if there is no workspace. */
    struct texts some_members; /* The folders of its first few members, which stand for all. */

    const struct node_manager *manager;
    const char *lock_file; /* Its name, in the root. NULL if there is none. */
    const char *version;   /* Of the manager that the lines run, maybe only a major; or NULL. */
    const char *typed;     /* What runs that: "pnpm", or "npx --yes pnpm@10". */
    bool is_forced;        /* `typed` gives npx --force, which the manager inherits. */
    /* What would make a plain install leave out devDependencies: "NODE_ENV=production"; or NULL. */
    const char *omission;
    struct texts test_commands; /* See node_commands_of. */
};

/* ---- folders.c ---- */

struct package_json node_package_in(struct probe *probe, const struct checkout *checkout,
                                    const char *folder);
bool node_lists(const struct package_json *package, const char *dependency);
/* A lock file, or a manager's record, in the root. Empty unless it can be read whole. */
struct span node_read_lock(struct probe *probe, const struct node *node, const char *file);
/* Sets `root`, `root_package`, `members` and `some_members`. */
void node_find_root(const struct project *project, struct node *node);
/* Whether the root's node_modules is a link that leads out of the checkout. */
bool node_modules_is_borrowed(struct probe *probe, const struct node *node);
/* Whether Node would find the package from the checkout's directory, within the checkout. */
bool node_has_package(struct probe *probe, const struct checkout *checkout, const char *name);
/* Those of the packages that it would not find. */
struct texts node_missing(struct probe *probe, const struct checkout *checkout,
                          const struct texts *names);

/* ---- managers.c ---- */

/* NULL if there is no manager of that name. */
const struct node_manager *node_manager_named(const char *name);
/* Sets `manager`, `lock_file`, `version`, `typed` and `is_forced`. */
void node_choose_manager(struct probe *probe, struct node *node);
/* What runs a manager that is not installed, where the project asks for no version of it. */
const char *node_manager_fetched(struct probe *probe, const struct node_manager *manager);

/* ---- commands.c, build_first.c and scripts.c ---- */

/* How to make a script end, where it would wait for changes. */
struct node_ending {
    bool is_possible;   /* False too if there is no such script. */
    bool needs_ci;      /* It needs CI=true. */
    const char *option; /* It needs this option. May be NULL. */
    bool heeds_ci;      /* CI=true would do in place of the option. */
};

/* The simple commands of a script, of its "pre" script, and of the scripts that they call. */
struct texts node_commands_of(struct arena *arena, const struct package_json *package,
                              const char *script);
/* Whether one of the space-separated words is a word of the command. */
bool node_command_has(const char *command, const char *words);
struct node_ending node_ending_of(struct arena *arena, const struct package_json *package,
                                  const char *script);
/* Whether the commands load what the package's build makes, and do not build it first. */
bool node_tests_need_build(struct probe *probe, const struct node *node,
                           const struct checkout *checkout, const struct package_json *package,
                           const struct texts *commands);
/* Sets the project's `build`, `test` and `needs`, and `test_commands`. */
void node_choose_scripts(struct project *project, struct node *node);

/* ---- old_node.c, omission.c, stale.c and problems.c ---- */

/* The programs whose failure a problem can explain. */
extern const char node_runners[];
/* See `omission`. */
const char *node_find_omission(struct probe *probe, const struct node *node);
void node_report_old_node(struct project *project, const struct node *node);
void node_report_omission(struct project *project, const struct node *node);
void node_report_stale_packages(struct project *project, const struct node *node);
void node_examine(struct project *project);
