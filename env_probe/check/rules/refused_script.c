#include "env_probe/check/rules/refused_script.h"

#include <string.h>

#include "env_probe/check/flow/pass.h"
#include "env_probe/read/path.h"

enum { MAX_SCRIPT_BYTES = 1024, MAX_SCRIPTS = 16 };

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

struct search {
    struct span line, refusal;
    const char *program; /* Of the script that the refusal quotes. */
    const struct shell_word *scripts[MAX_SCRIPTS];
    size_t count;
};

static void consider(struct search *search, const char *program, const struct shell_word *word) {
    const char *script = shell_literal(word);
    if (!script || *script != '/' || strlen(script) > MAX_SCRIPT_BYTES ||
        search->count == MAX_SCRIPTS ||
        !(*program == 's' ? sed_stays_in_its_input : awk_stays_in_its_input)(script))
        return;
    search->scripts[search->count++] = word;
    if (span_find(search->refusal, script))
        search->program = program;
}

/* The script is the value of each -e, or else the first operand. With -f there is none. */
static void search_words(struct search *search, const struct shell_word *word) {
    while (word && !text_among(path_base(word->text), "sed gsed awk gawk mawk nawk"))
        word = word->next;
    if (!word)
        return;
    const char *program = strstr(path_base(word->text), "sed") ? "sed" : "awk";
    const struct shell_word *operand = NULL;
    bool has_expression = false;
    for (word = word->next; word; word = word->next) {
        const char *text = word->text;
        bool is_letters = *text == '-' && span_is_word(span_of(text + 1), "");
        if (span_starts(span_of(text), "--f") || (is_letters && strchr(text, 'f')))
            return;
        if (*program == 's' && is_letters && span_ends(span_of(text), "e") && word->next) {
            has_expression = true;
            consider(search, program, word = word->next);
        } else if (*program == 'a' && text_among(text, "-F -v") && word->next) {
            word = word->next;
        } else if (*text && *text != '-' && !operand) {
            operand = word;
        }
    }
    if (!has_expression)
        consider(search, program, operand);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth. */
static void search_list(struct search *search, const struct shell_command *command) {
    for (; command; command = command->next) {
        search_words(search, command->words);
        for (const struct shell_body *body = command->substitutions; body; body = body->next)
            search_list(search, body->first);
        for (const struct shell_body *body = command->bodies; body; body = body->next)
            search_list(search, body->first);
    }
}

/* NULL unless each script stands in the line between quotes, in the order in which we met it. */
static const char *with_spaces(struct arena *arena, const struct search *search) {
    struct span line = search->line;
    const char *mended = "";
    for (size_t i = 0; i < search->count; i++) {
        struct span source = search->scripts[i]->source;
        size_t quote = (uintptr_t)source.start - (uintptr_t)line.start;
        if (quote >= line.length || !strchr("'\"", *source.start))
            return NULL;
        mended = arena_format(arena, "%s%.*s ", mended, (int)quote + 1, line.start);
        line = span_from(line, quote + 1);
    }
    return arena_format(arena, "%s%.*s", mended, (int)line.length, line.start);
}

struct refused_script refused_script_in(struct arena *arena, struct span line,
                                        struct span refusal) {
    struct search search = {.line = line, .refusal = refusal};
    search_list(&search, shell_parse(arena, line, 0).first);
    bool is_short = line.length + search.count <= MAX_REWRITE_BYTES;
    return (struct refused_script){search.program, is_short ? with_spaces(arena, &search) : NULL};
}
