/* The versions of toolchains in the distributions' own packages. */
#include "env_probe/detect/install/install.h"

enum { RELEASES = 4 };

static const struct release {
    const char *id, *version_id;
} releases[RELEASES] = {
    {"debian", "12"}, {"debian", "13"}, {"ubuntu", "22.04"}, {"ubuntu", "24.04"}};

/*
 * Each is of the package that install_packages.c names, in the numbers that updates leave alone.
 * test_packages.py checks the column of the Debian that it runs on. No test checks Ubuntu's.
 */
static const struct shipped {
    const char *programs;
    const char *versions[RELEASES];
} shipped[] = {
    {"go gofmt", {"1.19", "1.24", "1.18", "1.22"}},
    {"cargo rustc", {"1.63", "1.85", "1.75", "1.75"}},
    {"java javac jar", {"17", "21", "11", "21"}},
    {"mvn", {"3.8.7", "3.9.9", "3.6.3", "3.8.7"}},
    {"cmake ctest", {"3.25", "3.31", "3.22", "3.28"}},
    {"meson", {"1.0", "1.7", "0.61", "1.3"}},
    {"node", {"18", "20", "12", "18"}},
    {"python3", {"3.11", "3.13", "3.10", "3.12"}},
    {"ruby", {"3.1", "3.3", "3.0", "3.2"}},
};

const char *installer_version_of(const struct system *system, const char *program) {
    for (size_t column = 0; column < RELEASES; column++) {
        if (!text_is(system->distro.id, releases[column].id) ||
            !text_is(system->distro.version_id, releases[column].version_id))
            continue;
        for (size_t i = 0; i < COUNT_OF(shipped); i++)
            if (text_among(program, shipped[i].programs))
                return shipped[i].versions[column];
    }
    return NULL;
}
