#include "env_probe/parse/python_imports.h"

#include <string.h>

static const char compound_starts[] =
    "async case class def elif else except finally for if match try while with";
/* After one of these names, a later import may not be reached, or may find more than we can. */
static const char unsettling_names[] =
    /* They end the program. */
    "SystemExit _exit execl execlp execv execve execvp exit parse_args parse_known_args quit "
    /* They change where Python looks. */
    "__import__ addsitedir builtins chdir eval exec meta_path modules path_hooks runpy "
    /* They put off an import until its first use. */
    "__lazy_modules__ set_lazy_imports "
    /* They may install or write a module. */
    "Popen call check_call check_output compile_dir copy copy2 copyfile copytree ensurepip extract "
    "extractall getoutput install makedirs mkdir move open pip popen rename run symlink system "
    "touch unpack_archive urlretrieve write write_bytes write_text writelines";

struct scanner {
    struct span rest;
    struct span token; /* A name or one sign. A string is its last quote; the end is empty. */
    unsigned brackets;
};

static bool is_in_name(char letter) {
    return text_is_letter(letter) || text_is_digit(letter) || letter == '_' ||
           (unsigned char)letter >= 0x80;
}

static size_t newline_length(struct span text) {
    return span_starts(text, "\r\n") ? 2 : span_starts(text, "\n") || span_starts(text, "\r");
}

/* Skips blanks, comments, and the line breaks that do not end a statement. */
static void skip_space(struct scanner *scanner) {
    struct span *rest = &scanner->rest;
    while (rest->length) {
        size_t length = 0;
        if (*rest->start == ' ' || *rest->start == '\t')
            length = 1;
        else if (*rest->start == '\\' && newline_length(span_from(*rest, 1)))
            length = 1 + newline_length(span_from(*rest, 1));
        else if (*rest->start == '#')
            while (length < rest->length && !newline_length(span_from(*rest, length)))
                length++;
        else if (scanner->brackets)
            length = newline_length(*rest);
        if (!length)
            return;
        *rest = span_from(*rest, length);
    }
}

/* The length of the string at the start of the text, or 0 if it is not closed. */
static size_t string_length(struct span text) {
    const char triple[] = {*text.start, *text.start, *text.start, 0};
    const char *quote = span_starts(text, triple) ? triple : triple + 2;
    for (size_t i = strlen(quote); i < text.length; i++) {
        struct span rest = span_from(text, i);
        if (*rest.start == '\\')
            i += span_starts(rest, "\\\r\n") ? 2 : 1;
        else if (*rest.start == *quote && span_starts(rest, quote))
            return i + strlen(quote);
        else if (quote != triple && newline_length(rest))
            return 0;
    }
    return 0;
}

static void advance(struct scanner *scanner) {
    skip_space(scanner);
    struct span rest = scanner->rest;
    size_t length = 0;
    while (length < rest.length && is_in_name(rest.start[length]))
        length++;
    scanner->token = (struct span){rest.start, length};
    if (!length && rest.length) {
        char sign = *rest.start;
        length = sign == '"' || sign == '\'' ? string_length(rest) : 1;
        scanner->token = sign == '\r' ? span_of("\n") : (struct span){rest.start, length > 0};
        scanner->brackets += sign == '(' || sign == '[' || sign == '{';
        scanner->brackets -= scanner->brackets && (sign == ')' || sign == ']' || sign == '}');
    }
    scanner->rest = span_from(rest, length);
}

static bool ends_statement(struct span token) {
    return !token.length || span_is(token, "\n") || span_is(token, ";");
}

struct reader {
    struct arena *arena;
    struct scanner scanner;
    struct python_imports imports;
    bool always_runs; /* The statement in hand. */
};

static void unsettle(struct reader *reader) {
    reader->imports.has_unsettling_code = true;
}

static bool is_unsettling(struct span name) {
    return name.length > 1 && span_among(name, unsettling_names);
}

static void add_module(struct reader *reader, struct span name) {
    struct python_imports *imports = &reader->imports;
    bool is_sure = reader->always_runs && !imports->has_unsettling_code;
    struct texts *list = is_sure ? &imports->always : &imports->sometimes;
    bool is_plain = span_is_word(name, "_.") && !text_is_digit(*name.start) &&
                    name.length < PYTHON_MAX_NAME_BYTES;
    if (!is_plain)
        unsettle(reader); /* We cannot follow that module, and it may do anything. */
    if (!is_plain || list->count == PYTHON_MAX_IMPORTS)
        return;
    texts_add_once(reader->arena, list, span_copy(reader->arena, name));
    if (!imports->sometimes.count)
        imports->before_conditional = imports->always.count;
}

static struct span read_dotted_name(struct scanner *scanner) {
    struct span name = {scanner->token.start, 0};
    while (scanner->token.start == name.start + name.length && scanner->token.length &&
           (is_in_name(*scanner->token.start) || *scanner->token.start == '.') &&
           !span_is(scanner->token, "import")) {
        name.length += scanner->token.length;
        advance(scanner);
    }
    return name;
}

/* An import calls nothing. But after `import sys as s`, we would not know s.path for what it is. */
static void read_import(struct reader *reader) {
    struct scanner *scanner = &reader->scanner;
    struct span package = span_of("");
    if (span_is(scanner->token, "from")) {
        advance(scanner);
        package = read_dotted_name(scanner);
        add_module(reader, package);
        if (!span_is_word(package, "_."))
            return;
    }
    while (span_among(scanner->token, "import ( ,")) {
        advance(scanner);
        struct span name = read_dotted_name(scanner);
        bool is_renamed = span_is(scanner->token, "as");
        if (name.length && !package.length)
            add_module(reader, name);
        if ((is_renamed && (is_unsettling(name) || span_is(name, "sys"))) ||
            (span_is(package, "sys") && (span_is(name, "path") || span_is(scanner->token, "*"))) ||
            span_starts(package, "pip") || span_is(package, "builtins"))
            unsettle(reader);
        for (int i = 0; is_renamed && i < 2 && !ends_statement(scanner->token); i++)
            advance(scanner);
    }
}

/* Reads up to the token that ends the statement. */
static void read_statement(struct reader *reader) {
    struct scanner *scanner = &reader->scanner;
    struct span previous = span_of(""), owner = previous;
    for (bool is_first = true; !ends_statement(scanner->token); is_first = false) {
        struct span token = scanner->token;
        if ((is_first || span_is(previous, ":")) && span_among(token, "import from")) {
            read_import(reader);
            previous = token;
            continue;
        }
        if (!reader->imports.has_unsettling_code &&
            ((span_is(token, "path") && span_is(owner, "sys")) || is_unsettling(token)))
            unsettle(reader);
        owner = span_is(token, ".") ? previous : span_of("");
        previous = token;
        advance(scanner);
    }
}

struct python_imports python_imports_in(struct arena *arena, struct span code) {
    code = span_from(code, span_starts(code, "\xEF\xBB\xBF") ? 3 : 0);
    struct reader reader = {.arena = arena, .scanner = {.rest = code}};
    struct scanner *scanner = &reader.scanner;
    do {
        bool starts_line = !span_is(scanner->token, ";");
        bool is_indented = span_starts(scanner->rest, " ") || span_starts(scanner->rest, "\t");
        advance(scanner);
        if (starts_line)
            reader.always_runs = !is_indented && !span_among(scanner->token, compound_starts);
        read_statement(&reader);
    } while (scanner->token.length);
    return reader.imports;
}
