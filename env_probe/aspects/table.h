/*
 * The one table of aspects. The schema, the errors and `all` are made from it.
 *
 * X(name, place, argument, source, text), where aspect_<name> lives in <name>.c:
 *   place      IN_ALL, or ON_REQUEST, which the schema marks with *
 *   argument   What it takes besides `aspect`: NOTHING, NAMES or COMMAND
 *   source     OF_COMMANDS if it needs the PATH or the venv that the host gives its commands, which
 *              can take the host milliseconds to work out; OF_SESSION if it needs a session; else
 *              OF_HOST
 *   text       For the schema. A model pays for it on every request, so keep it to a few words.
 */
#pragma once

#include "env_probe/aspects/answer.h"

/* clang-format off */
#define ASPECTS(X) \
    X(os, IN_ALL, NOTHING, OF_HOST, "distro, how to install") \
    X(shell, IN_ALL, NOTHING, OF_HOST, "the one that runs your commands, and syntax it lacks") \
    X(arch, IN_ALL, NOTHING, OF_HOST, "which binaries to download") \
    X(cwd, IN_ALL, NOTHING, OF_HOST, "where commands run") \
    X(terminal, IN_ALL, NOTHING, OF_HOST, "TTY, color") \
    X(context, IN_ALL, NOTHING, OF_SESSION, "how full your context window is") \
    X(session, IN_ALL, NOTHING, OF_SESSION, "ids") \
    X(datetime, IN_ALL, NOTHING, OF_HOST, "now") \
    X(network, IN_ALL, NOTHING, OF_HOST, "proxy, TLS") \
    X(tools, ON_REQUEST, NAMES, OF_COMMANDS, "commands that run, versions, GNU or not") \
    X(resources, ON_REQUEST, NOTHING, OF_HOST, "usable CPUs, memory, disk") \
    X(workspace, ON_REQUEST, NOTHING, OF_COMMANDS, "git, package managers, pins, venv") \
    X(brief, ON_REQUEST, NOTHING, OF_COMMANDS, "how to write commands here") \
    X(python, ON_REQUEST, NAMES, OF_COMMANDS, "which one, importable modules, how to install") \
    X(check, ON_REQUEST, COMMAND, OF_COMMANDS, "will it work here, and the fix; runs nothing")
/* clang-format on */

/* The values of the arguments. An aspect reads only the one that its row names. */
struct arguments {
    struct texts names;
    const char *command;
};

/* Gives an aspect's answer, or NULL when out of memory. */
typedef json_t *aspect_function(struct probe *probe, const struct arguments *arguments);

#define ASPECT_FUNCTION(name, ...) aspect_function aspect_##name;
ASPECTS(ASPECT_FUNCTION)

#define ASPECT_INDEX(name, ...) ASPECT_##name,
enum { ASPECTS(ASPECT_INDEX) ASPECT_COUNT };

struct aspect {
    const char *name;
    aspect_function *answer;
    enum { IN_ALL, ON_REQUEST } place;
    enum aspect_argument { TAKES_NOTHING, TAKES_NAMES, TAKES_COMMAND } argument;
    enum { OF_HOST, OF_COMMANDS, OF_SESSION } source;
};
extern const struct aspect aspects[ASPECT_COUNT];

/* Works out an aspect's answer, with the notes that came up on the way. */
json_t *aspect_answer(struct probe *probe, const struct aspect *aspect,
                      const struct arguments *arguments);
/* Whether `all` and the lists of names have the aspect, for this host. */
bool aspect_is_offered(const struct probe *probe, const struct aspect *aspect);
