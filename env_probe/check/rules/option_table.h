/* The options and awk functions that some flavors of a program lack, or read differently. */
#pragma once

#include "env_probe/check/rule.h"

enum option_flavor {
    ON_GNU = 1 << 0, /* And uutils, which follows it. */
    ON_BUSYBOX = 1 << 1,
    ON_SOME_BUSYBOX = 1 << 2, /* It depends on the build, so the binary's strings must show it. */
    ON_TOYBOX = 1 << 3,
    ON_MAWK = 1 << 4,
    ON_BSD = 1 << 5, /* macOS's own programs, and Kernighan's awk anywhere. */
};

/* One use of an option. */
struct option_use {
    const char *name;              /* Such as "-P", "--include" or "gensub". */
    const char *attached;          /* What follows it in the same word. */
    const struct shell_word *word; /* The word that it is in. */
};

struct option_rule {
    const char *program;
    const char *option; /* Or a name in parentheses for a usage that option_uses finds. */
    unsigned fails_on;
    const char *fix;
    /* For an option that exists, but not for this purpose. `holds` may also fill in an edit. */
    const char *why;
    bool (*holds)(const struct option_use *use, struct edit *edit);
};

extern const struct option_rule option_rules[];
extern const size_t option_rule_count;
