/* Boils what is known of the machine down to the sentences that change what a model types. */
#include "env_probe/aspects/table.h"

#include <string.h>

#include "env_probe/detect/install/install.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/detect/system/container.h"
#include "env_probe/detect/system/hardware.h"
#include "env_probe/project/project.h"
#include "env_probe/read/host.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"

enum { MAX_BRIEF = 500, MAX_WORD = 32 };

/* What a coding agent's commands lacked most often, on Terminal-Bench's public leaderboard. */
static const char pythons[] = "python python3 pip";
static const char most_missed[] = "file ps pkill curl hexdump sudo netstat";
/* Models take these for granted too. */
static const char also_expected[] =
    "git bash sed awk grep find tar wget jq unzip timeout rg date stat";
static const char flavored[] = "sed awk grep find tar date stat ps";

/* The sentences, in the order in which they are read. */
enum place {
    SHELL,
    HOST_NOTE,
    AFRESH,
    SYSTEM,
    BUILDING,
    MISSING,
    IMPOSTORS,
    PYTHON,
    INSTALL,
    TESTING,
    FLAVORS,
    DOWNLOAD,
    NOTES,
    PLACE_COUNT,
};

struct brief {
    struct probe *probe;
    const char *sentences[PLACE_COUNT];
    struct program programs[32]; /* Those that were looked up. */
    size_t program_count;
    struct texts warnings;
};

static const char *join(struct brief *brief, const char *list, const char *separator,
                        const char *item) {
    if (!list || !item)
        return list ? list : item;
    return arena_format(&brief->probe->arena, "%s%s%s", list, separator, item);
}

/* Sets or replaces a sentence if the brief has room, so the order of the calls is the priority. */
static void say(struct brief *brief, enum place place, const char *sentence) {
    size_t length = 0;
    for (enum place each = 0; each < PLACE_COUNT; each++) {
        const char *text = each == place ? sentence : brief->sentences[each];
        length += text ? strlen(text) + strlen(". ") : 0;
    }
    if (length <= MAX_BRIEF + strlen(" "))
        brief->sentences[place] = sentence;
}

static void say_note(struct brief *brief, enum place place, const char *note) {
    const char *sentence = join(brief, "Note", ": ", text_as_utf8(&brief->probe->arena, note));
    say(brief, place, join(brief, brief->sentences[place], ". ", sentence));
}

/* The brief may stand in a system prompt, so a file on the machine can add a word, never prose. */
static const char *only_a_word(const char *word) {
    return word && strlen(word) <= MAX_WORD && span_is_word(span_of(word), "._-+") ? word : NULL;
}

static void say_shell(struct brief *brief, const struct command_shell *shell) {
    const char *habits = NULL;
    for (size_t i = 0; i < shell->unsupported.count; i++)
        habits = join(brief, habits, ", ", shell->unsupported.items[i]);
    /* It fails silently and often, so it must not wait for room with the other traps. */
    for (size_t i = 0; i < shell->traps.count; i++)
        if (strstr(shell->traps.items[i], "echo -e"))
            habits = join(brief, habits, ", ", "echo -e");
    if (!shell->name)
        say(brief, SHELL, "Commands get no shell");
    else if (only_a_word(shell->name))
        say(brief, SHELL,
            join(brief, join(brief, "Commands run in", " ", shell->name), ": no ", habits));
}

static void say_system(struct brief *brief, const struct system *system, bool in_full) {
    struct probe *probe = brief->probe;
    const char *text = system->distro.name;
    if (probe->platform == SYS_LINUX || !text) {
        text = join(brief, system->friendly_name, " ", only_a_word(system->distro.id));
        text = join(brief, text, " ", only_a_word(system->distro.version_id));
    }
    if (in_full && wsl_version(probe))
        text = join(brief, text, " ", "on WSL");
    if (in_full && container_kind(probe))
        text = join(brief, text, " ", "in a container");
    if (process_is_privileged())
        text = join(brief, text, ", ",
                    probe->platform == SYS_WINDOWS ? "elevated" : "as root (skip sudo)");
    say(brief, SYSTEM, text);
}

static void look_up(struct brief *brief, const char *names) {
    struct probe *probe = brief->probe;
    struct texts list = texts_split(&probe->arena, names, ' ');
    for (size_t i = 0; i < list.count && brief->program_count < COUNT_OF(brief->programs); i++) {
        struct program program = program_find(probe, list.items[i]);
        brief->programs[brief->program_count++] = program;
        texts_add_once(&probe->arena, &brief->warnings, program.warning);
    }
}

static void say_missing(struct brief *brief, const char *names) {
    for (size_t i = 0; i < brief->program_count; i++) {
        const char *name = brief->programs[i].name;
        if (brief->programs[i].state != PROGRAM_MISSING || !text_among(name, names) ||
            (strcmp(name, "sudo") == 0 && process_is_privileged()))
            continue;
        const char *instead = program_instead(brief->probe, name);
        const char *list = brief->sentences[MISSING];
        if (instead)
            name = arena_format(&brief->probe->arena, "%s (use %s)", name, instead);
        say(brief, MISSING, join(brief, list ? list : "Missing", list ? ", " : ": ", name));
    }
}

/* Before it builds, a model would spend a command on asking for these two. */
static void say_building(struct brief *brief) {
    struct probe *probe = brief->probe;
    static const char *const names[] = {"cc", "make"}, *const kinds[] = {"C compiler", "make"};
    const char *has = NULL, *lacks = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        enum program_state state = program_find(probe, names[i]).state;
        const char *found = state == PROGRAM_FOUND ? names[i] : program_instead(probe, names[i]);
        has = join(brief, has, " and ", found);
        lacks = join(brief, lacks, " or ", !found && state == PROGRAM_MISSING ? kinds[i] : NULL);
    }
    const char *sentence = has ? join(brief, "Has", " ", has) : NULL;
    if (lacks)
        sentence = join(brief, sentence, ", ", join(brief, has ? "no" : "No", " ", lacks));
    say(brief, BUILDING, sentence);
}

static void say_python(struct brief *brief) {
    struct python python = python_find(brief->probe);
    struct python_install install = python_install_advice(&python);
    if (install.command)
        say(brief, PYTHON,
            arena_format(&brief->probe->arena, "Python packages: `%s NAME`", install.command));
    if (!brief->sentences[PYTHON] && pip_refusal_of(&python, "install") == PIP_EXTERNALLY_MANAGED)
        say(brief, PYTHON, "pip needs a venv (externally managed)");
}

static void say_testing(struct brief *brief) {
    struct checkout checkout;
    (void)checkout_find(brief->probe, &checkout);
    const struct project *project = projects_nearest(brief->probe, &checkout);
    const char *test = project ? project_typed(project, project->test, checkout.directory) : NULL;
    if (test)
        say(brief, TESTING,
            arena_format(&brief->probe->arena, "Test with `%s`%s", test,
                         project->setup.text && !project->is_set_up ? " once the project is set up"
                                                                    : ""));
}

static void say_installing(struct brief *brief, const struct system *system) {
    struct installer installer = installer_find(brief->probe, system);
    if (installer.command)
        say(brief, INSTALL,
            arena_format(&brief->probe->arena, "Install with %s NAME", installer.command));
    else if (installer.obstacle)
        say(brief, INSTALL, join(brief, "Cannot install", ": ", installer.obstacle));
}

/* Models write for GNU's programs and for procps, so any other flavor is the greater news. */
static void say_flavors(struct brief *brief, bool with_gnu) {
    struct arena *arena = &brief->probe->arena;
    struct texts names = {0}, flavors = {0}, distinct = {0};
    for (size_t i = 0; i < brief->program_count; i++) {
        const struct program *program = &brief->programs[i];
        const char *flavor =
            text_among(program->name, flavored) ? program_flavor(brief->probe, program) : NULL;
        if (!flavor || text_among(flavor, with_gnu ? "procps" : "procps gnu"))
            continue;
        texts_add(arena, &names, program->name);
        texts_add(arena, &flavors, flavor);
        texts_add_once(arena, &distinct, flavor);
    }
    const char *groups = NULL;
    for (size_t group = 0; group < distinct.count; group++) {
        const char *members = NULL;
        for (size_t i = 0; i < flavors.count && i < names.count; i++)
            if (strcmp(flavors.items[i], distinct.items[group]) == 0)
                members = join(brief, members, " ", names.items[i]);
        groups = join(brief, groups, "; ", join(brief, members, " = ", distinct.items[group]));
    }
    if (groups)
        say(brief, FLAVORS, join(brief, "Flavors", ": ", groups));
}

static void say_notes(struct brief *brief, enum place place, const struct texts *notes) {
    for (size_t i = 0; i < notes->count; i++)
        say_note(brief, place, notes->items[i]);
}

json_t *aspect_brief(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct system system = system_find(probe);
    struct command_shell shell = command_shell_find(probe);
    struct hardware hardware;
    struct brief brief = {.probe = probe};
    bool is_windows = probe->platform == SYS_WINDOWS;
    look_up(&brief, pythons);
    look_up(&brief, most_missed);
    look_up(&brief, also_expected);

    if (host_command_note(probe))
        say_note(&brief, HOST_NOTE, host_command_note(probe));
    say_shell(&brief, &shell);
    if (probe->call.command_flags & JAATO_COMMANDS_START_AFRESH)
        say(&brief, AFRESH, "Each command starts afresh");
    say_system(&brief, &system, false);
    /* On Windows these warn of the Store's python and WSL's bash, which look usable. */
    if (is_windows)
        say_notes(&brief, IMPOSTORS, &brief.warnings);
    if (search_path_is_too_long(probe))
        say(&brief, MISSING, SEARCH_PATH_TOO_LONG);
    say_missing(&brief, pythons);
    say_building(&brief);
    say_python(&brief);
    say_testing(&brief);
    say_installing(&brief, &system);
    say_missing(&brief, most_missed);
    say_flavors(&brief, false);
    if (is_windows) /* Its shells differ from bash in more than a list of habits can say. */
        say_notes(&brief, NOTES, &shell.traps);
    say_missing(&brief, also_expected);
    if (hardware_find(probe, &hardware) == 0 && hardware.userland.target &&
        (hardware.userland.needs_static ||
         strcmp(hardware.userland.target, "x86_64-unknown-linux-gnu") != 0))
        say(&brief, DOWNLOAD,
            arena_format(&probe->arena, "Download %s%s builds",
                         hardware.userland.needs_static ? "static " : "",
                         hardware.userland.target));
    if (probe->platform != SYS_LINUX)
        say_flavors(&brief, true);
    say_system(&brief, &system, true);
    if (!is_windows)
        say_notes(&brief, NOTES, &shell.traps);

    const char *text = NULL;
    for (enum place place = 0; place < PLACE_COUNT; place++)
        text = join(&brief, text, ". ", brief.sentences[place]);
    return answer_text(probe, join(&brief, text, "", "."));
}
