/* The versions of languages that a project asks for. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

enum { PINNED_LANGUAGES = 5 };

struct pin {
    const char *language;
    const char *version; /* One short word, or NULL if there is no pin. */
    const char *file;    /* Such as ".nvmrc". */
};

struct pins {
    struct pin items[PINNED_LANGUAGES];
};

/* The pin of "node", "python", "rust", "go" or "ruby". None if the file lets several versions do.
 */
struct pin pin_of(struct probe *probe, const struct checkout *checkout, const char *language);

/* For each language the nearest folder wins. Notes each pin that PATH does not meet. */
struct pins pins_find(struct probe *probe, const struct checkout *checkout);
