#include "env_probe/parse/pins.h"

#include <string.h>

#include "env_probe/parse/toml.h"

enum { MAX_WORD = 32 };

/* The names of Node 4, 6, 8 and so on. */
#define NODE_RELEASES "argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton"
/* From nvm's aliases and rustup's channels. Each is a pin by itself. */
static const char aliases[] = "lts node latest current system stable beta nightly " NODE_RELEASES;
/* From pyenv's and rbenv's builds. These need a number beside them. */
static const char version_letters[] =
    "a b p t x rc alpha dev preview "
    "python cpython pypy graalpy anaconda miniconda miniforge ruby jruby truffleruby";

/* Moves the next line out of `rest`, without its comment and the spaces around it. */
static bool next_line(struct span *rest, const char *comment, struct span *line) {
    if (!span_next(rest, '\n', line))
        return false;
    const char *end = span_find(*line, comment);
    if (end)
        line->length = (size_t)(end - line->start);
    *line = span_trim(*line);
    return true;
}

/* Moves the first word out of a trimmed line. */
static struct span take_word(struct span *line) {
    struct span word = {line->start, 0};
    while (word.length < line->length && !text_is_space(word.start[word.length]))
        word.length++;
    *line = span_trim(span_from(*line, word.length));
    return word;
}

struct texts pins_in_version_file(struct arena *arena, const char *text) {
    struct texts words = {0};
    struct span line;
    for (struct span rest = span_of(text); next_line(&rest, "#", &line);)
        /* nvm allows key=value lines beside the version. */
        if (line.length && !span_find(line, "="))
            texts_add(arena, &words, span_copy(arena, take_word(&line)));
    return words;
}

struct texts pins_in_tool_versions(struct arena *arena, const char *text, const char *tools) {
    struct texts words = {0};
    struct span line;
    for (struct span rest = span_of(text); !words.count && next_line(&rest, "#", &line);)
        if (span_among(take_word(&line), tools))
            while (line.length)
                texts_add(arena, &words, span_copy(arena, take_word(&line)));
    return words;
}

struct span pin_in_rust_toolchain(struct arena *arena, const char *text) {
    struct span whole = span_trim(span_of(text));
    if (span_is_word(whole, "._-"))
        return whole;
    struct toml toml = toml_parse(arena, whole);
    const char *channel = toml_value(&toml, "toolchain.channel");
    return span_of(channel ? channel : "");
}

struct span pin_in_go_mod(const char *text) {
    struct span line;
    for (struct span rest = span_of(text); next_line(&rest, "//", &line);)
        if (span_is(take_word(&line), "go"))
            return line;
    return span_of("");
}

struct span pin_word(struct span raw) {
    struct span word = span_unquote(raw);
    if (word.length > 1 && text_lower(word.start[0]) == 'v' && text_is_digit(word.start[1]))
        word = span_from(word, 1);
    if (word.length > MAX_WORD || !span_is_word(word, "./*-") || span_find(word, "..") ||
        !span_is_word((struct span){word.start, 1}, ""))
        return span_of("");
    bool has_number = false;
    for (size_t at = 0; at < word.length; at++)
        has_number |= text_is_digit(word.start[at]);
    for (size_t at = 0; at < word.length; at++) {
        struct span letters = {word.start + at, 0};
        for (; at < word.length && text_is_letter(word.start[at]); at++)
            letters.length++;
        if (letters.length && !span_among_any_case(letters, aliases) &&
            !(has_number && span_among_any_case(letters, version_letters)))
            return span_of("");
    }
    return word;
}

const char *pin_series(struct arena *arena, const char *pin, int numbers) {
    if (!pin)
        return NULL;
    int major = 4;
    for (struct span rest = span_of(NODE_RELEASES), name; span_next(&rest, ' ', &name); major += 2)
        if (span_is_any_case(span_of(pin), arena_format(arena, "lts/%s", span_copy(arena, name))))
            return arena_format(arena, "%d", major);
    size_t length = strspn(pin, "0123456789");
    while (length && --numbers && pin[length] == '.' && text_is_digit(pin[length + 1]))
        length += 1 + strspn(pin + length + 1, "0123456789");
    return length ? arena_copy(arena, pin, length) : NULL;
}

static bool is_only_numbers(const char *text) {
    return !text[strspn(text, "0123456789.")];
}

enum pin_verdict pin_compare(const char *version, const char *pin) {
    if (!is_only_numbers(version) || !is_only_numbers(pin))
        return PIN_UNDECIDED;
    for (;;) {
        uint64_t have = 0;
        uint64_t wanted = 0;
        version = text_number(version, &have);
        pin = text_number(pin, &wanted);
        if (!version || !pin)
            return PIN_UNDECIDED;
        if (have != wanted)
            return have < wanted ? PIN_OLDER : PIN_NEWER;
        if (!*pin++)
            return PIN_MET;
        version += *version == '.';
    }
}
