/* Decides how a line will be read, judges it, and judges its rewrite in turn. */
#include "env_probe/line/walker.h"

#include "env_probe/check/rules/rules.h"
#include "env_probe/read/host.h"
#include "env_probe/read/process.h"

/* A fix can uncover a problem: once `source x` has a shell, that shell may lack `source`. */
enum { MAX_ROUNDS = 4 };

const char *finding_kind_name(enum finding_kind kind) {
    static const char *const names[] = {"program", "module",  "syntax", "no_shell",
                                        "option",  "install", "refused"};
    return names[kind];
}

static void judge_without_shell(struct pass *pass, struct context context) {
    static const struct known_shell no_shell = {.family = IN_NO_SHELL, .name = "the host"};
    struct step step = step_for(pass, NULL, context);
    if (context.shell->family != IN_FOREIGN) {
        if (judge_no_shell(&step, pass->line))
            return;
    } else if (pass->probe->platform == SYS_WINDOWS) {
        judge_foreign_syntax(&step, pass->line);
        return;
    }
    struct shell_script as_run = shell_split(&pass->probe->arena, pass->line);
    context.shell = &no_shell;
    walk_script(pass, &as_run, context);
}

static void find_workspace(struct pass *pass) {
    struct probe *probe = pass->probe;
    const char *real = NULL;
    /* On Windows we cannot follow links, so we could not tell where a path leads. */
    if (probe->platform != SYS_WINDOWS && command_directory(probe, &pass->given_workspace) == 0 &&
        command_directory_resolved(probe, &real) == 0)
        pass->workspace = pass->directory = real;
}

static void judge_once(struct pass *pass, const struct known_shell *shell) {
    struct context context = {.shell = shell, .is_last = true};
    find_workspace(pass);
    enum host_shell given = host_shell_for(pass->probe, pass->line);
    if (given == HOST_MAY_GIVE_SHELL) {
        pass->verdict.complete = false;
    } else if (given == HOST_GIVES_NO_SHELL) {
        judge_without_shell(pass, context);
    } else if (shell->family == IN_FOREIGN) {
        struct step step = step_for(pass, NULL, context);
        judge_foreign_syntax(&step, pass->line);
    } else {
        struct shell_script script = shell_parse(&pass->probe->arena, pass->line, 0);
        walk_script(pass, &script, context);
    }
}

static struct known_shell find_shell(struct probe *probe) {
    struct command_shell shell = command_shell_find(probe);
    /* A host with no shell at all still gets lines that were written for a POSIX one. */
    return shell.name ? known_shell_of(&shell) : (struct known_shell){.family = IN_OTHER_POSIX};
}

struct request {
    struct probe *probe;
    struct span line; /* As it was given. */
    enum check_time time;
    unsigned kinds;
    struct verdict verdict; /* So far. */
};

/* One pass. It adds to the findings of the passes before it. NULL when out of memory. */
static struct pass *judge_pass(const struct request *request, struct span line,
                               const struct known_shell *shell) {
    struct pass *pass = arena_allocate(&request->probe->arena, sizeof *pass);
    if (!pass)
        return NULL;
    pass->probe = request->probe;
    pass->line = line;
    pass->kinds = request->kinds;
    pass->is_rewrite = line.start != request->line.start;
    pass->time = pass->is_rewrite ? CHECK_BEFORE_RUN : request->time;
    pass->verdict = request->verdict;
    judge_once(pass, shell);
    return pass;
}

/* A later fix may remove the need for a shell, and a ; changes which permission rules match. */
static const char *without_needless_semicolon(const struct request *request, struct span rewrite,
                                              const struct known_shell *shell) {
    if (!span_ends(rewrite, ";") || span_find(request->line, ";"))
        return rewrite.start;
    const char *shorter = arena_copy(&request->probe->arena, rewrite.start, rewrite.length - 1);
    const struct pass *pass = judge_pass(request, span_of(shorter), shell);
    bool is_same_line = span_is(span_trim(request->line), shorter);
    return pass && pass->was_parsed && !pass->has_problem && !is_same_line ? shorter
                                                                           : rewrite.start;
}

/* Another spelling of a denied command could pass the rule that denies it. */
static void keep_to_deny_rules(struct request *request) {
    struct verdict *verdict = &request->verdict;
    bool is_denied =
        verdict->count && host_ruling_on(request->probe, request->line) == HOST_DENIES_ONE;
    for (size_t i = 0; is_denied && i < verdict->count; i++)
        verdict->findings[i].fix = NULL;
    if (is_denied || (verdict->rewrite && !host_may_advise(request->probe, verdict->rewrite)))
        verdict->rewrite = NULL;
}

struct verdict check_line(struct probe *probe, struct span line, enum check_time time,
                          unsigned kinds) {
    if (line.length > SHELL_MAX_BYTES)
        return (struct verdict){.limit = "the command is over the limit of 128 KiB"};
    struct known_shell shell = find_shell(probe);
    struct request request = {probe, line, time, kinds, {.complete = true}};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct pass *pass = judge_pass(&request, line, &shell);
        if (!pass)
            break;
        request.verdict = pass->verdict;
        if (!pass->has_problem) {
            if (round && pass->was_parsed)
                request.verdict.rewrite = without_needless_semicolon(&request, line, &shell);
            break;
        }
        const char *rewritten = rewritten_line(pass);
        if (!rewritten)
            break;
        line = span_of(rewritten);
    }
    keep_to_deny_rules(&request);
    return request.verdict;
}
