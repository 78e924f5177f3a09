/*
 * The brief while it is written. Its sentences have a fixed order, and get room in the order in
 * which they are said. It may stand in a system prompt, so a file can give it a word, and never
 * prose.
 */
#pragma once

#include "env_probe/read/probe.h"

enum { MAX_BRIEF = 1000 };

/* In the order in which they are read. */
enum brief_place {
    BRIEF_HOST,
    BRIEF_GUIDE,
    BRIEF_PROBLEMS,
    BRIEF_PROJECTS,
    BRIEF_PACKAGES,
    BRIEF_SYSTEM,
    BRIEF_BUILDING,
    BRIEF_MISSING,
    BRIEF_WARNINGS,
    BRIEF_INSTALL,
    BRIEF_FLAVORS,
    BRIEF_DOWNLOAD,
    BRIEF_NOTES,
    BRIEF_PLACES,
};

struct brief {
    struct probe *probe;
    const char *places[BRIEF_PLACES]; /* Each without its last full stop. */
    size_t limit; /* In bytes. Below MAX_BRIEF, it keeps room for what follows. */
    bool has_project, has_python_project;
};

/* Sets or replaces what stands in a place. Returns false if the brief has no room for that. */
bool brief_say(struct brief *brief, enum brief_place place, const char *text);
/* The same, but adds a sentence to the place, unless it is there already. */
bool brief_add(struct brief *brief, enum brief_place place, const char *sentence);
void brief_add_note(struct brief *brief, enum brief_place place, const char *note);
/* Both texts with the separator between them, or the one that is not NULL. */
const char *brief_join(struct brief *brief, const char *list, const char *separator,
                       const char *item);
/* The text if it is one short word, else NULL. */
const char *brief_word(const char *text);

/* Its parts, each in a file of its own. */
void brief_of_host(struct brief *brief);
void brief_of_projects(struct brief *brief);
void brief_of_machine(struct brief *brief);
void brief_of_variables(struct brief *brief);
