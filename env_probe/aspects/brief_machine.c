/* The brief's last part: the system, and the programs that it has and lacks. */
#include "env_probe/aspects/brief.h"

#include <string.h>

#include "env_probe/detect/install/install.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/detect/system/container.h"
#include "env_probe/detect/system/hardware.h"
#include "env_probe/read/host.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"

/* What a coding agent's commands lacked most often, on Terminal-Bench's public leaderboard. */
static const char pythons[] = "python python3 pip";
static const char most_missed[] = "file ps pkill curl hexdump sudo netstat";
/* Models take these for granted too. */
static const char also_expected[] =
    "git bash sed awk grep find tar wget jq unzip timeout rg date stat";
static const char flavored[] = "sed awk grep find tar date stat ps";

/* Those that were looked up. */
struct programs {
    struct program items[32];
    size_t count;
    struct texts warnings;
};

static void say_system(struct brief *brief, const struct system *system, bool in_full) {
    struct probe *probe = brief->probe;
    const char *text = system->distro.name;
    if (probe->platform == SYS_LINUX || !text) {
        text = brief_join(brief, system->friendly_name, " ", brief_word(system->distro.id));
        text = brief_join(brief, text, " ", brief_word(system->distro.version_id));
    }
    if (in_full && wsl_version(probe))
        text = brief_join(brief, text, " ", "on WSL");
    if (in_full && container_kind(probe))
        text = brief_join(brief, text, " ", "in a container");
    if (process_is_privileged())
        text = brief_join(brief, text, ", ",
                          probe->platform == SYS_WINDOWS ? "elevated" : "as root (skip sudo)");
    (void)brief_say(brief, BRIEF_SYSTEM, text);
}

static void look_up(struct probe *probe, struct programs *programs, const char *names) {
    struct texts list = texts_split(&probe->arena, names, ' ');
    for (size_t i = 0; i < list.count && programs->count < COUNT_OF(programs->items); i++) {
        struct program program = program_find(probe, list.items[i]);
        programs->items[programs->count++] = program;
        texts_add_once(&probe->arena, &programs->warnings, program.warning);
    }
}

static void say_missing(struct brief *brief, const struct programs *programs, const char *names) {
    for (size_t i = 0; i < programs->count; i++) {
        const char *name = programs->items[i].name;
        if (programs->items[i].state != PROGRAM_MISSING || !text_among(name, names) ||
            (strcmp(name, "sudo") == 0 && process_is_privileged()))
            continue;
        const char *instead = program_instead(brief->probe, name);
        const char *list = brief->places[BRIEF_MISSING];
        if (instead)
            name = arena_format(&brief->probe->arena, "%s (use %s)", name, instead);
        (void)brief_say(brief, BRIEF_MISSING,
                        brief_join(brief, list ? list : "Missing", list ? ", " : ": ", name));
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
        has = brief_join(brief, has, " and ", found);
        lacks =
            brief_join(brief, lacks, " or ", !found && state == PROGRAM_MISSING ? kinds[i] : NULL);
    }
    const char *sentence = has ? brief_join(brief, "Has", " ", has) : NULL;
    if (lacks)
        sentence =
            brief_join(brief, sentence, ", ", brief_join(brief, has ? "no" : "No", " ", lacks));
    (void)brief_say(brief, BRIEF_BUILDING, sentence);
}

/* Models write for GNU's programs and for procps, so any other flavor is the greater news. */
static void say_flavors(struct brief *brief, const struct programs *programs, bool with_gnu) {
    struct arena *arena = &brief->probe->arena;
    struct texts names = {0}, flavors = {0}, distinct = {0};
    for (size_t i = 0; i < programs->count; i++) {
        const struct program *program = &programs->items[i];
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
                members = brief_join(brief, members, " ", names.items[i]);
        groups = brief_join(brief, groups, "; ",
                            brief_join(brief, members, " = ", distinct.items[group]));
    }
    if (groups)
        (void)brief_say(brief, BRIEF_FLAVORS, brief_join(brief, "Flavors", ": ", groups));
}

/* With a shell, a line could pass a deny rule for one package, and we cannot ask about each. */
static bool may_advise_for_any_name(struct probe *probe, const char *start) {
    bool needs_shell = strpbrk(start, "&;|") || strcspn(start, "/=") < strcspn(start, " ");
    return !host_has_sandbox(probe) && !(probe->call.denies && needs_shell);
}

static void say_python_packages(struct brief *brief) {
    struct probe *probe = brief->probe;
    struct python python = python_find(probe);
    struct python_install install = python_install_advice(&python);
    if (install.command && may_advise_for_any_name(probe, install.command) &&
        brief_add(brief, BRIEF_PACKAGES,
                  arena_format(&probe->arena, "Python packages: `%s NAME`", install.command)))
        return;
    if (!host_has_sandbox(probe) && pip_refusal_of(&python, "install") == PIP_EXTERNALLY_MANAGED)
        (void)brief_add(brief, BRIEF_PACKAGES, "pip needs a venv (externally managed)");
}

static void say_installing(struct brief *brief, const struct system *system) {
    struct probe *probe = brief->probe;
    struct installer installer = installer_find(probe, system);
    if (installer.command)
        (void)brief_say(brief, BRIEF_INSTALL,
                        arena_format(&probe->arena, "Install with %s NAME", installer.command));
    else if (installer.obstacle && !host_has_sandbox(probe))
        (void)brief_say(brief, BRIEF_INSTALL,
                        brief_join(brief, "Cannot install", ": ", installer.obstacle));
}

static void say_downloads(struct brief *brief) {
    struct hardware hardware;
    if (brief->probe->call.command_flags & JAATO_COMMANDS_NO_NETWORK ||
        hardware_find(brief->probe, &hardware) != 0 || !hardware.userland.target)
        return;
    bool needs_static = hardware.userland.needs_static;
    if (needs_static || !text_is(hardware.userland.target, "x86_64-unknown-linux-gnu"))
        (void)brief_say(brief, BRIEF_DOWNLOAD,
                        arena_format(&brief->probe->arena, "Download %s%s builds",
                                     needs_static ? "static " : "", hardware.userland.target));
}

static void say_notes(struct brief *brief, enum brief_place place, const struct texts *notes) {
    for (size_t i = 0; i < notes->count; i++)
        brief_add_note(brief, place, notes->items[i]);
}

/* The order of the calls is the priority. */
void brief_of_machine(struct brief *brief) {
    struct probe *probe = brief->probe;
    struct system system = system_find(probe);
    struct command_shell shell = command_shell_find(probe);
    struct programs programs = {0};
    bool is_windows = probe->platform == SYS_WINDOWS;
    bool concerns_pip = !brief->has_project || brief->has_python_project;
    look_up(probe, &programs, concerns_pip ? pythons : "python python3");
    look_up(probe, &programs, most_missed);
    look_up(probe, &programs, also_expected);

    say_system(brief, &system, false);
    brief_of_variables(brief);
    /* On Windows these warn of the Store's python and WSL's bash, which look usable. */
    if (is_windows)
        say_notes(brief, BRIEF_WARNINGS, &programs.warnings);
    if (search_path_is_too_long(probe))
        (void)brief_say(brief, BRIEF_MISSING, SEARCH_PATH_TOO_LONG);
    say_missing(brief, &programs, pythons);
    say_building(brief);
    if (!brief->has_project)
        say_python_packages(brief);
    say_installing(brief, &system);
    say_missing(brief, &programs, most_missed);
    say_flavors(brief, &programs, false);
    if (is_windows) /* Its shells differ from bash in more than a list of habits can say. */
        say_notes(brief, BRIEF_NOTES, &shell.traps);
    say_missing(brief, &programs, also_expected);
    say_downloads(brief);
    if (probe->platform != SYS_LINUX)
        say_flavors(brief, &programs, true);
    say_system(brief, &system, true);
    say_notes(brief, BRIEF_NOTES, &shell.traps);
}
