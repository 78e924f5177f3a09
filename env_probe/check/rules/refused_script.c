/*
 * A sed or awk script such as /old/d, which a host refuses because it looks like a path. A space
 * before it helps. That is advised only for a script that can open no file and start no program:
 * a new spelling must never get a path past the host.
 */
#include "env_probe/check/rules/rules.h"

#include <string.h>

enum { MAX_SCRIPT_BYTES = 1024 };

/* Takes text that follows an opening delimiter. Gives what follows the closing one, or NULL. */
static const char *past_delimiter(const char *text, char delimiter) {
    int open_brackets = 0;
    for (; text && *text; text++) {
        /* Programs differ on whether a delimiter between brackets ends the pattern. */
        if (*text == delimiter)
            return open_brackets > 0 ? NULL : text + 1;
        if (*text == '[' && (text[1] == ']' || (text[1] == '^' && text[2] == ']')))
            return NULL;
        open_brackets += (*text == '[') - (*text == ']' && open_brackets);
        text += *text == '\\' && text[1];
    }
    return NULL;
}

/* Allows addresses, and the commands that only edit the text: not r, w, e or s///w. */
static bool sed_stays_in_its_input(const char *script) {
    const char *at = script;
    while (at && *(at += strspn(at, " ;{}!,$+0123456789"))) {
        char command = *at++;
        if (command == '/') {
            at = past_delimiter(at, '/');
            continue;
        }
        if (strchr("aic", command)) /* The rest of the line is text. */
            return strchr(" \\", *at) && !strchr(at, '\n');
        if (command == 's' && *at && strchr("/|#,@:", *at)) {
            at = past_delimiter(past_delimiter(at + 1, *at), *at);
            at = at ? at + strspn(at, "gpiI0123456789") : NULL;
        } else if (!strchr("dDgGhHnNpPqQx=", command)) {
            return false;
        }
        if (at && !strchr(" ;}", *at))
            return false;
    }
    return at;
}

static bool awk_stays_in_its_input(const char *script) {
    static const char *const ways_out[] = {"getline", "system", "ARGV", "SYMTAB", "@", ">", "|"};
    const char *rest = past_delimiter(script + 1, '/');
    for (size_t i = 0; rest && i < COUNT_OF(ways_out); i++)
        if (strstr(rest, ways_out[i]))
            return false;
    return rest && strchr(" {,&", *rest);
}

static void judge_script(const struct step *step, bool is_sed, const struct shell_word *word) {
    const char *script = shell_literal(word);
    /* jaato lets a path under /tmp through. */
    if (!word || !script || *script != '/' || strlen(script) > MAX_SCRIPT_BYTES ||
        span_starts(span_of(script), "/tmp/") ||
        !(is_sed ? sed_stays_in_its_input : awk_stays_in_its_input)(script))
        return;
    struct finding finding = {.kind = FINDING_REFUSED,
                              .word = is_sed ? "sed" : "awk",
                              .why = "its script starts with /, so the host takes it for a path",
                              .fix = "start the script with a space, inside its quotes"};
    texts_add(&step->probe->arena, &finding.names, script);
    /* The host refuses the whole line, whichever parts of it would have run. */
    struct step certain = *step;
    certain.guarded = certain.unsure = false;
    bool is_quoted = span_starts(word->source, "'") || span_starts(word->source, "\"");
    step_report(&certain, finding,
                is_quoted ? &(struct edit){{word->source.start + 1, 0}, " "} : NULL);
}

/* The script is the value of each -e, or else the first operand. With -f there is none. */
void judge_refused_script(const struct step *step) {
    bool is_sed = text_among(step->name, "sed gsed"), has_expression = false;
    if (!(step->probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE) || step->shell->is_inner ||
        (!is_sed && !text_among(step->name, "awk gawk mawk nawk")))
        return;
    const struct shell_word *operand = NULL;
    for (const struct shell_word *word = step->words->next; word; word = word->next) {
        const char *text = word->text;
        bool is_letters = *text == '-' && span_is_word(span_of(text + 1), "");
        if (span_starts(span_of(text), "--f") || (is_letters && strchr(text, 'f')))
            return;
        if (is_sed && is_letters && span_ends(span_of(text), "e") && word->next) {
            has_expression = true;
            judge_script(step, is_sed, word = word->next);
        } else if (!is_sed && text_among(text, "-F -v") && word->next) {
            word = word->next;
        } else if (*text && *text != '-' && !operand) {
            operand = word;
        }
    }
    if (!has_expression)
        judge_script(step, is_sed, operand);
}
