/* The options are those of CPython's manual, "Command line and environment". */
#include "env_probe/line/python_run.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/shebang.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

static bool find_python(const struct step *step, struct python *python) {
    struct program program = step_program(step);
    const char *path = NULL;
    if (program.state == PROGRAM_FOUND) {
        *python = python_of_program(step->probe, &program);
        return true;
    }
    const char *folder = path_parent(step->probe, step->typed);
    if (folder && path_is_absolute(folder) && search_path_has(step->probe, folder)) {
        *python = python_at(step->probe->system, step->typed, step->typed);
        return python->library;
    }
    enum file_place place =
        step->typed == step->name ? FILE_UNKNOWN : step_find_file(step, step->typed, &path);
    if (place != FILE_INSIDE && place != FILE_LINKS_OUT)
        return false;
    *python = python_at(step->probe->real, step->typed, path);
    return python->kind == PYTHON_VENV || place == FILE_INSIDE;
}

static bool python_in_shebang(const struct step *step, struct tree tree, const char *script,
                              struct python *python) {
    struct probe *probe = step->probe;
    struct binary_start start;
    struct shebang shebang;
    if (binary_start(tree, script, &start) != 0 || !shebang_parse(start.script, &shebang) ||
        shebang.is_spoiled_by_cr)
        return false;
    if (python_is_name(shebang.program)) {
        struct program program = step_look_up(step, span_copy(&probe->arena, shebang.program));
        *python = python_of_program(probe, &program);
        return program.state == PROGRAM_FOUND;
    }
    const char *path = span_copy(&probe->arena, shebang.interpreter);
    const char *folder = path_is_absolute(path) ? path_parent(probe, path) : NULL;
    if (!folder || !python_is_name(shebang_name(&shebang)) ||
        reach_from(tree, script, path_in(probe, folder, "python")) == REACH_PRIVATE)
        return false;
    /* Advice names it as a command can: by its bare name, if PATH leads to the same Python. */
    struct program program = step_look_up(step, "python3");
    struct python usual = python_of_program(probe, &program);
    *python = python_at(tree, path, path);
    if (usual.library && python->library && strcmp(usual.library, python->library) == 0 &&
        usual.prefix && python->prefix && strcmp(usual.prefix, python->prefix) == 0)
        *python = usual;
    return python->name != path || (strlen(path) <= 100 && span_is_word(span_of(path), "/._-"));
}

static bool python_behind_script(const struct step *step, struct python *python) {
    const char *path = step_program(step).target;
    if (path)
        return step_spend_lookup(step) &&
               python_in_shebang(step, step->probe->system, path, python);
    return step->typed != step->name && step_find_file(step, step->typed, &path) == FILE_INSIDE &&
           python_in_shebang(step, step->probe->real, path, python);
}

/* The step as if a bare name in an activated venv were typed by its path. */
static struct step without_activation(const struct step *step) {
    struct probe *probe = step->probe;
    struct step plain = *step;
    const char *script = NULL, *path = NULL;
    if (!step->activation || step->typed != step->name || !step->directory ||
        step_find_file(step->activation, step_verb(step->activation), &script) != FILE_INSIDE)
        return plain;
    const char *bin = path_parent(probe, script);
    if (!bin)
        return plain;
    const char *own = path_between(probe, step->directory, path_in(probe, bin, step->name));
    plain.changed &= ~(unsigned)(CHANGED_PATH | CHANGED_VARIABLES);
    if (step_find_file(step, own, &path) != FILE_ABSENT)
        plain.typed = own;
    return plain;
}

bool python_of_step(const struct step *step, struct python *python) {
    struct step plain = without_activation(step);
    return python_is_name(span_of(step->name)) ? find_python(&plain, python)
                                               : python_behind_script(&plain, python);
}

bool python_for_children(const struct step *step, struct python *python) {
    static const char *const names[] = {"python3", "python"};
    struct step child = *step;
    child.is_builtin = false;
    /* A venv's Python goes by the shorter name. */
    for (size_t i = step->activation ? 1 : 0; i < COUNT_OF(names); i++) {
        child.typed = child.name = names[i];
        if (python_of_step(&child, python))
            return true;
    }
    return false;
}

/* The whole statements before the first of `signs`, where the shell puts in what we cannot know. */
static struct span known_part(const struct step *step, struct span code, const char *signs) {
    size_t end = 0;
    for (size_t i = 0; i < code.length; i++) {
        if (strchr(signs, code.start[i])) {
            step_incomplete(step);
            return (struct span){code.start, end};
        }
        if (code.start[i] == '\n' || code.start[i] == ';')
            end = i;
    }
    return code;
}

/* Gives the folder that Python puts first on sys.path, or NULL if the script is unknown. */
static const char *read_script(const struct step *step, const char *name, struct python_run *run) {
    const char *path = NULL;
    if (!name || step_find_file(step, name, &path) != FILE_INSIDE)
        return NULL;
    if (python_read(step->probe->real, path, &run->code) == 0)
        return path_parent(step->probe, path);
    step_incomplete(step);
    return NULL;
}

struct command_line {
    char mode;                     /* 'c', 'm', or 0 for a script. */
    const struct shell_word *word; /* That holds the code, the module or the script's name. */
    const char *value;             /* Its text, without an option before it. */
    bool has_safe_path;
};

/* False for an option that changes what a missing module means, and for an unknown one. */
static bool read_options(const struct shell_word *word, struct python_launch *launch,
                         struct command_line *line) {
    for (; word && word->text[0] == '-' && word->text[1]; word = word->next) {
        const char *end = word->text + 1 + strspn(word->text + 1, "BbEIOPqsuv");
        for (const char *flag = word->text + 1; flag < end; flag++) {
            launch->ignores_variables |= *flag == 'E' || *flag == 'I';
            launch->ignores_user_site |= *flag == 's' || *flag == 'I';
            line->has_safe_path |= *flag == 'P' || *flag == 'I';
        }
        if (!*end)
            continue;
        word = end[1] ? word : word->next;
        if (!word || !strchr("cmWX", *end))
            return false;
        if (*end == 'c' || *end == 'm') {
            line->mode = *end;
            line->word = word;
            line->value = end[1] ? end + 1 : word->text;
            return true;
        }
    }
    line->word = word;
    line->value = word ? word->text : "-";
    return true;
}

static void find_search_path(const struct step *step, struct python_run *run, const char *first,
                             bool has_safe_path) {
    struct probe *probe = step->probe;
    bool reads_variables = !run->launch.ignores_variables;
    if (!has_safe_path && !(reads_variables && variable_nonempty(probe, "PYTHONSAFEPATH"))) {
        run->launch.folder = first;
        run->may_find_more |= !first;
    }
    run->may_find_more |= step_may_have_set(
        step, "HOME PYTHONHOME PYTHONNOUSERSITE PYTHONPLATLIBDIR PYTHONSAFEPATH PYTHONUSERBASE");
    if (reads_variables && step_may_have_set(step, "PYTHONPATH"))
        run->may_find_more = true;
    else if (variable_nonempty(probe, "PYTHONPATH")) /* Its entries may be relative. */
        run->may_find_more |= step->directory != step->workspace;
}

static bool script_run_of(const struct step *step, struct python_run *run) {
    if (step->typed == step->name || !python_behind_script(step, &run->python))
        return false;
    find_search_path(step, run, read_script(step, step->typed, run), false);
    return true;
}

bool python_run_of(const struct step *step, struct python_run *run) {
    *run = (struct python_run){0};
    if (!python_is_name(span_of(step->name)))
        return script_run_of(step, run);
    struct command_line line = {0};
    if (!read_options(step->words->next, &run->launch, &line) ||
        (line.word ? line.word->traits & (SHELL_SPLITS | SHELL_GLOB) : step->more_arguments) ||
        !step_spend_lookup(step) || !find_python(step, &run->python))
        return false;
    const char *first = step->directory;
    if (line.word && line.mode == 'm') {
        run->module = shell_literal(line.word) ? line.value : NULL;
        run->arguments = line.word->next;
    } else if (line.mode == 'c') {
        run->code = known_part(step, span_of(line.value), SHELL_UNKNOWN_PART);
    } else if (strcmp(line.value, "-") == 0) {
        run->code = known_part(step, step->input, step->input_expands ? "$`\\" : "");
    } else {
        first = read_script(step, shell_literal(line.word), run);
    }
    find_search_path(step, run, first, line.has_safe_path);
    return true;
}
