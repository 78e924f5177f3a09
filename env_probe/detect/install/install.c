#include "env_probe/detect/install/install.h"

#include <errno.h>
#include <string.h>

#include "env_probe/parse/cgroup.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_LIST_FILES = 4096, MAX_MOUNTINFO = 1 << 20 };

/* By the ID or ID_LIKE of os-release. The first manager that is on PATH counts. */
static const struct distribution {
    const char *ids, *managers;
    bool has_own_names; /* It shares a manager with a family, but not the names of packages. */
} distributions[] = {
    {"debian ubuntu deepin openkylin", "apt apt-get", false},
    {"fedora rhel centos amzn ol rocky almalinux", "dnf microdnf yum", false},
    {"mageia openmandriva openeuler", "dnf microdnf yum", true},
    {"uos kylin", "apt dnf yum", false}, /* Each comes in a Debian and a Red Hat edition. */
    {"azurelinux mariner photon", "tdnf dnf", true},
    {"alpine", "apk", false},
    {"wolfi chainguard chimera", "apk", true},
    {"arch archarm artix manjaro", "pacman", false},
    {"suse opensuse sles opensuse-leap opensuse-tumbleweed", "zypper", false},
    {"nixos", "nix", true},
    {"guix", "guix", true},
    {"void", "xbps-install", true},
    {"gentoo", "emerge", true},
    {"openwrt", "apk opkg", true},
    {"solus", "eopkg", true},
    {"slackware", "slackpkg", true},
    {"altlinux", "apt-get", true},
    {"macos", "brew port", false},
    {"windows", "winget choco scoop", true},
};

/* For a distribution that we do not know. Those in one string come together, and count as one. */
static const char *const usual_managers[] = {
    "apt apt-get", "dnf microdnf tdnf yum", "apk",    "pacman",
    "zypper",      "xbps-install",          "emerge", "opkg",
    "eopkg",
};

enum user { ANY_USER, ONLY_ROOT, NOT_ROOT };

/* Only apt's row is run by a test. The others follow each manager's manual. */
static const struct manager {
    const char *names;
    const char *install; /* Asks no question, and takes names at its end. */
    enum user user;
    enum package_family family;
    struct {
        const char *folder, *mark; /* A list is a file in `folder` with `mark` in its name. */
        const char *fetch;         /* Runs first while there is no list. */
    } lists;
} managers[] = {
    /* clang-format off */
    {"apt apt-get", "apt-get install -y", ONLY_ROOT, PACKAGES_DEBIAN,
     {"/var/lib/apt/lists", "_Packages", "apt-get update"}},
    /* Arch does not support fetching the lists without upgrading. */
    {"pacman", "pacman -S --noconfirm", ONLY_ROOT, PACKAGES_ARCH,
     {"/var/lib/pacman/sync", ".db", "pacman -Syu --noconfirm"}},
    {"opkg", "opkg install", ONLY_ROOT, PACKAGES_UNKNOWN, {"/var/opkg-lists", "_", "opkg update"}},
    {"dnf", "dnf install -y", ONLY_ROOT, PACKAGES_RED_HAT, {0}},
    {"microdnf", "microdnf install -y", ONLY_ROOT, PACKAGES_RED_HAT, {0}},
    {"yum", "yum install -y", ONLY_ROOT, PACKAGES_RED_HAT, {0}},
    {"rpm-ostree", "rpm-ostree install -y --apply-live", ONLY_ROOT, PACKAGES_RED_HAT, {0}},
    {"tdnf", "tdnf install -y", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"apk", "apk add -U", ONLY_ROOT, PACKAGES_ALPINE, {0}},
    {"zypper", "zypper -n install", ONLY_ROOT, PACKAGES_SUSE, {0}},
    {"xbps-install", "xbps-install -Sy", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"emerge", "emerge", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"eopkg", "eopkg install -y", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"slackpkg", "slackpkg -batch=on -default_answer=y install", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"nix", "nix-env -f '<nixpkgs>' -iA", ANY_USER, PACKAGES_UNKNOWN, {0}},
    {"guix", "guix install", ANY_USER, PACKAGES_UNKNOWN, {0}},
    {"pkg", "pkg install -y", NOT_ROOT, PACKAGES_UNKNOWN, {0}},
    {"brew", "brew install", NOT_ROOT, PACKAGES_HOMEBREW, {0}},
    {"port", "port -N install", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"winget", "winget install", ANY_USER, PACKAGES_UNKNOWN, {0}},
    {"choco", "choco install -y", ONLY_ROOT, PACKAGES_UNKNOWN, {0}},
    {"scoop", "scoop install", ANY_USER, PACKAGES_UNKNOWN, {0}},
    /* clang-format on */
};

/* MSYS2's pacman belongs to the user who unpacked it, and comes with its lists. */
static const struct manager msys2_pacman = {
    "pacman", "pacman -S --noconfirm", ANY_USER, PACKAGES_UNKNOWN, {0}};

static const struct distribution *distribution_of(struct probe *probe,
                                                  const struct os_release *release) {
    const char *ids = arena_format(&probe->arena, "%s %s", release->id ? release->id : "",
                                   release->id_like ? release->id_like : "");
    struct span id;
    for (struct span rest = span_of(ids); span_next(&rest, ' ', &id);)
        for (size_t i = 0; i < COUNT_OF(distributions); i++)
            if (span_among_any_case(id, distributions[i].ids))
                return &distributions[i];
    return NULL;
}

static const char *only_manager_on_path(struct probe *probe) {
    /* Termux has no os-release. Its pkg wraps an apt that needs no root. */
    if (variable_nonempty(probe, "TERMUX_VERSION"))
        return search_path_first(probe, "pkg");
    const char *only = NULL;
    for (size_t i = 0; i < COUNT_OF(usual_managers); i++) {
        const char *name = search_path_first(probe, usual_managers[i]);
        if (name && only)
            return NULL;
        only = name ? name : only;
    }
    return only;
}

static const char *manager_name(struct probe *probe, const struct distribution *distribution) {
    if (!distribution)
        return only_manager_on_path(probe);
    /* OSTree makes this file when it boots a system. There dnf may exist, but cannot install. */
    bool is_ostree = strstr(distribution->managers, "dnf") &&
                     file_exists(probe->system, "/run/ostree-booted") &&
                     search_path_first(probe, "rpm-ostree");
    return is_ostree ? "rpm-ostree" : search_path_first(probe, distribution->managers);
}

static const struct manager *manager_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(managers); i++)
        if (text_among(name, managers[i].names))
            return &managers[i];
    return NULL;
}

/* A sysroot is often mounted read-only just for us, so there its own table of mounts decides. */
static bool is_read_only(struct probe *probe) {
    struct sys_mount mount;
    struct span mounts;
    if (!*probe->system.root)
        return file_mount(probe->system, "/usr", &mount) == 0 && mount.is_read_only;
    (void)file_start(probe->system, "/proc/self/mountinfo", MAX_MOUNTINFO, &mounts);
    return mounts.length < MAX_MOUNTINFO && mountinfo_is_read_only(mounts.start, "/usr");
}

/* Sets `as_root` or `obstacle` for a user who is not root. False if we could not look. */
static bool find_way_to_root(struct probe *probe, struct installer *installer) {
    if (probe->platform == SYS_WINDOWS) {
        installer->obstacle = "this process is not elevated";
        return true;
    }
    const char *name = "sudo", *path = NULL;
    int error = search_path_find(probe, name, &path);
    if (error == ENOENT)
        error = search_path_find(probe, name = "doas", &path);
    struct sys_mount mount;
    if (error == ENOENT)
        installer->obstacle = "not root, and no sudo";
    else if (error)
        return false;
    else if (sys_forbids_new_privileges())
        installer->obstacle = arena_format(&probe->arena, "no_new_privs blocks %s", name);
    else if (!*probe->system.root && file_mount(probe->system, path, &mount) == 0 &&
             mount.ignores_setuid)
        installer->obstacle = arena_format(&probe->arena, "a nosuid mount blocks %s", name);
    else /* With -n it fails at once where it would wait for a password. */
        installer->as_root = arena_format(&probe->arena, "%s -n ", name);
    installer->is_sudo_blocked = !error && installer->obstacle;
    return true;
}

/* Sets `lacks_lists`. False if we could not look. */
static bool find_lists(struct probe *probe, const struct manager *manager,
                       struct installer *installer) {
    if (!manager->lists.folder)
        return true;
    struct texts names;
    int error = file_list(probe->system, manager->lists.folder, MAX_LIST_FILES, &names);
    if (error && !file_is_absent(error))
        return false;
    installer->lacks_lists = true;
    for (size_t i = 0; i < names.count; i++)
        installer->lacks_lists &= !strstr(names.items[i], manager->lists.mark);
    return true;
}

/* Sets `command`, or else `obstacle`. */
static void find_command(struct probe *probe, const struct manager *manager,
                         struct installer *installer) {
    bool is_root = process_is_privileged();
    /* rpm-ostree exists to change a read-only /usr, and macOS's managers write elsewhere. */
    installer->is_read_only = manager->user == ONLY_ROOT && probe->platform == SYS_LINUX &&
                              strcmp(manager->names, "rpm-ostree") != 0 && is_read_only(probe);
    if (host_has_sandbox(probe))
        installer->obstacle = "the sandbox forbids it, unless the user approves";
    else if (installer->is_read_only)
        installer->obstacle = "the system is read-only";
    else if (manager->user == NOT_ROOT && is_root)
        installer->obstacle = arena_format(&probe->arena, "%s refuses root", installer->manager);
    else if (manager->user == ONLY_ROOT && !is_root && !find_way_to_root(probe, installer))
        return;
    if (installer->obstacle || !find_lists(probe, manager, installer))
        return;
    const char *as_root = installer->as_root;
    installer->command = arena_format(&probe->arena, "%s%s", as_root, manager->install);
    if (!installer->lacks_lists)
        return;
    installer->fetch_lists = arena_format(&probe->arena, "%s%s", as_root, manager->lists.fetch);
    /* Without the packages' names, the operator's rules cannot be asked about a joined line. */
    if (!probe->call.denies)
        installer->command =
            arena_format(&probe->arena, "%s && %s", installer->fetch_lists, installer->command);
}

struct installer installer_find(struct probe *probe, const struct system *system) {
    struct installer installer = {.as_root = "", .family = PACKAGES_UNKNOWN};
    /* MSYS2 has pacman, but Git Bash, which is built on it, does not. */
    installer.manager = system->msystem ? search_path_first(probe, "pacman") : NULL;
    if (installer.manager) {
        find_command(probe, &msys2_pacman, &installer);
        return installer;
    }
    const struct distribution *distribution = distribution_of(probe, &system->distro);
    if (distribution || !system->distro.id_like)
        installer.manager = manager_name(probe, distribution);
    const struct manager *manager = manager_named(installer.manager);
    if (!manager)
        return installer;
    if (distribution && !distribution->has_own_names)
        installer.family = manager->family;
    installer.is_enterprise =
        installer.family == PACKAGES_RED_HAT &&
        !span_is_any_case(span_of(system->distro.id ? system->distro.id : ""), "fedora");
    find_command(probe, manager, &installer);
    return installer;
}
