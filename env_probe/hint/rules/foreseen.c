/*
 * What `check` finds in the line, if the output bears it out. The command has changed the machine
 * by then, and may have failed for a reason of its own, so a finding alone proves nothing.
 */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/check/check.h"
#include "env_probe/hint/message.h"
#include "env_probe/hint/rules/module.h"

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

/* clang-format off */
/*
 * What GNU, BusyBox, toybox and BSD programs print for an option or an awk function. A first letter
 * is left off where they differ in its case.
 */
static const char *const bad_option[] = {
    "nvalid ", "nrecognized", "llegal ", "nknown ", "bad ", "can't ", "cannot ", "sage:",
    "never defined", "undefined", "No such file or directory", "extra characters", "expects ", NULL,
};
/* What pip, uv, sudo and the system's package managers print when they refuse. */
static const char *const refuses_install[] = {
    "externally-managed-environment", "externally managed", "No module named pip",
    "activated virtualenv", "are you root", "Permission denied", "superuser",
    "unless you are root", "Root privileges", "password is required", "no new privileges",
    "Read-only file system", "Unable to locate package", "no installation candidate", "Abort.",
    "Failed to create: /var/cache", "interactive authentication is required",
    NULL,
};
/* clang-format on */

static bool has_any_name(struct span line, const struct finding *finding) {
    for (size_t i = 0; i < finding->names.count; i++)
        if (find_word(line, finding->names.items[i], "_-"))
            return true;
    return false;
}

/* A shell signs its own errors: "/bin/sh: 1:", "zsh:1:", "(eval):1:", "ksh[1]:" or "E: mksh:". */
static bool is_from_shell(struct span line) {
    struct span signer;
    if (span_starts(line, "E: ") || span_starts(line, "W: "))
        line = span_from(line, strlen("E: "));
    const char *bracket = span_find(line, "sh[");
    return span_next(&line, ':', &signer) && line.start && !span_find(signer, " ") &&
           (span_ends(signer, "sh") || span_is(signer, "(eval)") ||
            (bracket && bracket < line.start));
}

static bool has_start_of_word(struct span line, const char *word) {
    char start[3];
    text_copy(start, sizeof start, word);
    return span_find(line, start);
}

static bool line_confirms(struct span line, const struct finding *finding) {
    switch (finding->kind) {
    case FINDING_PROGRAM:
        return is_from_shell(line) && find_word(line, finding->word, "_-");
    case FINDING_OPTION:
        return (!finding->names.count || has_any_name(line, finding)) &&
               has_phrase(line, bad_option);
    case FINDING_INSTALL:
        return has_phrase(line, refuses_install);
    default:
        if (finding->names.count)
            return has_any_name(line, finding) &&
                   (is_from_shell(line) || has_phrase(line, bad_option));
        if (finding->silent)
            return strcmp(finding->word, "echo -e") == 0 && span_starts(line, "-e ");
        return is_from_shell(line) && (!finding->unsure || has_start_of_word(line, finding->word));
    }
}

/* Whether the output tells of a failure that the machine may have caused, whatever the status. */
static bool run_has_complaint(const struct run *run) {
    return span_find(run->output, "not found") || span_find(run->output, "No module named") ||
           has_phrase(run->output, refuses_install) || has_phrase(run->output, bad_option);
}

/* In a line that failed, what stands behind && or `set -e` may never have run. */
static bool was_reached(const struct run *run, const struct finding *finding) {
    static const char *const stops[] = {"&&", "set -", "exit", NULL};
    uintptr_t offset = (uintptr_t)(finding->command ? finding->command->source.start : NULL) -
                       (uintptr_t)run->line.start;
    struct span before = {run->line.start, offset < run->line.length ? offset : run->line.length};
    return !run_has_failed(run) || !has_phrase(before, stops);
}

static bool run_confirms(const struct failure *failure, const struct finding *finding) {
    const struct run *run = failure->run;
    bool knows_path = !(failure->probe->call.command_flags & JAATO_COMMANDS_MORE_PROGRAMS);
    if (run->ending == JAATO_OUTCOME_REFUSED || finding->kind == FINDING_REFUSED)
        return run->ending == JAATO_OUTCOME_REFUSED && finding->kind == FINDING_REFUSED &&
               finding->names.count && span_find(run->output, finding->names.items[0]);
    if (finding->kind == FINDING_NO_SHELL)
        return finding->silent || run_has_failed(run);
    if (finding->silent && !finding->unsure && was_reached(run, finding))
        return true;
    if (run->flags & JAATO_RECORD_CUT_OUTPUT && run_has_failed(run) && !finding->unsure &&
        was_reached(run, finding) && (knows_path || finding->kind == FINDING_SYNTAX))
        return true;
    if (finding->kind == FINDING_MODULE)
        return output_lacks_module(run->output, &finding->names);
    /* What a file that cannot start prints varies, but the shell's status does not. */
    if (finding->kind == FINDING_PROGRAM && !finding->names.count && !finding->unsure &&
        (run->status == CANNOT_EXECUTE || run->status == NOT_FOUND))
        return true;
    struct span line;
    for (struct span rest = run->output; span_next(&rest, '\n', &line);)
        if (line_confirms(line, finding))
            return true;
    return false;
}

/*
 * Most commands work. For those only the silent problems matter, and those need neither PATH nor
 * the commands' environment, which can take the host milliseconds to build.
 */
static unsigned kinds_to_judge(struct probe *probe, const struct run *run) {
    if (run_has_failed(run) || run_has_complaint(run))
        return host_prepare_commands(probe) ? 0 : ALL_KINDS;
    return KIND_BIT(FINDING_SYNTAX) | KIND_BIT(FINDING_NO_SHELL);
}

static const struct step *step_of(const struct failure *failure, const struct finding *finding) {
    const struct step *step = failure->programs;
    while (step && step->command != finding->command)
        step = step->next_program;
    return step;
}

static void explain(struct failure *failure) {
    const struct run *run = failure->run;
    unsigned kinds = kinds_to_judge(failure->probe, run);
    struct verdict verdict = check_line(failure->line, kinds);
    size_t told = 0;
    for (size_t i = 0; !verdict.limit && i < verdict.count; i++) {
        const struct finding *finding = &verdict.findings[i];
        if (finding->is_obvious || had_fallback(failure, step_of(failure, finding)))
            continue;
        /* Such a problem appears only once the earlier ones are fixed: tell it if they all were. */
        if (finding->follows_fix ? !told || told != i : !run_confirms(failure, finding))
            continue;
        /* The word for a kind of syntax may be a sample, such as $words, that the line lacks. */
        bool is_sample = finding->kind == FINDING_SYNTAX && finding->word &&
                         !span_find(run->line, finding->word);
        const char *word = finding->kind == FINDING_PROGRAM
                               ? shell_word(failure->probe, finding->word)
                               : finding->word;
        told += hint_give(failure, (struct advice){is_sample ? NULL : word, finding->why,
                                                   finding->fix, .is_news = finding->is_news});
    }
}

const struct rule foreseen_rules[] = {{AFTER_ANY, NULL, explain}, {0}};
