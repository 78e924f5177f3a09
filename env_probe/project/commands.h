/* The lines that set up, build and test a project on this machine. Nothing is run to find them. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

/*
 * Each line is typed in the project's directory, and is NULL if there is none or it is unknown.
 * `build` and `test` hold only our own words. `setup` may hold plain names from the project.
 */
struct commands {
    const char *kind; /* Such as "python". NULL if the folder holds no project that we know. */
    const char *setup, *build, *test;
    struct texts programs; /* Those that the lines need on PATH. */
    const char *managers;  /* The package managers that the lines use or replace; may be NULL. */
};

/* Where a folder is of several kinds, the first that can be tested here. */
struct commands commands_find(struct probe *probe, const struct checkout *checkout);

/* The rows of commands.c's table. Each gives no `kind` for a folder that is not of its kind. */
struct commands commands_for_python(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_node(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_cargo(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_go(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_autotools(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_cmake(struct probe *probe, const struct checkout *checkout);
struct commands commands_for_make(struct probe *probe, const struct checkout *checkout);
