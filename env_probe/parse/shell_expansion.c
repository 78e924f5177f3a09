/* What starts with a dollar sign or a backquote: variables, substitutions and arithmetic. */
#include "env_probe/parse/shell_reader.h"

/* NOLINTBEGIN(misc-no-recursion): reader_descend bounds the depth. */

static void add_substitution(struct shell_reader *reader, struct shell_command *first) {
    struct shell_body *body = reader_allocate(reader, sizeof *body);
    if (!body)
        return;
    *body = (struct shell_body){reader->command->substitutions, first};
    reader->command->substitutions = body;
}

/* A newline in a substitution starts only the bodies of the heredocs that are in it too. */
static struct shell_command *read_inner_list(struct shell_reader *reader) {
    struct shell_redirect *outer = reader->heredocs, *last_outer = reader->last_heredoc;
    reader->heredocs = NULL;
    struct shell_command *first = shell_read_list(reader);
    reader_require(reader, !reader->heredocs);
    reader->heredocs = outer;
    reader->last_heredoc = last_outer;
    add_substitution(reader, first);
    return first;
}

void shell_read_substitution(struct shell_reader *reader) {
    const char *start = reader->at - strlen("$(");
    const struct shell_command *first = read_inner_list(reader);
    reader_require(reader, reader_take(reader, ")"));
    if (first && !first->next && first->kind == SHELL_SIMPLE && !first->words && first->redirects &&
        strcmp(first->redirects->symbol, "<") == 0)
        reader_mark(reader, SHELL_FILE_CONTENTS, start);
}

static void read_backquotes(struct shell_reader *reader, bool quoted) {
    const char *start = reader->at;
    size_t text_start = reader->text.length;
    while (reader->at < reader->end && *reader->at != '`') {
        char next = reader_peek(reader, 1);
        reader->at += *reader->at == '\\' && next && strchr(quoted ? "$`\\\"" : "$`\\", next);
        buffer_add(&reader->text, reader->at++, 1);
    }
    struct span inside = reader_since(reader, start);
    size_t unescaped_length = reader->text.length - text_start;
    if (unescaped_length != inside.length)
        inside =
            span_of(arena_copy(reader->arena, reader->text.data + text_start, unescaped_length));
    reader_drop_text(reader, text_start);
    reader_require(reader, reader_take(reader, "`"));

    const char *after = reader->at, *end = reader->end;
    reader->at = inside.start;
    reader->end = inside.start + inside.length;
    read_inner_list(reader);
    reader_require(reader, reader->at == reader->end);
    reader->at = reader->status == SHELL_PARSED ? after : end;
    reader->end = end;
}

static bool read_variable_name(struct shell_reader *reader) {
    const char *start = reader->at;
    reader_advance(reader, reader_name_length(reader));
    if (reader->at == start)
        return false;
    reader_mark(reader, SHELL_VARIABLE, start);
    return true;
}

/* Skips one character, or the whole of the quotes or the expansion that it starts. */
static void skip_part(struct shell_reader *reader, bool quoted) {
    if (reader_at_any(reader, "$`"))
        shell_read_expansion(reader, quoted);
    else if (reader_at_any(reader, "\""))
        shell_read_double_quotes(reader);
    else if (reader_at_any(reader, "'") && !quoted)
        shell_read_single_quotes(reader);
    else
        reader_advance(reader, reader_at_any(reader, "\\") ? 2 : 1);
}

static void skip_past(struct shell_reader *reader, const char *closer, bool quoted) {
    while (reader->at < reader->end && !reader_at_any(reader, closer))
        skip_part(reader, quoted);
    reader_require(reader, reader_take(reader, closer));
}

bool shell_at_arithmetic(const struct shell_reader *reader) {
    enum { LOOKAHEAD = 256 }; /* Bounded, so that the parser stays linear. */
    if (reader_peek(reader, 0) != '(' || reader_peek(reader, 1) != '(')
        return false;
    for (size_t ahead = 2, open = 1; ahead < LOOKAHEAD; ahead++) {
        open += reader_peek(reader, ahead) == '(';
        open -= reader_peek(reader, ahead) == ')';
        if (!open)
            return reader_peek(reader, ahead + 1) == ')';
    }
    return true;
}

void shell_read_arithmetic(struct shell_reader *reader) {
    size_t open = 0, text_start = reader->text.length;
    bool after_operand = false;
    while (reader->at < reader->end && (open || *reader->at != ')')) {
        const char *start = reader->at;
        open += *start == '(';
        open -= *start == ')';
        if (reader_take(reader, "**")) {
            reader_mark(reader, SHELL_POWER, start);
        } else if (reader_take(reader, "++") || reader_take(reader, "--")) {
            /* Between two operands, as in 5--3, these are two signs. */
            if (after_operand ? reader_at_any(reader, "),;") : reader_name_length(reader) > 0)
                reader_mark(reader, SHELL_INCREMENT, start);
        } else if (text_is_digit(*start)) {
            while (text_is_digit(reader_peek(reader, 0)) || text_is_letter(reader_peek(reader, 0)))
                reader->at++;
            if (reader_take(reader, "#"))
                reader_mark(reader, SHELL_NUMBER_BASE, start);
        } else if (!read_variable_name(reader)) {
            skip_part(reader, true);
        }
        if (!text_is_space(*start))
            after_operand = !strchr("+-*/%<>=!&|^~?:,;(", *start);
    }
    reader_drop_text(reader, text_start);
    reader_require(reader, reader_take(reader, "))"));
}

/* The construct of the operator that follows a parameter; SHELL_VARIABLE for those of POSIX. */
static enum shell_construct operator_construct(const struct shell_reader *reader) {
    switch (reader_peek(reader, 0)) {
    case ':':
        return strchr("-=?+", reader_peek(reader, 1)) ? SHELL_VARIABLE : SHELL_SUBSTRING;
    case '/':
        return SHELL_REPLACEMENT;
    case '^':
    case ',':
        return SHELL_CASE_CHANGE;
    case '@':
        return SHELL_TRANSFORMATION;
    default:
        return SHELL_VARIABLE;
    }
}

/* Reads what follows ${. Returns whether it gives several words even in quotes. */
static bool read_parameter(struct shell_reader *reader, bool quoted) {
    const char *start = reader->at - strlen("${");
    bool has_prefix = reader_at_any(reader, "!#") && reader_peek(reader, 1) != '}';
    bool is_indirect = has_prefix && *reader->at == '!';
    reader_advance(reader, has_prefix);
    bool is_list = reader_at_any(reader, "@");
    const char *name = reader->at;
    reader_advance(reader, reader_name_length(reader));
    if (reader->at == name) {
        reader_advance(reader, reader_at_any(reader, "@*#?-$!"));
        while (text_is_digit(reader_peek(reader, 0)))
            reader->at++;
    } else if (reader_at_any(reader, "}[") ||
               reader_peek(reader, reader_at_any(reader, ":")) == '=') {
        reader_mark(reader, SHELL_VARIABLE, name);
    }
    bool has_subscript = reader_take(reader, "[");
    if (has_subscript) {
        is_list = reader_at_any(reader, "@");
        skip_past(reader, "]", quoted);
    }
    enum shell_construct construct = operator_construct(reader);
    /* Single quotes in a pattern quote even between double quotes. */
    skip_past(reader, "}", quoted && !reader_at_any(reader, "#%/"));
    if (has_subscript)
        reader_mark(reader, SHELL_SUBSCRIPT, start);
    else if (is_indirect)
        reader_mark(reader, SHELL_INDIRECTION, start);
    if (construct != SHELL_VARIABLE)
        reader_mark(reader, construct, start);
    return is_list;
}

static void read_ansi_quotes(struct shell_reader *reader) {
    const char *start = reader->at - strlen("$'");
    while (reader->at < reader->end && *reader->at != '\'')
        reader_advance(reader, *reader->at == '\\' ? 2 : 1);
    reader_require(reader, reader_take(reader, "'"));
    reader_mark(reader, SHELL_ANSI_QUOTES, start);
}

/* Reads what follows a dollar sign. Gives no traits if the sign stands for itself. */
static unsigned read_after_dollar(struct shell_reader *reader, bool quoted) {
    unsigned traits = SHELL_EXPANDS | (quoted ? 0 : SHELL_SPLITS);
    if (shell_at_arithmetic(reader)) {
        reader_advance(reader, 2);
        shell_read_arithmetic(reader);
    } else if (reader_take(reader, "(")) {
        shell_read_substitution(reader);
    } else if (reader_take(reader, "{")) {
        traits |= read_parameter(reader, quoted) ? SHELL_SPLITS : 0;
    } else if (!quoted && reader_take(reader, "'")) {
        read_ansi_quotes(reader);
        traits = SHELL_EXPANDS | SHELL_QUOTED;
    } else if (reader_at_any(reader, "@*#?-$!0123456789")) {
        traits |= *reader->at++ == '@' ? SHELL_SPLITS : 0;
    } else if (!read_variable_name(reader)) {
        /* $[1+2] and $"text" expand in some shells only. */
        return reader_at_any(reader, quoted ? "[" : "[\"") ? SHELL_EXPANDS : 0;
    }
    return traits;
}

unsigned shell_read_expansion(struct shell_reader *reader, bool quoted) {
    /* In $( ), the commands inside count the level. */
    struct span rest = {reader->at, (size_t)(reader->end - reader->at)};
    bool is_level = !span_starts(rest, "$(") || span_starts(rest, "$((");
    if (is_level && !reader_descend(reader))
        return 0;
    size_t text_start = reader->text.length;
    unsigned traits = SHELL_EXPANDS | (quoted ? 0 : SHELL_SPLITS);
    if (*reader->at++ == '`')
        read_backquotes(reader, quoted);
    else
        traits = read_after_dollar(reader, quoted);
    reader_drop_text(reader, text_start);
    buffer_add_text(&reader->text, traits ? SHELL_UNKNOWN_PART : "$");
    reader->depth -= is_level;
    return traits;
}

/* NOLINTEND(misc-no-recursion) */
