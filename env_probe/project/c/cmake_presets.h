/* CMakePresets.json, as cmake-presets(7) describes it. */
#pragma once

#include "env_probe/project/project.h"

struct preset {
    const char *name; /* A plain word. NULL if there is no preset to use. */
    bool uses_ninja;
};

/*
 * The preset to configure with: one with a usual name, or else the first. Left out are those for
 * another system, compiler or toolchain file.
 */
struct preset cmake_preset_choose(const struct project *project);
