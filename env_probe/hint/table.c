#include "env_probe/hint/table.h"

/* RULE(x) stands for x_rule in rules/x.c. The first rule that gives a hint ends the search. */
/* clang-format off */
#define RULES(RULE) \
    RULE(editor) \
    RULE(waiting) \
    RULE(zsh) \
    RULE(foreseen) \
    RULE(line_ends) \
    RULE(bash_script) \
    RULE(program) \
    RULE(module) \
    RULE(node_package) \
    RULE(library) \
    RULE(no_project) \
    RULE(directory)
/* clang-format on */

#define DECLARATION(name) extern const struct rule name##_rule;
#define ADDRESS(name) &name##_rule,
#define NAME(name) #name,

RULES(DECLARATION)
const struct rule *const hint_rules[] = {RULES(ADDRESS) NULL};
const char *const hint_rule_names[] = {RULES(NAME) NULL};
