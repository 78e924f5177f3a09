#pragma once

#include "env_probe/hint/rule.h"

/* In the order in which they are tried. The list ends in NULL. */
extern const struct rule *const hint_rules[];
/* The name of each, which is that of its file. */
extern const char *const hint_rule_names[];
