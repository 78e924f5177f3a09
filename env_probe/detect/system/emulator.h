#pragma once

/* The name of the user-mode emulator that a program's path shows, or NULL. */
const char *emulator_of(const char *program);
