/* One call's view of the machine. Every answer is worked out through it when it is asked for. */
#pragma once

#include "abi/jaato_plugin.h"
#include "env_probe/base/texts.h"
#include "env_probe/sys/sys.h"

/* A file system as a call sees it: absolute paths and links count from `root`. */
struct tree {
    struct probe *probe;
    const char *root; /* "" for the real root. */
};

struct probe {
    jaato_call call; /* With the config's defaults filled in, and NULL for each empty string. */
    enum sys_platform platform;
    struct tree system; /* For /etc, /proc and PATH, which the config's sysroot can move. */
    struct tree real;   /* For the workspace, which it cannot. */
    struct file_cache *cache;
    struct arena arena; /* Its out_of_memory flag covers the whole call, jansson's part too. */
    struct texts notes; /* For the answer that is being built. */
    const char *directory, *resolved_directory; /* Where commands run, once that was asked. */
    struct listed_folder *listed_folders;       /* Those of sys.path that this call has read. */
    const char *shell_name; /* The command shell's, once a lookup of a program has needed it. */
    const char *commands_problem; /* Why the host could not say how its commands run. */
    struct span
        finished_line;     /* The command that a hint explains. Its start is NULL in other calls. */
    uint32_t record_flags; /* Its JAATO_RECORD_*. */
};

/* Adds a warning, once, to the answer's notes. */
void probe_note(struct probe *probe, const char *format, ...) PRINTF_LIKE(2, 3);
