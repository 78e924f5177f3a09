/*
 * Finds the lines of a command's output that match a pattern. A pattern covers a whole line, less
 * the spaces around it and the margin that pytest or npm adds. In a pattern,
 *   %  is a name: letters, digits and ._+-/@
 *   @  is any text, and stands in place of a name
 *   #  is a program's signature, such as "sh: 1", "make[2]" or "./run.sh: line 3"
 *   *  is any text
 *   '  is any one quotation mark
 */
#pragma once

#include "env_probe/base/text.h"

enum { MAX_MESSAGE_BYTES = 500, MAX_NAME_BYTES = 200 };

struct message {
    struct span line;
    struct span name; /* What the last % or @ stood for. */
};

/* Moves the next match out of `rest`. Returns false if there is none. */
bool message_next(struct span *rest, const char *pattern, struct message *message);
/* Whether the text holds one of the phrases. Their list ends in NULL. */
bool has_phrase(struct span text, const char *const *phrases);
/* Where `word` first stands whole: no letter, digit or one of `joiners` continues it. Or NULL. */
const char *find_word(struct span text, const char *word, const char *joiners);
/* The longest run of plain text in a pattern, which every match holds. */
const char *message_key(struct arena *arena, const char *pattern);
