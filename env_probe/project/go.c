/* Go modules. */
#include "env_probe/project/commands.h"

struct commands commands_for_go(struct probe *probe, const struct checkout *checkout) {
    if (!checkout_has_file(probe, checkout, "go.mod"))
        return (struct commands){0};
    return (struct commands){.kind = "go",
                             .build = "go build ./...",
                             .test = "go test ./...",
                             .programs = texts_split(&probe->arena, "go", ' '),
                             .managers = "go"};
}
