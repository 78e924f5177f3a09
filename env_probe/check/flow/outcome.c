/* Foresees whether a command succeeds, where what runs next depends on that. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

#include "env_probe/read/files.h"

bool discards(const struct shell_command *command, int descriptor) {
    bool discarded[3] = {false};
    for (const struct shell_redirect *each = command->redirects; each; each = each->next) {
        bool is_null = text_among(each->target->text, "/dev/null -");
        if (text_among(each->symbol, ">&") && text_among(each->target->text, "1"))
            is_null = discarded[1];
        if (each->symbol[0] == '&' || (each->source.start[0] == '>' && each->symbol[1] == '&'))
            discarded[1] = discarded[2] = is_null;
        else if (each->descriptor == 1 || each->descriptor == 2)
            discarded[each->descriptor] = is_null;
    }
    return discarded[descriptor];
}

static const char *name_of(const struct shell_command *command) {
    return command->kind == SHELL_SIMPLE ? shell_literal(command->words) : NULL;
}

static bool is_test(const struct shell_command *command) {
    return command->kind == SHELL_TEST || text_among(name_of(command), "[ test");
}

bool asks_about_machine(const struct shell_command *command) {
    static const char *const signs[] = {"uname", "OSTYPE",     "_VERSION", "BASH", "SHELL",
                                        "$0",    "command -v", "which ",   " /",   " ~",
                                        "HOME",  "id -u",      "UID"};
    if (text_among(name_of(command), "command which type hash whereis uname"))
        return true;
    for (size_t i = 0; is_test(command) && i < COUNT_OF(signs); i++)
        if (span_find(command->source, signs[i]))
            return true;
    return false;
}

/* Works out `[ -f FILE ]` and its kin, for a file in the workspace. */
static enum outcome file_test_outcome(const struct step *step) {
    const struct shell_word *word = step->words;
    if (word && step->command->kind == SHELL_SIMPLE)
        word = word->next;
    bool negated = word && text_among(word->text, "!");
    word = negated ? word->next : word;
    if (!word || !word->next)
        return OUTCOME_UNKNOWN;
    const char *test = shell_literal(word), *name = shell_literal(word->next);
    if (!name || !text_among(test, "-e -f -d") ||
        (word->next->next && !text_among(word->next->next->text, "]")))
        return OUTCOME_UNKNOWN;
    const char *path = NULL;
    struct sys_file file = {0};
    enum file_place place =
        step->check->time == CHECK_BEFORE_RUN ? step_find_file(step, name, &path) : FILE_UNKNOWN;
    if (place != FILE_ABSENT && (place != FILE_INSIDE || file_stat(step->probe->real, path, &file)))
        return OUTCOME_UNKNOWN;
    bool holds = place == FILE_INSIDE &&
                 (test[1] == 'e' || file.kind == (test[1] == 'd' ? SYS_DIRECTORY : SYS_REGULAR));
    return holds != negated ? OUTCOME_SUCCEEDS : OUTCOME_FAILS;
}

/* The number that the word is, or that its $name was last set to in the line; else false. */
static bool number_of(const struct step *step, const struct shell_word *word, uint64_t *number) {
    struct span name = span_unquote(word->source), line = step->check->line;
    const char *digits = shell_literal(word);
    uintptr_t offset = (uintptr_t)word->source.start - (uintptr_t)line.start;
    if (span_starts(name, "$") && offset < line.length && step_may_look(step)) {
        const char *assignment =
            arena_format(&step->probe->arena, "%.*s=", (int)name.length - 1, name.start + 1);
        struct span before = {line.start, offset};
        for (const char *at; *assignment && (at = span_find(before, assignment));) {
            before = span_from(before, (size_t)(at - before.start) + strlen(assignment));
            digits = before.start;
        }
    }
    const char *rest = digits ? text_number(digits, number) : NULL;
    return rest && strchr("; \n", *rest);
}

static bool compares_truly(const struct step *step) {
    const struct shell_word *left =
        text_among(name_of(step->command), "[ test") ? step->words->next : NULL;
    uint64_t one = 0, other = 0;
    if (!left || !left->next || !left->next->next || !number_of(step, left, &one) ||
        !number_of(step, left->next->next, &other))
        return false;
    return text_among(left->next->text, one < other   ? "-ne -le -lt"
                                        : one > other ? "-ne -ge -gt"
                                                      : "-eq -le -ge");
}

bool may_test_falsely(const struct step *step) {
    return is_test(step->command) && file_test_outcome(step) != OUTCOME_SUCCEEDS &&
           !compares_truly(step);
}

/* `command -v x` for an x that is found. */
static bool finds_program(const struct step *step) {
    const struct shell_word *option =
        text_among(name_of(step->command), "command") ? step->words->next : NULL;
    const char *name =
        option && text_among(option->text, "-v") ? shell_literal(option->next) : NULL;
    return name && step->check->kinds & KIND_BIT(FINDING_PROGRAM) &&
           step_look_up(step, name).state == PROGRAM_FOUND;
}

enum outcome outcome_of(const struct step *step, bool is_last) {
    const struct shell_command *command = step->command;
    const char *name = name_of(command);
    if (text_among(name, "true : false"))
        return text_among(name, "false") ? OUTCOME_FAILS : OUTCOME_SUCCEEDS;
    enum outcome known = is_test(command) ? file_test_outcome(step) : OUTCOME_UNKNOWN;
    if (known != OUTCOME_UNKNOWN)
        return known;
    if (finds_program(step))
        return OUTCOME_SUCCEEDS;
    if (step->guarded || asks_about_machine(command))
        return OUTCOME_UNKNOWN;
    bool is_question = is_test(command) || discards(command, 1) ||
                       text_among(name, "grep egrep fgrep rg cmp diff pgrep ls stat") ||
                       (!command->words && command->substitutions);
    return is_question && !is_last ? OUTCOME_UNKNOWN : OUTCOME_SUCCEEDS;
}
