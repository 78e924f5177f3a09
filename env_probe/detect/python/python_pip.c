/* pip's own rules, from its manual's page "Configuration" and from PEP 668. */
#include "env_probe/detect/python/python_install.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/ini.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

struct config {
    struct probe *probe;
    const char *command;
    struct texts files; /* Their texts. A later one outranks an earlier one. */
    bool is_unread;
};

/* Returns whether the file exists. */
static bool add_file(struct config *config, const char *folder, const char *name) {
    struct probe *probe = config->probe;
    const char *path = path_in(probe, folder, name);
    struct span text;
    int error = path_is_absolute(path) ? python_read(probe->system, path, &text) : EINVAL;
    config->is_unread |= error && !file_is_absent(error);
    if (!error)
        texts_add(&probe->arena, &config->files, text.start);
    return !error;
}

static void add_user_files(struct config *config) {
    struct probe *probe = config->probe;
    const char *home = NULL;
    const char *folder = variable_nonempty(probe, "XDG_CONFIG_HOME");
    int error = python_home_folder(probe, &home);
    config->is_unread |= error && !file_is_absent(error);
    if (!error) {
        add_file(config, home, ".pip/pip.conf");
        add_file(config, home, "Library/Application Support/pip/pip.conf");
    }
    if (folder || !error)
        add_file(config, folder ? folder : path_in(probe, home, ".config"), "pip/pip.conf");
}

static void read_config(struct config *config, const struct python *python) {
    struct probe *probe = config->probe;
    const char *chosen = variable_nonempty(probe, "PIP_CONFIG_FILE");
    if (chosen && strcmp(chosen, "/dev/null") == 0)
        return;
    const char *listed = variable_nonempty(probe, "XDG_CONFIG_DIRS");
    struct texts folders = texts_split(&probe->arena, listed ? listed : "/etc/xdg", ':');
    for (size_t i = 0; i < folders.count; i++)
        add_file(config, folders.items[i], "pip/pip.conf");
    add_file(config, "/etc", "pip.conf");
    if (probe->platform == SYS_DARWIN)
        add_file(config, "/Library/Application Support", "pip/pip.conf");
    if (!chosen || !file_exists(probe->system, chosen))
        add_user_files(config);
    add_file(config, python->prefix, "pip.conf");
    if (chosen)
        add_file(config, "", chosen);
}

/* A variable outranks the command's own section, and that outranks [global]. */
static struct span option(const struct config *config, const char *key, const char *variable) {
    const char *set = variable_nonempty(config->probe, variable);
    struct span value = set ? span_of(set) : (struct span){0};
    const char *sections[] = {config->command, "global"};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        for (size_t file = config->files.count; file-- && !value.start;)
            value = ini_value(span_of(config->files.items[file]), sections[i], key);
    return value;
}

static bool is_on(struct span value) {
    return span_among_any_case(value, "1 y yes t true on");
}

static int find_marker(const struct python *python) {
    struct sys_file file;
    if (python->kind == PYTHON_VENV)
        return ENOENT;
    if (python->kind == PYTHON_UNKNOWN)
        return EINVAL;
    const char *marker = path_in(python->tree.probe, python->library, "EXTERNALLY-MANAGED");
    int error = file_stat(python->tree, marker, &file);
    return error || file.kind == SYS_REGULAR ? error : ENOENT;
}

enum pip_refusal pip_refusal_of(const struct python *python, const char *command) {
    struct config config = {.probe = python->tree.probe, .command = command};
    int error = find_marker(python);
    if (error && !file_is_absent(error))
        return PIP_MAY_REFUSE;
    if (python->kind == PYTHON_VENV || (error && config.probe->platform == SYS_WINDOWS))
        return PIP_ACCEPTS;
    read_config(&config, python);
    if (config.is_unread || option(&config, "python", "PIP_PYTHON").start)
        return PIP_MAY_REFUSE;
    if (is_on(option(&config, "require-virtualenv", "PIP_REQUIRE_VIRTUALENV")))
        return PIP_REQUIRES_VENV;
    bool is_overridden =
        is_on(option(&config, "break-system-packages", "PIP_BREAK_SYSTEM_PACKAGES")) ||
        option(&config, "target", "PIP_TARGET").start ||
        option(&config, "prefix", "PIP_PREFIX").start || option(&config, "root", "PIP_ROOT").start;
    return error || is_overridden ? PIP_ACCEPTS : PIP_EXTERNALLY_MANAGED;
}
