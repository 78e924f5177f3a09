/* Tells the words that the shell is meant to expand from the patterns that a program reads. */
#pragma once

#include "env_probe/line/line.h"

struct argument {
    const struct shell_word *word;
    bool is_pattern, awaits_pattern;
};
/* Moves to the command's next word. Start with a zeroed `argument`. */
bool next_argument(const struct shell_command *command, struct argument *argument);
/* Whether the shell is meant to expand its braces, as it is not in {"a":1,"b":2}. */
bool means_braces(const struct argument *argument);

enum glob_result { GLOB_MATCHES, GLOB_MATCHES_NOTHING, GLOB_UNKNOWN };
enum glob_result match_glob(const struct step *step, const struct shell_word *word);
