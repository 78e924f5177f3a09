#include "env_probe/check/rules/option_uses.h"

#include <string.h>

#include "env_probe/parse/awk.h"

/* From the GNU manuals, with the letters that only macOS gives a value. */
static const struct option_syntax syntaxes[] = {
    {"grep", "ABCDdefm", "", false, NULL}, {"sed", "ef", "i", false, "^i::rE"},
    {"find", "", "", false, NULL},         {"xargs", "EIJLPRSadns", "eil", true, "+trn:"},
    {"date", "Ddfrsvz", "I", false, NULL}, {"touch", "drt", "", false, NULL},
    {"stat", "c", "f", false, NULL},       {"du", "BXdt", "", false, NULL},
    {"sort", "STkot", "", false, NULL},    {"cut", "bcdf", "", false, NULL},
    {"ls", "ITw", "", false, NULL},        {"diff", "CFILSUWXx", "", false, NULL},
    {"awk", "EFWefiv", "", true, NULL},    {"cat", "", "", false, NULL},
};

/* Their value is free text, which may itself look like an option. */
static const char long_with_text[] = "--regexp --expression --file --label --delimiter";
static const char find_with_text[] = "-name -iname -path -ipath -wholename -iwholename -lname "
                                     "-ilname -regex -iregex -printf -newer -samefile";

const struct option_syntax *option_syntax_of(const char *program) {
    if (text_among(program, "mawk nawk original-awk"))
        program = "awk";
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++)
        if (strcmp(program, syntaxes[i].program) == 0)
            return &syntaxes[i];
    return NULL;
}

struct reader {
    const struct step *step;
    const struct option_syntax *syntax;
    option_visitor *visit;
    const struct shell_word *word;
};

static void show(const struct reader *reader, const char *name, const char *attached) {
    reader->visit(reader->step, reader->syntax, &(struct option_use){name, attached, reader->word});
}

/* The two functions below return whether the next word is the option's value. */

static bool read_long(const struct reader *reader) {
    const char *text = reader->word->text;
    struct span name = {text, strcspn(text, "=")};
    bool has_value = text[name.length] == '=';
    show(reader, span_copy(&reader->step->probe->arena, name), text + name.length + has_value);
    return !has_value && span_among(name, long_with_text);
}

static bool read_letters(const struct reader *reader) {
    for (const char *at = reader->word->text + 1; text_is_letter(*at) || text_is_digit(*at); at++) {
        bool has_value = strchr(reader->syntax->with_value, *at);
        bool is_last = has_value || strchr(reader->syntax->with_attached, *at);
        show(reader, (const char[]){'-', *at, '\0'}, is_last ? at + 1 : "");
        if (is_last)
            return has_value && !at[1];
    }
    return false;
}

/* Whether a sed script starts with an address, then a, i or c, and text on the same line. */
static bool has_one_line_text(const char *script) {
    const char *command = script + strspn(script, "0123456789,$");
    if (*script == '/' && strchr(script + 1, '/'))
        command = strchr(script + 1, '/') + 1;
    command += strspn(command, " ");
    return command != script && *command && strchr("aic", *command) && command[1] == ' ' &&
           !strchr(command, '\n');
}

static void show_awk_call(const struct awk_call *call, void *state) {
    const struct reader *reader = state;
    if (span_is(call->name, "match") && call->argument_count == 3)
        show(reader, "(match array)", "");
    else
        show(reader, span_copy(&reader->step->probe->arena, call->name), "");
}

static void read_operand(struct reader *reader) {
    const char *program = reader->syntax->program;
    if (strcmp(program, "sed") == 0 && has_one_line_text(reader->word->text))
        show(reader, "(a text)", "");
    if (strcmp(program, "awk") == 0 && shell_literal(reader->word))
        awk_calls(reader->word->text, show_awk_call, reader);
}

static void read_find(struct reader *reader) {
    const struct shell_word *first = reader->word->next;
    if (!reader->step->more_arguments &&
        (!first || (*first->text == '-' && strlen(first->text) > 4 &&
                    !span_is(span_of(first->text), "--version"))))
        show(reader, "(no path)", "");
    bool is_value = false;
    bool in_exec = false;
    for (reader->word = first; reader->word; reader->word = reader->word->next) {
        struct span text = span_of(reader->word->text);
        bool is_primary = !is_value && !in_exec;
        if (is_primary)
            show(reader, text.start, "");
        is_value = is_primary && span_among(text, find_with_text);
        in_exec = in_exec ? !span_among(text, "; +")
                          : is_primary && span_among(text, "-exec -execdir -ok -okdir");
    }
}

void option_uses(const struct step *step, const struct option_syntax *syntax,
                 option_visitor *visit) {
    struct reader reader = {step, syntax, visit, step->words};
    if (strcmp(syntax->program, "find") == 0) {
        read_find(&reader);
        return;
    }
    bool is_value = false;
    while ((reader.word = reader.word->next) && strcmp(reader.word->text, "--") != 0) {
        const char *text = reader.word->text;
        if (is_value) {
            is_value = false;
        } else if (text[0] == '-') {
            is_value = text[1] == '-' ? read_long(&reader) : read_letters(&reader);
        } else {
            read_operand(&reader);
            if (syntax->ends_at_operand)
                return;
        }
    }
}
