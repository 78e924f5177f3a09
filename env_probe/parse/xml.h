/* A plain search for a few elements of an XML file, such as pom.xml. It checks nothing. */
#pragma once

#include "env_probe/base/text.h"

/* The text without its comments. */
const char *xml_without_comments(struct arena *arena, const char *text);
/* The text without the elements of that name. */
const char *xml_without(struct arena *arena, const char *text, const char *name);
/*
 * Moves past the next element of that name, and gives its content, trimmed; or NULL. The element
 * must have no attributes, and hold none of its own name.
 */
const char *xml_next(struct arena *arena, const char **rest, const char *name);
/* The content of the first such element, or "". */
const char *xml_first(struct arena *arena, const char *text, const char *name);
