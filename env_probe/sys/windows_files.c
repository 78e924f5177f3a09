/* Windows 7 and later: files. */
#include "env_probe/sys/windows_text.h"

#include <errno.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Room for the prefix of a long path, and for a closing backslash and a wildcard. */
enum { PREFIX_ROOM = 8, WIDE_SIZE = SYS_PATH_SIZE + PREFIX_ROOM + 2 };

int windows_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NETNAME_DELETED:
    case ERROR_NETWORK_UNREACHABLE:
    case ERROR_HOST_UNREACHABLE:
    case ERROR_UNRECOGNIZED_VOLUME:
    case ERROR_NOT_READY:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_LOGON_FAILURE:
    case ERROR_SHARING_VIOLATION:
    case ERROR_CANT_ACCESS_FILE:
        return EACCES;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_CANT_RESOLVE_FILENAME:
        return ELOOP;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    default:
        return EIO;
    }
}

int windows_narrow(const wchar_t *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) ? 0
                                                                                  : windows_error();
}

/* Gives a full path that works past MAX_PATH, whatever the host's manifest says. */
static int widen(const char *path, wchar_t storage[WIDE_SIZE], wchar_t **wide) {
    wchar_t given[SYS_PATH_SIZE];
    wchar_t *full = storage + PREFIX_ROOM;
    *wide = full;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given, SYS_PATH_SIZE))
        return windows_error();
    DWORD length = GetFullPathNameW(given, SYS_PATH_SIZE, full, NULL);
    if (!length || length >= SYS_PATH_SIZE)
        return length ? ENAMETOOLONG : windows_error();
    /* Refuse devices: pipes, and names such as NUL and CON, which exist in every folder. */
    if (wcsncmp(full, L"\\\\.\\", 4) == 0)
        return ENOENT;
    if (length < MAX_PATH - 12 || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return 0;
    if (full[0] == L'\\')
        *wide = wmemcpy(full - 6, L"\\\\?\\UNC", 7);
    else
        *wide = wmemcpy(full - 4, L"\\\\?\\", 4);
    return 0;
}

/* `changed` stays zero, so nothing is cached: a program can set every time that this call gives. */
static int look_at(const wchar_t *path, struct sys_file *file) {
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExW(path, GetFileExInfoStandard, &data))
        return windows_error();
    file->kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SYS_DIRECTORY : SYS_REGULAR;
    file->size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow;
    if (!(data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return 0;
    /* The Store's aliases and OneDrive's files are reparse points too, but not links. */
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return file->kind == SYS_DIRECTORY ? 0 : windows_error();
    if (entry.dwReserved0 == IO_REPARSE_TAG_SYMLINK)
        file->kind = SYS_LINK;
    FindClose(search);
    return 0;
}

static int look_through_link(const wchar_t *path, struct sys_file *file) {
    HANDLE handle =
        CreateFileW(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return windows_error();
    BY_HANDLE_FILE_INFORMATION data;
    file->kind = SYS_OTHER;
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &data)) {
        file->kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SYS_DIRECTORY : SYS_REGULAR;
        file->size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow;
    }
    CloseHandle(handle);
    return 0;
}

static int describe(const char *path, bool follow, struct sys_file *file) {
    wchar_t storage[WIDE_SIZE];
    wchar_t *wide = NULL;
    *file = (struct sys_file){0};
    int error = widen(path, storage, &wide);
    /* Turn off error dialogs: looking at an empty drive would open one. Every open looks first. */
    DWORD mode = 0;
    bool quiet = SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    if (!error)
        error = look_at(wide, file);
    if (!error && follow && file->kind == SYS_LINK)
        error = look_through_link(wide, file);
    if (quiet)
        SetThreadErrorMode(mode, NULL);
    return error;
}

int sys_stat(const char *path, struct sys_file *file) {
    return describe(path, true, file);
}

int sys_stat_link(const char *path, struct sys_file *file) {
    return describe(path, false, file);
}

/* Checks that the path exists, and ends it with the backslash that a network path needs. */
static int widen_directory(const char *path, wchar_t storage[WIDE_SIZE], wchar_t **wide) {
    struct sys_file file;
    int error = sys_stat(path, &file);
    if (!error)
        error = widen(path, storage, wide);
    if (error)
        return error;
    size_t length = wcslen(*wide);
    if ((*wide)[length - 1] != L'\\')
        wmemcpy(*wide + length, L"\\", 2);
    return 0;
}

/* Here the extension makes a file a command, not a permission. */
int sys_may_execute(const char *path) {
    struct sys_file file;
    return sys_stat(path, &file);
}

int sys_may_write(const char *path) {
    (void)path;
    return ENOSYS; /* Only an attempt to write would take every access rule into account. */
}

int sys_mount(const char *path, struct sys_mount *mount) {
    (void)path, (void)mount;
    return ENOSYS;
}

bool sys_matches(const char *glob, const char *name) {
    (void)glob, (void)name;
    return false;
}

int sys_list(const char *path, int (*visit)(const char *name, void *state), void *state) {
    wchar_t storage[WIDE_SIZE];
    wchar_t *pattern = NULL;
    int error = widen_directory(path, storage, &pattern);
    if (error)
        return error;
    wmemcpy(pattern + wcslen(pattern), L"*", 2);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return windows_error();
    do {
        char name[MAX_PATH * 3];
        error = windows_narrow(entry.cFileName, name, sizeof name);
        if (!error)
            error = visit(name, state);
    } while (!error && FindNextFileW(search, &entry));
    if (!error && GetLastError() != ERROR_NO_MORE_FILES)
        error = windows_error();
    FindClose(search);
    return error;
}

int sys_read_link(const char *path, char target[SYS_PATH_SIZE]) {
    (void)path;
    *target = '\0';
    return ENOSYS; /* Links are not read here, as no rule for Windows depends on where one leads. */
}

int sys_current_directory(char path[SYS_PATH_SIZE]) {
    wchar_t wide[SYS_PATH_SIZE];
    DWORD length = GetCurrentDirectoryW(SYS_PATH_SIZE, wide);
    if (!length || length >= SYS_PATH_SIZE)
        return length ? ENAMETOOLONG : windows_error();
    return windows_narrow(wide, path, SYS_PATH_SIZE);
}

int sys_disk_free(const char *path, uint64_t *bytes) {
    wchar_t storage[WIDE_SIZE];
    wchar_t *wide = NULL;
    ULARGE_INTEGER available;
    int error = widen_directory(path, storage, &wide);
    if (error)
        return error;
    if (!GetDiskFreeSpaceExW(wide, &available, NULL, NULL))
        return windows_error();
    *bytes = available.QuadPart;
    return 0;
}

int sys_open(const char *path, sys_handle *handle, struct sys_file *opened) {
    wchar_t storage[WIDE_SIZE];
    wchar_t *wide = NULL;
    *opened = (struct sys_file){.kind = SYS_REGULAR};
    int error = widen(path, storage, &wide);
    if (error)
        return error;
    HANDLE file = CreateFileW(wide, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return windows_error();
    handle->pointer = file;
    if (GetFileType(file) == FILE_TYPE_DISK)
        return 0;
    CloseHandle(file);
    return EINVAL;
}

int sys_read(sys_handle handle, uint64_t offset, void *buffer, size_t capacity, size_t *length) {
    DWORD count = 1;
    for (*length = 0; *length < capacity && count; *length += count) {
        uint64_t at = offset + *length;
        OVERLAPPED position = {0};
        position.Offset = (DWORD)at;
        position.OffsetHigh = (DWORD)(at >> 32);
        if (!ReadFile(handle.pointer, (char *)buffer + *length, (DWORD)(capacity - *length), &count,
                      &position))
            return GetLastError() == ERROR_HANDLE_EOF ? 0 : windows_error();
    }
    return 0;
}

void sys_close(sys_handle handle) {
    CloseHandle(handle.pointer);
}
