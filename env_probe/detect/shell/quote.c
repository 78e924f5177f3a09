#include "env_probe/detect/shell/quote.h"

#include <string.h>

#include "env_probe/base/buffer.h"
#include "env_probe/detect/shell/command_shell.h"

static bool is_plain(const struct probe *probe, const char *text) {
    /* A short name on Windows, such as PROGRA~1, has a tilde. */
    return !strchr("~@%", *text) &&
           span_is_word(span_of(text), probe->platform == SYS_WINDOWS ? "._/+-@:\\~" : "._/+-@:,%");
}

/* PowerShell also ends a string at the curly quotes, U+2018 to U+201B. */
static bool is_curly_quote(const char *text) {
    return strncmp(text, "\xe2\x80", 2) == 0 && text[2] && strchr("\x98\x99\x9a\x9b", text[2]);
}

/* Adds the text's first byte, so that it means only itself between that shell's quotes. */
static void add_first(struct buffer *word, const char *text, const char *syntax) {
    const char *before = "", *after = "";
    if (text_is(syntax, "powershell")) {
        /* A quote is written twice. */
        buffer_add(word, text, *text == '\'' ? 1 : is_curly_quote(text) ? 3 : 0);
    } else if (text_is(syntax, "nushell")) {
        before = strchr("\"\\", *text) ? "\\" : "";
    } else if (strchr("'\\", *text) || (*text == '!' && text_is(syntax, "csh"))) {
        /* fish reads a backslash, and csh a !, even between single quotes. So they go outside. */
        before = "'\\";
        after = "'";
    }
    buffer_add_text(word, before);
    buffer_add(word, text, 1);
    buffer_add_text(word, after);
}

const char *shell_word(struct probe *probe, const char *text) {
    if (is_plain(probe, text))
        return text;
    const struct dialect *dialect = command_shell_find(probe).dialect;
    const char *syntax = dialect ? dialect->syntax : "";
    /* cmd knows no other quotes, and no name of a file holds one there. */
    if (text_is(syntax, "cmd"))
        return arena_format(&probe->arena, "\"%.*s\"", (int)strcspn(text, "\""), text);
    char storage[256];
    struct buffer inside = buffer_over(storage, sizeof storage);
    for (; *text; text++)
        add_first(&inside, text, syntax);
    /* Nothing can be escaped between nushell's single quotes. */
    char quote = text_is(syntax, "nushell") ? '"' : '\'';
    const char *word =
        arena_format(&probe->arena, "%c%.*s%c", quote, (int)inside.length, inside.data, quote);
    probe->arena.out_of_memory |= inside.out_of_memory;
    buffer_free(&inside);
    return word;
}

const char *shell_path(struct probe *probe, const char *path) {
    /* zsh's cd takes +1 for a place in its stack of folders. */
    bool is_like_option = *path == '-' || *path == '+';
    return shell_word(probe, is_like_option ? arena_format(&probe->arena, "./%s", path) : path);
}
