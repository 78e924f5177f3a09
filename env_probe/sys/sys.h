/*
 * The platform seam: the only code that touches the operating system. It fetches raw facts and
 * decides nothing. A function that returns int gives 0 or an errno value, which is ENOSYS where
 * the platform has no such fact. Text is UTF-8 on Windows, and bytes elsewhere.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "env_probe/base/arena.h"

enum { SYS_PATH_SIZE = 4096 };

enum sys_platform { SYS_LINUX, SYS_DARWIN, SYS_WINDOWS };
enum sys_platform sys_platform(void);

struct sys_kernel {
    char release[128];            /* uname -r */
    char machine[72];             /* uname -m */
    char product_version[32];     /* macOS */
    bool translated;              /* macOS: running under Rosetta */
    bool server;                  /* Windows */
    uint32_t major, minor, build; /* Windows */
    uint16_t process_pe_machine;  /* Windows: IMAGE_FILE_MACHINE_* */
    uint16_t hardware_pe_machine;
};
int sys_kernel(struct sys_kernel *kernel);

struct sys_cpuid {
    uint32_t leaf1_ecx, leaf7_ebx, extended1_ecx, xcr0;
};
int sys_cpuid(struct sys_cpuid *cpuid);

/* Zero means unknown, or no limit. */
struct sys_capacity {
    uint32_t usable_cpus, online_cpus;
    uint64_t memory, memory_available;
    bool knows_available;
    uint32_t job_cpu_rate; /* Windows: in 1/10,000 of all CPUs */
    bool job_sets_affinity, job_is_hidden;
    uint64_t job_memory, job_process_memory;
};
void sys_capacity(struct sys_capacity *capacity);

struct sys_time {
    int64_t seconds, nanoseconds;
};
struct sys_time sys_clock(void);

struct sys_zone {
    int32_t offset; /* Seconds east of UTC */
    char name[128];
};
/* Only where the system has no zone files. */
int sys_zone(struct sys_zone *zone);

/* The effective user id. On Windows, 0 when elevated and else 1. */
uint32_t sys_user(void);
/* Linux's no_new_privs, under which a set-user-ID program such as sudo gains nothing. */
bool sys_forbids_new_privileges(void);
bool sys_output_is_terminal(void);
/* "NAME=value" strings, then NULL. May be NULL itself. */
const char *const *sys_environment(struct arena *arena);

/* Processes. `root` is the folder that holds /proc, and "" for the real one. */
enum { SYS_SELF = 0 };
struct sys_process {
    uint32_t parent; /* 0 for none */
    char name[64];
};
int sys_process(const char *root, uint32_t pid, struct sys_process *process);
int sys_process_program(const char *root, uint32_t pid, char path[SYS_PATH_SIZE]);
/* The start of the arguments, each ending in NUL. */
int sys_process_arguments(const char *root, uint32_t pid, char text[SYS_PATH_SIZE], size_t *length);

/* Files. */
enum sys_file_kind { SYS_OTHER, SYS_REGULAR, SYS_DIRECTORY, SYS_LINK };
struct sys_file {
    enum sys_file_kind kind;
    uint32_t owner; /* A user, as sys_user gives it. Not on Windows. */
    uint64_t device, inode, size;
    struct sys_time changed; /* Zero where the system cannot tell when the file last changed. */
};
int sys_stat(const char *path, struct sys_file *file);
int sys_stat_link(const char *path, struct sys_file *file);
int sys_may_execute(const char *path);
int sys_may_write(const char *path);
struct sys_mount {
    bool is_read_only, forbids_execution, ignores_setuid;
};
int sys_mount(const char *path, struct sys_mount *mount);
/* Shows each name in a directory to `visit`, and stops with the first error that it returns. */
int sys_list(const char *path, int (*visit)(const char *name, void *state), void *state);
/* Whether a shell's glob matches the name. Never on Windows, where no glob is judged. */
bool sys_matches(const char *glob, const char *name);
/* EINVAL when the path is no link. */
int sys_read_link(const char *path, char target[SYS_PATH_SIZE]);
int sys_current_directory(char path[SYS_PATH_SIZE]);
int sys_disk_free(const char *path, uint64_t *bytes);

typedef union {
    int descriptor;
    void *pointer;
} sys_handle;
/* Never waits, and describes the file that it opened. EINVAL for anything but a regular file. */
int sys_open(const char *path, sys_handle *handle, struct sys_file *file);
/* Fills the buffer unless the file ends first. */
int sys_read(sys_handle handle, uint64_t offset, void *buffer, size_t capacity, size_t *length);
void sys_close(sys_handle handle);
