/* Decides how a line will be read, judges it, and judges its rewrite in turn. */
#include "env_probe/check/flow/pass.h"

#include "env_probe/read/host.h"

/* A mend can uncover a problem: once `source x` has a shell, that shell may lack `source`. */
enum { MAX_ROUNDS = 4 };

const char *finding_kind_name(enum finding_kind kind) {
    static const char *const names[] = {"program",  "module", "syntax",
                                        "no_shell", "option", "install"};
    return names[kind];
}

static void judge_without_shell(struct check *check, struct context context) {
    static const struct known_shell no_shell = {.family = IN_NO_SHELL, .name = "the host"};
    struct arena *arena = &check->probe->arena;
    struct step step = step_for(check, NULL, context);
    if (context.shell->family != IN_FOREIGN) {
        struct shell_script as_meant = shell_parse(arena, check->line, 0);
        if (judge_no_shell(&step, &as_meant))
            return;
    } else if (check->probe->platform == SYS_WINDOWS) {
        judge_habits(&step);
        return;
    }
    struct shell_script as_run = shell_split(arena, check->line);
    context.shell = &no_shell;
    walk_script(check, &as_run, context);
}

static void judge_once(struct check *check, const struct known_shell *shell) {
    struct context context = {.shell = shell, .is_last = true};
    find_workspace(check);
    enum host_shell given = host_shell_for(check->probe, check->line);
    if (given == HOST_MAY_GIVE_SHELL) {
        check->verdict.complete = false;
    } else if (given == HOST_GIVES_NO_SHELL) {
        judge_without_shell(check, context);
    } else if (shell->family == IN_FOREIGN) {
        struct step step = step_for(check, NULL, context);
        judge_habits(&step);
    } else {
        struct shell_script script = shell_parse(&check->probe->arena, check->line, 0);
        walk_script(check, &script, context);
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
static struct check *judge_pass(const struct request *request, struct span line,
                                const struct known_shell *shell) {
    struct check *check = arena_allocate(&request->probe->arena, sizeof *check);
    if (!check)
        return NULL;
    check->probe = request->probe;
    check->line = line;
    check->kinds = request->kinds;
    check->is_rewrite = line.start != request->line.start;
    check->time = check->is_rewrite ? CHECK_BEFORE_RUN : request->time;
    check->verdict = request->verdict;
    judge_once(check, shell);
    return check;
}

/* A later mend may have taken away the need for a shell, and a ; changes which rules match. */
static const char *without_needless_semicolon(const struct request *request, struct span rewrite,
                                              const struct known_shell *shell) {
    if (!span_ends(rewrite, ";") || span_find(request->line, ";"))
        return rewrite.start;
    const char *shorter = arena_copy(&request->probe->arena, rewrite.start, rewrite.length - 1);
    const struct check *check = judge_pass(request, span_of(shorter), shell);
    bool is_same_line = span_is(span_trim(request->line), shorter);
    return check && check->was_parsed && !check->has_problem && !is_same_line ? shorter
                                                                              : rewrite.start;
}

struct verdict check_line(struct probe *probe, struct span line, enum check_time time,
                          unsigned kinds) {
    if (line.length > SHELL_MAX_BYTES)
        return (struct verdict){.limit = LIMIT_OF_SIZE};
    struct known_shell shell = find_shell(probe);
    struct request request = {probe, line, time, kinds, {.complete = true}};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct check *check = judge_pass(&request, line, &shell);
        if (!check)
            break;
        request.verdict = check->verdict;
        if (!check->has_problem) {
            if (round && check->was_parsed)
                request.verdict.rewrite = without_needless_semicolon(&request, line, &shell);
            break;
        }
        const char *mended = mended_line(check);
        if (!mended)
            break;
        line = span_of(mended);
    }
    return request.verdict;
}
