#include "env_probe/read/walk.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_NAMES = 128 };

static const char *with_rest(struct probe *probe, const char *path, struct span rest) {
    return rest.length ? path_in(probe, path, rest.start) : path;
}

struct walk walk_within(struct probe *probe, const char *top, const char *from, const char *name) {
    struct walk walk = {.path = *name == '/' ? "/" : from, .kind = SYS_DIRECTORY};
    struct span rest = span_of(name), part;
    for (int walked = 0; span_next(&rest, '/', &part); walked++) {
        if (walked == MAX_NAMES)
            return (struct walk){.error = ELOOP};
        const char *next = span_is(part, "..")
                               ? path_parent(probe, walk.path)
                               : path_in(probe, walk.path, span_copy(&probe->arena, part));
        if (!part.length || span_is(part, ".") || !next)
            continue;
        struct sys_file file = {.kind = SYS_DIRECTORY};
        const char *target = NULL;
        /* The top and the folders above it are known to exist, and to be no links. */
        if (!path_is_within(top, next))
            walk.error =
                path_is_within(next, top) ? file_stat_link(probe->real, next, &file) : EXDEV;
        if (!walk.error && file.kind == SYS_LINK)
            walk.error = file_read_link(probe->real, next, &target);
        if (walk.error) {
            walk.path = with_rest(probe, next, rest);
            return walk;
        }
        if (!target) {
            walk.path = next;
            walk.kind = file.kind;
            continue;
        }
        if (!rest.length && !walk.link)
            walk.link = next;
        walk.path = *target == '/' ? "/" : walk.path;
        rest = span_of(with_rest(probe, target, rest));
    }
    walk.error = path_is_within(walk.path, top) ? 0 : EXDEV;
    return walk;
}
