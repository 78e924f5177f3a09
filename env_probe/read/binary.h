/* Reads programs, which are too large to load whole. */
#pragma once

#include "env_probe/parse/elf.h"
#include "env_probe/read/probe.h"

/* A program's ELF header, through the file cache. `bits` is 0 for a file of any other kind. */
int binary_header(struct tree tree, const char *path, struct elf *elf);

/* How a program begins. A file of an unknown kind has neither part. */
struct binary_start {
    struct elf elf;
    struct span script; /* Its first KiB, if it starts with #!. */
};
int binary_start(struct tree tree, const char *path, struct binary_start *start);

/*
 * For a file_learner: shows the file to `visit` in pieces, until that returns true. A string of up
 * to SCAN_OVERLAP bytes is whole in some piece. EFBIG if the file goes on past 32 MiB.
 */
enum { SCAN_OVERLAP = 64 };
typedef bool binary_visitor(struct span piece, bool is_first, void *state);
int binary_scan(struct probe *probe, sys_handle file, binary_visitor *visit, void *state);
/* The same, for only an ELF file's constants: a large program's code would use up the limit. */
int binary_scan_constants(struct probe *probe, sys_handle file, binary_visitor *visit, void *state);
