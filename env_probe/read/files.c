#include "env_probe/read/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "env_probe/read/path.h"

enum { MAX_TEXT = 1 << 20 };

bool file_is_absent(int error) {
    return error == ENOENT || error == ENOTDIR;
}

/* Turns `path` into the one to hand to sys/. Under a root, links must not lead out of it. */
static int locate(struct tree tree, const char **path) {
    if (!*tree.root)
        return 0;
    int error = file_resolve(tree, *path, path);
    *path = arena_format(&tree.probe->arena, "%s%s", tree.root, *path);
    return error;
}

/* The same, but a link at the end of the path is not followed. */
static int locate_link(struct tree tree, const char **path) {
    const char *parent = *tree.root ? path_parent(tree.probe, *path) : NULL;
    if (!parent)
        return locate(tree, path);
    int error = locate(tree, &parent);
    *path = path_in(tree.probe, parent, path_base(*path));
    return error;
}

int file_stat(struct tree tree, const char *path, struct sys_file *file) {
    *file = (struct sys_file){0};
    int error = locate(tree, &path);
    return error ? error : sys_stat(path, file);
}

int file_stat_link(struct tree tree, const char *path, struct sys_file *file) {
    *file = (struct sys_file){0};
    int error = locate_link(tree, &path);
    return error ? error : sys_stat_link(path, file);
}

bool file_exists(struct tree tree, const char *path) {
    struct sys_file file;
    return file_stat(tree, path, &file) == 0;
}

bool file_is_regular(struct tree tree, const char *path) {
    struct sys_file file;
    return file_stat(tree, path, &file) == 0 && file.kind == SYS_REGULAR;
}

bool file_is_directory(struct tree tree, const char *path) {
    struct sys_file file;
    return file_stat(tree, path, &file) == 0 && file.kind == SYS_DIRECTORY;
}

bool file_is_same(struct tree tree, const char *one, const char *other) {
    struct sys_file first;
    struct sys_file second;
    if (file_stat(tree, one, &first) != 0 || file_stat(tree, other, &second) != 0)
        return false;
    /* On Windows we get no file numbers, so only the text tells. */
    return first.inode ? first.inode == second.inode && first.device == second.device
                       : span_is_any_case(span_of(one), other);
}

int file_may_execute(struct tree tree, const char *path) {
    int error = locate(tree, &path);
    return error ? error : sys_may_execute(path);
}

int file_may_write(struct tree tree, const char *path) {
    int error = locate(tree, &path);
    return error ? error : sys_may_write(path);
}

int file_mount(struct tree tree, const char *path, struct sys_mount *mount) {
    *mount = (struct sys_mount){0};
    int error = locate(tree, &path);
    return error ? error : sys_mount(path, mount);
}

int file_read_link(struct tree tree, const char *path, const char **target) {
    char text[SYS_PATH_SIZE];
    int error = locate_link(tree, &path);
    if (!error)
        error = sys_read_link(path, text);
    *target = error ? "" : span_copy(&tree.probe->arena, span_of(text));
    return error;
}

int file_resolve(struct tree tree, const char *path, const char **resolved) {
    char text[SYS_PATH_SIZE];
    int error = path_resolve(tree.root, path, text);
    *resolved = error ? "" : span_copy(&tree.probe->arena, span_of(text));
    return error;
}

struct listing {
    struct arena *arena;
    size_t limit;
    struct texts names;
};

static int add_name(const char *name, void *state) {
    struct listing *listing = state;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return 0;
    if (listing->names.count == listing->limit)
        return EFBIG;
    texts_add(listing->arena, &listing->names, span_copy(listing->arena, span_of(name)));
    return listing->arena->out_of_memory ? ENOMEM : 0;
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

int file_list(struct tree tree, const char *path, size_t limit, struct texts *names) {
    struct listing listing = {.arena = &tree.probe->arena, .limit = limit};
    int error = locate(tree, &path);
    if (!error)
        error = sys_list(path, add_name, &listing);
    *names = error ? (struct texts){0} : listing.names;
    if (names->count)
        qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
    return error;
}

int file_open(struct tree tree, const char *path, sys_handle *handle, struct sys_file *file) {
    /* Look first, because merely opening a device can have effects. */
    int error = locate(tree, &path);
    if (!error)
        error = sys_stat(path, file);
    if (error)
        return error;
    return file->kind == SYS_REGULAR ? sys_open(path, handle, file) : EINVAL;
}

/* Files in /proc and /sys do not know their size, so this reads on until the end or the limit. */
static int read_up_to(struct arena *arena, sys_handle handle, uint64_t size, size_t limit,
                      struct span *bytes) {
    for (size_t capacity = size && size < 4096 ? (size_t)size + 1 : 4096;; capacity *= 4) {
        if (capacity > limit)
            capacity = limit;
        char *larger = arena_allocate(arena, capacity + 1);
        if (!larger)
            return ENOMEM;
        size_t kept = bytes->length;
        size_t added = 0;
        memcpy(larger, bytes->start, kept);
        int error = sys_read(handle, kept, larger + kept, capacity - kept, &added);
        *bytes = (struct span){larger, kept + added};
        if (error || bytes->length < capacity || capacity == limit)
            return error;
    }
}

int file_start(struct tree tree, const char *path, size_t limit, struct span *bytes) {
    struct sys_file file;
    sys_handle handle = {0};
    *bytes = span_of("");
    int error = file_open(tree, path, &handle, &file);
    if (error)
        return error;
    error = read_up_to(&tree.probe->arena, handle, file.size, limit, bytes);
    sys_close(handle);
    if (error)
        *bytes = span_of("");
    return error;
}

int file_bytes(struct tree tree, const char *path, struct span *bytes) {
    int error = file_start(tree, path, MAX_TEXT + 1, bytes);
    if (bytes->length <= MAX_TEXT)
        return error;
    *bytes = span_of("");
    probe_note(tree.probe, "%s was not read: %s", path, text_of_error(EFBIG));
    return EFBIG;
}

int file_text(struct tree tree, const char *path, const char **text) {
    struct span bytes;
    int error = file_bytes(tree, path, &bytes);
    if (memchr(bytes.start, '\0', bytes.length))
        error = EINVAL;
    *text = error ? "" : bytes.start;
    return error;
}
