#include "env_probe/detect/system/system.h"

#include "env_probe/detect/system/msys2.h"
#include "env_probe/read/files.h"
#include "env_probe/read/variables.h"

static const struct {
    const char *type, *name, *friendly_name;
} systems[] = {
    [SYS_LINUX] = {"linux", "Linux", "Linux"},
    [SYS_DARWIN] = {"darwin", "Darwin", "macOS"},
    [SYS_WINDOWS] = {"windows", "Windows", "Windows"},
};

/* Newest first. The releases are spelled as Python's platform.release() spells them. */
static const struct {
    uint32_t first_build;
    const char *workstation, *server_year, *server_release;
} windows_versions[] = {
    {26100, "11", "2025", "2025Server"},      {22000, "11", NULL, "2022Server"},
    {20348, "10", "2022", "2022Server"},      {17763, "10", "2019", "2019Server"},
    {14393, "10", "2016", "2016Server"},      {10240, "10", NULL, "2016Server"},
    {9600, "8.1", "2012 R2", "2012ServerR2"}, {9200, "8", "2012", "2012Server"},
    {7600, "7", "2008 R2", "2008ServerR2"},
};

static struct os_release linux_release(struct probe *probe) {
    const char *text = NULL;
    if (file_is_absent(file_text(probe->system, "/etc/os-release", &text)))
        (void)file_text(probe->system, "/usr/lib/os-release", &text);
    return os_release_parse(&probe->arena, text);
}

static struct os_release macos_release(struct probe *probe, const struct sys_kernel *kernel) {
    struct os_release release = {.id = "macos", .name = "macOS"};
    struct span version = span_of(kernel->product_version);
    /* A host built with an older SDK is told 10.16 from macOS 11 on, and 16.0 from macOS 26 on. */
    if (version.length && !span_starts(version, "10.16") && !span_starts(version, "16.")) {
        release.version_id = span_copy(&probe->arena, version);
        release.name = arena_format(&probe->arena, "macOS %s", kernel->product_version);
    }
    return release;
}

static struct os_release windows_release(struct probe *probe, struct sys_kernel *kernel) {
    struct os_release release = {.id = "windows", .name = "Windows"};
    release.version_id =
        arena_format(&probe->arena, "%u.%u.%u", kernel->major, kernel->minor, kernel->build);
    text_copy(kernel->release, sizeof kernel->release, release.version_id);
    for (size_t i = 0; i < COUNT_OF(windows_versions); i++) {
        if (kernel->build < windows_versions[i].first_build)
            continue;
        /* Between the long-term releases came servers that have no year in their name. */
        bool is_long_term =
            kernel->build == windows_versions[i].first_build || kernel->build < 10240;
        const char *year = is_long_term ? windows_versions[i].server_year : NULL;
        const char *number = windows_versions[i].workstation;
        text_copy(kernel->release, sizeof kernel->release,
                  kernel->server ? windows_versions[i].server_release : number);
        release.name = !kernel->server ? arena_format(&probe->arena, "Windows %s", number)
                       : year          ? arena_format(&probe->arena, "Windows Server %s", year)
                                       : "Windows Server";
        break;
    }
    return release;
}

struct system system_find(struct probe *probe) {
    struct system system = {
        .type = systems[probe->platform].type,
        .name = systems[probe->platform].name,
        .friendly_name = systems[probe->platform].friendly_name,
    };
    struct sys_kernel kernel;
    bool known = sys_kernel(&kernel) == 0;
    if (probe->platform == SYS_LINUX)
        system.distro = linux_release(probe);
    else if (known && probe->platform == SYS_DARWIN)
        system.distro = macos_release(probe, &kernel);
    else if (known)
        system.distro = windows_release(probe, &kernel);
    if (known)
        system.release = span_copy(&probe->arena, span_of(kernel.release));
    if (msys2_active(probe)) {
        const char *msystem = variable_get(probe, "MSYSTEM");
        system.msystem = msystem ? msystem : "";
        system.friendly_name = arena_format(&probe->arena, "Windows (MSYS2/%s)", system.msystem);
    }
    return system;
}
