#include "env_probe/parse/xml.h"

#include <string.h>

/* Drops each part from `open` to `close`. One that is never closed runs to the end. */
static const char *without(struct arena *arena, const char *text, const char *open,
                           const char *close) {
    char *kept = *open && *close ? arena_allocate(arena, strlen(text) + 1) : NULL;
    for (size_t length = 0; kept && text;) {
        const char *start = strstr(text, open);
        size_t piece = start ? (size_t)(start - text) : strlen(text);
        memcpy(kept + length, text, piece);
        length += piece;
        kept[length] = '\0';
        const char *end = start ? strstr(start + strlen(open), close) : NULL;
        text = end ? end + strlen(close) : NULL;
    }
    return kept ? kept : "";
}

const char *xml_without_comments(struct arena *arena, const char *text) {
    return without(arena, text, "<!--", "-->");
}

const char *xml_without(struct arena *arena, const char *text, const char *name) {
    return without(arena, text, arena_format(arena, "<%s>", name),
                   arena_format(arena, "</%s>", name));
}

const char *xml_next(struct arena *arena, const char **rest, const char *name) {
    const char *open = arena_format(arena, "<%s>", name);
    const char *close = arena_format(arena, "</%s>", name);
    const char *start = *open && *close ? strstr(*rest, open) : NULL;
    const char *end = start ? strstr(start + strlen(open), close) : NULL;
    if (!end)
        return NULL;
    start += strlen(open);
    *rest = end + strlen(close);
    return span_copy(arena, span_trim((struct span){start, (size_t)(end - start)}));
}

const char *xml_first(struct arena *arena, const char *text, const char *name) {
    const char *content = xml_next(arena, &text, name);
    return content ? content : "";
}
