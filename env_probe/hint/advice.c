/* Turns a rule's advice into the hint's text, and holds it to what every hint must be. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/approval.h"
#include "env_probe/hint/hint.h"
#include "env_probe/hint/quotation.h"

/* Control codes, and the marks that break a line or turn its direction, could disguise a text. */
static bool is_plain_text(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0) ||
            (at[0] == 0xe2 && at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae) ||
            (at[0] == 0xe2 && at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9))
            return false;
    return true;
}

/* A URL's user or query, or the value of a name such as --password or API_KEY. */
static bool has_secret(struct arena *arena, const char *text) {
    static const char *const names[] = {"auth", "key", "pass", "pwd", "secret", "token"};
    for (struct span rest = span_of(text), each; span_next(&rest, ' ', &each);) {
        const char *word = span_copy(arena, each), *url = strstr(word, "://");
        size_t name = strcspn(word, "=:");
        if (url && strpbrk(url, "@?"))
            return true;
        /* In a pin, such as tiktoken>=1, a version follows. */
        bool has_value =
            word[name] && word[name + 1] && word[name + 1] != '=' && strcspn(word, "<>~") > name;
        for (size_t i = 0; has_value && i < COUNT_OF(names); i++)
            if (text_has_any_case(arena_copy(arena, word, name), names[i]))
                return true;
    }
    return false;
}

static bool holds_words(const char *text, const char *words) {
    size_t length = strlen(words);
    for (const char *at = strstr(text, words); length && at; at = strstr(at + 1, words))
        if ((at == text || strchr(" `(/", at[-1])) && strchr(" `):;,", at[length]))
            return true;
    return false;
}

/* A model that is shown one of its own commands runs it again. One word is just a name. */
static bool repeats_command(const struct failure *failure, const char *text) {
    struct arena *arena = &failure->probe->arena;
    for (const struct step *each = failure->programs; each; each = each->next_program) {
        struct texts words = {0};
        for (const struct shell_word *word = each->words; word; word = word->next)
            texts_add(arena, &words, span_copy(arena, word->source));
        if (words.count > 1 && !text_is(each->name, "cd") &&
            holds_words(text, texts_join(arena, &words, " ")))
            return true;
    }
    return false;
}

/* A fix stands last and gets no full stop, which a model might take for a part of the command. */
static bool add(struct failure *failure, const char *word, const char *why, const char *fix) {
    struct arena *arena = &failure->probe->arena;
    const char *text =
        arena_format(arena, "%s%s%s%s%s.%s%s", failure->hint ? failure->hint : "[environment]",
                     failure->hint ? " | " : " ", word ? word : "", word ? ": " : "", why,
                     fix ? " Fix: " : "", fix ? fix : "");
    text = text_as_utf8(arena, text);
    if (strlen(text) > MAX_HINT_BYTES || !is_plain_text(text) || has_secret(arena, text) ||
        repeats_command(failure, text))
        return false;
    failure->hint = text;
    return true;
}

bool hint_give(struct failure *failure, struct advice advice) {
    const struct step *command = advice.command;
    if (!advice.why || had_fallback(failure, command) ||
        (command && (command->is_in_prose || step_is(command, REMOTE))) ||
        (*failure->pattern && !advice.is_proven && may_be_quotation(failure)))
        return false;
    advice.fix = fix_within_sandbox(failure->probe, advice.fix);
    /* What may not be said is left out: first the word, then the fix. */
    return (advice.fix && (add(failure, advice.word, advice.why, advice.fix) ||
                           add(failure, NULL, advice.why, advice.fix))) ||
           (advice.is_news &&
            (add(failure, advice.word, advice.why, NULL) || add(failure, NULL, advice.why, NULL)));
}

bool has_fallback(const struct step *command) {
    return command && command->command->link == SHELL_OR && command->next_program &&
           !text_among(command->next_program->name, ": echo exit printf true");
}

bool had_fallback(const struct failure *failure, const struct step *command) {
    return has_fallback(command) && !run_has_failed(failure->run);
}

static bool may_start_others(const struct step *step) {
    return step->is_builtin ? step_script(step) != NULL
                            : !step_is(step, ONLY_READS | INSTALLS_NOTHING);
}

const struct step *failure_caller(const struct failure *failure) {
    const struct step *caller = failure->programs;
    for (const struct step *each = caller; each; each = each->next_program)
        if (may_start_others(each) || !may_start_others(caller))
            caller = each;
    return caller;
}

struct site failure_site(const struct failure *failure, const struct step *command) {
    const struct step *caller = command ? NULL : failure_caller(failure);
    if (!caller)
        return site_of_step(command ? command : &failure->line->whole);
    struct site site = site_of_step(caller);
    site.word = (struct span){0};
    site.caller = step_script(caller) ? step_script(caller) : caller->name;
    return site;
}
