#include "env_probe/detect/system/userland.h"

#include <string.h>

#include "env_probe/parse/elf.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/file_cache.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { EM_ARM = 40, EF_ARM_HARD_FLOAT = 0x400 };

static const struct {
    unsigned machine, bits;
    bool big_endian;
    const char *cpu, *abi;
} targets[] = {
    {62, 64, false, "x86_64", ""},       {62, 32, false, "x86_64", "x32"},
    {3, 32, false, "i686", ""},          {183, 64, false, "aarch64", ""},
    {183, 64, true, "aarch64_be", ""},   {EM_ARM, 32, false, "arm", "eabi"},
    {243, 64, false, "riscv64gc", ""},   {21, 64, false, "powerpc64le", ""},
    {21, 64, true, "powerpc64", ""},     {20, 32, true, "powerpc", ""},
    {22, 64, true, "s390x", ""},         {258, 64, false, "loongarch64", ""},
    {8, 32, false, "mipsel", ""},        {8, 32, true, "mips", ""},
    {8, 64, false, "mips64el", "abi64"}, {8, 64, true, "mips64", "abi64"},
};

static const struct {
    const char *loader, *libc, *abi;
} libcs[] = {
    {"ld-musl-", "musl", "musl"}, {"ld-linux", "glibc", "gnu"},    {"ld64.so.", "glibc", "gnu"},
    {"ld.so.1", "glibc", "gnu"},  {"linker", "bionic", "android"},
};

static bool is_dynamic(struct probe *probe, const char *path, struct elf *elf) {
    return binary_header(probe->system, path, elf) == 0 && *elf->interpreter;
}

static const char *target_of(struct probe *probe, const struct elf *elf, const char *abi) {
    bool is_android = strcmp(abi, "android") == 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (targets[i].machine != elf->machine || targets[i].bits != elf->bits ||
            targets[i].big_endian != elf->big_endian)
            continue;
        const char *cpu = targets[i].cpu;
        bool hard_float = elf->machine == EM_ARM && (elf->flags & EF_ARM_HARD_FLOAT);
        /* The header has no ARM version. Hard float means v7, but on the first Raspberry Pis. */
        struct sys_kernel kernel;
        if (is_android)
            return arena_format(&probe->arena, "%s-linux-android%s",
                                elf->machine == EM_ARM ? "armv7" : cpu, targets[i].abi);
        if (hard_float && sys_kernel(&kernel) == 0 &&
            !span_starts(span_of(kernel.machine), "armv6"))
            cpu = "armv7";
        return arena_format(&probe->arena, "%s-unknown-linux-%s%s%s", cpu, abi, targets[i].abi,
                            hard_float ? "hf" : "");
    }
    return NULL;
}

/* Copies the "2.36" that follows `prefix`, if the text has both and something after them. */
static bool version_after(struct span text, const char *prefix, char version[16]) {
    const char *found = span_find(text, prefix);
    if (!found)
        return false;
    text = span_from(text, (size_t)(found - text.start) + strlen(prefix));
    size_t length = 0;
    for (int dots = 0; length < text.length && length < 15; length++)
        if (text.start[length] == '.' ? dots++ > 0 : !text_is_digit(text.start[length]))
            break;
    if (length < 3 || length == text.length || length == 15)
        return false;
    memcpy(version, text.start, length);
    version[length] = '\0';
    return true;
}

static bool find_banner(struct span piece, bool first, void *version) {
    (void)first;
    return version_after(piece, "release version ", version);
}

static int learn_version(struct probe *probe, sys_handle file, void *version) {
    return binary_scan(probe, file, find_banner, version);
}

/* Up to 2.33 the loader's file name has the version; since then only its text has. */
const char *userland_libc_version(struct probe *probe, const struct userland *userland) {
    const char *loader = userland->loader, *resolved = NULL;
    if (!text_is(userland->libc, "glibc"))
        return NULL;
    char version[16] = "";
    if (file_learn(probe->system, loader, learn_version, version, sizeof version) == 0 &&
        !*version && file_resolve(probe->system, loader, &resolved) == 0)
        (void)version_after(span_of(path_base(resolved)), "ld-", version);
    return *version ? span_copy(&probe->arena, span_of(version)) : NULL;
}

struct userland userland_find(struct probe *probe) {
    struct userland userland = {0};
    struct elf elf;
    if (!is_dynamic(probe, "/bin/sh", &elf) && !is_dynamic(probe, "/usr/bin/env", &elf) &&
        !is_dynamic(probe, "/system/bin/sh", &elf))
        return userland;
    /* NixOS and Guix keep the loader in their store, where an ordinary build does not look. */
    userland.needs_static = span_starts(span_of(elf.interpreter), "/nix/store/") ||
                            span_starts(span_of(elf.interpreter), "/gnu/store/");
    for (size_t i = 0; i < COUNT_OF(libcs); i++) {
        if (!span_starts(span_of(path_base(elf.interpreter)), libcs[i].loader))
            continue;
        userland.libc = libcs[i].libc;
        userland.target = target_of(probe, &elf, userland.needs_static ? "musl" : libcs[i].abi);
        userland.loader = span_copy(&probe->arena, span_of(elf.interpreter));
    }
    return userland;
}
