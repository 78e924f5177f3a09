#include "env_probe/detect/repository/checkout.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/walk.h"

/* Each folder on the way up is searched, and the kernel walks the whole path for each. */
static bool is_too_deep(const char *path) {
    enum { MAX_DEPTH = 128 };
    size_t depth = 0;
    for (; *path; path++)
        depth += path_is_separator(*path);
    return depth > MAX_DEPTH;
}

int checkout_find(struct probe *probe, struct checkout *checkout) {
    *checkout = (struct checkout){.directory = "", .top = ""};
    /* Git, too, goes up from where the links lead. */
    int error = command_directory_resolved(probe, &checkout->directory);
    if (error || is_too_deep(checkout->directory))
        return error ? error : ENAMETOOLONG;
    checkout->repository = repository_find(probe, checkout->directory);
    checkout->top = checkout->repository.root ? checkout->repository.root : checkout->directory;
    *checkout = checkout_at(probe, *checkout, checkout->directory);
    return 0;
}

struct checkout checkout_at(struct probe *probe, struct checkout checkout, const char *directory) {
    checkout.directory = directory;
    checkout.folders = (struct texts){0};
    for (const char *folder = directory; folder && path_is_within(folder, checkout.top);
         folder = path_parent(probe, folder))
        texts_add(&probe->arena, &checkout.folders, folder);
    return checkout;
}

struct checkout checkout_innermost(struct probe *probe, struct checkout checkout,
                                   const char *directory) {
    struct repository inner = repository_find(probe, directory);
    if (inner.root && path_is_within(inner.root, checkout.top)) {
        checkout.repository = inner;
        checkout.top = inner.root;
    }
    return checkout_at(probe, checkout, directory);
}

int checkout_file(struct probe *probe, const struct checkout *checkout, const char *folder,
                  const char *name, enum sys_file_kind kind, const char **path) {
    struct walk walk = walk_within(probe, checkout->top, folder, name);
    *path = walk.path;
    return walk.error || walk.kind == kind ? walk.error : EINVAL;
}

int checkout_text(struct probe *probe, const struct checkout *checkout, const char *folder,
                  const char *name, const char **text) {
    const char *path = NULL;
    *text = "";
    int error = checkout_file(probe, checkout, folder, name, SYS_REGULAR, &path);
    return error ? error : file_text(probe->real, path, text);
}

const char *checkout_first(struct probe *probe, const struct checkout *checkout, const char *names,
                           enum sys_file_kind kind) {
    struct texts list = texts_split(&probe->arena, names, ' ');
    const char *path = NULL;
    for (size_t i = 0; i < list.count; i++)
        if (checkout_file(probe, checkout, checkout->directory, list.items[i], kind, &path) == 0)
            return list.items[i];
    return NULL;
}

bool checkout_has_file(struct probe *probe, const struct checkout *checkout, const char *name) {
    const char *path = NULL;
    return checkout_file(probe, checkout, checkout->directory, name, SYS_REGULAR, &path) == 0;
}

bool checkout_has_folder(struct probe *probe, const struct checkout *checkout, const char *name) {
    const char *path = NULL;
    return checkout_file(probe, checkout, checkout->directory, name, SYS_DIRECTORY, &path) == 0;
}

const char *checkout_read(struct probe *probe, const struct checkout *checkout, const char *name) {
    const char *text = "";
    (void)checkout_text(probe, checkout, checkout->directory, name, &text);
    return text;
}

bool checkout_read_failed(int error) {
    return error && !file_is_absent(error) && error != EINVAL && error != EXDEV && error != ELOOP &&
           error != EFBIG;
}

bool checkout_is_read_only(struct probe *probe, const struct checkout *checkout) {
    int error = file_may_write(probe->real, checkout->directory);
    return error == EROFS || error == EACCES || error == EPERM;
}

bool checkout_forbids_execution(struct probe *probe, const struct checkout *checkout) {
    struct sys_mount mount;
    return file_mount(probe->real, checkout->directory, &mount) == 0 && mount.forbids_execution;
}
