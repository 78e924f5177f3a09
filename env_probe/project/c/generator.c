#include "env_probe/project/c/generator.h"

#include <errno.h>
#include <string.h>

#include "env_probe/project/building.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

/* The tools record the path by which they were started, with its links. */
static bool is_own_source(const struct project *project, const char *source) {
    struct probe *probe = project->probe;
    const char *typed = NULL;
    return text_is(source, project->checkout.directory) ||
           (text_is(project->checkout.directory, probe->resolved_directory) &&
            command_directory(probe, &typed) == 0 && text_is(source, typed)) ||
           (source && probe->platform == SYS_WINDOWS);
}

static bool is_free(const struct project *project, const char *name) {
    const char *path = NULL;
    struct texts names = {0};
    int error = checkout_file(project->probe, &project->checkout, project->checkout.directory, name,
                              SYS_DIRECTORY, &path);
    if (error)
        return error == ENOENT;
    return file_list(project->probe->real, path, 1, &names) == 0 &&
           (!names.count || text_is(names.items[0], ".gitignore"));
}

const char *generator_folder(const struct project *project, source_reader *source_of) {
    static const char *const names[] = {"build", "_build", "builddir"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_free(project, names[i]) || is_own_source(project, source_of(project, names[i])))
            return names[i];
    return NULL;
}

const char *generator_arguments(struct arena *arena, const char *text, const char *call) {
    struct span line;
    for (struct span rest = span_of(text); span_next(&rest, '\n', &line);) {
        line = span_trim(line);
        if (!span_starts_any_case(line, call))
            continue;
        const char *open = line.start + strlen(call);
        open += strspn(open, " \t");
        if (*open == '(')
            return arena_copy(arena, open + 1, strcspn(open + 1, ")"));
    }
    return "";
}

const char *generator_find_top(struct project *project, const char *manifest, const char *call) {
    const struct texts *folders = &project->checkout.folders;
    for (size_t i = 0; i < folders->count; i++) {
        const char *text = building_read(project, folders->items[i], manifest);
        if (*generator_arguments(&project->probe->arena, text, call)) {
            project->checkout = checkout_at(project->probe, project->checkout, folders->items[i]);
            return text;
        }
    }
    return building_read(project, project->checkout.directory, manifest);
}
