/* Turns a rule's advice into the hint's text, and holds it to what every hint must be. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/hint.h"
#include "env_probe/hint/quotation.h"
#include "env_probe/read/host.h"

/* Control codes, and the marks that break a line or turn its direction, could disguise a text. */
static bool is_plain_text(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0) ||
            (at[0] == 0xe2 && at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae) ||
            (at[0] == 0xe2 && at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9))
            return false;
    return true;
}

/* A fix stands last and gets no full stop, which a model might take for a part of the command. */
static bool add(struct failure *failure, const char *word, const char *why, const char *fix,
                const char *corrected) {
    struct arena *arena = &failure->probe->arena;
    const char *text =
        arena_format(arena, "%s%s%s%s%s.%s%s%s%s", failure->hint ? failure->hint : "[environment]",
                     failure->hint ? " | " : " ", word ? word : "", word ? ": " : "", why,
                     fix ? " Fix: " : "", fix ? fix : "",
                     !corrected ? ""
                     : fix      ? " | Corrected: "
                                : " Corrected: ",
                     corrected ? corrected : "");
    text = text_as_utf8(arena, text);
    if (strlen(text) > MAX_HINT_BYTES || !is_plain_text(text))
        return false;
    failure->hint = text;
    return true;
}

bool hint_give(struct failure *failure, struct advice advice) {
    if (!advice.why || is_remote(advice.command) || had_fallback(failure, advice.command) ||
        (*failure->pattern && !advice.command && may_be_quotation(failure)))
        return false;
    const char *corrected =
        advice.corrected && !line_has_password(span_of(advice.corrected)) ? advice.corrected : NULL;
    const char *fix = advice.fix && !line_has_password(span_of(advice.fix)) ? advice.fix : NULL;
    /*
     * What does not fit, or is not plain text, is left out: first the corrected line, then the
     * word.
     */
    return (corrected && !advice.fix_has_line &&
            add(failure, advice.word, advice.why, fix, corrected)) ||
           (corrected && advice.fix_has_line &&
            add(failure, advice.word, advice.why, NULL, corrected)) ||
           (fix && add(failure, advice.word, advice.why, fix, NULL)) ||
           (fix && add(failure, NULL, advice.why, fix, NULL)) ||
           (advice.is_final && (add(failure, advice.word, advice.why, NULL, NULL) ||
                                add(failure, NULL, advice.why, NULL, NULL)));
}

bool had_fallback(const struct failure *failure, const struct typed *command) {
    return command && command->command->link == SHELL_OR && command->next &&
           !run_has_failed(failure->run) &&
           !text_among(command->next->name, ": echo exit printf true");
}

/* A `cd` that failed leaves the shell where it was. One that we cannot follow leaves no folders. */
/* NOLINTNEXTLINE(misc-no-recursion): a line has at most 100 commands. */
static struct site moved(struct site site, const struct typed *cd) {
    if (!cd)
        return site;
    site = moved(site, cd->moved_by);
    const char *target = text_among(cd->name, "popd") ? NULL : shell_literal(cd->words->next);
    struct walk walk = site_walk(&site, target && *target != '-' ? target : "/");
    if (!walk.error && walk.kind == SYS_DIRECTORY && target)
        return site_in(site, walk.path);
    if (walk.error != ENOENT)
        site.project.folders.count = 0;
    return site;
}

/* Of the commands that may start others, the last: an earlier failure would have ended `a && b`. */
static const struct typed *likely_caller(const struct typed *commands) {
    const struct typed *caller = NULL;
    for (; commands; commands = commands->next)
        if (*commands->name &&
            (!caller || !text_among(commands->name, "[ cat cd echo exit grep head ls "
                                                    "popd printf sed sort tail tee true wc")))
            caller = commands;
    return caller;
}

struct site failure_site(const struct failure *failure, const struct typed *command) {
    struct site site = site_of(failure->probe, failure->run->line);
    const struct typed *caller = command ? NULL : likely_caller(failure->commands);
    if (command || caller)
        site = moved(site, (command ? command : caller)->moved_by);
    if (command && command->words)
        site.word = command->words->source;
    if (caller)
        site.caller = typed_script(caller) ? typed_script(caller) : caller->name;
    return site;
}

const char *failure_corrected(const struct site *site, struct span word, const char *text) {
    const char *line = text ? site_line_with(site, word, text) : NULL;
    bool needs_shell = line && word.start == site->line.start && strpbrk(text, "/~");
    return needs_shell ? host_line_with_shell(site->probe, line) : line;
}

const char *site_line_or(const struct site *site, struct span old, const char *text,
                         const char *words) {
    const char *line = site_line_with(site, old, text);
    return line ? line : words;
}
