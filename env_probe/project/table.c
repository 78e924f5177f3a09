#include "env_probe/project/table.h"

/* clang-format off */
/* make comes last, as it counts only where none of the others has a test. */
#define ECOSYSTEMS(X) \
    X(python) \
    X(cargo) \
    X(go) \
    X(node) \
    X(bundler) \
    X(autotools) \
    X(cmake) \
    X(make)
/* clang-format on */

#define DECLARE(name) extern const struct ecosystem name##_ecosystem;
ECOSYSTEMS(DECLARE)

#define ROW(name) &name##_ecosystem,
const struct ecosystem *const ecosystems[] = {ECOSYSTEMS(ROW) NULL};
