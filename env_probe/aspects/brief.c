/* Boils what is known down to the sentences that change what a model types. */
#include "env_probe/aspects/brief.h"

#include <string.h>

#include "env_probe/aspects/table.h"

enum { MAX_WORD = 32, ROOM_FOR_THE_MACHINE = 100 };

const char *brief_join(struct brief *brief, const char *list, const char *separator,
                       const char *item) {
    if (!list || !item)
        return list ? list : item;
    return arena_format(&brief->probe->arena, "%s%s%s", list, separator, item);
}

bool brief_say(struct brief *brief, enum brief_place place, const char *text) {
    size_t length = 0;
    for (enum brief_place each = 0; each < BRIEF_PLACES; each++) {
        const char *part = each == place ? text : brief->places[each];
        length += part ? strlen(part) + strlen(". ") : 0;
    }
    bool has_room = length <= brief->limit + strlen(" ");
    if (has_room)
        brief->places[place] = text;
    return has_room;
}

bool brief_add(struct brief *brief, enum brief_place place, const char *sentence) {
    const char *text = brief->places[place];
    if (!sentence)
        return true;
    sentence = text_as_utf8(&brief->probe->arena, sentence);
    return (text && strstr(text, sentence)) ||
           brief_say(brief, place, brief_join(brief, text, ". ", sentence));
}

void brief_add_note(struct brief *brief, enum brief_place place, const char *note) {
    if (note)
        (void)brief_add(brief, place, brief_join(brief, "Note", ": ", note));
}

const char *brief_word(const char *text) {
    return text && strlen(text) <= MAX_WORD && span_is_word(span_of(text), "._-+") ? text : NULL;
}

json_t *aspect_brief(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct brief brief = {.probe = probe, .limit = MAX_BRIEF - ROOM_FOR_THE_MACHINE};
    brief_of_host(&brief);
    brief_of_projects(&brief);
    brief.limit = MAX_BRIEF;
    brief_of_machine(&brief);

    const char *text = NULL;
    for (enum brief_place place = 0; place < BRIEF_PLACES; place++)
        text = brief_join(&brief, text, ". ", brief.places[place]);
    return answer_text(probe, brief_join(&brief, text, "", "."));
}
