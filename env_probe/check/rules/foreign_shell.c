/* bash syntax in a shell whose language we do not parse: cmd, PowerShell, fish, csh, nushell. */
#include "env_probe/check/rules/rules.h"

#include <string.h>

/*
 * The line with its quoted text, escapes and comments turned to blanks. The shells disagree on
 * quoting, so anything that quotes in one of them is blanked, and the text ends at any doubt.
 */
static const char *unquoted_text(const struct step *step, struct span line) {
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

static const struct construct {
    const char *word; /* As in shell.unsupported. */
    const char *sign;
    bool is_first_word;
    const char *fix;
} constructs[] = {
    {"&&", "&&", false, "run the commands one at a time, or join them with ;"},
    {"[[ ]]", "[[ -", true, "use this shell's own test"},
    {"<()", " <(", false, "use a temporary file"},
    {"<<<", "<<<", false, "use a pipe"},
    {"heredoc", " <<", false, "write the text to a file first"},
    {"source", "source ", true, "run this shell's own version of the script"},
    {"&>", " &>", false, "redirect each output in this shell's own way"},
    {"$()", "$(", false, "run the inner command first"},
};

static bool has_construct(const char *text, const struct construct *construct) {
    for (const char *at = text; (at = strstr(at, construct->sign)); at++)
        if (at[strlen(construct->sign)] != '<' && /* <<< is no heredoc. */
            (!construct->is_first_word || starts_command(text, at)))
            return true;
    return false;
}

void judge_foreign_syntax(const struct step *step, struct span line) {
    const char *text = unquoted_text(step, line), *heredoc = strstr(text, "<<");
    if (heredoc) /* Its body is no command. */
        text = arena_copy(&step->probe->arena, text,
                          (size_t)(heredoc - text) + strcspn(heredoc, "\n"));
    for (const struct construct *construct = constructs;
         construct < constructs + COUNT_OF(constructs); construct++)
        if (texts_has(&step->shell->unsupported, construct->word) && has_construct(text, construct))
            step_report(step,
                        (struct finding){.kind = FINDING_SYNTAX,
                                         .word = construct->word,
                                         .why = arena_format(&step->probe->arena, "%s has no %s",
                                                             step->shell->name, construct->word),
                                         .fix = construct->fix},
                        NULL);
}
