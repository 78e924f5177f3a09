#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/install/install.h"
#include "env_probe/detect/system/container.h"
#include "env_probe/read/process.h"

static json_t *describe_distro(struct probe *probe, const struct os_release *release) {
    struct texts like = texts_split(&probe->arena, release->id_like ? release->id_like : "", ' ');
    json_t *distro = json_object();
    put_text(probe, distro, "id", release->id);
    put_text(probe, distro, "version", release->version_id);
    put_text(probe, distro, "name", release->pretty_name ? release->pretty_name : release->name);
    put_if_any(probe, distro, "like", answer_texts(probe, &like));
    return distro;
}

json_t *aspect_os(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct system system = system_find(probe);
    json_t *os = json_object();
    put_text(probe, os, "type", system.type);
    put_text(probe, os, "name", system.name);
    put_text_or_null(probe, os, "release", system.release);
    put_text(probe, os, "friendly_name", system.friendly_name);
    put_if_true(probe, os, "msys2", system.msystem);
    put_text(probe, os, "msystem", system.msystem);
    put_if_any(probe, os, "distro", describe_distro(probe, &system.distro));
    struct installer installer = installer_find(probe, &system);
    put_text(probe, os, "package_manager", installer.manager);
    put_text(probe, os, "install", installer.command);
    if (installer.obstacle)
        probe_note(probe, "cannot install: %s", installer.obstacle);
    if (text_is(installer.manager, "winget"))
        probe_note(probe, "winget may ask to accept a source's terms, which is for the user to do");
    put_text(probe, os, "container", container_kind(probe));
    int wsl = wsl_version(probe);
    if (wsl)
        put(probe, os, "wsl", json_integer(wsl));
    put_if_true(probe, os, "root", process_is_privileged());
    return os;
}
