/* Looks through Python code for words. Unlike python_imports.h, it also looks into strings. */
#pragma once

#include "env_probe/base/texts.h"

/* The ASCII name that the text starts with, which may be empty. */
struct span python_name_at(struct span text);

/*
 * Whether the code names sys.path, an import hook or pip, and so may change what can be imported.
 */
bool python_may_change_imports(struct span code);
/* The top-level modules that the code may import. Returns false if it computes one, or has many. */
bool python_mentioned_imports(struct arena *arena, struct span code, struct texts *modules);

/*
 * What a dict in the code, such as {'name': 'a ' 'b'}, or a call such as f('name', 'a b') pairs
 * with a name: here "a b". NULL if it pairs no string with it.
 */
const char *python_paired_string(struct arena *arena, struct span code, const char *name);
/* Whether a string in the code is the module's name, or that of one of its submodules. */
bool python_quotes_module(struct span code, const char *name);
