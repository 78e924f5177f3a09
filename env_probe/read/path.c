#include "env_probe/read/path.h"

#include <errno.h>
#include <string.h>

enum { MAX_LINKS = 40 }; /* Linux gives up after this many links, with ELOOP. */

bool path_is_separator(char letter) {
    return letter == '/' || (letter == '\\' && sys_platform() == SYS_WINDOWS);
}

/* The length of "/", "C:\" or "\\server\share\"; 0 for a relative path. */
static size_t root_length(const char *path) {
    if (sys_platform() != SYS_WINDOWS)
        return path[0] == '/';
    if (text_is_letter(path[0]) && path[1] == ':' && path_is_separator(path[2]))
        return 3;
    if (!path_is_separator(path[0]) || !path_is_separator(path[1]))
        return path_is_separator(path[0]);
    size_t length = 2;
    for (int names = 0; path[length] && names < 2; length++)
        names += path_is_separator(path[length]);
    return length;
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

const char *path_base(const char *path) {
    const char *base = path + strlen(path);
    while (base > path && !path_is_separator(base[-1]))
        base--;
    return base;
}

static const char *separator_after(const char *directory) {
    size_t length = strlen(directory);
    if (!length || path_is_separator(directory[length - 1]))
        return "";
    return sys_platform() == SYS_WINDOWS ? "\\" : "/";
}

const char *path_in(struct probe *probe, const char *directory, const char *name) {
    return arena_format(&probe->arena, "%s%s%s", directory, separator_after(directory), name);
}

int path_join(char joined[SYS_PATH_SIZE], const char *directory, const char *name) {
    size_t length = strlen(directory);
    size_t name_size = strlen(name) + 1;
    if (length + 1 + name_size > SYS_PATH_SIZE)
        return ENAMETOOLONG;
    memmove(joined, directory, length + 1);
    const char *separator = separator_after(joined);
    if (*separator)
        joined[length++] = *separator;
    memcpy(joined + length, name, name_size);
    return 0;
}

bool path_to_parent(char *path) {
    size_t root = root_length(path);
    size_t length = strlen(path);
    while (length > root && path_is_separator(path[length - 1]))
        length--;
    if (length <= root)
        return false;
    while (length > root && !path_is_separator(path[length - 1]))
        length--;
    path[length > root ? length - 1 : length] = '\0';
    return true;
}

const char *path_parent(struct probe *probe, const char *path) {
    if (!path)
        return NULL;
    size_t size = strlen(path) + 1;
    char *parent = arena_allocate(&probe->arena, size);
    return parent && path_to_parent(memcpy(parent, path, size)) ? parent : NULL;
}

bool path_is_within(const char *path, const char *directory) {
    size_t length = strlen(directory);
    return length && strncmp(path, directory, length) == 0 &&
           (!path[length] || path_is_separator(path[length]) || !*separator_after(directory));
}

int path_resolve(const char *root, const char *path, char resolved[SYS_PATH_SIZE]) {
    char pending[SYS_PATH_SIZE];
    char walked[SYS_PATH_SIZE]; /* The root, then the part of the path that is free of links. */
    size_t top = strlen(root);
    if (strlen(path) >= SYS_PATH_SIZE || top + 2 > SYS_PATH_SIZE)
        return ENAMETOOLONG;
    if (sys_platform() == SYS_WINDOWS) {
        text_copy(resolved, SYS_PATH_SIZE, path);
        return 0;
    }
    text_copy(pending, sizeof pending, path);
    memcpy(walked, root, top);
    memcpy(walked + top, "/", sizeof "/");

    int links = 0;
    for (char *rest = pending; *rest;) {
        char *name = rest;
        rest += strcspn(rest, "/");
        if (*rest)
            *rest++ = '\0';
        if (!*name || strcmp(name, ".") == 0)
            continue;
        if (strcmp(name, "..") == 0) {
            path_to_parent(walked + top);
            continue;
        }
        char *target = resolved;
        int error = path_join(walked, walked, name);
        if (!error)
            error = sys_read_link(walked, target);
        if (error == EINVAL)
            continue;
        if (!error)
            error = ++links > MAX_LINKS ? ELOOP : path_join(target, target, rest);
        if (error)
            return error;
        if (*target == '/')
            walked[top + 1] = '\0';
        else
            path_to_parent(walked + top);
        text_copy(pending, sizeof pending, target);
        rest = pending;
    }
    text_copy(resolved, SYS_PATH_SIZE, walked + top);
    return 0;
}

const char *path_between(struct probe *probe, const char *from, const char *to) {
    const char *way = "";
    for (; from && !path_is_within(to, from); from = path_parent(probe, from))
        way = path_in(probe, way, "..");
    if (!from)
        return to;
    const char *rest = to + strlen(from);
    rest += path_is_separator(*rest);
    return *rest ? path_in(probe, way, rest) : *way ? way : ".";
}
