#include "env_probe/hint/quotation.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"
#include "env_probe/read/files.h"

enum { MAX_FILES = 8, MAX_ENTRIES = 500 };

static bool line_writes(const struct failure *failure, const char *file) {
    for (const struct step *each = failure->programs; each; each = each->next_program) {
        for (const struct shell_redirect *to = each->command->redirects; to; to = to->next)
            if (text_among(to->symbol, "> >> &> >|") && strcmp(to->target->text, file) == 0)
                return true;
        if (text_is(each->name, "tee") && step_argument(each, file))
            return true;
    }
    return false;
}

static bool may_hold(const struct failure *failure, const struct site *site,
                     const struct shell_word *word, const char *key) {
    if (word->text[0] == '-' || line_writes(failure, word->text))
        return false;
    if (!shell_literal(word))
        return true;
    struct walk file = site_walk(site, word->text);
    if (file.error == EXDEV)
        return span_is_word(span_of(word->text), "._/-") && !span_ends(span_of(word->text), "/");
    const char *text = file.error ? "" : site_text(site, word->text);
    return !text || strstr(text, key);
}

static bool prints_files(const struct failure *failure, const struct step *command,
                         const char *key) {
    struct site site = failure_site(failure, command);
    for (const struct shell_redirect *from = command->command->redirects; from; from = from->next)
        if (text_is(from->symbol, "<") && may_hold(failure, &site, from->target, key))
            return true;
    for (const struct shell_word *word = command->words->next; word; word = word->next)
        if (!step_spend_lookup(command) || may_hold(failure, &site, word, key))
            return true;
    /* These search the whole folder when they get no file. */
    return command->more_arguments ||
           (!command->has_input &&
            (text_is(command->name, "rg") ||
             (text_is(command->name, "grep") && step_has_letter(command, "rR"))));
}

/* The words of a text that hold `sign`, taken for the names of files. */
static void add_named_files(struct arena *arena, const char *text, const char *sign,
                            struct texts *files) {
    for (size_t length; text && *text && files->count < MAX_FILES; text += length ? length : 1) {
        length = strcspn(text, " \t\n\"'()<>|&;:=,");
        if (span_find((struct span){text, length}, sign))
            texts_add_once(arena, files, arena_copy(arena, text, length));
    }
}

/* The logs that the makefile or one of `files` names, and those that lie beside the line. */
static void add_logs(const struct site *site, struct texts *files) {
    struct probe *probe = site->probe;
    for (size_t i = 0, named = files->count; i < named; i++)
        add_named_files(&probe->arena, site_text(site, files->items[i]), ".log", files);
    if (text_is(site->caller, "make"))
        add_named_files(&probe->arena, site_text(site, "Makefile"), ".log", files);
    struct texts entries = {0};
    if (site->checkout.folders.count)
        (void)file_list(probe->real, site->checkout.directory, MAX_ENTRIES, &entries);
    for (size_t i = 0; i < entries.count && files->count < MAX_FILES; i++)
        if (span_ends(span_of(entries.items[i]), ".log"))
            texts_add_once(&probe->arena, files, entries.items[i]);
}

/*
 * Whether a file holds the very message: one that the line or its Python script names, a Python
 * file that the output names or, if the line worked, a log. A command that failed may well have
 * failed before, and left the same message in its log.
 */
static bool is_in_a_file(const struct failure *failure) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, NULL);
    struct texts files = {0};
    add_named_files(&probe->arena, span_copy(&probe->arena, site.line), ".", &files);
    if (site.caller && span_ends(span_of(site.caller), ".py"))
        add_named_files(&probe->arena, site_text(&site, site.caller), ".log", &files);
    if (run_has_failed(failure->run))
        add_named_files(&probe->arena, span_copy(&probe->arena, failure->run->output), ".py",
                        &files);
    else
        add_logs(&site, &files);
    const char *message = span_copy(&probe->arena, failure->message);
    for (size_t i = 0; i < files.count; i++) {
        const char *text =
            line_writes(failure, files.items[i]) ? NULL : site_text(&site, files.items[i]);
        if (text && strstr(text, message))
            return true;
    }
    return false;
}

static bool prints_history(const struct step *step) {
    const char *verb = step_verb(step);
    return text_is(step->name, "git") && text_among(verb, step->row->reading_verbs) &&
           !text_is(verb, "status") &&
           !(text_is(verb, "diff") && step_argument(step, "--name-only --quiet --stat"));
}

bool may_be_quotation(const struct failure *failure) {
    const char *key = message_key(&failure->probe->arena, failure->pattern);
    for (const struct step *each = failure->programs; each; each = each->next_program) {
        bool shows_files = step_is(each, SHOWS_FILES);
        /* In `make | grep 'not found'` the words are the line's, but the message is make's. */
        bool has_key = span_find(each->command->source, key) && !(shows_files && each->has_input);
        if (has_key || step_is(each, REMOTE | FETCHES) || prints_history(each) ||
            (shows_files && prints_files(failure, each, key)))
            return true;
        for (const struct shell_redirect *input = each->command->redirects; input;
             input = input->next)
            if (input->heredoc.start && span_find(input->heredoc, key))
                return true;
    }
    return is_in_a_file(failure);
}
