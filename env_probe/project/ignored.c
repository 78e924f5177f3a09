#include "env_probe/project/ignored.h"

#include "env_probe/base/glob.h"
#include "env_probe/read/path.h"

enum { MAX_PATTERN = 200, MAX_LEVELS = 16 };

/* A pattern without a slash before its end is for a name at any depth. */
static bool matches(struct span pattern, const char *path) {
    pattern.length -= span_ends(pattern, "/");
    if (span_starts(pattern, "**/"))
        pattern = span_from(pattern, 3);
    return pattern.length && pattern.length <= MAX_PATTERN &&
           glob_matches(pattern, span_of(span_find(pattern, "/") ? path : path_base(path)));
}

bool git_ignores(struct probe *probe, const struct checkout *checkout, const char *path) {
    if (!checkout->repository.root)
        return true;
    path = path_in(probe, checkout->directory, path);
    for (size_t i = 0; i < checkout->folders.count && i < MAX_LEVELS; i++) {
        const char *folder = checkout->folders.items[i], *text = "";
        const char *within = path_between(probe, folder, path);
        (void)checkout_text(probe, checkout, folder, ".gitignore", &text);
        bool has_verdict = false, is_ignored = false;
        for (struct span rest = span_of(text), line; span_next(&rest, '\n', &line);) {
            line = span_trim(line);
            bool is_negated = span_starts(line, "!");
            if (matches(span_from(line, is_negated), within)) {
                has_verdict = true;
                is_ignored = !is_negated;
            }
        }
        if (has_verdict)
            return is_ignored;
    }
    return false;
}
