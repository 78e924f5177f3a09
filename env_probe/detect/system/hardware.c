#include "env_probe/detect/system/hardware.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/system/emulator.h"
#include "env_probe/read/files.h"
#include "env_probe/read/process.h"
#include "env_probe/read/variables.h"

static const struct architecture {
    const char *normalized, *spellings, *target_cpu, *windows_name;
    uint16_t pe_machine;
} architectures[] = {
    {"x86_64", "x86_64 amd64", "x86_64", "AMD64", 0x8664},
    {"arm64", "arm64 aarch64", "aarch64", "ARM64", 0xAA64},
    {"x86", "x86 i386 i486 i586 i686", "i686", "x86", 0x014C},
};

/* What each level of the x86-64 psABI adds, from v2 on. */
#define BIT(number) (UINT32_C(1) << (number))
static const struct sys_cpuid levels[] = {
    /* SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2, POPCNT; LAHF */
    {BIT(0) | BIT(9) | BIT(13) | BIT(19) | BIT(20) | BIT(23), 0, BIT(0), 0},
    /* FMA, MOVBE, OSXSAVE, AVX, F16C; BMI1, AVX2, BMI2; LZCNT; the kernel saves YMM */
    {BIT(12) | BIT(22) | BIT(27) | BIT(28) | BIT(29), BIT(3) | BIT(5) | BIT(8), BIT(5), 0x06},
    /* AVX-512 F, DQ, CD, BW, VL; the kernel saves ZMM */
    {0, BIT(16) | BIT(17) | BIT(28) | BIT(30) | BIT(31), 0, 0xE0},
};

static const struct architecture *architecture_of(const char *machine) {
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (span_among_any_case(span_of(machine), architectures[i].spellings))
            return &architectures[i];
    return NULL;
}

static const char *normalize(struct probe *probe, const char *machine) {
    const struct architecture *architecture = architecture_of(machine);
    return architecture ? architecture->normalized : span_lower(&probe->arena, span_of(machine));
}

const char *hardware_level(struct probe *probe, const struct hardware *hardware) {
    const char *target = hardware->userland.target;
    struct sys_cpuid cpu;
    if (strcmp(hardware->normalized, "x86_64") != 0 ||
        (target && !span_starts(span_of(target), "x86_64")) || sys_cpuid(&cpu) != 0)
        return NULL;
    unsigned reached = 0;
    for (const struct sys_cpuid *need = levels; reached < COUNT_OF(levels); need++, reached++)
        if ((need->leaf1_ecx & ~cpu.leaf1_ecx) || (need->leaf7_ebx & ~cpu.leaf7_ebx) ||
            (need->extended1_ecx & ~cpu.extended1_ecx) || (need->xcr0 & ~cpu.xcr0))
            break;
    return arena_format(&probe->arena, "x86-64-v%u", reached + 1);
}

static struct hardware linux_hardware(struct probe *probe, const struct sys_kernel *kernel) {
    struct hardware hardware = {.machine = kernel->machine, .userland = userland_find(probe)};
    hardware.emulator = emulator_of(process_program(probe, SYS_SELF));
    if (hardware.emulator) {
        /* Emulators fake uname, but not this file of Linux 6.1. */
        const char *text = NULL;
        (void)file_text(probe->system, "/proc/sys/kernel/arch", &text);
        struct span native = span_trim(span_of(text));
        if (native.length && native.length < sizeof kernel->machine)
            hardware.native = normalize(probe, span_copy(&probe->arena, native));
    }
    return hardware;
}

static struct hardware macos_hardware(const struct sys_kernel *kernel) {
    bool is_arm = strcmp(kernel->machine, "arm64") == 0;
    return (struct hardware){
        .machine = kernel->machine,
        .processor = is_arm ? "arm" : "i386", /* As `uname -p` says. */
        .emulator = kernel->translated ? "rosetta" : NULL,
        .native = kernel->translated ? "arm64" : NULL,
        .userland.target =
            is_arm || kernel->translated ? "aarch64-apple-darwin" : "x86_64-apple-darwin",
    };
}

static struct hardware windows_hardware(struct probe *probe, const struct sys_kernel *kernel) {
    struct hardware hardware = {.machine = "unknown"};
    hardware.processor = variable_nonempty(probe, "PROCESSOR_IDENTIFIER");
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        const struct architecture *real = &architectures[i];
        if (real->pe_machine != kernel->hardware_pe_machine)
            continue;
        hardware.machine = real->windows_name;
        hardware.userland.target =
            arena_format(&probe->arena, "%s-pc-windows-msvc", real->target_cpu);
        if (kernel->process_pe_machine != kernel->hardware_pe_machine) {
            bool is_x64 = kernel->process_pe_machine == architecture_of("amd64")->pe_machine;
            hardware.emulator = is_x64 ? "x64-on-arm" : "wow64";
            hardware.native = real->normalized;
        }
    }
    return hardware;
}

int hardware_find(struct probe *probe, struct hardware *hardware) {
    struct sys_kernel *kernel = arena_allocate(&probe->arena, sizeof *kernel);
    int error = kernel ? sys_kernel(kernel) : ENOMEM;
    *hardware = (struct hardware){0};
    if (error)
        return error;
    *hardware = probe->platform == SYS_LINUX    ? linux_hardware(probe, kernel)
                : probe->platform == SYS_DARWIN ? macos_hardware(kernel)
                                                : windows_hardware(probe, kernel);
    hardware->normalized = normalize(probe, hardware->machine);
    if (!hardware->processor)
        hardware->processor = hardware->machine;
    return 0;
}
