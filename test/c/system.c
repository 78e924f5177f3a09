/* A composed system, and the requests that read it. */
#include "test/c/harness.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "env_probe/aspects/table.h"

#define ASPECT_REQUEST(name, ...) "{\"aspect\":\"" #name "\"}",
const char *const every_request[] = {
    ASPECTS(ASPECT_REQUEST) "{}",
    "{\"aspect\": \" Tools \", \"names\": [\"sed\", \"a-name-longer-than-the-lexer's-buffer\"]}",
    "{\"aspect\": \"python\", \"names\": [\"os\", \"linked\", \"own\", \"absent\"]}",
    "{\"command\": \"" FAULTY_LINE "\"}",
    "{\"command\": \"source ./env.sh && [[ -f a ]] && python -V\"}",
    "{\"aspect\": \"weather\", \"detail\": \"full\", \"ignored\": 123456789012345}",
    "{\"aspect\": \"an aspect that does not exist\"}",
    "{\"aspect\": [",
};
const size_t request_count = COUNT_OF(every_request);

const char *const system_environment[] = {
    "PATH=/missing:/usr/bin:/bin",
    "SHELL=/bin/sh",
    "HOME=/missing",
    "TERM=caf\xE9",
    "TZ=Europe/Dublin",
    "HTTP_PROXY=http://user:word@proxy:80",
    "NO_PROXY=localhost",
    "SSL_CERT_DIR=/etc/ssl",
    NULL,
};

static const char *prepare(const char *path) {
    static char full[512];
    (void)snprintf(full, sizeof full, "%s%s", scratch, path);
    for (char *slash = full + strlen(scratch); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(full, 0755);
        *slash = '/';
    }
    return full;
}

static void write_bytes(const char *path, const char *bytes, size_t length) {
    const char *full = prepare(path);
    FILE *file = fopen(full, "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    ck_assert_int_eq(chmod(full, 0755), 0);
}

void write_file(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void write_link(const char *path, const char *target) {
    ck_assert_int_eq(symlink(target, prepare(path)), 0);
}

static void copy_start(const char *path, const char *from) {
    char bytes[4096];
    FILE *file = fopen(from, "rb");
    ck_assert_ptr_nonnull(file);
    write_bytes(path, bytes, fread(bytes, 1, sizeof bytes, file));
    (void)fclose(file);
}

void write_system(void) {
    static const char *const files[][2] = {
        {"/etc/os-release", "ID=pop\nID_LIKE=\"ubuntu debian\"\nNAME='Pop OS'\nVERSION_ID=22.04\n"},
        {"/usr/lib/os-release", "ID=never-merged\n"},
        {"/run/systemd/container", "podman\n"},
        {"/proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n"},
        {"/proc/self/stat", "9 (host) S 7 0"},
        {"/proc/7/stat", "7 (sh) S 1 0"},
        {"/proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 4000000 kB\n"},
        {"/proc/self/cgroup", "0::/pod/box\n"},
        {"/proc/self/mountinfo", "3 2 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"},
        {"/sys/fs/cgroup/pod/cpu.max", "50000 100000\n"},
        {"/sys/fs/cgroup/pod/box/memory.max", "1000000\n"},
        {"/sys/fs/cgroup/pod/box/memory.current", "600000\n"},
        {"/lib64/ld-linux-x86-64.so.2", "stable release version 2.36.\n"},
        {"/usr/bin/apt", ""},
        {"/usr/bin/python3.12", ""},
        {"/usr/bin/moved", "#!/usr/bin/gone\n"},
        {"/usr/lib/python3.12/os.py", ""},
        {"/usr/lib/python3.12/site.py", ""},
        {"/usr/lib/python3.12/EXTERNALLY-MANAGED", ""},
        {"/usr/lib/python3.12/site-packages/pip/__init__.py", ""},
        {"/usr/lib/python3.12/site-packages/more.pth", "../more\n"},
        {"/usr/lib/python3.12/more/linked.py", ""},
        {"/work/job.py", "import os, linked, numpy, own\n"},
        {"/work/own.py", ""},
        {"/work/env.sh", "x=1\n"},
        {"/usr/bin/sed", "\177ELF GNU sed"},
        {"/bin/sed", "\177ELF BusyBox v1"},
        {"/work/.git", "gitdir: ../main/.git\n"},
        {"/main/.git/HEAD", "ref: refs/heads/topic\n"},
        {"/main/.git/objects/x", ""},
        {"/main/.git/refs/x", ""},
        {"/main/.git/MERGE_HEAD", ""},
        {"/work/.nvmrc", "20\n"},
        {"/work/package.json", "{\"packageManager\": \"pnpm@9.1.0\"}"},
        {"/.git/HEAD", "ref: refs/heads/outer\n"},
        {"/.git/objects/x", ""},
        {"/.git/refs/x", ""},
        {"/work/uv.lock", ""},
        {"/work/.venv/pyvenv.cfg", ""},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i][0], files[i][1]);
    copy_start("/bin/dash", "/bin/sh");
    copy_start("/usr/share/zoneinfo/Europe/Dublin", "/usr/share/zoneinfo/Europe/Dublin");
    write_link("/bin/sh", "/bin/dash");
    write_link("/usr/bin/python3", "python3.12");
}
