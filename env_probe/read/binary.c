#include "env_probe/read/binary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "env_probe/read/file_cache.h"

enum { MAX_SCAN = 32 << 20, SCAN_PIECE = 16 << 10 };

struct reader {
    sys_handle file;
    int error;
    size_t start_length;
    char start[1024]; /* It holds a #! line, or nearly always all of ELF's headers. */
};

static void begin_reading(struct reader *reader, sys_handle file) {
    *reader = (struct reader){.file = file};
    reader->error = sys_read(file, 0, reader->start, sizeof reader->start, &reader->start_length);
}

static bool read_exactly(void *state, uint64_t offset, void *buffer, size_t size) {
    struct reader *reader = state;
    size_t length = size;
    if (offset < reader->start_length && size <= reader->start_length - offset)
        memcpy(buffer, reader->start + offset, size);
    else if (!reader->error)
        reader->error = sys_read(reader->file, offset, buffer, size, &length);
    return !reader->error && length == size;
}

struct start_fact {
    struct elf elf;
    size_t script_length;
    char script[1024];
};

static int learn_start(struct probe *probe, sys_handle file, void *fact) {
    struct reader reader;
    struct start_fact *start = fact;
    (void)probe;
    begin_reading(&reader, file);
    if (elf_parse(read_exactly, &reader, &start->elf) || reader.error)
        return reader.error;
    start->elf = (struct elf){0};
    if (span_starts((struct span){reader.start, reader.start_length}, "#!"))
        start->script_length = reader.start_length;
    memcpy(start->script, reader.start, start->script_length);
    return 0;
}

int binary_start(struct tree tree, const char *path, struct binary_start *start) {
    struct start_fact fact;
    int error = file_learn(tree, path, learn_start, &fact, sizeof fact);
    const char *script = arena_copy(&tree.probe->arena, fact.script, fact.script_length);
    *start = (struct binary_start){fact.elf, {script, *script ? fact.script_length : 0}};
    return error;
}

int binary_header(struct tree tree, const char *path, struct elf *elf) {
    struct binary_start start;
    int error = binary_start(tree, path, &start);
    *elf = start.elf;
    return error;
}

static int scan_from(struct probe *probe, sys_handle file, struct file_part part,
                     binary_visitor *visit, void *state) {
    char *piece = malloc(SCAN_PIECE);
    probe->arena.out_of_memory |= !piece;
    int error = piece ? 0 : ENOMEM;
    for (uint64_t offset = 0; !error; offset += SCAN_PIECE - SCAN_OVERLAP) {
        size_t length = 0;
        size_t size =
            part.length - offset < SCAN_PIECE ? (size_t)(part.length - offset) : SCAN_PIECE;
        error =
            offset > MAX_SCAN ? EFBIG : sys_read(file, part.start + offset, piece, size, &length);
        if (error || visit((struct span){piece, length}, offset == 0, state) || length < SCAN_PIECE)
            break;
    }
    free(piece);
    return error;
}

int binary_scan(struct probe *probe, sys_handle file, binary_visitor *visit, void *state) {
    return scan_from(probe, file, WHOLE_FILE, visit, state);
}

int binary_scan_constants(struct probe *probe, sys_handle file, binary_visitor *visit,
                          void *state) {
    struct reader reader;
    struct elf elf;
    begin_reading(&reader, file);
    struct file_part part = elf_parse(read_exactly, &reader, &elf)
                                ? elf_constants(read_exactly, &reader, &elf)
                                : WHOLE_FILE;
    return reader.error ? reader.error : scan_from(probe, file, part, visit, state);
}
