/* Programs that are missing or cannot start. */
#include "env_probe/check/rules/rules.h"

#include <errno.h>
#include <string.h>

#include "env_probe/check/rules/syntax.h"
#include "env_probe/detect/install/install.h"
#include "env_probe/detect/program/startup.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

static struct finding finding_for(const struct step *step, const char *why, const char *fix) {
    return (struct finding){.kind = FINDING_PROGRAM,
                            .word = arena_format(&step->probe->arena, "%.100s", step->typed),
                            .why = why,
                            .fix = fix,
                            .unsure = step->changed & CHANGED_INSTALLED};
}

static void report(const struct step *step, const char *why, const char *fix,
                   const struct edit *edit) {
    struct finding finding = finding_for(step, why, fix);
    if (!step_program(step).broken)
        texts_add(&step->probe->arena, &finding.names, step->name);
    step_report(step, finding, edit);
}

/* Whether something other than the PATH that we searched may supply the name. */
static bool may_come_from_elsewhere(const struct step *step) {
    struct probe *probe = step->probe;
    /* sudo has a PATH of its own, with the folders for administrators. */
    if (step->as_other_user)
        return !search_path_has(probe, "/usr/sbin");
    if (step->shell->family & IN_ANY_BASH && !step->wrapper)
        return variable_get(probe, arena_format(&probe->arena, "BASH_FUNC_%s%%%%", step->name)) ||
               variable_nonempty(probe, "BASH_ENV");
    return false;
}

/* Code in its arguments may start it again, as in python -c 'run(["python", ...])'. */
static bool names_itself(const struct step *step) {
    const struct shell_word *word = step->words->next;
    while (word && !strstr(word->text, step->name))
        word = word->next;
    return word || (step->input.start && span_find(step->input, step->name));
}

static void report_missing(const struct step *step, const struct program *program) {
    struct arena *arena = &step->probe->arena;
    const struct shell_word *next = step->words->next;
    const char *why = program->broken ? program->broken : "it is not on PATH";
    const char *instead = program_instead(step->probe, step->name), *path = NULL;
    if (instead) {
        report(step, why, arena_format(arena, "use %s", instead),
               names_itself(step) ? NULL : &(struct edit){step->words->source, instead});
    } else if (text_among(step->name, "sudo") && process_is_privileged()) {
        bool is_plain = next && next->text[0] != '-' && !(next->traits & SHELL_ASSIGNS) &&
                        next->source.start == step->words->source.start + strlen("sudo ");
        report(step, why, "leave it out: you are root",
               &(struct edit){{step->words->source.start, strlen("sudo ")}, is_plain ? "" : NULL});
    } else if (step->wrapper && known_shell_has_builtin(step->shell, step->name)) {
        report(step,
               arena_format(arena, "it is built into the shell, and %s starts only programs",
                            step->wrapper),
               NULL, NULL);
    } else if (step_find_file(step, step->name, &path) == FILE_INSIDE &&
               file_is_regular(step->probe->real, path) &&
               file_may_execute(step->probe->real, path) == 0) {
        report(step, why, arena_format(arena, "use ./%s", step->name), NULL);
    } else {
        /* The system's package would not mend a broken program that is earlier on PATH. */
        struct system system = system_find(step->probe);
        struct installer installer = installer_find(step->probe, &system);
        report(step, why,
               program->broken ? NULL : installer_command_for(step->probe, &installer, step->name),
               NULL);
    }
}

static const char *fix_for_script(const struct step *step, const char *why) {
    const char *editor = step->probe->platform == SYS_DARWIN ? "perl -pi -e" : "sed -i";
    if (!strstr(why, "ends in CR") || !span_is_word(span_of(step->typed), "._/+-"))
        return NULL;
    return arena_format(&step->probe->arena, "%s 's/\\r$//' %.100s", editor, step->typed);
}

static void judge_startup(const struct step *step, const char *path) {
    const char *why = program_cannot_start(step->probe->real, path);
    /* The line may have changed what `#!/usr/bin/env NAME` finds, but not how the file is saved. */
    if (!why || (step->changed & CHANGED_PATH && !strstr(why, "ends in CR")))
        return;
    struct finding finding = finding_for(step, why, fix_for_script(step, why));
    /* An earlier command may have made the interpreter, as one that makes a venv does. */
    finding.unsure |= step_may_have_written(step, "") && !strstr(why, "ends in CR");
    step_report(step, finding, NULL);
}

static void judge_file(const struct step *step, const char *path) {
    struct tree tree = step->probe->real;
    struct sys_file file;
    int error = file_stat(tree, path, &file);
    if (!error && file.kind == SYS_DIRECTORY)
        report(step, "it is a directory", NULL, NULL);
    else if (step->as_other_user)
        return;
    else if (!error && file_may_execute(tree, path) == EACCES)
        report(step, "it is not executable",
               arena_format(&step->probe->arena, "chmod +x %.100s", step->typed), NULL);
    else
        judge_startup(step, path);
}

static void judge_path(const struct step *step) {
    struct probe *probe = step->probe;
    const char *path = NULL;
    struct sys_file file;
    enum file_place place = step_find_file(step, step->typed, &path);
    if (place == FILE_INSIDE) {
        judge_file(step, path);
    } else if (place == FILE_LINKS_OUT) {
        judge_startup(step, path);
    } else if (place == FILE_ABSENT) {
        report(step, "there is no such file", NULL, NULL);
    } else if (path_is_absolute(step->typed) && path_parent(probe, step->typed) &&
               search_path_has(probe, path_parent(probe, step->typed)) && step_spend_lookup(step) &&
               file_is_absent(file_stat_link(probe->system, step->typed, &file))) {
        const char *other = program_find(probe, step->name).state == PROGRAM_FOUND
                                ? step->name
                                : program_instead(probe, step->name);
        report(step, "there is no such file",
               other ? arena_format(&probe->arena, "use %s", other) : NULL, NULL);
    }
}

void judge_program(const struct step *step) {
    if (step->is_builtin || lacks_builtin(step))
        return;
    if (step->typed != step->name) {
        judge_path(step);
        return;
    }
    struct program program = step_program(step);
    if (program.state == PROGRAM_UNKNOWN)
        step_incomplete(step);
    else if (program.state == PROGRAM_MISSING && !may_come_from_elsewhere(step))
        report_missing(step, &program);
}
