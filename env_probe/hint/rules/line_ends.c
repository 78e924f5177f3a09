/* A shell script that was saved with Windows' line ends. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/path.h"

/* A script's name is all that is taken from a message. A shell signs its errors with it. */
static const char not_started[] = "#: %: *"; /* The kernel found no interpreter such as "sh\r". */
static const char *const patterns[] = {
    "%: line *", /* bash */
    "%:*: *",    /* dash, zsh */
    not_started,
    NULL,
};

static bool may_be_cause(const struct failure *failure) {
    struct span output = failure->run->output, message = failure->message;
    if (failure->pattern == not_started)
        return span_ends(message, "not found") || span_ends(message, "No such file or directory");
    return span_find(output, "\r") || span_find(output, "\\r") || span_find(output, "^M") ||
           span_find(output, "yntax error") || span_find(output, "parse error");
}

static void explain(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    if (!may_be_cause(failure))
        return;
    struct site site = failure_site(failure, NULL);
    const char *text = site_text(&site, failure->name);
    struct span first = span_of(text ? text : ""), line;
    if (!text || !strstr(text, "\r\n") || !span_next(&first, '\n', &line))
        return;
    bool is_script = failure->pattern == not_started
                         ? span_starts(line, "#!") && span_ends(line, "\r")
                         : span_ends(span_of(failure->name), "sh") ||
                               (span_starts(line, "#!") && span_find(line, "sh"));
    const struct typed *reader = NULL;
    for (const struct typed *each = failure->commands; each; each = each->next)
        if (typed_script(each) && text_among(each->name, ". source sh bash dash zsh") &&
            span_ends(span_of(failure->name), path_base(typed_script(each))))
            reader = each;
    const char *file = site_path(&site, site_walk(&site, failure->name).path);
    /* grep -n also starts its lines with a file's name. */
    if (reader || (is_script && !typed_find(failure->commands, "grep rg shellcheck")))
        hint_give(failure,
                  (struct advice){failure->name, "its lines end in CR (Windows line ends)",
                                  arena_format(arena, "%s %s", cure_for_cr(failure->probe), file),
                                  .command = reader ? reader : failure->commands});
}

const struct rule line_ends_rule = {AFTER_ERROR, patterns, explain};
