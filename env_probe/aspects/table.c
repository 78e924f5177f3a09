#include "env_probe/aspects/table.h"

#include "env_probe/read/host.h"

#define ROW(name, place, argument, source, text)                                                   \
    {#name, aspect_##name, place, TAKES_##argument, source},

const struct aspect aspects[ASPECT_COUNT] = {ASPECTS(ROW)};

json_t *aspect_answer(struct probe *probe, const struct aspect *aspect,
                      const struct arguments *arguments) {
    const char *problem = aspect->source == OF_COMMANDS ? host_prepare_commands(probe) : NULL;
    if (problem)
        return answer_error(probe, "Correct the config of the host's command tool.",
                            "The commands' environment is unknown: %s", problem);
    json_t *answer = aspect->answer(probe, arguments);
    probe->arena.out_of_memory |= !answer;
    if (json_is_object(answer))
        put_if_any(probe, answer, "notes", answer_texts(probe, &probe->notes));
    probe->notes = (struct texts){0};
    return answer;
}

bool aspect_is_offered(const struct probe *probe, const struct aspect *aspect) {
    return aspect->source != OF_SESSION || !(probe->call.flags & JAATO_CALL_NO_SESSION);
}
