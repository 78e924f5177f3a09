/* A package that Node could not find. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"

static const char *const from_imports[] = {
    "Error: Cannot find module '%'",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package '%'*",
    "Cannot find module '%' from *",                  /* jest */
    "Error: Cannot find package '%' imported from *", /* vitest */
    "error: Cannot find package '%' from *",          /* bun */
    "*: error TS2307: Cannot find module '%' *",      /* tsc */
    NULL,
};
static const char *const from_npx[] = {
    "npx canceled due to missing packages and no YES option: ['%']", NULL};

static void explain_import(struct failure *failure) {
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
    hint_give(failure, (struct advice){package, cure.why, cure.fix, .is_news = cure.is_news});
}

/* npx names it with the version that it would fetch. */
static void explain_npx(struct failure *failure) {
    const char *name =
        arena_copy(&failure->probe->arena, failure->name, strcspn(failure->name, "@"));
    const struct step *command = step_named(failure->programs, name);
    if (!command)
        return;
    struct site site = failure_site(failure, command);
    struct cure cure = cure_for_npx(&site, name);
    hint_give(failure, (struct advice){name, cure.why, cure.fix, .command = command});
}

const struct rule node_package_rules[] = {
    {AFTER_ERROR, from_imports, explain_import},
    {AFTER_ERROR, from_npx, explain_npx},
    {0},
};
