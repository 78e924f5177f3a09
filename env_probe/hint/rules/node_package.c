/* A package that Node could not find. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"

static const char *const patterns[] = {
    "Error: Cannot find module '%'",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package '%'*",
    "Cannot find module '%' from *", /* jest */
    "npm * npx canceled due to missing packages and no YES option: ['%*",
    "*: error TS2307: Cannot find module '%' *", /* tsc */
    NULL,
};

static void explain(struct failure *failure) {
    const char *name = failure->name;
    if (*name == '.' || *name == '/' || strstr(name, ".."))
        return;
    /* The package of "lodash/fp" is lodash, and that of "@scope/a/b" is @scope/a. */
    size_t length = strcspn(name, "/");
    if (*name == '@' && name[length])
        length += 1 + strcspn(name + length + 1, "/");
    const char *package = arena_copy(&failure->probe->arena, name, length);
    struct site site =
        site_of_script(failure_site(failure, NULL), step_named(failure->programs, "node"));
    struct cure cure = cure_for_node_package(&site, package);
    hint_give(failure, (struct advice){package, cure.why, .fix = cure.fix});
}

const struct rule node_package_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
