/* The cure by a package of the system, unless that is too old for the project. */
#include "env_probe/cure/cure.h"

#include "env_probe/detect/install/install.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/runtime.h"

/* The programs of which a project may ask for a version, each with those that come with it. */
static const struct toolchain {
    const char *needed, *programs;
} toolchains[] = {
    {"go", "go gofmt"},       {"cargo", "cargo rustc"},    {"javac", "java javac"},
    {"node", "node npm npx"}, {"ruby", "ruby gem bundle"}, {"python3", "python3"},
    {"mvn", "mvn"},           {"cmake", "cmake ctest"},    {"meson", "meson"},
};

struct cure cure_by_system_package(struct probe *probe, const char *name) {
    if (!installer_knows(name))
        return (struct cure){0};
    struct system system = system_find(probe);
    struct installer installer = installer_find(probe, &system);
    const char *fix = installer_command_for(probe, &installer, name);
    const char *package = installer_package_for(&installer, name);
    if (fix)
        return (struct cure){.why = "it is not installed", .fix = fix, .package = package};
    if (!installer.obstacle)
        return (struct cure){0};
    return (struct cure){.why = arena_format(&probe->arena,
                                             "it is missing, and no package can be added: %s",
                                             installer.obstacle),
                         .is_news = true,
                         .package = package};
}

static const struct need *need_with_version(const struct site *site, const char *name) {
    const struct toolchain *row = toolchains, *end = toolchains + COUNT_OF(toolchains);
    while (row < end && !text_among(name, row->programs))
        row++;
    if (row == end)
        return NULL;
    const struct project *project = projects_nearest(site->probe, &site->checkout);
    for (; project; project = project->next)
        for (const struct need *need = project->needs; need; need = need->next)
            if (text_is(need->program, row->needed) && requirement_shown(need->requirement))
                return need;
    return NULL;
}

struct cure cure_by_fitting_package(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    const struct need *need = need_with_version(site, name);
    struct cure cure = cure_by_system_package(probe, name);
    if (!need)
        return cure;
    const char *advice = runtime_advice(probe, need->program, need->requirement);
    if (advice && text_is(need->program, name))
        return (struct cure){.why = "it is not on PATH", .fix = advice, .is_installed = true};

    struct system system = system_find(probe);
    const char *offered = installer_version_of(&system, need->program);
    enum version_fit fit = version_fit(offered, need->requirement);
    if (fit == VERSION_FITS)
        return cure;
    const char *why = arena_format(&probe->arena, "%s; %s asks for %s %s",
                                   cure.why ? cure.why : "it is not on PATH", need->source,
                                   need->program, need->requirement);
    if (fit == VERSION_UNDECIDED)
        return (struct cure){.why = why, .fix = cure.fix, .is_news = true};
    return (struct cure){
        .why = arena_format(&probe->arena, "%s, but the system's package is %s", why, offered),
        .is_news = true};
}
