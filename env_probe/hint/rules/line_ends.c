/* A shell script that was saved with Windows' line ends. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/path.h"

/* A script's name is all that is taken from a message. A shell signs its errors with it. */
static const char *const from_script[] = {"%: line *" /* bash */, "%:*: *" /* dash, zsh */, NULL};
/* The kernel found no interpreter such as "sh\r". */
static const char *const not_started[] = {"#: %: *not found", "#: %: *No such file or directory",
                                          NULL};

/* Empty unless it ends in CR. A CR further down may be meant, as in an HTTP request. */
static struct span first_line_with_cr(const struct failure *failure) {
    struct site site = failure_site(failure, NULL);
    const char *text = site_text(&site, failure->name);
    struct span line = {text, text ? strcspn(text, "\n") : 0};
    return text && span_ends(line, "\r") ? line : span_of("");
}

static void advise(struct failure *failure, bool is_proven) {
    struct site site = failure_site(failure, NULL);
    const char *fix = arena_format(&failure->probe->arena, "%s %s", cure_for_cr(failure->probe),
                                   site_path(&site, site_walk(&site, failure->name).path));
    hint_give(failure, (struct advice){failure->name, "its lines end in CR (Windows line ends)",
                                       fix, .is_proven = is_proven});
}

static bool is_read_by_shell(const struct failure *failure) {
    for (const struct step *each = failure->programs; each; each = each->next_program)
        if ((step_is(each, SHELL) || each->is_builtin) && step_script(each) &&
            span_ends(span_of(failure->name), path_base(step_script(each))))
            return true;
    return false;
}

static void explain_error(struct failure *failure) {
    struct span output = failure->run->output;
    /* A host that reads the output as text has made a newline of the CR before the colon. */
    bool shows_cause = span_find(output, "\r") || span_find(output, "\n: ") ||
                       span_find(output, "\\r") || span_find(output, "^M") ||
                       span_find(output, "yntax error") || span_find(output, "parse error");
    struct span line = shows_cause ? first_line_with_cr(failure) : span_of("");
    bool is_script = span_ends(span_of(failure->name), "sh") ||
                     (span_starts(line, "#!") && span_find(line, "sh"));
    /* A search or a linter also starts its lines with a file's name. */
    if (line.length && (is_read_by_shell(failure) ||
                        (is_script && !step_named(failure->programs, "grep rg shellcheck"))))
        advise(failure, is_read_by_shell(failure));
}

static void explain_start(struct failure *failure) {
    if (span_starts(first_line_with_cr(failure), "#!"))
        advise(failure, false);
}

const struct rule line_ends_rules[] = {
    {AFTER_ERROR, from_script, explain_error},
    {AFTER_ERROR, not_started, explain_start},
    {0},
};
