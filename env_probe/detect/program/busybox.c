#include "env_probe/detect/program/busybox.h"

#include <string.h>

#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"

struct search {
    const char *option, *getopt_start;
    bool is_readable; /* A packed program shows no strings, so an absence would prove nothing. */
    bool has_option;
};

/* The bytes after the next `needle` in `piece`, which moves on past it; empty if there is none. */
static struct span after_next(struct span *piece, const char *needle) {
    const char *found = span_find(*piece, needle);
    *piece =
        span_from(*piece, found ? (size_t)(found - piece->start) + strlen(needle) : piece->length);
    return *piece;
}

static bool look_for_letter(struct span piece, bool is_first, void *state) {
    struct search *search = state;
    struct span letters = after_next(&piece, search->getopt_start);
    (void)is_first;
    if (!memchr(letters.start, '\0', letters.length))
        return false;
    search->is_readable = true;
    search->has_option = strchr(letters.start - strlen(search->getopt_start), search->option[1]);
    return true;
}

/*
 * find's words are plain strings. In the table of getopt32long, a name's NUL is followed by 0, 1 or
 * 2, for the kind of value that it takes.
 */
static bool look_for_word(struct span piece, bool is_first, void *state) {
    struct search *search = state;
    bool is_long = search->option[1] == '-';
    (void)is_first;
    search->is_readable |= span_find(piece, "BusyBox v") != NULL;
    while (!search->has_option && after_next(&piece, search->option + (is_long ? 2 : 0)).length > 1)
        search->has_option = !piece.start[0] && (!is_long || (unsigned char)piece.start[1] <= 2);
    return search->has_option;
}

bool busybox_lacks(struct probe *probe, const char *path, const char *option,
                   const char *getopt_start) {
    struct search search = {.option = option, .getopt_start = getopt_start};
    struct sys_file file;
    sys_handle handle = {0};
    if (file_open(probe->system, path, &handle, &file) != 0)
        return false;
    int error = binary_scan(probe, handle, option[2] ? look_for_word : look_for_letter, &search);
    sys_close(handle);
    return !error && search.is_readable && !search.has_option;
}
