/* Programs that are missing or cannot start. */
#include "env_probe/check/rules/rules.h"

#include <errno.h>
#include <string.h>

#include "env_probe/check/rules/syntax.h"
#include "env_probe/detect/program/startup.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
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

static void report_cure(const struct step *step, const struct program *program) {
    struct site site;
    struct cure cure =
        step_site(step, &site) ? cure_for_program(&site, step->name) : (struct cure){0};
    /* The system's package would not repair a broken program that is earlier on PATH. */
    if (program->broken && !cure.replacement)
        cure = (struct cure){0};
    struct finding finding = finding_for(step, cure.why ? cure.why : "it is not on PATH", cure.fix);
    finding.is_news = cure.is_news || program->broken;
    if (program->broken)
        finding.why = program->broken;
    else
        texts_add(&step->probe->arena, &finding.names, step->name);
    step_report(step, finding,
                names_itself(step) && !cure.is_installed
                    ? NULL
                    : &(struct edit){step->words->source, cure.replacement});
}

static void report_missing(const struct step *step, const struct program *program) {
    struct arena *arena = &step->probe->arena;
    const char *why = program->broken ? program->broken : "it is not on PATH";
    const char *path = NULL;
    if (step->wrapper && known_shell_has_builtin(step->shell, step->name)) {
        report(step, "it is built into the shell",
               arena_format(arena, "run it without %s, which starts only programs", step->wrapper),
               NULL);
    } else if (step_find_file(step, step->name, &path) == FILE_INSIDE &&
               file_is_regular(step->probe->real, path) &&
               file_may_execute(step->probe->real, path) == 0) {
        report(step, why,
               arena_format(arena, "use %s",
                            shell_path(step->probe, path_in(step->probe, ".", step->name))),
               NULL);
    } else {
        report_cure(step, program);
    }
}

/*
 * `command FILE`, with the file's way from where the line starts. It is free of links, as `sed -i`
 * would put a file in a link's place. NULL for a long name.
 */
static const char *fix_for_file(const struct step *step, const char *command, const char *path) {
    struct probe *probe = step->probe;
    const char *file = path_between(probe, step->workspace, path);
    if (text_is(step->typed, path_in(probe, ".", file)))
        file = step->typed;
    return strlen(file) <= 100
               ? arena_format(&probe->arena, "%s %s", command, shell_path(probe, file))
               : NULL;
}

static const char *fix_for_interpreter(const struct step *step, struct span name) {
    struct site site;
    if (!name.length || !step_site(step, &site))
        return NULL;
    site.word = (struct span){0};
    site.caller = step->typed;
    return cure_for_program(&site, span_copy(&step->probe->arena, name)).fix;
}

static void judge_startup(const struct step *step, const char *path) {
    const char *why = program_cannot_start(step->probe->real, path);
    struct startup startup = why ? startup_of(step->probe->real, path) : (struct startup){0};
    bool has_cr = startup.ends_in_cr;
    /* The line may have changed what `#!/usr/bin/env NAME` finds, but not how the file is saved. */
    if (!why || (step->changed & CHANGED_PATH && !has_cr))
        return;
    struct finding finding = finding_for(step, why,
                                         has_cr ? fix_for_file(step, cure_for_cr(step->probe), path)
                                                : fix_for_interpreter(step, startup.missing));
    /* The cause is news without a fix where the shell's own message blames the script. */
    finding.is_news = !startup.missing.length;
    step_report(step, finding, NULL);
}

/* With an execute bit, any other file would be run as a shell script, whatever it holds. */
static bool is_meant_to_run(const struct step *step, const char *path) {
    struct binary_start start;
    return span_ends(span_of(path), ".sh") || (binary_start(step->probe->real, path, &start) == 0 &&
                                               (start.script.length || start.elf.bits));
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
               is_meant_to_run(step, path) ? fix_for_file(step, "chmod +x", path) : NULL, NULL);
    else
        judge_startup(step, path);
}

static void judge_path(const struct step *step) {
    struct probe *probe = step->probe;
    const char *folder = path_is_absolute(step->typed) ? path_parent(probe, step->typed) : NULL;
    const char *path = NULL;
    struct sys_file file;
    enum file_place place = step_find_file(step, step->typed, &path);
    if (place == FILE_INSIDE) {
        judge_file(step, path);
    } else if (place == FILE_LINKS_OUT) {
        judge_startup(step, path);
    } else if (place == FILE_ABSENT) {
        report(step, "there is no such file", NULL, NULL);
    } else if (folder && search_path_has(probe, folder) && step_spend_lookup(step) &&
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
