#include "env_probe/detect/system/emulator.h"

#include "env_probe/base/text.h"
#include "env_probe/read/path.h"

const char *emulator_of(const char *program) {
    static const struct {
        const char *prefix, *name;
    } emulators[] = {
        {"qemu-", "qemu"},  {"buildkit-qemu-", "qemu"}, {".buildkit_qemu", "qemu"},
        {"box64", "box64"}, {"box86", "box86"},         {"rosetta", "rosetta"},
        {"FEX", "fex"},
    };
    for (size_t i = 0; program && i < COUNT_OF(emulators); i++)
        if (span_starts(span_of(path_base(program)), emulators[i].prefix))
            return emulators[i].name;
    return NULL;
}
