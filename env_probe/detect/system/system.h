/* The operating system and its distribution. */
#pragma once

#include "env_probe/parse/os_release.h"
#include "env_probe/read/probe.h"

struct system {
    const char *type, *name, *friendly_name;
    const char *release; /* The kernel's, or NULL. */
    const char *msystem; /* NULL outside MSYS2. */
    struct os_release distro;
};

struct system system_find(struct probe *probe);
