#include "env_probe/detect/system/container.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/variables.h"

/* A manager's name, as https://systemd.io/CONTAINER_INTERFACE has it announced. */
static const char *manager_named(struct probe *probe, const char *text) {
    struct span name = span_unquote(span_of(text ? text : ""));
    /* systemd counts WSL as a container; we report it apart. */
    if (name.length > 32 || !span_is_word(name, "-") || span_among_any_case(name, "wsl none"))
        return NULL;
    return span_lower(&probe->arena, name);
}

static const char *manager_in_file(struct probe *probe, const char *path) {
    const char *text = NULL;
    return file_text(probe->system, path, &text) == 0 ? manager_named(probe, text) : NULL;
}

/*
 * Kubernetes mounts its service account, and names the cgroup. The other markers are those of
 * systemd's CONTAINER_INTERFACE, of podman-run(1), of Docker's init layer and of OpenVZ's kernel.
 * /proc/1/environ is left alone: it holds secrets, and jaato's AppArmor profile audits the read.
 */
static const char *kind_from_markers(struct probe *probe, const char *variable) {
    const char *first_cgroups = NULL;
    (void)file_text(probe->system, "/proc/1/cgroup", &first_cgroups);
    if (file_exists(probe->system, "/run/secrets/kubernetes.io") ||
        file_exists(probe->system, "/var/run/secrets/kubernetes.io") ||
        strstr(first_cgroups, "/kubepods"))
        return "kubernetes";
    const char *announced = manager_in_file(probe, "/run/host/container-manager");
    if (!announced)
        announced = manager_in_file(probe, "/run/systemd/container");
    /* A person may have a variable of so plain a name for another purpose. */
    if (!announced && variable &&
        span_among_any_case(span_of(variable),
                            "oci docker podman lxc lxc-libvirt systemd-nspawn flatpak"))
        announced = variable;
    if (announced && strcmp(announced, "oci") != 0)
        return announced;
    if (file_exists(probe->system, "/run/.containerenv"))
        return "podman";
    if (file_exists(probe->system, "/.dockerenv"))
        return "docker";
    struct sys_file file;
    if (file_exists(probe->system, "/proc/vz") &&
        file_is_absent(file_stat(probe->system, "/proc/bc", &file)))
        return "openvz";
    return announced;
}

const char *container_kind(struct probe *probe) {
    if (probe->platform != SYS_LINUX)
        return NULL;
    if (variable_nonempty(probe, "KUBERNETES_SERVICE_HOST"))
        return "kubernetes";
    return kind_from_markers(probe, manager_named(probe, variable_get(probe, "container")));
}

int wsl_version(struct probe *probe) {
    if (probe->platform != SYS_LINUX)
        return 0;
    const char *release = NULL;
    (void)file_text(probe->system, "/proc/sys/kernel/osrelease", &release);
    if (strstr(release, "WSL2") || strstr(release, "microsoft"))
        return 2;
    return strstr(release, "Microsoft") ? 1 : 0;
}
