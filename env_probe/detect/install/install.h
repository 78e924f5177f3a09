/* How system packages are installed here. */
#pragma once

#include "env_probe/detect/system/system.h"

/* Distributions that name their packages alike. */
enum package_family {
    PACKAGES_DEBIAN,
    PACKAGES_RED_HAT,
    PACKAGES_ALPINE,
    PACKAGES_ARCH,
    PACKAGES_SUSE,
    PACKAGES_HOMEBREW,
    PACKAGES_UNKNOWN,
};

/* `command` and `obstacle` are both NULL if there is no manager, or if we could not look. */
struct installer {
    const char *manager;  /* The distribution's own, if it is on PATH; else NULL. */
    const char *command;  /* What this user types now, before a space and the packages' names. */
    const char *obstacle; /* Why no command can work, such as "the system is read-only". */

    /* The parts that these are made of. */
    const char *as_root;     /* "sudo -n " or "doas -n " if the command needs that; else "". */
    bool is_sudo_blocked;    /* It is there, but the kernel will not let it become root. */
    bool is_read_only;       /* Not even root can install. */
    bool lacks_lists;        /* The manager has not fetched its lists of packages yet. */
    const char *fetch_lists; /* Then the command that does. */
    enum package_family family;
    bool is_enterprise; /* RHEL or its like, which has only some of Fedora's packages. */
};

struct installer installer_find(struct probe *probe, const struct system *system);

/* Whether some distribution's package is known to hold a program, a header or a library. */
bool installer_knows(const char *name);
/* The name of that package here, or NULL. */
const char *installer_package_for(const struct installer *installer, const char *program);
/* The whole command that installs one. NULL if we know no package, or no command works. */
const char *installer_command_for(struct probe *probe, const struct installer *installer,
                                  const char *program);
/* The version that this package would give, such as "1.19" for go; NULL if it is unknown. */
const char *installer_version_of(const struct system *system, const char *program);
