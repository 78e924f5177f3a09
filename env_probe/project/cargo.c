/* Rust, with Cargo. */
#include "env_probe/project/commands.h"

#include "env_probe/parse/toml.h"

struct commands commands_for_cargo(struct probe *probe, const struct checkout *checkout) {
    if (!checkout_has_file(probe, checkout, "Cargo.toml"))
        return (struct commands){0};
    struct toml manifest =
        toml_parse(&probe->arena, span_of(checkout_read(probe, checkout, "Cargo.toml")));
    bool has_members = toml_has(&manifest, "workspace.members");
    return (struct commands){.kind = "cargo",
                             .build = has_members ? "cargo build --workspace" : "cargo build",
                             .test = has_members ? "cargo test --workspace" : "cargo test",
                             .programs = texts_split(&probe->arena, "cargo", ' '),
                             .managers = "cargo"};
}
