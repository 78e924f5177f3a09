#include "env_probe/project/table.h"

/* clang-format off */
/*
 * Of two that can both test a folder, the earlier comes first. CMake and Meson build apart from the
 * sources, which autotools does not. make counts only where none of the others has a test.
 */
#define ECOSYSTEMS(X) \
    X(python) \
    X(cargo) \
    X(go) \
    X(maven) \
    X(gradle) \
    X(node) \
    X(bundler) \
    X(cmake) \
    X(meson) \
    X(autotools) \
    X(make)
/* clang-format on */

#define DECLARE(name) extern const struct ecosystem name##_ecosystem;
ECOSYSTEMS(DECLARE)

#define ROW(name) &name##_ecosystem,
const struct ecosystem *const ecosystems[] = {ECOSYSTEMS(ROW) NULL};

const struct ecosystem *ecosystem_of_kind(const char *kind) {
    const struct ecosystem *const *row = ecosystems;
    while (*row && !text_is((*row)->kind, kind))
        row++;
    return *row;
}
