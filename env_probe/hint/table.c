#include "env_probe/hint/table.h"

/* RULE(x) stands for x_rules in rules/x.c. The first rule that gives a hint ends the search. */
/* clang-format off */
#define RULES(RULE) \
    RULE(editor) \
    RULE(pgrep_loop) \
    RULE(waiting) \
    RULE(sandbox) \
    RULE(time_limit) \
    RULE(foreseen) \
    RULE(project_problem) \
    RULE(line_ends) \
    RULE(bash_script) \
    RULE(program) \
    RULE(module) \
    RULE(wrong_copy) \
    RULE(node_package) \
    RULE(library) \
    RULE(no_project) \
    RULE(directory) \
    RULE(venv)
/* clang-format on */

#define DECLARATION(name) extern const struct rule name##_rules[];
#define ADDRESS(name) name##_rules,
#define NAME(name) #name,

RULES(DECLARATION)
const struct rule *const hint_rules[] = {RULES(ADDRESS) NULL};
const char *const hint_rule_names[] = {RULES(NAME) NULL};
