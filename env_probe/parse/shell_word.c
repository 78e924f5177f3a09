/* Words: their quotes, globs and braces. */
#include "env_probe/parse/shell_reader.h"

/* What the unquoted characters of a word have shown so far. */
struct patterns {
    const char *last_open_brace;
    size_t open_braces;
    bool has_comma, has_open_bracket;
    bool is_glob, is_list, is_range;
};

static void keep_letter(struct shell_reader *reader) {
    buffer_add(&reader->text, reader->at++, 1);
}

void shell_read_single_quotes(struct shell_reader *reader) {
    for (reader->at++; reader->at < reader->end && *reader->at != '\'';)
        keep_letter(reader);
    reader_require(reader, reader_take(reader, "'"));
}

unsigned shell_read_double_quotes(struct shell_reader *reader) {
    unsigned traits = SHELL_QUOTED;
    for (reader->at++; reader->at < reader->end && *reader->at != '"';) {
        if (reader_at_any(reader, "$`")) {
            traits |= shell_read_expansion(reader, true);
        } else if (!reader_take(reader, "\\\n")) {
            char next = reader_peek(reader, 1);
            reader->at += *reader->at == '\\' && next && strchr("$`\"\\", next);
            keep_letter(reader);
        }
    }
    reader_require(reader, reader_take(reader, "\""));
    return traits;
}

/* Whether the text between braces is like 1..9, a..z or 1..$n. */
static bool is_range(struct span inside) {
    const char *dots = span_find(inside, "..");
    if (!dots || dots == inside.start || dots + 2 == inside.start + inside.length)
        return false;
    if (inside.length == 4 && text_is_letter(inside.start[0]) && text_is_letter(inside.start[3]))
        return true;
    for (size_t i = 0; i < inside.length && inside.start[i] != '$'; i++)
        if (!strchr("0123456789.-", inside.start[i]))
            return false;
    return true;
}

static void note_pattern(struct patterns *seen, const char *letter) {
    if (*letter == '*' || *letter == '?' || (*letter == ']' && seen->has_open_bracket)) {
        seen->is_glob = true;
    } else if (*letter == '[') {
        seen->has_open_bracket = true;
    } else if (*letter == '{') {
        seen->last_open_brace = letter;
        seen->open_braces++;
    } else if (*letter == ',' && seen->open_braces) {
        seen->has_comma = true;
    } else if (*letter == '}' && seen->open_braces) {
        const char *open = seen->last_open_brace;
        seen->is_list |= seen->has_comma;
        seen->is_range |= open && is_range((struct span){open + 1, (size_t)(letter - open) - 1});
        seen->last_open_brace = NULL;
        seen->open_braces--;
    }
}

/* Whether NAME=, NAME+= or NAME[...]= is next, and its length. */
static bool at_assignment(const struct shell_reader *reader, size_t *length) {
    size_t at = reader_name_length(reader);
    if (at && reader_peek(reader, at) == '[') {
        while (!strchr("] \t\n;&|<>", reader_peek(reader, at)) && at < 256)
            at++;
        at += reader_peek(reader, at) == ']';
    }
    at += at && reader_peek(reader, at) == '+';
    *length = at + 1;
    return at && reader_peek(reader, at) == '=';
}

/* NOLINTBEGIN(misc-no-recursion): reader_descend bounds the depth. */

static void read_array(struct shell_reader *reader, const char *start) {
    if (!reader_descend(reader))
        return;
    do
        reader_skip_lines(reader);
    while (shell_read_word(reader, SHELL_ARGUMENT));
    reader_require(reader, reader_take(reader, ")"));
    reader_mark(reader, SHELL_ARRAY, start);
    reader->depth--;
}

/* Reads quotes, an escape or an expansion, and adds to `traits`. False if none starts here. */
static bool read_special_part(struct shell_reader *reader, unsigned *traits) {
    const char *start = reader->at;
    if (*start == '\'') {
        shell_read_single_quotes(reader);
        *traits |= SHELL_QUOTED;
    } else if (*start == '"') {
        *traits |= shell_read_double_quotes(reader);
    } else if (*start == '$' || *start == '`') {
        *traits |= shell_read_expansion(reader, false);
    } else if (reader_take(reader, "<(") || reader_take(reader, ">(")) {
        shell_read_substitution(reader);
        reader_mark(reader, SHELL_PROCESS_SUBSTITUTION, start);
        buffer_add_text(&reader->text, SHELL_UNKNOWN_PART);
        *traits |= SHELL_EXPANDS;
    } else if (!reader_take(reader, "\\\n") && *start == '\\') {
        reader->at += reader_peek(reader, 1) != '\0';
        keep_letter(reader);
        *traits |= SHELL_QUOTED;
    }
    return reader->at != start;
}

static void read_extended_glob(struct shell_reader *reader, unsigned *traits) {
    keep_letter(reader);
    size_t open = 0;
    do {
        if (!read_special_part(reader, traits)) {
            open += *reader->at == '(';
            open -= *reader->at == ')';
            keep_letter(reader);
        }
    } while (open && reader->at < reader->end);
    reader_require(reader, !open);
}

static unsigned read_parts(struct shell_reader *reader, enum shell_place place,
                           struct patterns *seen) {
    const char *start = reader->at;
    size_t name_length = 0;
    unsigned traits = at_assignment(reader, &name_length) ? SHELL_ASSIGNS : 0;
    if (*start == '~')
        traits |= SHELL_TILDE;
    while (reader->at < reader->end) {
        const char *part = reader->at;
        bool starts_value = traits & SHELL_ASSIGNS && (size_t)(part - start) == name_length;
        if (read_special_part(reader, &traits))
            continue;
        if (starts_value && reader_take(reader, "(")) {
            read_array(reader, start);
            traits |= SHELL_EXPANDS;
        } else if (reader_at_any(reader, "?*+@!") && reader_peek(reader, 1) == '(') {
            read_extended_glob(reader, &traits);
            seen->is_glob = true;
            if (place != SHELL_OPERAND)
                reader_mark(reader, SHELL_EXTENDED_GLOB, part);
        } else if (reader_at_any(reader, " \t\n;&|()<>")) {
            break;
        } else {
            traits |= starts_value && *part == '~' ? SHELL_TILDE : 0;
            note_pattern(seen, part);
            keep_letter(reader);
        }
    }
    return traits;
}

struct shell_word *shell_read_word(struct shell_reader *reader, enum shell_place place) {
    if (reader->at == reader->end)
        return NULL;
    const char *start = reader->at;
    size_t text_start = reader->text.length;
    struct patterns seen = {0};
    unsigned traits = read_parts(reader, place, &seen);
    if (reader->at == start)
        return NULL;
    if (place == SHELL_ARGUMENT || (place == SHELL_COMMAND_START && !(traits & SHELL_ASSIGNS))) {
        traits |=
            (seen.is_glob ? SHELL_GLOB : 0) | (seen.is_list || seen.is_range ? SHELL_BRACES : 0);
    }
    const char *text =
        arena_copy(reader->arena, reader->text.data + text_start, reader->text.length - text_start);
    reader_drop_text(reader, text_start);
    struct shell_word *word = reader_allocate(reader, sizeof *word);
    if (word)
        *word = (struct shell_word){NULL, reader_since(reader, start), text, traits};
    return word;
}

/* NOLINTEND(misc-no-recursion) */
