/* What Linux and macOS do alike. */
#include "env_probe/sys/posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "env_probe/base/text.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

/* Retries after EINTR are limited, so that endless signals cannot hang a call. */
enum { MAX_INTERRUPTS = 100 };

int posix_kernel(struct sys_kernel *kernel) {
    struct utsname names;
    *kernel = (struct sys_kernel){0};
    if (uname(&names) < 0)
        return errno;
    text_copy(kernel->release, sizeof kernel->release, names.release);
    text_copy(kernel->machine, sizeof kernel->machine, names.machine);
    return 0;
}

struct sys_time sys_clock(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return (struct sys_time){now.tv_sec, now.tv_nsec};
}

int sys_zone(struct sys_zone *zone) {
    (void)zone;
    return ENOSYS;
}

uint32_t sys_user(void) {
    return geteuid();
}

bool sys_output_is_terminal(void) {
    return isatty(STDOUT_FILENO);
}

static int describe(int result, const struct stat *status, struct sys_file *file) {
    *file = (struct sys_file){0};
    if (result < 0)
        return errno;
    file->kind = S_ISREG(status->st_mode)   ? SYS_REGULAR
                 : S_ISDIR(status->st_mode) ? SYS_DIRECTORY
                 : S_ISLNK(status->st_mode) ? SYS_LINK
                                            : SYS_OTHER;
    file->owner = status->st_uid;
    file->device = (uint64_t)status->st_dev;
    file->inode = status->st_ino;
    file->size = (uint64_t)status->st_size;
    file->changed = (struct sys_time){status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return 0;
}

int sys_stat(const char *path, struct sys_file *file) {
    struct stat status;
    return describe(stat(path, &status), &status, file);
}

int sys_stat_link(const char *path, struct sys_file *file) {
    struct stat status;
    return describe(lstat(path, &status), &status, file);
}

int sys_may_execute(const char *path) {
    return access(path, X_OK) < 0 ? errno : 0;
}

int sys_may_write(const char *path) {
    return access(path, W_OK) < 0 ? errno : 0;
}

bool sys_matches(const char *glob, const char *name) {
    return fnmatch(glob, name, FNM_NOESCAPE | FNM_PERIOD) != FNM_NOMATCH;
}

int sys_list(const char *path, int (*visit)(const char *name, void *state), void *state) {
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    int error = 0;
    for (bool has_more = true; has_more && !error;) {
        errno = 0; /* Only errno tells a failure from the end of the list. */
        const struct dirent *entry = readdir(directory);
        has_more = entry != NULL;
        error = entry ? visit(entry->d_name, state) : errno;
    }
    closedir(directory);
    return error;
}

int sys_read_link(const char *path, char target[SYS_PATH_SIZE]) {
    ssize_t length = readlink(path, target, SYS_PATH_SIZE);
    if (length < 0)
        return errno;
    if (length == SYS_PATH_SIZE)
        return ENAMETOOLONG;
    target[length] = '\0';
    return 0;
}

int sys_current_directory(char path[SYS_PATH_SIZE]) {
    if (getcwd(path, SYS_PATH_SIZE))
        return 0;
    return errno == ERANGE ? ENAMETOOLONG : errno;
}

int sys_open(const char *path, sys_handle *handle, struct sys_file *file) {
    int descriptor = -1;
    for (int tries = 0; descriptor < 0; tries++) {
        descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
        if (descriptor < 0 && (errno != EINTR || tries == MAX_INTERRUPTS))
            return errno;
    }
    struct stat status;
    int error = describe(fstat(descriptor, &status), &status, file);
    if (!error && file->kind != SYS_REGULAR)
        error = EINVAL;
    if (error)
        close(descriptor);
    handle->descriptor = descriptor;
    return error;
}

int sys_read(sys_handle handle, uint64_t offset, void *buffer, size_t capacity, size_t *length) {
    int interrupts = 0;
    *length = 0;
    while (*length < capacity) {
        ssize_t count = pread(handle.descriptor, (char *)buffer + *length, capacity - *length,
                              (off_t)(offset + *length));
        if (count == 0)
            break;
        if (count > 0)
            *length += (size_t)count;
        else if (errno != EINTR || interrupts++ == MAX_INTERRUPTS)
            return errno;
    }
    return 0;
}

void sys_close(sys_handle handle) {
    close(handle.descriptor);
}
