#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/system/terminal.h"

json_t *aspect_terminal(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct terminal terminal = terminal_find(probe);
    json_t *answer = json_object();
    put(probe, answer, "interactive", json_boolean(terminal.is_interactive));
    put_text_or_null(probe, answer, "term", terminal.term);
    put_text_or_null(probe, answer, "term_program", terminal.program);
    put_text_or_null(probe, answer, "colorterm", terminal.colorterm);
    put_text_or_null(probe, answer, "multiplexer", terminal.multiplexer);
    put_text(probe, answer, "color_depth", terminal.color_depth);
    put_text_or_null(probe, answer, "emulator", terminal.emulator);
    put_text_or_null(probe, answer, "graphics", terminal.graphics);
    put_if_true(probe, answer, "no_color", terminal.wants_no_color);
    return answer;
}
