/* The rules give the same answers as jaato's built-in tool, which test_parity.py holds. */
#include "env_probe/detect/system/terminal.h"

#include <string.h>

#include "env_probe/read/variables.h"

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static const char *multiplexer(struct probe *probe, const char *term) {
    if (variable_nonempty(probe, "TMUX"))
        return "tmux";
    return variable_nonempty(probe, "STY") || strstr(term, "screen") ? "screen" : NULL;
}

static const char *color_depth(const char *term, const char *colorterm) {
    if (text_has_any_case(colorterm, "truecolor") || span_is_any_case(span_of(colorterm), "24bit"))
        return "24bit";
    if (text_has_any_case(term, "256color") || strstr(colorterm, "256"))
        return "256";
    return *term && !span_is_any_case(span_of(term), "dumb") ? "basic" : "none";
}

static const char *emulator(const char *term, const char *program) {
    if (*program)
        return program;
    if (text_has_any_case(term, "xterm"))
        return "xterm-compatible";
    return text_has_any_case(term, "linux") ? "linux-console" : NULL;
}

/*
 * The protocol for pictures. A multiplexer does not pass pictures on, but the user's choice wins.
 */
static const char *graphics(struct probe *probe, const struct terminal *terminal) {
    static const struct {
        const char *name, *programs;
    } protocols[] = {
        {"kitty", "kitty ghostty"},
        {"iterm", "iterm.app wezterm mintty"},
        {"sixel", "mlterm"},
    };
    const char *chosen = variable_nonempty(probe, "JAATO_GRAPHICS_PROTOCOL");
    if (!chosen && (!terminal->is_interactive || terminal->multiplexer))
        return NULL;
    struct span program = span_of(or_empty(terminal->program));
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (chosen ? span_is_any_case(span_of(chosen), protocols[i].name)
                   : span_among_any_case(program, protocols[i].programs))
            return protocols[i].name;
    bool is_foot = span_starts_any_case(span_of(or_empty(terminal->term)), "foot");
    return !chosen && is_foot ? "sixel" : NULL;
}

struct terminal terminal_find(struct probe *probe) {
    struct terminal terminal = {
        .is_interactive = sys_output_is_terminal(),
        .term = variable_get(probe, "TERM"),
        .program = variable_get(probe, "TERM_PROGRAM"),
        .colorterm = variable_get(probe, "COLORTERM"),
        .wants_no_color = variable_nonempty(probe, "NO_COLOR"), /* https://no-color.org */
    };
    const char *term = or_empty(terminal.term);
    terminal.multiplexer = multiplexer(probe, term);
    terminal.color_depth =
        terminal.is_interactive ? color_depth(term, or_empty(terminal.colorterm)) : "none";
    terminal.emulator = emulator(term, or_empty(terminal.program));
    terminal.graphics = graphics(probe, &terminal);
    return terminal;
}
