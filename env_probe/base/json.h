/* jansson's text input and output, made safe inside someone else's process. */
#pragma once

#include <jansson.h>

#include "env_probe/base/arena.h"
#include "env_probe/base/buffer.h"
#include "env_probe/base/texts.h"

/*
 * Parses any JSON value. Without a result, `problem` completes the sentence "the text is ...".
 * Integers become reals, so that none overflows.
 */
json_t *parse_json_text(struct arena *arena, struct span text, const char **problem);
/* Adds the compact text of a value, and releases the value. NULL counts as out of memory. */
void write_json_text(struct buffer *output, json_t *value);
/* Adds valid JSON text without its optional spaces. */
void compact_json_text(struct buffer *output, struct span text);

/*
 * The value under a key, or NULL. json-c also exports json_object_get and json_object_iter_next,
 * and wins where jansson's symbols have no versions, so we call neither.
 */
json_t *value_at(const json_t *object, const char *key);
/* The string under a key, or NULL. */
const char *text_at(const json_t *object, const char *key);
/*
 * Takes the first member out of an object, as that is the one safe way to walk it. The caller
 * releases the value. NULL after the last.
 */
json_t *member_taken_from(struct arena *arena, json_t *object, const char **key);
/* The keys of an object, in order. It is emptied. */
struct texts keys_taken_from(struct arena *arena, json_t *object);
