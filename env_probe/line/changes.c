/*
 * Keeps track of what the commands so far may have changed. A command may have changed any file and
 * installed anything, unless a table here says that it cannot.
 */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/variables.h"

/* These change nothing, but through a redirection. */
static const char readers[] =
    ": [ base64 basename bc break cat cksum cmp column comm command continue cut date df diff "
    "dirname du echo egrep env exec exit expr false fgrep file fold free grep head hexdump "
    "hostname id jobs jq kill ls md5sum nl nproc od paste pgrep pkill printenv printf ps pwd "
    "readlink realpath return rev rg seq sha1sum sha256sum shift sleep stat strings sudo tac tail "
    "test time tr trap tree true type ulimit umask uname uptime wait wc whereis which whoami xargs";
/* These make no file executable, so they install nothing. */
static const char plain_writers[] = "awk find mkdir rm rmdir sed sort tee touch uniq";

static const struct variable *find_variable(const struct pass *pass, struct span name) {
    for (size_t i = 0; i < pass->variable_count; i++) {
        struct span each = pass->variables[i].name;
        if (each.length == name.length && memcmp(each.start, name.start, name.length) == 0)
            return &pass->variables[i];
    }
    return NULL;
}

bool step_may_have_set(const struct step *step, const char *names) {
    for (size_t i = 0; i < step->pass->variable_count; i++) {
        struct span name = step->pass->variables[i].name;
        const char *underscore = span_find(name, "_");
        if (span_among(name, names) ||
            (underscore &&
             span_among((struct span){name.start, (size_t)(underscore - name.start) + 1}, names)))
            return true;
    }
    return step->changed & CHANGED_VARIABLES;
}

const char *step_value_of(const struct step *step, struct span name) {
    const struct variable *variable = find_variable(step->pass, name);
    return variable && !(step->changed & CHANGED_VARIABLES) ? variable->value : NULL;
}

bool step_files_may_differ(const struct step *step) {
    return step->pass->time == CHECK_BEFORE_RUN && step->changed & CHANGED_FILES;
}

static void note_unseen_script(struct pass *pass) {
    pass->changed |=
        CHANGED_PATH | CHANGED_INSTALLED | CHANGED_VARIABLES | CHANGED_FILES | CHANGED_OPTIONS;
}

void note_anything_changed(struct pass *pass) {
    note_unseen_script(pass);
    pass->verdict.complete = false;
}

static void note_variable(struct pass *pass, struct span name, const char *value) {
    const struct variable *old = find_variable(pass, name);
    bool is_computed = span_find(name, SHELL_UNKNOWN_PART);
    if (is_computed || span_is_any_case(name, "PATH"))
        pass->changed |= CHANGED_PATH;
    if (old)
        pass->variables[old - pass->variables].value = NULL;
    else if (is_computed || pass->variable_count == MAX_VARIABLES)
        pass->changed |= CHANGED_VARIABLES;
    else
        pass->variables[pass->variable_count++] = (struct variable){name, value};
}

void note_assignment(struct pass *pass, const struct shell_word *word) {
    struct span name = {word->text, strcspn(word->text, "[+=")};
    bool is_known = word->text[name.length] == '=' && shell_literal(word);
    note_variable(pass, name, is_known ? word->text + name.length + 1 : NULL);
}

void note_side_effects(const struct step *step) {
    for (const struct shell_redirect *each = step->command->redirects; each; each = each->next)
        if (strchr(each->symbol, '>') && !span_starts(span_of(each->target->text), "/dev/") &&
            !(text_is(each->symbol, ">&") && text_among(each->target->text, "1 2 -")))
            step->pass->changed |= CHANGED_FILES;
    for (const struct shell_mark *mark = step->command->marks; mark; mark = mark->next) {
        const char *end = mark->source.start + mark->source.length;
        if (mark->construct == SHELL_VARIABLE && mark->source.start[-1] == '{' &&
            strchr(":=", *end)) /* ${x:=1} */
            note_variable(step->pass, mark->source, NULL);
    }
}

static void note_directory(const struct step *step) {
    const struct shell_word *operand = step->words->next;
    const char *name = operand && !operand->next ? shell_literal(operand) : NULL, *path = NULL;
    /* A folder that is there now keeps its place, whatever the line writes first. */
    struct step now = *step;
    now.changed &= ~(unsigned)CHANGED_FILES;
    /* The shell takes .. off the name that it came by, and the kernel off the real one. */
    bool is_followed = name && *name != '-' && !strstr(name, "..") && !step->unsure &&
                       !variable_nonempty(step->probe, "CDPATH") &&
                       !step_may_have_set(step, "CDPATH") &&
                       step_find_file(&now, name, &path) == FILE_INSIDE &&
                       file_is_directory(step->probe->real, path);
    step->pass->directory = is_followed ? path : NULL;
}

/* Returns false if the step is not about the shell's own state. */
static bool note_shell_state(const struct step *step) {
    struct pass *pass = step->pass;
    const struct shell_word *word = step->words->next;
    if (text_among(step->typed, ". source eval builtin")) {
        note_unseen_script(pass);
        pass->verdict.complete &= text_among(step->typed, ". source");
        pass->directory = NULL;
    } else if (text_among(step->typed, "cd chdir pushd popd")) {
        note_directory(step);
    } else if (text_among(step->typed,
                          "alias hash enable autoload zmodload module nvm deactivate") ||
               (word && text_is(word->text, "activate"))) {
        note_unseen_script(pass);
    } else if (text_among(step->typed, "set shopt setopt unsetopt emulate")) {
        for (; word; word = word->next)
            if (!text_is(step->typed, "set") ||
                !(text_among(word->text, "pipefail errexit nounset xtrace") ||
                  !word->text[strspn(word->text, "-+euxvo")]))
                pass->changed |= CHANGED_OPTIONS;
    } else if (text_among(
                   step->typed,
                   "export unset local declare typeset readonly read let mapfile readarray")) {
        for (; word; word = word->next)
            note_assignment(pass, word);
    } else {
        return false;
    }
    return true;
}

static bool only_reads(const struct step *step) {
    const struct shell_word *first = step->words->next;
    return text_among(step->name, readers) ||
           (first && !first->next && text_among(first->text, "--version -V --help")) ||
           (first && text_is(step->name, "git") &&
            text_among(first->text, "diff log show status")) ||
           /* A program that is missing never starts. Only a pass that judges programs knows. */
           (step->pass->kinds & KIND_BIT(FINDING_PROGRAM) && !(step->changed & CHANGED_INSTALLED) &&
            step_program(step).state == PROGRAM_MISSING);
}

void note_changes(const struct step *step) {
    if (!note_shell_state(step) && !only_reads(step))
        step->pass->changed |=
            CHANGED_FILES | (text_among(step->name, plain_writers) ? 0 : CHANGED_INSTALLED);
}
