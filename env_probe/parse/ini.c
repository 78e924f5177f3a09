#include "env_probe/parse/ini.h"

#include <string.h>

static bool is_key(struct span written, const char *key) {
    written = span_trim(written);
    if (span_starts(written, "--"))
        written = span_from(written, 2);
    if (written.length != strlen(key))
        return false;
    for (size_t i = 0; i < written.length; i++)
        if ((written.start[i] == '_' ? '-' : text_lower(written.start[i])) != key[i])
            return false;
    return true;
}

struct span ini_value(struct span text, const char *section, const char *key) {
    struct span value = {0};
    bool is_in_section = !*section;
    for (struct span line; span_next(&text, '\n', &line);) {
        line = span_trim(line);
        const char *bracket = span_starts(line, "[") ? span_find(line, "]") : NULL;
        size_t end = 0;
        while (end < line.length && line.start[end] != '=' && line.start[end] != ':')
            end++;
        if (bracket)
            is_in_section =
                span_is((struct span){line.start + 1, (size_t)(bracket - line.start) - 1}, section);
        else if (is_in_section && end < line.length && is_key((struct span){line.start, end}, key))
            value = span_trim(span_from(line, end + 1));
    }
    return value;
}

static void add_line(struct arena *arena, struct texts *lines, struct span line) {
    const char *comment = span_find(line, " #");
    line = span_trim(comment ? (struct span){line.start, (size_t)(comment - line.start)} : line);
    if (line.length)
        texts_add(arena, lines, span_copy(arena, line));
}

struct texts ini_lines(struct arena *arena, struct span text, const char *section,
                       const char *key) {
    const char *header = arena_format(arena, "[%s]", section);
    struct texts lines = {0};
    bool is_in_section = false, is_in_value = false;
    for (struct span line; span_next(&text, '\n', &line);) {
        struct span trimmed = span_trim(line), name;
        if (!trimmed.length || *trimmed.start == '#' || *trimmed.start == ';')
            continue;
        if (text_is_space(*line.start)) {
            if (is_in_value)
                add_line(arena, &lines, trimmed);
            continue;
        }
        if (*trimmed.start == '[')
            is_in_section = span_starts(trimmed, header);
        is_in_value = is_in_section && span_next(&trimmed, '=', &name) && trimmed.start &&
                      span_is(span_trim(name), key);
        if (is_in_value)
            add_line(arena, &lines, trimmed);
    }
    return lines;
}
