#include "env_probe/project/lfs.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_PATTERNS = 200, MAX_ENTRIES = 3000, MAX_POINTERS = 20 };

static const char pointer_start[] = "version https://git-lfs.github.com/spec/";
static const char untracked_folders[] = "node_modules venv target __pycache__";
/* What readers of binary files say of a pointer, where they do not name the file. */
static const char complaints[] =
    "git-lfs.github.com|file is not a database|not a zip file|Not a gzipped file|not in gzip "
    "format|"
    "invalid load key, 'v'|cannot identify image file|Parquet magic bytes|HeaderTooLarge|"
    "file signature not found|Invalid or corrupt jarfile|does not start with RIFF|"
    "file could not be opened successfully|Unexpected token 'v'";

static struct texts patterns_of(const struct project *git) {
    struct arena *arena = &git->probe->arena;
    struct span rest = span_of(checkout_read(git->probe, &git->checkout, ".gitattributes")), line;
    struct texts patterns = {0};
    while (patterns.count < MAX_PATTERNS && span_next(&rest, '\n', &line)) {
        line = span_trim(line);
        if (span_find(line, "filter=lfs") && !span_starts(line, "#"))
            texts_add(arena, &patterns, arena_copy(arena, line.start, strcspn(line.start, " \t")));
    }
    return patterns;
}

/* Only the text before the first star and after the last is compared. The file's bytes decide. */
static bool may_match(const struct texts *patterns, const char *path) {
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        const char *name = strchr(pattern, '/') ? path : path_base(path);
        pattern += *pattern == '/';
        const char *last_star = strrchr(pattern, '*');
        if (last_star ? strncmp(name, pattern, strcspn(pattern, "*")) == 0 &&
                            span_ends(span_of(name), last_star + 1)
                      : text_is(name, pattern))
            return true;
    }
    return false;
}

struct search {
    struct probe *probe;
    const char *root;
    struct texts patterns;
    struct texts folders; /* To look in. Each is relative, and is "" or ends in a slash. */
    struct texts pointers;
    bool is_fetched;
};

static void look_at(struct search *search, const char *folder, const char *name) {
    struct probe *probe = search->probe;
    const char *relative = arena_format(&probe->arena, "%s%s", folder, name);
    const char *path = path_in(probe, search->root, relative);
    bool is_tracked = may_match(&search->patterns, relative);
    struct sys_file file;
    struct span start;
    if (*name == '.' || text_among(name, untracked_folders) ||
        file_stat_link(probe->real, path, &file) != 0)
        return;
    if (file.kind == SYS_DIRECTORY)
        texts_add(&probe->arena, &search->folders, arena_format(&probe->arena, "%s/", relative));
    if (file.kind != SYS_REGULAR || !is_tracked || !file.size ||
        file_start(probe->real, path, strlen(pointer_start), &start) != 0)
        return;
    if (span_is(start, pointer_start))
        texts_add(&probe->arena, &search->pointers, relative);
    /* A whole binary file shows that LFS works here, and spares us the rest of the tree. */
    else if (!search->pointers.count && memchr(start.start, '\0', start.length))
        search->is_fetched = true;
}

static struct texts pointers_in(const struct project *git) {
    struct probe *probe = git->probe;
    struct search search = {probe, git->checkout.directory, .patterns = patterns_of(git)};
    texts_add(&probe->arena, &search.folders, search.patterns.count ? "" : NULL);
    size_t room = MAX_ENTRIES;
    for (size_t at = 0; at < search.folders.count && room && !search.is_fetched; at++) {
        const char *folder = search.folders.items[at];
        struct texts names;
        (void)file_list(probe->real, path_in(probe, search.root, folder), MAX_ENTRIES, &names);
        for (size_t i = 0; i < names.count && room && !search.is_fetched; i++, room--) {
            look_at(&search, folder, names.items[i]);
            if (search.pointers.count == MAX_POINTERS)
                return search.pointers;
        }
    }
    return search.pointers;
}

void lfs_examine(struct project *git) {
    struct arena *arena = &git->probe->arena;
    struct texts pointers = pointers_in(git);
    if (!pointers.count)
        return;
    const char *example = project_word(pointers.items[0]);
    struct problem problem = {
        .kind = "lfs_pointers",
        .cause = arena_format(arena, "files%s%s are only Git LFS pointers",
                              example ? " such as " : "", example ? example : ""),
        /* Without its filter in the config, `pull` would leave the pointers as they are. */
        .fix = {.text = "git lfs install --local --skip-repo && git lfs pull"},
        .signs = texts_split(arena, complaints, '|'),
    };
    for (size_t i = 0; i < pointers.count; i++) {
        texts_add(arena, &problem.signs, path_base(pointers.items[i]));
        if (span_ends(span_of(pointers.items[i]), ".json"))
            texts_add_once(arena, &problem.signs, "Expecting value: line 1 column 1");
    }
    project_needs(git, "git-lfs");
    project_report(git, problem);
}
