/* Keeps track of what the commands so far may have changed. When in doubt, they have. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* These write no file, but through a redirection. */
static const char readers[] =
    ": [ awk base64 basename bc break cat cksum cmp column comm command continue cut date df diff "
    "dirname du echo egrep env exec exit expr false fgrep file fold free grep head hexdump "
    "hostname "
    "id jobs jq kill ls md5sum nl nproc od paste pgrep pkill printenv printf ps pwd readlink "
    "realpath return rev rg seq sha1sum sha256sum shift sleep stat strings sudo tac tail test "
    "time tr trap tree true type ulimit umask uname uptime wait wc whereis which whoami xargs yes";
/* These write no file that their arguments do not name. */
static const char plain_writers[] = "cc chmod chown clang cp curl dd dos2unix find g++ gcc gunzip "
                                    "gzip install ln mkdir mv rm rmdir "
                                    "sed sort tee touch truncate uniq wget xxd";
/* These may install something, whatever their arguments. */
static const char installers[] =
    "apk apt apt-get aptitude asdf bash brew conda corepack dash dnf dpkg fnm ksh make mamba "
    "micromamba microdnf mise nix-env nvm pacman pipx pyenv rbenv rpm rustup sh "
    "update-alternatives virtualenv yum zsh zypper";
/* Any other program may, if it has one of these arguments. */
static const char install_words[] =
    "add bootstrap build ci develop download ensurepip get i link run sync update upgrade venv "
    "virtualenv";

static bool add_word(struct word_set *set, struct span word) {
    if (word.length + 3 > sizeof set->text - set->length)
        return false;
    set->text[set->length] = '\n';
    memcpy(set->text + set->length + 1, word.start, word.length);
    set->length += word.length + 1;
    set->text[set->length] = '\n';
    return true;
}

bool step_may_have_set_any(const struct step *step, const char *prefix) {
    const char *words = step->check->set_variables.text;
    for (const char *at = words; (at = strchr(at, '\n')); at++)
        if (strncmp(at + 1, prefix, strlen(prefix)) == 0)
            return true;
    return step->changed & CHANGED_VARIABLES;
}

bool step_may_have_set(const struct step *step, const char *variable) {
    return step_may_have_set_any(step, arena_format(&step->probe->arena, "%s\n", variable));
}

bool step_may_have_written(const struct step *step, const char *name) {
    return step->check->time == CHECK_BEFORE_RUN &&
           (step->changed & CHANGED_FILES || strstr(step->check->written_files.text, name));
}

static void note_unseen_script(struct check *check) {
    check->changed |=
        CHANGED_PATH | CHANGED_INSTALLED | CHANGED_VARIABLES | CHANGED_FILES | CHANGED_OPTIONS;
}

void note_anything_changed(struct check *check) {
    note_unseen_script(check);
    check->verdict.complete = false;
}

void note_assignment(struct check *check, const struct shell_word *word) {
    struct span name = {word->text, strcspn(word->text, "[+=")};
    bool is_computed = span_find(name, SHELL_UNKNOWN_PART);
    if (is_computed || !add_word(&check->set_variables, name))
        check->changed |= CHANGED_VARIABLES;
    if (is_computed || span_is_any_case(name, "PATH"))
        check->changed |= CHANGED_PATH;
}

/* Whether writing `name` may add a program. Only text is compared, so links are allowed for. */
static bool may_be_on_path(const struct step *step, const char *name) {
    const char *path = variable_get(step->probe, "PATH");
    const char *folder = path_is_absolute(name) ? "" : step->directory;
    if (!folder || strstr(name, "bin") || strstr(name, "-packages") || strstr(name, ".."))
        return true;
    struct span entry;
    for (struct span rest = span_of(path ? path : ""); span_next(&rest, ':', &entry);) {
        while (entry.length > 1 && entry.start[entry.length - 1] == '/')
            entry.length--;
        struct span last = entry;
        for (struct span names = entry; span_next(&names, '/', &last);)
            continue;
        if (!span_starts(entry, "/") || !last.length)
            return true;
        for (struct span names = span_of(name), each; span_next(&names, '/', &each);)
            if (each.length == last.length && memcmp(each.start, last.start, last.length) == 0)
                return true;
        if (span_is(last, path_base(folder)))
            return true;
    }
    return false;
}

static void note_written(const struct step *step, const struct shell_word *word) {
    struct check *check = step->check;
    const char *name = shell_literal(word);
    if (name && span_starts(span_of(name), "/dev/"))
        return;
    if (!name || text_among(path_base(name), ". ..") ||
        !add_word(&check->written_files, span_of(name)))
        check->changed |= CHANGED_FILES;
    bool is_unknown_place = word->traits & SHELL_TILDE || word->text[0] == *SHELL_UNKNOWN_PART;
    if (!(check->changed & CHANGED_INSTALLED) &&
        !text_among(step->name, "rm rmdir mkdir sed find") &&
        (is_unknown_place || may_be_on_path(step, word->text)))
        check->changed |= CHANGED_INSTALLED;
}

void note_redirects(const struct step *step) {
    for (const struct shell_redirect *each = step->command->redirects; each; each = each->next)
        if (strchr(each->symbol, '>') &&
            !(text_among(each->symbol, ">&") && text_among(each->target->text, "1 2 -")))
            note_written(step, each->target);
}

static void note_directory(const struct step *step) {
    const struct shell_word *operand = step->words->next;
    const char *name = operand && !operand->next ? shell_literal(operand) : NULL, *path = NULL;
    /* The shell takes .. off the name that it came by, and the kernel off the real one. */
    bool is_followed = name && *name != '-' && !strstr(name, "..") && !step->unsure &&
                       !variable_nonempty(step->probe, "CDPATH") &&
                       !step_may_have_set(step, "CDPATH") &&
                       step_find_file(step, name, &path) == FILE_INSIDE &&
                       file_is_directory(step->probe->real, path);
    step->check->directory = is_followed ? path : NULL;
}

static const char *venv_activated_by(const struct step *step, const struct shell_word *file) {
    const char *name = shell_literal(file), *path = NULL;
    return name && span_ends(span_of(name), "/bin/activate") &&
                   step_find_file(step, name, &path) == FILE_INSIDE
               ? path_parent(step->probe, path)
               : NULL;
}

/* Returns false if the step is not about the shell's own state. */
static bool note_shell_state(const struct step *step) {
    struct check *check = step->check;
    const struct shell_word *word = step->words->next;
    if (text_among(step->typed, ". source eval builtin")) {
        check->activated =
            text_among(step->typed, ". source") ? venv_activated_by(step, word) : NULL;
        note_unseen_script(check);
        check->verdict.complete &= text_among(step->typed, ". source");
        check->directory = check->activated ? check->directory : NULL;
    } else if (text_among(step->typed, "cd chdir pushd popd")) {
        note_directory(step);
    } else if (text_among(step->typed,
                          "alias hash enable autoload zmodload module nvm deactivate") ||
               (word && text_among(word->text, "activate"))) {
        note_unseen_script(check);
    } else if (text_among(step->typed, "set shopt setopt unsetopt emulate")) {
        for (; word; word = word->next)
            if (!text_among(step->typed, "set") ||
                !(text_among(word->text, "pipefail errexit nounset xtrace") ||
                  !word->text[strspn(word->text, "-+euxvo")]))
                check->changed |= CHANGED_OPTIONS;
    } else if (text_among(step->typed, "export unset local declare typeset readonly read let")) {
        for (; word; word = word->next)
            note_assignment(check, word);
    } else {
        return false;
    }
    return true;
}

static bool may_install(const struct step *step) {
    bool is_own_script = step->typed != step->name && !strstr(step->typed, "bin/");
    if (is_own_script || text_among(step->name, installers))
        return true;
    for (const struct shell_word *word = step->words; word; word = word->next)
        if (text_among(word->text, install_words) || strstr(word->text, "install") ||
            strstr(word->text, "setup") || may_be_on_path(step, word->text))
            return true;
    return step->input.start && span_find(step->input, "install");
}

/* What a find starts with -exec is noted as a step of its own. */
static bool only_finds(const struct step *step) {
    const struct shell_word *word = text_among(step->name, "find") ? step->words : NULL;
    while (word && !text_among(word->text, "-delete -fls -fprint -fprint0 -fprintf"))
        word = word->next;
    return text_among(step->name, "find") && !word;
}

void note_changes(const struct step *step) {
    struct check *check = step->check;
    const struct shell_word *first = step->words->next;
    bool only_asks = first && !first->next && text_among(first->text, "--version -V --help");
    if (note_shell_state(step) || text_among(step->name, readers) || only_asks || only_finds(step))
        return;
    if (text_among(step->name, plain_writers)) {
        for (const struct shell_word *word = first; word; word = word->next)
            note_written(step, word);
        /* A compiler writes a.out unasked, and xargs names files that we cannot see. */
        if (step->more_arguments || text_among(step->name, "cc clang g++ gcc"))
            check->changed |= CHANGED_FILES;
        return;
    }
    check->changed |= CHANGED_FILES;
    if (!(check->changed & CHANGED_INSTALLED) && may_install(step))
        check->changed |= CHANGED_INSTALLED;
}
