/* What a pom.xml asks of Java and of Maven. Its profiles may not be active, so they ask nothing. */
#pragma once

#include "env_probe/project/java/jdk.h"

struct pom {
    const char *main;     /* Without comments and profiles. */
    const char *profiles; /* Without comments. */
};

struct pom pom_parse(struct arena *arena, const char *text);
/* A module's pom, with its parent's text behind its own: a search finds the nearer value first. */
struct pom pom_with_parent(struct arena *arena, struct pom own, struct pom parent);
bool pom_lists_module(struct arena *arena, const struct pom *pom, const char *way);
struct jdk_range pom_java(struct arena *arena, const struct pom *pom);
/* Whether every build looks for its JDK in toolchains.xml, and no plugin writes that file. */
bool pom_needs_toolchains(struct arena *arena, const struct pom *pom);
/* The oldest Maven that it accepts, such as "3.9"; or NULL. */
const char *pom_oldest_maven(struct arena *arena, const struct pom *pom);
