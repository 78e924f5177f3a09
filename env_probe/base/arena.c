#include "env_probe/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * Small allocations share a block. After a fork, malloc would scatter them over the host's heap,
 * and each page touched there must be copied. The sanitizers build with 0, to see each one by
 * itself.
 */
#ifndef ARENA_BLOCK_SIZE
#define ARENA_BLOCK_SIZE 16000
#endif

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    _Alignas(8) char bytes[];
};

void *arena_allocate(struct arena *arena, size_t size) {
    struct arena_block *block = arena->blocks;
    if (!block || block->used + size > block->size) {
        size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        block = malloc(sizeof *block + room);
        if (!block) {
            arena->out_of_memory = true;
            return NULL;
        }
        *block = (struct arena_block){.next = arena->blocks, .size = room};
        arena->blocks = block;
    }
    char *bytes = block->bytes + block->used;
    block->used += (size + 7) & ~(size_t)7;
    return memset(bytes, 0, size);
}

void arena_free(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

const char *arena_copy(struct arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return copy ? memcpy(copy, text, length) : "";
}

const char *arena_format_list(struct arena *arena, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = size ? arena_allocate(arena, size) : NULL;
    if (!text)
        return "";
    (void)vsnprintf(text, size, format, values);
    return text;
}

const char *arena_format(struct arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = arena_format_list(arena, format, values);
    va_end(values);
    return text;
}
