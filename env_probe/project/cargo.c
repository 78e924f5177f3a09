/* Rust, with Cargo. */
#include "env_probe/project/project.h"

#include "env_probe/parse/toml.h"

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct toml manifest =
        toml_parse(&probe->arena, span_of(checkout_read(probe, &project->checkout, "Cargo.toml")));
    bool has_members = toml_has(&manifest, "workspace.members");
    project->manager = "cargo";
    project->build.text = has_members ? "cargo build --workspace" : "cargo build";
    project->test.text = has_members ? "cargo test --workspace" : "cargo test";
    project_needs(project, "cargo");
}

const struct ecosystem cargo_ecosystem = {"cargo", "Rust", "Cargo.toml", describe, NULL};
