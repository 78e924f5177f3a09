/* Habits of bash in a shell whose language we do not parse: cmd, PowerShell, fish, csh, nushell. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

/*
 * The line with its quoted text, escapes and comments turned to blanks. The shells disagree on
 * quoting, so anything that quotes in one of them is blanked, and the rest is dropped at a doubt.
 */
static const char *unquoted_text(const struct step *step) {
    struct span line = step->check->line;
    char *text = arena_allocate(&step->probe->arena, line.length + 1);
    char closer = '\0';
    for (size_t i = 0; text && i < line.length; i++) {
        char letter = line.start[i], next = (char)(i + 1 < line.length ? line.start[i + 1] : ' ');
        if ((strchr("\\`^", letter) && strchr("\"'&<$", next)) ||
            (letter == '@' && strchr("\"'", next)))
            break;
        bool opens = !closer && strchr("\"'`#", letter);
        text[i] = (char)(closer || opens ? '_' : letter);
        if (opens)
            closer = (char)(letter == '#' ? '\n' : letter);
        else if (letter == closer)
            closer = '\0';
    }
    return text ? text : "";
}

static bool starts_command(const char *text, const char *at) {
    while (at > text && at[-1] == ' ')
        at--;
    return at == text || strchr(";&|\n", at[-1]) ||
           (at - text >= 2 && strncmp(at - 2, "if", 2) == 0 && (at - text == 2 || at[-3] == ' '));
}

/* In nushell, [[ also opens a table. */
static bool is_bash_test(const char *text, const char *at) {
    struct span inside = {at, strcspn(at + 2, "[]\n") + 2};
    return starts_command(text, at) && (span_find(inside, " -") || span_find(inside, "="));
}

static bool is_anywhere(const char *text, const char *at) {
    (void)text, (void)at;
    return true;
}

static bool is_heredoc(const char *text, const char *at) {
    return at > text && at[-1] == ' ' && (text_is_letter(at[2]) || at[2] == '_' || at[2] == '-');
}

static bool is_array(const char *text, const char *at) {
    const char *name = at;
    while (name > text && (text_is_letter(name[-1]) || name[-1] == '_'))
        name--;
    return name < at && starts_command(text, name);
}

/* Only after a folder, as in src/{a,b}: elsewhere braces may be a block or a record. */
static bool is_brace_list(const char *text, const char *at) {
    (void)text;
    size_t length = strcspn(at + 2, " {}$\n");
    return at[length + 2] == '}' && memchr(at + 2, ',', length);
}

static const struct habit {
    const char *word; /* As in shell.unsupported. */
    const char *sign;
    bool (*confirms)(const char *text, const char *at);
    const char *fix;
} habits[] = {
    {"&&", "&&", is_anywhere, "run the commands one at a time, or join them with ;"},
    {"[[ ]]", "[[ ", is_bash_test, "use this shell's own test"},
    {"{a,b}", "/{", is_brace_list, "write each word out"},
    {"arrays", "=(", is_array, "use this shell's own lists"},
    {"<()", " <(", is_anywhere, "use a temporary file"},
    {"<<<", "<<<", is_anywhere, "use a pipe"},
    {"heredoc", "<<", is_heredoc, "write the text to a file first"},
    {"source", "source ", starts_command, "run this shell's own version of the script"},
    {"&>", " &>", is_anywhere, "redirect each output in this shell's own way"},
    {"$()", "$(", is_anywhere, "run the inner command first"},
};

static const char *find_habit(const struct habit *habit, const char *text) {
    const char *at = strstr(text, habit->sign);
    while (at && !habit->confirms(text, at))
        at = strstr(at + 1, habit->sign);
    return at;
}

void judge_habits(const struct step *step) {
    step_incomplete(step);
    const char *text = unquoted_text(step), *heredoc = strstr(text, "<<");
    if (heredoc) /* Its body is no command. */
        text = arena_copy(&step->probe->arena, text,
                          (size_t)(heredoc - text) + strcspn(heredoc, "\n"));
    for (const struct habit *habit = habits; habit < habits + COUNT_OF(habits); habit++)
        if (texts_has(&step->shell->unsupported, habit->word) && find_habit(habit, text))
            step_report(step,
                        (struct finding){.kind = FINDING_SYNTAX,
                                         .word = habit->word,
                                         .why = arena_format(&step->probe->arena, "%s has no %s",
                                                             step->shell->name, habit->word),
                                         .fix = habit->fix},
                        NULL);
}
