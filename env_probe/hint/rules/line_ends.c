/* A shell script that was saved with Windows' line ends. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/path.h"

/* A shell signs an error with the script's name, which is all that is taken from the message. */
static const char *const patterns[] = {
    "%: line *", /* bash */
    "%:*: *",    /* dash, zsh */
    NULL,
};

static void explain(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    struct span output = failure->run->output;
    if (!span_find(output, "\r") && !span_find(output, "\\r") && !span_find(output, "^M") &&
        !span_find(output, "yntax error") && !span_find(output, "parse error"))
        return;
    struct site site = failure_site(failure, NULL);
    const char *text = site_text(&site, failure->name);
    struct span first = span_of(text ? text : ""), line;
    if (!text || !strstr(text, "\r\n") || !span_next(&first, '\n', &line))
        return;
    bool is_script = span_ends(span_of(failure->name), "sh") ||
                     (span_starts(line, "#!") && span_find(line, "sh"));
    const struct typed *reader = NULL;
    for (const struct typed *each = failure->commands; each; each = each->next)
        if (typed_script(each) && text_among(each->name, ". source sh bash dash zsh") &&
            span_ends(span_of(failure->name), path_base(typed_script(each))))
            reader = each;
    const char *file = shell_word_for(
        arena, path_between(failure->probe, site.start, site_walk(&site, failure->name).path));
    /* grep -n also starts its lines with a file's name. */
    if (file && (reader || (is_script && !typed_find(failure->commands, "grep rg shellcheck"))))
        hint_give(failure,
                  (struct advice){failure->name, "its lines end in CR (Windows line ends)",
                                  arena_format(arena, "%s %s", cure_for_cr(failure->probe), file),
                                  .command = reader ? reader : failure->commands});
}

const struct rule line_ends_rule = {AFTER_ERROR, patterns, explain};
