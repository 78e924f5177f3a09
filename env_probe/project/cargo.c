/* Cargo. The rules are those of the Cargo Book's chapters on workspaces and on `rust-version`. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/program/selection.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/parse/setting.h"
#include "env_probe/parse/toml.h"
#include "env_probe/project/ignored.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

static const char signs_of_old_rust[] =
    "requires rustc|is not supported by the following|version of Cargo|edition2024|edition2021|"
    "requires `-Znext-lockfile-bump`|E0658";
static const char ways_to_another_rust[] = "cargo +|RUSTUP_TOOLCHAIN=|PATH=|bin/cargo ";

/* The oldest Rust that will do, and the file that says so. */
struct minimum {
    const char *version, *source;
};

static struct toml manifest_in(const struct project *project, const char *folder) {
    return toml_parse(&project->probe->arena,
                      span_of(building_read(project, folder, "Cargo.toml")));
}

static bool excludes(const struct project *project, const char *root, const struct toml *manifest) {
    struct probe *probe = project->probe;
    const char *way = path_between(probe, root, project->checkout.directory);
    struct texts members = toml_values(&probe->arena, manifest, "workspace.members");
    struct texts excluded = toml_values(&probe->arena, manifest, "workspace.exclude");
    for (size_t i = 0; i < excluded.count; i++) {
        struct span folder = span_of(excluded.items[i]);
        folder = span_from(folder, span_starts(folder, "./") ? strlen("./") : 0);
        folder.length -= span_ends(folder, "/");
        if (span_starts(span_of(way), span_copy(&probe->arena, folder)) &&
            (!way[folder.length] || way[folder.length] == '/'))
            return !texts_has(&members, way);
    }
    return false;
}

/* Sets the project's workspace, if it has one, and returns the manifest of its root. */
static struct toml find_workspace(struct project *project, const struct toml *own) {
    const struct texts *folders = &project->checkout.folders;
    for (size_t i = 0; i < folders->count; i++) {
        struct toml manifest = i ? manifest_in(project, folders->items[i]) : *own;
        if (toml_has(&manifest, "workspace") &&
            !(i && excludes(project, folders->items[i], &manifest))) {
            project->workspace = folders->items[i];
            return manifest;
        }
    }
    return *own;
}

/* A value of [package], which may be the workspace's. A root without a package has only those. */
static const char *package_value(struct arena *arena, const struct toml *own,
                                 const struct toml *root, const char *name) {
    bool inherits = !toml_has(own, "package") ||
                    toml_has(own, arena_format(arena, "package.%s.workspace", name));
    return inherits ? toml_value(root, arena_format(arena, "workspace.package.%s", name))
                    : toml_value(own, arena_format(arena, "package.%s", name));
}

static void raise_to(struct minimum *minimum, const char *version, const char *source) {
    if (version && text_is_digit(*version) && requirement_shown(version) &&
        (!minimum->version || version_compare(version, minimum->version) > 0))
        *minimum = (struct minimum){version, source};
}

static const char *first_rust_of_edition(const char *edition) {
    return text_is(edition, "2024") ? "1.85" : text_is(edition, "2021") ? "1.56" : NULL;
}

/* Only the head of a lock file names its format, so the rest is not read. */
static const char *first_rust_of_lock(struct probe *probe, const char *path) {
    enum { HEAD = 256 };
    struct span head;
    (void)file_start(probe->real, path, HEAD, &head);
    return span_is(setting_in(span_copy(&probe->arena, head), "version"), "4") ? "1.78" : NULL;
}

/* What the nearest toolchain file selects. */
struct toolchain {
    const char *channel; /* NULL if there is none, or if it is no plain name. */
    const char *file, *folder;
};

static struct toolchain pinned_toolchain(const struct project *project) {
    static const char *const files[] = {"rust-toolchain", "rust-toolchain.toml"};
    const struct texts *folders = &project->checkout.folders;
    struct arena *arena = &project->probe->arena;
    for (size_t i = 0; i < folders->count; i++)
        for (size_t j = 0; j < COUNT_OF(files); j++) {
            const char *text = building_read(project, folders->items[i], files[j]);
            if (!*text)
                continue;
            struct span channel = pin_word(pin_in_rust_toolchain(arena, text));
            return (struct toolchain){channel.length ? span_copy(arena, channel) : NULL, files[j],
                                      folders->items[i]};
        }
    return (struct toolchain){0};
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const char *directory = project->checkout.directory;
    struct toml own = manifest_in(project, directory);
    struct toml root = find_workspace(project, &own);
    struct checkout at_root =
        checkout_at(probe, project->checkout, project->workspace ? project->workspace : directory);
    const char *lock = NULL;
    bool has_lock =
        checkout_file(probe, &at_root, at_root.directory, "Cargo.lock", SYS_REGULAR, &lock) == 0;
    /* A lock file that git ignores is only a cache, which cargo may renew. */
    bool is_locked =
        has_lock && !(at_root.repository.root && git_ignores(probe, &at_root, "Cargo.lock"));
    bool takes_all =
        toml_value(&own, "workspace.members") && !toml_has(&own, "workspace.default-members");
    const char *options =
        arena_format(arena, "%s%s", takes_all ? " --workspace" : "", is_locked ? " --locked" : "");
    project->manager = "cargo";
    project->build.text = arena_format(arena, "cargo build%s", options);
    project->test.text = arena_format(arena, "cargo test%s", options);
    project->add.text = toml_has(&own, "package") ? "cargo add" : NULL;

    struct minimum minimum = {0};
    raise_to(&minimum, package_value(arena, &own, &root, "rust-version"), "Cargo.toml");
    raise_to(&minimum, first_rust_of_edition(package_value(arena, &own, &root, "edition")),
             "Cargo.toml's edition");
    raise_to(&minimum, has_lock ? first_rust_of_lock(probe, lock) : NULL, "Cargo.lock's format");
    struct toolchain pin = pinned_toolchain(project);
    raise_to(&minimum, pin.channel, pin.file);
    project_needs_version(project, "cargo",
                          minimum.version ? arena_format(arena, ">=%s", minimum.version) : NULL,
                          minimum.source);
    if (probe->platform == SYS_LINUX)
        project_needs(project, "cc"); /* rustc links with it. */
}

/* How to use another of rustup's toolchains that is here, or NULL. */
static const char *other_toolchain(struct probe *probe, const char *requirement) {
    const char *rustc = runtime_that_fits(probe, "rustc", requirement).path;
    const char *folder = path_parent(probe, path_parent(probe, rustc));
    return folder ? arena_format(&probe->arena, "use `cargo +%s`", path_base(folder)) : NULL;
}

static void report_absent_toolchain(struct project *project, struct toolchain pin) {
    struct probe *probe = project->probe;
    bool may_download = building_may_download(probe);
    if (may_download && !text_is(variable_get(probe, "RUSTUP_AUTO_INSTALL"), "0"))
        return; /* rustup then fetches it unasked. */
    const char *install = arena_format(&probe->arena, "rustup toolchain install %s", pin.channel);
    project_report(
        project,
        (struct problem){
            .kind = "missing_toolchain",
            .cause = arena_format(&probe->arena, "%s asks for Rust %s, which rustup does not have",
                                  pin.file, pin.channel),
            .fix.text = may_download ? install : NULL,
            /* No release stands in for a nightly. */
            .advice = text_is_digit(*pin.channel)
                          ? other_toolchain(probe, project->needs->requirement)
                          : NULL,
            .signs = texts_split(&probe->arena, "could not download|could not create", '|'),
            .programs = "cargo rustc",
        });
}

static void report_if_old(struct project *project, const struct program *rustc) {
    struct probe *probe = project->probe;
    const struct need *need = project->needs;
    if (!runtime_report_if_old(project, (struct runtime_check){.program = "rustc",
                                                               .requirement = need->requirement,
                                                               .source = need->source,
                                                               .signs = signs_of_old_rust}) ||
        !project->problems)
        return;
    project->problems->unless = texts_split(&probe->arena, ways_to_another_rust, '|');
    if (!rustc->is_shim)
        return;
    const char *wanted = need->requirement + strlen(">=");
    project->problems->advice = other_toolchain(probe, need->requirement);
    if (!project->problems->advice && building_may_download(probe))
        project->problems->advice =
            arena_format(&probe->arena, "run `rustup toolchain install %s`, then use `cargo +%s`",
                         wanted, wanted);
}

static void examine(struct project *project) {
    struct probe *probe = project->probe;
    struct program rustc = program_find(probe, "rustc");
    struct toolchain pin = pinned_toolchain(project);
    if (!project->needs)
        return;
    if (!rustc.is_shim || !pin.file || variable_nonempty(probe, "RUSTUP_TOOLCHAIN")) {
        report_if_old(project, &rustc);
        return;
    }
    /* What is known of the shim holds where commands run, which may be outside the pin's reach. */
    const char *start = selection_start(probe);
    if (pin.channel && start && path_is_within(start, pin.folder) && rustc.warning && !rustc.target)
        report_absent_toolchain(project, pin);
}

const struct ecosystem cargo_ecosystem = {"cargo", "Rust", "Cargo.toml", describe, examine};
