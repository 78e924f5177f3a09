#include "env_probe/parse/elf.h"

#include <string.h>

enum { PT_INTERP = 3, SHT_PROGBITS = 1, MAX_SEGMENTS = 64, MAX_SECTIONS = 128 };

/* Offsets of the fields that we read, from the System V ABI. */
static const struct layout {
    size_t word, header_size, table, flags, entry_size, entry_count;
    size_t segment_size, segment_offset, segment_length;
    size_t sections, section_count, names_index, section_size, section_offset;
} layouts[] = {
    {4, 52, 28, 36, 42, 44, 32, 4, 16, 32, 48, 50, 40, 16},
    {8, 64, 32, 48, 54, 56, 56, 8, 32, 40, 60, 62, 64, 24},
};

static uint64_t field(const struct elf *elf, const unsigned char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[elf->big_endian ? i : size - 1 - i];
    return value;
}

bool elf_parse(elf_reader *read, void *file, struct elf *elf) {
    unsigned char header[64];
    *elf = (struct elf){0};
    if (!read(file, 0, header, 6) || memcmp(header, "\177ELF", 4) != 0)
        return false;
    unsigned class = header[4];
    unsigned order = header[5];
    if (class < 1 || class > 2 || order < 1 || order > 2)
        return false;
    const struct layout *layout = &layouts[class - 1];
    if (!read(file, 0, header, layout->header_size))
        return false;
    elf->bits = class * 32;
    elf->big_endian = order == 2;
    elf->machine = (unsigned)field(elf, header + 18, 2);
    elf->flags = (uint32_t)field(elf, header + layout->flags, 4);

    uint64_t table = field(elf, header + layout->table, layout->word);
    uint64_t count = field(elf, header + layout->entry_count, 2);
    if (field(elf, header + layout->entry_size, 2) != layout->segment_size || count > MAX_SEGMENTS)
        return false;
    for (uint64_t i = 0; i < count; i++) {
        unsigned char segment[56];
        if (!read(file, table + i * layout->segment_size, segment, layout->segment_size))
            return false;
        if (field(elf, segment, 4) != PT_INTERP)
            continue;
        uint64_t offset = field(elf, segment + layout->segment_offset, layout->word);
        uint64_t length = field(elf, segment + layout->segment_length, layout->word);
        return length > 1 && length <= sizeof elf->interpreter &&
               read(file, offset, elf->interpreter, (size_t)length) &&
               elf->interpreter[length - 1] == '\0';
    }
    return true;
}

struct file_part elf_constants(elf_reader *read, void *file, const struct elf *elf) {
    const struct layout *layout = &layouts[elf->bits == 64];
    unsigned char header[64];
    unsigned char sections[MAX_SECTIONS * 64];
    if (!read(file, 0, header, layout->header_size))
        return WHOLE_FILE;
    uint64_t table = field(elf, header + layout->sections, layout->word);
    uint64_t count = field(elf, header + layout->section_count, 2);
    uint64_t index = field(elf, header + layout->names_index, 2);
    if (index >= count || count > MAX_SECTIONS ||
        !read(file, table, sections, (size_t)count * layout->section_size))
        return WHOLE_FILE;
    uint64_t names =
        field(elf, sections + index * layout->section_size + layout->section_offset, layout->word);
    for (uint64_t i = 0; i < count; i++) {
        char name[sizeof ".rodata"];
        const unsigned char *section = sections + i * layout->section_size;
        if (field(elf, section + 4, 4) != SHT_PROGBITS)
            continue;
        if (!read(file, names + field(elf, section, 4), name, sizeof name))
            return WHOLE_FILE;
        const unsigned char *offset = section + layout->section_offset; /* The length follows. */
        if (memcmp(name, ".rodata", sizeof name) == 0)
            return (struct file_part){field(elf, offset, layout->word),
                                      field(elf, offset + layout->word, layout->word)};
    }
    return WHOLE_FILE;
}
