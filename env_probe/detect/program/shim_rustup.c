/* rustup's proxies. The rules are those of https://rust-lang.github.io/rustup/overrides.html. */
#include "env_probe/detect/program/shim_kinds.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/selection.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/toml.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

/* The links that rustup 1.29 installs. */
static const char proxies[] = "cargo cargo-clippy cargo-fmt cargo-miri clippy-driver rls "
                              "rust-analyzer rust-gdb rust-gdbgui rust-lldb rustc rustdoc rustfmt";

static const struct behind unknown = {0};

struct rustup {
    struct probe *probe;
    const char *home;
    struct toml settings;
    const char *toolchain; /* "" if none is selected. */
    bool may_add_components;
};

/* A proxy is a symbolic or a hard link to the rustup beside it. */
static bool is_proxy(struct probe *probe, const char *path) {
    struct sys_file file;
    struct sys_file rustup;
    const char *folder =
        file_resolve(probe->system, path, &path) == 0 ? path_parent(probe, path) : NULL;
    return folder && file_stat(probe->system, path_in(probe, folder, "rustup"), &rustup) == 0 &&
           file_stat(probe->system, path, &file) == 0 && file.inode == rustup.inode &&
           file.device == rustup.device;
}

/* The folder that a variable names, else its default in the user's home; or NULL. */
static const char *home_of(struct probe *probe, const char *variable, const char *name) {
    const char *folder = variable_nonempty(probe, variable);
    const char *home = variable_nonempty(probe, "HOME");
    if (!folder && home)
        folder = path_in(probe, home, name);
    return folder && path_is_absolute(folder) ? folder : NULL;
}

static struct span setting_of(const struct rustup *rustup, const char *key) {
    const char *value = toml_value(&rustup->settings, key);
    return span_of(value ? value : "");
}

/* What `rustup override` or a toolchain file selects in one folder; ENOENT if neither does. */
static int select_in(struct rustup *rustup, const char *folder) {
    struct probe *probe = rustup->probe;
    const char *text = "";
    /* A key may have these as escapes, which the TOML reader does not undo. */
    if (strpbrk(folder, "\"'\\\n"))
        return EINVAL;
    struct span name = setting_of(rustup, arena_format(&probe->arena, "overrides.%s", folder));
    if (!name.length) {
        int error = selection_read(probe, folder, "rust-toolchain", &text);
        if (error == ENOENT)
            error = selection_read(probe, folder, "rust-toolchain.toml", &text);
        if (error)
            return error;
        name = pin_in_rust_toolchain(&probe->arena, text);
    }
    rustup->toolchain = span_copy(&probe->arena, name);
    rustup->may_add_components = strstr(text, "components");
    return name.length ? 0 : EINVAL;
}

/* Returns false if we cannot tell. */
static bool select_toolchain(struct rustup *rustup) {
    struct probe *probe = rustup->probe;
    rustup->toolchain = variable_nonempty(probe, "RUSTUP_TOOLCHAIN");
    if (rustup->toolchain)
        return true;
    const char *folder = selection_start(probe);
    int error = folder ? ENOENT : EIO;
    for (; folder && error == ENOENT; folder = path_parent(probe, folder))
        error = select_in(rustup, folder);
    if (error != ENOENT)
        return !error;
    rustup->toolchain = span_copy(&probe->arena, setting_of(rustup, "default_toolchain"));
    return *rustup->toolchain || shim_lacks(probe, "/etc/rustup", "settings.toml");
}

/* What rustup adds to a name such as "stable". A wrong guess only leaves the toolchain unknown. */
static const char *host_triple(const struct rustup *rustup) {
    struct probe *probe = rustup->probe;
    struct span set = setting_of(rustup, "default_host_triple");
    struct sys_kernel kernel = {0};
    struct elf shell;
    if (set.length)
        return span_copy(&probe->arena, set);
    (void)sys_kernel(&kernel);
    (void)binary_header(probe->system, "/bin/sh", &shell);
    const char *linux_system =
        strstr(shell.interpreter, "musl") ? "unknown-linux-musl" : "unknown-linux-gnu";
    return arena_format(&probe->arena, "%s-%s",
                        strcmp(kernel.machine, "arm64") == 0 ? "aarch64" : kernel.machine,
                        probe->platform == SYS_DARWIN ? "apple-darwin" : linux_system);
}

/*
 * Where a toolchain lacks a program, rustup tries a toolchain with cargo, cargo's folder or PATH.
 */
static bool has_fallback(struct probe *probe, const char *name) {
    const char *cargo = home_of(probe, "CARGO_HOME", ".cargo");
    const char *path = arena_format(&probe->arena, "bin/%s", name);
    if (strcmp(name, "cargo") == 0 ||
        (!shim_lacks(probe, cargo, path) && !is_proxy(probe, path_in(probe, cargo, path))))
        return true;
    struct path_search search = search_path_start(probe, name);
    int error = 0;
    while ((error = search_path_next(&search, &path)) == 0 && is_proxy(probe, path))
        continue;
    return error != ENOENT;
}

static struct behind try_toolchain(const struct rustup *rustup, const char *name) {
    struct probe *probe = rustup->probe;
    const char *folder =
        arena_format(&probe->arena, "%s/toolchains/%s", rustup->home, rustup->toolchain);
    if (shim_lacks(probe, folder, ""))
        folder = arena_format(&probe->arena, "%s-%s", folder, host_triple(rustup));
    if (shim_lacks(probe, folder, ""))
        return (struct behind){.warning =
                                   "rustup may have to download the toolchain for this folder"};
    struct behind behind =
        shim_try_file(probe, arena_format(&probe->arena, "%s/bin/%s", folder, name),
                      "the toolchain that rustup selects here does not have it");
    return behind.fault && (rustup->may_add_components || has_fallback(probe, name)) ? unknown
                                                                                     : behind;
}

struct behind behind_rustup(struct probe *probe, const char *path) {
    const char *name = path_base(path);
    if (!text_among(name, proxies) || !is_proxy(probe, path))
        return (struct behind){.target = path};
    struct rustup rustup = {.probe = probe, .home = home_of(probe, "RUSTUP_HOME", ".rustup")};
    const char *text = "";
    int error = rustup.home ? selection_setting(probe, rustup.home, "settings.toml", &text) : EIO;
    rustup.settings = toml_parse(&probe->arena, span_of(text));
    if ((error && error != ENOENT) || rustup.settings.is_malformed || !select_toolchain(&rustup))
        return unknown;
    if (!*rustup.toolchain)
        return (struct behind){.fault = "rustup has no default toolchain"};
    return shim_is_safe_version(rustup.toolchain) ? try_toolchain(&rustup, name) : unknown;
}
