/* The cure for a missing program: the first of these that applies. */
#include "env_probe/cure/places.h"

#include <string.h>

#include "env_probe/detect/install/install.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/project/java/wrapper.h"
#include "env_probe/read/files.h"
#include "env_probe/read/process.h"

static struct cure by_stand_in(const struct site *site, const char *name) {
    struct arena *arena = &site->probe->arena;
    const char *instead = program_instead(site->probe, name);
    if (!instead)
        return (struct cure){0};
    const char *caller = text_among(site->caller, "make gmake")   ? "the makefile"
                         : program_is(site->caller, NODE_MANAGER) ? "package.json's script"
                         : site->caller ? shell_word(site->probe, site->caller)
                                        : "what runs it";
    return (struct cure){.why = "it is not on PATH",
                         .fix = site->word.start ? arena_format(arena, "use %s", instead)
                                                 : arena_format(arena, "change %s to %s in %s",
                                                                name, instead, caller),
                         .replacement = instead};
}

static struct cure by_wrapper(const struct site *site, const char *name) {
    const char *typed = wrapper_find(site->probe, &site->checkout, name).typed;
    if (!typed || !site->word.start)
        return (struct cure){0};
    return (struct cure){.why = "it is not on PATH, but the project has a wrapper",
                         .fix = fix_by_word(site, typed),
                         .replacement = typed,
                         .is_installed = true};
}

static struct cure by_known_fact(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    struct sys_file file;
    if (text_is(name, "sudo") && process_is_privileged())
        return (struct cure){.why = "it is not on PATH", .fix = "leave it out: you are root"};
    /* This is the test that sd_booted(3) documents. */
    if (text_among(name, "systemctl journalctl") && probe->platform == SYS_LINUX &&
        file_is_absent(file_stat(probe->system, "/run/systemd/system", &file)))
        return (struct cure){.why = "no systemd runs here, so start a service's own program",
                             .is_news = true};
    if (!text_among(name, "apt apt-get dnf yum apk pacman zypper brew"))
        return (struct cure){0};
    struct system system = system_find(probe);
    struct installer installer = installer_find(probe, &system);
    if (!installer.command)
        return (struct cure){0};
    return (struct cure){
        .why = "this system has another package manager",
        .fix = arena_format(&probe->arena, "install with `%s NAME`", installer.command)};
}

struct cure cure_for_program(const struct site *site, const char *name) {
    static struct cure (*const cures[])(const struct site *, const char *) = {
        cure_by_moved_venv,
        cure_by_project_copy,
        by_wrapper,
        by_stand_in,
        by_known_fact,
        cure_by_usual_folder,
        cure_by_node_dependencies,
        cure_by_python_package,
        cure_by_npx,
    };
    if (!span_is_word(span_of(name), "._+-") || *name == '.')
        return (struct cure){0};
    for (size_t i = 0; i < COUNT_OF(cures); i++) {
        struct cure cure = cures[i](site, name);
        /* In a folder that we do not know, a project may well have its own copy of such a tool. */
        if (cure.why && !cure.is_installed && !site->checkout.folders.count &&
            python_package_of_program(name))
            return (struct cure){0};
        if (cure.why)
            return cure;
    }
    return cure_by_fitting_package(site, name);
}

const char *cure_for_cr(const struct probe *probe) {
    return probe->platform == SYS_DARWIN ? "perl -pi -e 's/\\r$//'" : "sed -i 's/\\r$//'";
}
