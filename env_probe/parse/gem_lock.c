#include "env_probe/parse/gem_lock.h"

/* Under GEM, a gem is `    name (1.2.3)` or `    name (1.2.3-java)`. Its needs are further in. */
struct texts gems_in_lock(struct arena *arena, struct span text) {
    struct texts gems = {0};
    bool is_from_server = false;
    text = span_trim(text);
    for (struct span line, name, inside, version; span_next(&text, '\n', &line);) {
        if (line.length && !text_is_space(*line.start))
            is_from_server = span_is(span_trim(line), "GEM");
        if (!is_from_server || !span_starts(line, "    ") || span_starts(line, "     "))
            continue;
        if (span_next(&line, '(', &name) && span_next(&line, ')', &inside) &&
            span_next(&inside, '-', &version) && span_is_word(span_trim(name), "._-") &&
            span_is_word(version, "."))
            texts_add(arena, &gems,
                      arena_format(arena, "%s-%s", span_copy(arena, span_trim(name)),
                                   span_copy(arena, version)));
    }
    return gems;
}
