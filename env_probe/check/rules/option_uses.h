/* Finds the options in a command, by the way in which its program reads its arguments. */
#pragma once

#include "env_probe/check/rules/option_table.h"

struct option_syntax {
    const char *program;
    const char *with_value;    /* Letters whose value is the rest of the word, or else the next. */
    const char *with_attached; /* Letters whose value, if any, is the rest of the word. */
    bool ends_at_operand;      /* What follows the first operand is not for this program. */
    const char *busybox_start; /* How BusyBox's getopt string for it starts, if a rule needs it. */
};

/* NULL for a program that has no rules. */
const struct option_syntax *option_syntax_of(const char *program);

typedef void option_visitor(const struct step *step, const struct option_syntax *syntax,
                            const struct option_use *use);
void option_uses(const struct step *step, const struct option_syntax *syntax,
                 option_visitor *visit);
