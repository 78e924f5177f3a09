/* The keys and scalar values of a TOML file, as one flat list. Escapes in strings are kept. */
#pragma once

#include "env_probe/base/texts.h"

/*
 * Each key is whole and dotted, such as "project.name". The items of an array share its key. A
 * table's header and the start of an array have the value "". A zeroed one is an empty file.
 */
struct toml {
    struct texts keys, values;
    bool is_malformed; /* The list then ends where the fault is. */
};

struct toml toml_parse(struct arena *arena, struct span text);

/* Whether the file has this key, or one below it. */
bool toml_has(const struct toml *toml, const char *key);
/* The first value of a key that is not empty, or NULL. */
const char *toml_value(const struct toml *toml, const char *key);
/* All its values that are not empty. */
struct texts toml_values(struct arena *arena, const struct toml *toml, const char *key);
/* The names directly below a key. */
struct texts toml_names(struct arena *arena, const struct toml *toml, const char *key);
