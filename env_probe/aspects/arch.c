#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/system/hardware.h"

json_t *aspect_arch(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct hardware hardware;
    int error = hardware_find(probe, &hardware);
    if (error)
        return answer_error(probe, "Run uname -m.", "The architecture is unknown: %s",
                            text_of_error(error));
    json_t *answer = json_object();
    json_t *libc = json_object();
    put_text(probe, answer, "machine", hardware.machine);
    put_text(probe, answer, "processor", hardware.processor);
    put_text(probe, answer, "normalized", hardware.normalized);
    put_text(probe, answer, "target", hardware.userland.target);
    put_text(probe, libc, "name", hardware.userland.libc);
    put_text(probe, libc, "version", userland_libc_version(probe, &hardware.userland));
    put_if_any(probe, answer, "libc", libc);
    put_text(probe, answer, "level", hardware_level(probe, &hardware));
    put_text(probe, answer, "emulated", hardware.emulator);
    put_text(probe, answer, "native", hardware.native);
    if (hardware.userland.needs_static)
        probe_note(probe, "a downloaded build must be static: dynamic ones do not start here");
    return answer;
}
