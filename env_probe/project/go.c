/* Go modules. */
#include "env_probe/project/project.h"

static void describe(struct project *project) {
    project->manager = "go";
    project->build.text = "go build ./...";
    project->test.text = "go test ./...";
    project_needs(project, "go");
}

const struct ecosystem go_ecosystem = {"go", "Go", "go.mod", describe, NULL};
