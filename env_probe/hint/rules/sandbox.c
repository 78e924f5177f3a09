/* An error that the host's sandbox caused, and that blames an index, a server or a disk. */
#include "env_probe/hint/rule.h"

static const char *const from_connections[] = {
    "*Temporary failure in name resolution*", /* glibc */
    "*Name or service not known*",
    "*etwork is unreachable*",
    "*Could not resolve host*", /* libcurl, in git and cargo too */
    "*Could not resolve proxy*",
    "*unable to resolve host address*", /* wget */
    "*Temporary failure resolving*",    /* apt */
    "*getaddrinfo EAI_AGAIN*",          /* Node */
    "*getaddrinfo ENOTFOUND*",
    "*connect EPERM*",
    "*listen EPERM*",
    "*error sending request for url*", /* uv */
    "*dial tcp*",                      /* Go */
    "*UnknownHostException*",          /* Java */
    NULL,
};
static const char *const from_pip[] = {"ERROR: No matching distribution found for *", NULL};
/* Go and Node write it with a small r. */
static const char *const from_writes[] = {"*ead-only file system*", NULL};
static const char *const from_python[] = {"*No usable temporary directory found*", NULL};

/* Whether the message starts with the name of one of the line's programs, as curl's does. */
static bool is_signed(const struct failure *failure) {
    struct span message = failure->message, signer;
    (void)span_next(&message, ':', &signer);
    return span_is_word(signer, "-") &&
           step_named(failure->programs, span_copy(&failure->probe->arena, signer));
}

static void advise(struct failure *failure, uint32_t flags, const char *why) {
    if (failure->probe->call.command_flags & flags)
        hint_give(failure, (struct advice){"sandbox", why,
                                           "ask the user to approve the command that needs it",
                                           .is_proven = is_signed(failure)});
}

static void explain_connection(struct failure *failure) {
    advise(failure, JAATO_COMMANDS_NO_NETWORK, "it allows no network, so a connection failed");
}

static void explain_pip(struct failure *failure) {
    if (!span_find(failure->run->line, "--no-index"))
        explain_connection(failure);
}

/* A tool that only warns, as pytest does of its cache, goes on, and may fail for another cause. */
static void explain_write(struct failure *failure) {
    if (!text_has_any_case(span_copy(&failure->probe->arena, failure->message), "warning"))
        advise(failure, JAATO_COMMANDS_READ_ONLY | JAATO_COMMANDS_WRITE_WORKSPACE,
               "it allows no writing there, so the file system looks read-only");
}

static void explain_temporary_folder(struct failure *failure) {
    advise(failure, JAATO_COMMANDS_READ_ONLY, "it allows no writing, even of temporary files");
}

const struct rule sandbox_rules[] = {
    {AFTER_ERROR, from_connections, explain_connection},
    {AFTER_ERROR, from_pip, explain_pip},
    {AFTER_ERROR, from_writes, explain_write},
    {AFTER_ERROR, from_python, explain_temporary_folder},
    {0},
};
