#include "env_probe/aspects/table.h"

#include <string.h>

#include "env_probe/aspects/answer.h"
#include "env_probe/cure/cure.h"
#include "env_probe/read/search_path.h"

enum { MAX_FIXES = 16 };

/* Their installers put them in folders of their own. */
static const char often_off_path[] = "uv node npm pnpm yarn cargo go java";
static const char usual_commands[] =
    "python python3 pip uv node npm pnpm yarn cargo go java perl gcc clang make cmake "
    "git gh docker podman kubectl curl wget ssh rsync bash sudo jq rg fd "
    "sed awk grep find xargs tar gzip zip unzip diff patch file "
    "date stat readlink timeout sha256sum hexdump xxd od ps pkill lsof ss netstat";

/* A name such as "git status" is a command line, and calling it missing would mislead. */
static struct program look_up(struct probe *probe, const char *name) {
    struct program program = program_find(probe, name);
    struct span word = {name, strcspn(name, " \t\r\n")};
    if (program.state != PROGRAM_MISSING || !name[word.length])
        return program;
    probe_note(probe, "only the first word of each name was looked up");
    return program_find(probe, span_copy(&probe->arena, word));
}

struct fields {
    json_t *found, *missing, *broken, *instead, *flavors, *versions, *fixes;
    json_t *paths; /* NULL without `names`. */
};

/* Unasked, only what is here already is worth its tokens. */
static void add_fix(struct site site, const struct fields *fields, const char *name) {
    site.line = site.word = span_of(name);
    struct cure cure =
        fields->paths ? cure_for_program(&site, name) : cure_by_installed_copy(&site, name);
    if (cure.why)
        put_text(site.probe, fields->fixes, name,
                 cure.fix ? arena_format(&site.probe->arena, "%s: %s", cure.why, cure.fix)
                          : cure.why);
}

static void add_program(struct probe *probe, const struct fields *fields,
                        const struct program *program) {
    const char *name = program->name;
    texts_add_once(&probe->arena, &probe->notes, program->warning);
    if (program->state == PROGRAM_MISSING) {
        append_text(probe, fields->missing, name);
        put_text(probe, fields->broken, name, program->broken);
        put_text(probe, fields->instead, name, program_instead(probe, name));
    } else if (program->state == PROGRAM_FOUND) {
        append_text(probe, fields->found, name);
        put_text(probe, fields->flavors, name, program_flavor(probe, program));
        put_text(probe, fields->versions, name, program_version(probe, program));
        put_text(probe, fields->paths, name, fields->paths ? program->path : NULL);
        texts_add_once(&probe->arena, &probe->notes, program_pip_warning(probe, program));
    }
}

json_t *aspect_tools(struct probe *probe, const struct arguments *arguments) {
    if (search_path_is_too_long(probe))
        return answer_error(probe, "Shorten PATH.", SEARCH_PATH_TOO_LONG);
    bool is_by_name = arguments->names.count > 0;
    struct texts names =
        is_by_name ? arguments->names : texts_split(&probe->arena, usual_commands, ' ');
    const struct fields fields = {
        .found = json_array(),
        .missing = json_array(),
        .broken = json_object(),
        .instead = json_object(),
        .flavors = json_object(),
        .versions = json_object(),
        .fixes = json_object(),
        .paths = is_by_name ? json_object() : NULL,
    };
    struct texts shims = {0};
    struct site site = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct program program = look_up(probe, names.items[i]);
        add_program(probe, &fields, &program);
        if (program.state == PROGRAM_MISSING && !program.broken &&
            (is_by_name || text_among(program.name, often_off_path)) &&
            !text_at(fields.instead, program.name) && json_object_size(fields.fixes) < MAX_FIXES) {
            site = site.probe ? site : site_of(probe, span_of(""));
            add_fix(site, &fields, program.name);
        }
        texts_add(&probe->arena, &shims, program.is_opaque_shim ? program.name : NULL);
    }
    if (shims.count)
        probe_note(probe, "shims that may have nothing behind them: %s",
                   texts_join(&probe->arena, &shims, " "));
    json_t *answer = json_object();
    put(probe, answer, "found", fields.found);
    put(probe, answer, "missing", fields.missing);
    put_if_any(probe, answer, "broken", fields.broken);
    put_if_any(probe, answer, "instead", fields.instead);
    put_if_any(probe, answer, "fixes", fields.fixes);
    put(probe, answer, "flavors", fields.flavors);
    put_if_any(probe, answer, "versions", fields.versions);
    if (is_by_name)
        put(probe, answer, "paths", fields.paths);
    return answer;
}
