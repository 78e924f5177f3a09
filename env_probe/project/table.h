/* The ecosystems that we know, and the cheap way to tell which of them a folder may hold. */
#pragma once

#include "env_probe/project/project.h"

/* Ends in NULL. Where several can test a folder, the earlier one comes first. */
extern const struct ecosystem *const ecosystems[];
/* NULL if there is none. */
const struct ecosystem *ecosystem_of_kind(const char *kind);

/* The names in one link-free folder of a checkout, read once for all ecosystems. */
struct folder {
    const char *path;
    struct texts names; /* Sorted. */
    int error;          /* Why they are unknown, or 0. */
};

struct folder folder_read(struct probe *probe, const char *path);
/* Whether it has a file of one of the space-separated names. */
bool folder_has_file(struct probe *probe, const struct checkout *checkout,
                     const struct folder *folder, const char *names);
