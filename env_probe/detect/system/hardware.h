/* The processor, and which binaries run on it. */
#pragma once

#include "env_probe/detect/system/userland.h"

struct hardware {
    const char *machine, *processor, *normalized;
    const char *emulator, *native; /* NULL unless the process is emulated. */
    struct userland userland;
};

int hardware_find(struct probe *probe, struct hardware *hardware);
/* The level of the x86-64 psABI that binaries may assume, or NULL for other hardware. */
const char *hardware_level(struct probe *probe, const struct hardware *hardware);
