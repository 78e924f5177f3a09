/* The versions of languages that a project asks for. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

enum { PINNED_LANGUAGES = 5 };

struct pins {
    struct pin {
        const char *language;
        const char *version; /* One short word, or NULL if there is no pin. */
    } items[PINNED_LANGUAGES];
};

/* For each language the nearest folder wins. Notes each pin that PATH does not meet. */
struct pins pins_find(struct probe *probe, const struct checkout *checkout);
