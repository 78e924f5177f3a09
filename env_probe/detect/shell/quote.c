#include "env_probe/detect/shell/quote.h"

#include <string.h>

#include "env_probe/base/buffer.h"
#include "env_probe/detect/shell/command_shell.h"

static bool is_plain(const struct probe *probe, const char *text) {
    /* A short name on Windows, such as PROGRA~1, has a tilde. */
    return *text != '~' && *text != '@' &&
           span_is_word(span_of(text), probe->platform == SYS_WINDOWS ? "._/+-@:\\~" : "._/+-@:,%");
}

/* fish reads a backslash even between single quotes, so that too is put outside them. */
static void add_letter(struct buffer *word, char letter, bool is_powershell) {
    if (letter == '\'')
        buffer_add_text(word, is_powershell ? "''" : "'\\''");
    else if (letter == '\\' && !is_powershell)
        buffer_add_text(word, "'\\\\'");
    else
        buffer_add(word, &letter, 1);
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
        add_letter(&inside, *text, text_is(syntax, "powershell"));
    const char *word = arena_format(&probe->arena, "'%.*s'", (int)inside.length, inside.data);
    probe->arena.out_of_memory |= inside.out_of_memory;
    buffer_free(&inside);
    return word;
}

const char *shell_path(struct probe *probe, const char *path) {
    /* zsh's cd takes +1 for a place in its stack of folders. */
    bool is_like_option = *path == '-' || *path == '+';
    return shell_word(probe, is_like_option ? arena_format(&probe->arena, "./%s", path) : path);
}
