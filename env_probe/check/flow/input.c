/* What a command gets to work on. A loop, xargs or find may get nothing, and then run nothing. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_FOLDERS = 32, MAX_ENTRIES = 2048, MAX_PATTERN_BYTES = 128 };

static const char printers[] = "date echo printf pwd seq wc";
/* These print something whenever they read something. */
static const char filters[] = "cat cut head sort tac tail tee tr uniq";

const struct shell_redirect *input_redirect(const struct shell_command *command) {
    const struct shell_redirect *last = NULL;
    for (const struct shell_redirect *each = command->redirects; each; each = each->next)
        if (each->descriptor == 0)
            last = each;
    return last;
}

struct find_tests {
    const char *name;        /* The pattern of -name. */
    enum sys_file_kind kind; /* Of -type, else SYS_OTHER. */
    bool stays_at_top;
};

/* Reads up to the first action. False for a test that we do not work out. */
static bool read_find_tests(const struct shell_word *word, struct find_tests *tests) {
    for (; word && !text_among(word->text, "-exec -execdir -print -print0");
         word = word->next->next) {
        const char *value = shell_literal(word->next);
        if (!word->next || !value || strlen(value) > MAX_PATTERN_BYTES)
            return false;
        if (text_among(word->text, "-name -iname") && !tests->name && !strpbrk(value, "[\\"))
            tests->name = value;
        else if (text_among(word->text, "-type") && text_among(value, "f d"))
            tests->kind = *value == 'f' ? SYS_REGULAR : SYS_DIRECTORY;
        else if (text_among(word->text, "-maxdepth") && *value != '0')
            tests->stays_at_top = true;
        else
            return false;
    }
    return true;
}

static bool passes(const struct find_tests *tests, const char *name, enum sys_file_kind kind) {
    return (!tests->kind || tests->kind == kind) && (!tests->name || may_match(tests->name, name));
}

bool find_has_match(const struct step *step) {
    struct probe *probe = step->probe;
    struct find_tests tests = {0};
    struct texts queue = {0};
    struct sys_file file;
    const struct shell_word *start = step->words->next;
    const char *name = shell_literal(start), *path = NULL;
    if (!start || !name || !read_find_tests(start->next, &tests) ||
        step_find_file(step, name, &path) != FILE_INSIDE || file_stat(probe->real, path, &file))
        return false;
    if (passes(&tests, path_base(name), file.kind))
        return true;
    texts_add(&probe->arena, &queue, path);
    size_t budget = MAX_ENTRIES;
    for (size_t next = 0; next < queue.count && next < MAX_FOLDERS && step_may_look(step); next++) {
        struct texts names;
        (void)file_list(probe->real, queue.items[next], budget, &names);
        budget -= names.count;
        for (size_t i = 0; i < names.count; i++) {
            path = path_in(probe, queue.items[next], names.items[i]);
            if (file_stat_link(probe->real, path, &file) != 0)
                continue;
            if (passes(&tests, names.items[i], file.kind))
                return !step_may_have_written(step, names.items[i]);
            if (file.kind == SYS_DIRECTORY && !tests.stays_at_top && names.items[i][0] != '.')
                texts_add(&probe->arena, &queue, path);
        }
    }
    return false;
}

static bool is_empty_file(const struct step *step, const char *name) {
    const char *path = NULL;
    struct sys_file file;
    return text_among(name, "/dev/null") ||
           (name && *name != '-' && step_find_file(step, name, &path) == FILE_INSIDE &&
            file_stat(step->probe->real, path, &file) == 0 && !file.size);
}

bool may_read_nothing(struct check *check, const struct shell_command *command,
                      struct context context) {
    const struct shell_redirect *input = input_redirect(command);
    struct step step = step_for(check, command, context);
    if (!input)
        return context.pipe_may_be_empty;
    return span_starts(input->target->source, "<(") ||
           (text_among(input->symbol, "<") && is_empty_file(&step, shell_literal(input->target)));
}

bool may_print_nothing(struct check *check, const struct shell_command *command,
                       struct context context) {
    const char *name = command->kind == SHELL_SIMPLE ? shell_literal(command->words) : NULL;
    struct step step = step_for(check, command, context);
    if (text_among(name, "find"))
        return !find_has_match(&step);
    if (text_among(name, "ls")) /* One that finds nothing complains, unless that is expected. */
        return discards(command, 2);
    if (!name || !text_among(name, filters))
        return !text_among(name, printers);
    const struct shell_word *last = command->words;
    while (last->next)
        last = last->next;
    return may_read_nothing(check, command, context) ||
           (last != command->words && is_empty_file(&step, shell_literal(last)));
}

bool may_loop_over_nothing(struct check *check, const struct shell_command *loop,
                           struct context context) {
    for (const struct shell_word *word = loop->words->next; word; word = word->next)
        if (!(word->traits & SHELL_SPLITS))
            return false;
    if (!loop->substitutions)
        return !check->set_variables.length;
    context.pipe_may_be_empty = false;
    for (const struct shell_command *each = loop->substitutions->first; each; each = each->next)
        context.pipe_may_be_empty = may_print_nothing(check, each, context);
    return context.pipe_may_be_empty;
}
