/*
 * A back end whose raw facts are a JSON object, so that the rules for Windows and macOS run on
 * Linux. test/python/test_other_platforms.py composes the facts. Not thread-safe.
 */
#include "env_probe/sys/sys.h"

#include <errno.h>
#include <fnmatch.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "env_probe/base/text.h"

static json_t *facts;

/* The test's own second export. */
__attribute__((visibility("default"))) int compose(const char *text);
int compose(const char *text) {
    json_decref(facts);
    facts = json_loads(text, JSON_ALLOW_NUL, NULL);
    return facts != NULL;
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static uint64_t number(const char *key) {
    return (uint64_t)json_integer_value(json_object_get(facts, key));
}

enum sys_platform sys_platform(void) {
    return strcmp(text(facts, "platform"), "windows") == 0  ? SYS_WINDOWS
           : strcmp(text(facts, "platform"), "darwin") == 0 ? SYS_DARWIN
                                                            : SYS_LINUX;
}

int sys_kernel(struct sys_kernel *kernel) {
    *kernel = (struct sys_kernel){
        .translated = number("translated"),
        .server = number("server"),
        .major = 10,
        .build = (uint32_t)number("build"),
        .process_pe_machine = (uint16_t)number("process_pe_machine"),
        .hardware_pe_machine = (uint16_t)number("hardware_pe_machine"),
    };
    text_copy(kernel->release, sizeof kernel->release, text(facts, "release"));
    text_copy(kernel->machine, sizeof kernel->machine, text(facts, "machine"));
    text_copy(kernel->product_version, sizeof kernel->product_version, text(facts, "product"));
    return (int)number("kernel_error");
}

int sys_cpuid(struct sys_cpuid *cpuid) {
    *cpuid = (struct sys_cpuid){(uint32_t)number("leaf1_ecx"), (uint32_t)number("leaf7_ebx"),
                                (uint32_t)number("extended1_ecx"), (uint32_t)number("xcr0")};
    return json_object_get(facts, "leaf1_ecx") ? 0 : ENOSYS;
}

void sys_capacity(struct sys_capacity *capacity) {
    *capacity = (struct sys_capacity){
        .usable_cpus = (uint32_t)number("usable_cpus"),
        .online_cpus = (uint32_t)number("online_cpus"),
        .memory = number("memory"),
        .memory_available = number("memory_available"),
        .knows_available = number("memory_available"),
        .job_cpu_rate = (uint32_t)number("job_cpu_rate"),
        .job_sets_affinity = number("job_sets_affinity"),
        .job_is_hidden = number("job_is_hidden"),
        .job_memory = number("job_memory"),
        .job_process_memory = number("job_process_memory"),
    };
}

struct sys_time sys_clock(void) {
    return (struct sys_time){(int64_t)number("now"), 5000};
}

int sys_zone(struct sys_zone *zone) {
    zone->offset = (int32_t)number("zone_offset");
    text_copy(zone->name, sizeof zone->name, text(facts, "zone_name"));
    return sys_platform() == SYS_WINDOWS ? 0 : ENOSYS;
}

uint32_t sys_user(void) {
    return !number("privileged");
}

bool sys_forbids_new_privileges(void) {
    return number("no_new_privs");
}

bool sys_output_is_terminal(void) {
    return false;
}

const char *const *sys_environment(struct arena *arena) {
    const json_t *list = json_object_get(facts, "environment");
    size_t count = json_array_size(list);
    const char **entries = (const char **)arena_allocate(arena, (count + 1) * sizeof *entries);
    for (size_t i = 0; entries && i < count; i++)
        entries[i] = json_string_value(json_array_get(list, i));
    return entries;
}

/* Process N is entry N of "programs"; its parent is the next. */
int sys_process_program(const char *root, uint32_t pid, char path[SYS_PATH_SIZE]) {
    const char *program =
        json_string_value(json_array_get(json_object_get(facts, "programs"), pid));
    (void)root;
    text_copy(path, SYS_PATH_SIZE, program ? program : "");
    return program ? 0 : ESRCH;
}

int sys_process(const char *root, uint32_t pid, struct sys_process *process) {
    char path[SYS_PATH_SIZE];
    int error = sys_process_program(root, pid, path);
    const char *name = strrchr(path, sys_platform() == SYS_WINDOWS ? '\\' : '/');
    *process = (struct sys_process){.parent = pid + 1};
    text_copy(process->name, sizeof process->name, name ? name + 1 : path);
    return error;
}

int sys_process_arguments(const char *root, uint32_t pid, char arguments[SYS_PATH_SIZE],
                          size_t *length) {
    (void)root, (void)pid;
    *arguments = '\0';
    *length = 0;
    return ENOSYS;
}

/* Spells a path as the keys of "files" are spelled, and returns its length. */
static size_t key_of(const char *path, char key[SYS_PATH_SIZE]) {
    text_copy(key, SYS_PATH_SIZE, path);
    for (char *at = key; *at && sys_platform() == SYS_WINDOWS; at++)
        *at = (char)(*at == '/' ? '\\' : text_lower(*at));
    size_t length = strlen(key);
    if (length > 1 && strchr("/\\", key[length - 1]))
        key[--length] = '\0';
    return length;
}

/* A file is its text, a link is {"link": absolute path}, and a directory is null. */
static json_t *find_file(const char *path, bool follow) {
    char key[SYS_PATH_SIZE];
    key_of(path, key);
    json_t *files = json_object_get(facts, "files");
    json_t *file = json_object_get(files, key);
    while (follow && json_is_object(file))
        file = json_object_get(files, text(file, "link"));
    return file;
}

static int describe(const json_t *entry, struct sys_file *file) {
    *file = (struct sys_file){.size = json_string_length(entry)};
    file->kind = json_is_string(entry) ? SYS_REGULAR
                 : json_is_null(entry) ? SYS_DIRECTORY
                                       : SYS_LINK;
    return entry ? 0 : ENOENT;
}

int sys_stat(const char *path, struct sys_file *file) {
    return describe(find_file(path, true), file);
}

int sys_stat_link(const char *path, struct sys_file *file) {
    return describe(find_file(path, false), file);
}

int sys_may_execute(const char *path) {
    return find_file(path, true) ? 0 : ENOENT;
}

int sys_may_write(const char *path) {
    return sys_platform() == SYS_WINDOWS ? ENOSYS : sys_may_execute(path);
}

int sys_mount(const char *path, struct sys_mount *mount) {
    (void)path;
    *mount =
        (struct sys_mount){.is_read_only = number("read_only"), .ignores_setuid = number("nosuid")};
    return sys_platform() == SYS_WINDOWS ? ENOSYS : 0;
}

bool sys_matches(const char *glob, const char *name) {
    return fnmatch(glob, name, FNM_NOESCAPE | FNM_PERIOD) != FNM_NOMATCH;
}

int sys_list(const char *path, int (*visit)(const char *name, void *state), void *state) {
    char directory[SYS_PATH_SIZE];
    size_t length = key_of(path, directory);
    int error = sys_may_execute(path);
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach(json_object_get(facts, "files"), key, entry) {
        if (!error && strncmp(key, directory, length) == 0 && key[length] &&
            strchr("/\\", key[length]) && !strpbrk(key + length + 1, "/\\"))
            error = visit(key + length + 1, state);
    }
    return error;
}

int sys_read_link(const char *path, char target[SYS_PATH_SIZE]) {
    const json_t *entry = find_file(path, false);
    text_copy(target, SYS_PATH_SIZE, text(entry, "link"));
    return !entry ? ENOENT : json_is_object(entry) ? 0 : EINVAL;
}

int sys_current_directory(char path[SYS_PATH_SIZE]) {
    text_copy(path, SYS_PATH_SIZE, text(facts, "directory"));
    return 0;
}

int sys_disk_free(const char *path, uint64_t *bytes) {
    *bytes = number("disk_free");
    return sys_may_execute(path);
}

int sys_open(const char *path, sys_handle *handle, struct sys_file *file) {
    handle->pointer = find_file(path, true);
    return describe(handle->pointer, file);
}

int sys_read(sys_handle handle, uint64_t offset, void *buffer, size_t capacity, size_t *length) {
    const json_t *file = handle.pointer;
    size_t size = json_string_length(file);
    size_t start = offset < size ? (size_t)offset : size;
    *length = size - start < capacity ? size - start : capacity;
    memcpy(buffer, json_string_value(file) + start, *length);
    return 0;
}

void sys_close(sys_handle handle) {
    (void)handle;
}
