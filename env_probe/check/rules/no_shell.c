/* Lines that need a shell, on a host that will start their first word as a program instead. */
#include "env_probe/check/rules/rules.h"

#include <string.h>

#include "env_probe/check/rules/arguments.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

struct need {
    struct span word;
    const char *why; /* Follows "with no shell, ". NULL if the line needs none. */
    bool silent;
};

/* Whether the program exits with 0 whatever words it gets. */
static bool takes_any_word(const struct shell_word *words) {
    return text_among(words->text, "echo printf mkdir touch") ||
           (text_is(words->text, "rm") && words->next &&
            text_among(words->next->text, "-f -rf -fr"));
}

static struct need need_of_words(const struct step *step, const struct shell_command *command) {
    bool has_own_globs = program_is(command->words->text, EXPANDS_GLOBS);
    bool is_silent = takes_any_word(command->words);
    for (struct argument argument = {0}; next_argument(command, &argument);) {
        const struct shell_word *word = argument.word;
        if (word->traits & SHELL_TILDE && !(word->traits & SHELL_ASSIGNS) && !argument.is_pattern &&
            (!word->text[1] || word->text[1] == '/'))
            return (struct need){word->source, "~ is not expanded", is_silent};
        if (means_braces(&argument))
            return (struct need){word->source, "braces are not expanded", is_silent};
        if (word->traits & SHELL_GLOB && !argument.is_pattern && !has_own_globs) {
            enum glob_result result = match_glob(step, word);
            if (result == GLOB_MATCHES || (result == GLOB_UNKNOWN && strchr(word->text, '*')))
                return (struct need){word->source, "globs are not expanded", is_silent};
        }
        /* $1 is left alone: between double quotes it is more often meant for awk, or a price. */
        bool is_special =
            span_find(word->source, "$?") || span_starts(word->source, "$'") ||
            text_among(span_copy(&step->probe->arena, span_unquote(word->source)), "$$ $0");
        bool is_named = !step->probe->call.gives_shell && command->marks;
        if (word->traits & SHELL_EXPANDS && (is_special || is_named || command->substitutions))
            return (struct need){word->source, "$ is not expanded", true};
    }
    return (struct need){0};
}

/* Whether the host looks for a relative path in a directory other than the one commands run in. */
static bool looks_elsewhere(const struct step *step) {
    char own[SYS_PATH_SIZE];
    const char *workspace = step->workspace;
    return step->probe->call.gives_shell && workspace && sys_current_directory(own) == 0 &&
           strcmp(own, workspace) != 0;
}

static struct need need_of_program(const struct step *outer, const struct shell_word *word) {
    struct step step = *outer;
    step.typed = word->text;
    step.name = path_base(word->text);
    if (step.typed != step.name && !path_is_absolute(step.typed) && looks_elsewhere(&step))
        return (struct need){word->source, "a relative program is not looked for in the workspace",
                             false};
    /* macOS has programs named cd and command, which do what can be done without a shell. */
    if (text_among(step.typed, ". : source") || (known_shell_has_builtin(step.shell, step.typed) &&
                                                 step_program(&step).state == PROGRAM_MISSING))
        return (struct need){word->source, "there are no built-in commands", false};
    return (struct need){0};
}

/* What the host would hand to the program, though it lies outside every word of the command. */
static struct need need_between_words(struct span line, const struct shell_command *command) {
    const char *previous_end = line.start;
    for (const struct shell_word *word = command->words;; word = word->next) {
        const char *start = word ? word->source.start : line.start + line.length;
        struct span gap = span_trim((struct span){previous_end, (size_t)(start - previous_end)});
        /* A word such as #fff, or the 12 of `git log --grep #12`, is no comment. */
        if (span_starts(gap, "# ") || (span_starts(gap, "#") && previous_end == line.start))
            return (struct need){span_of("#"), "a comment is passed on as arguments",
                                 takes_any_word(command->words)};
        if (span_starts(gap, "\\"))
            return (struct need){span_of("\\"), "a continued line is passed on as an argument",
                                 false};
        if (!word)
            return (struct need){0};
        previous_end = word->source.start + word->source.length;
    }
}

static struct need need_of(const struct step *step, struct span line,
                           const struct shell_command *command) {
    static const char *const links[] = {"newline", "&", "&&", "||", "|"};
    /* An unquoted & with no blank before it is part of a URL. */
    const char *after = command->source.start + command->source.length;
    if (command->link == SHELL_BACKGROUND && *after == '&' && command->next)
        return (struct need){0};
    if (command->next || command->link != SHELL_THEN)
        return (struct need){
            span_of(command->link == SHELL_THEN && *after == ';' ? ";" : links[command->link]),
            "all that follows becomes arguments of the first program",
            command->kind == SHELL_SIMPLE && !command->assignments && command->words &&
                !need_of_program(step, command->words).why};
    if (command->kind != SHELL_SIMPLE || command->negated)
        return (struct need){{line.start, strcspn(line.start, " \n")},
                             "the first word is taken for a program",
                             false};
    if (command->assignments)
        return (struct need){command->assignments->source, "an assignment is taken for a program",
                             false};
    if (command->redirects)
        return (struct need){command->redirects->source, "a redirection is passed on as arguments",
                             true};
    struct need need = need_of_program(step, command->words);
    if (!need.why)
        need = need_of_words(step, command);
    return need.why ? need : need_between_words(line, command);
}

/* The `;` goes where the first line's commands end, which is before a comment and after a \. */
static struct edit semicolon_edit(const struct step *step, struct span line,
                                  const struct shell_command *command) {
    while (command->link != SHELL_THEN && command->next)
        command = command->next;
    struct edit edit = {{command->source.start + command->source.length, 0}, ";"};
    bool would_help = command->link == SHELL_THEN &&
                      host_line_with_shell(step->probe, span_copy(&step->probe->arena, line));
    return would_help ? edit : (struct edit){0};
}

/* With a shell, a lone `cd` would exit with 0, and the next command would not notice it. */
static bool report_lost_state(const struct step *step, const struct shell_command *command) {
    const char *name = command->kind == SHELL_SIMPLE ? shell_literal(command->words) : NULL;
    if (!(step->probe->call.command_flags & JAATO_COMMANDS_START_AFRESH) || command->next ||
        !text_among(name, ". alias cd export pushd source unset"))
        return false;
    const struct shell_word *first = command->words->next;
    bool is_script = first && text_among(name, ". source");
    if (is_script && !strstr(first->text, "activate")) /* It may be run for what it does. */
        return false;
    step_report(step,
                (struct finding){.kind = FINDING_NO_SHELL,
                                 .word = name,
                                 .why = "each command starts afresh, so alone it does nothing",
                                 .fix = step->probe->call.denies
                                            ? NULL
                                            : "join it with && to each command that needs it",
                                 .is_news = true},
                NULL);
    return true;
}

bool judge_no_shell(const struct step *step, struct span line) {
    struct arena *arena = &step->probe->arena;
    const struct shell_command *first = shell_parse(arena, line, 0).first;
    struct need need = first ? need_of(step, line, first) : (struct need){0};
    if (!need.why || report_lost_state(step, first))
        return need.why;
    struct edit edit = semicolon_edit(step, line, first);
    int length = need.word.length < 60 ? (int)need.word.length : 60;
    struct finding finding = {.kind = FINDING_NO_SHELL,
                              .word = arena_format(arena, "%.*s", length, need.word.start),
                              .why =
                                  arena_format(arena, "this line gets no shell, so %s", need.why),
                              .fix = edit.text ? "end the first line with ;"
                                               : "run one program, with each argument written out",
                              .silent = need.silent};
    /* jaato refuses a line with an odd quote even in a comment, with or without a shell. */
    bool can_split = shell_split(arena, line).status == SHELL_PARSED;
    step_report(step, finding, can_split ? &edit : NULL);
    return true;
}
