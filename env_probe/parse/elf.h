#pragma once

#include "env_probe/base/text.h"

struct elf {
    unsigned bits;
    bool big_endian;
    unsigned machine;
    uint32_t flags;
    char interpreter[256]; /* "" for a static program. */
};

/* Fills the buffer from an offset in the file, or returns false. */
typedef bool elf_reader(void *file, uint64_t offset, void *buffer, size_t size);

/* Returns false for anything but a sound ELF file. */
bool elf_parse(elf_reader *read, void *file, struct elf *elf);

struct file_part {
    uint64_t start, length;
};
#define WHOLE_FILE ((struct file_part){0, UINT64_MAX})
/* The constants (.rodata) of a file that elf_parse took, or the whole file if it does not say. */
struct file_part elf_constants(elf_reader *read, void *file, const struct elf *elf);
