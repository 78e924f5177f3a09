#include "env_probe/aspects/table.h"

#include "env_probe/check/check.h"
#include "env_probe/read/search_path.h"

enum { MAX_PROBLEMS = 5 };

static json_t *render_finding(struct probe *probe, const struct finding *finding) {
    json_t *problem = json_object();
    put_text(probe, problem, "kind", finding_kind_name(finding->kind));
    put_text(probe, problem, "word", finding->word);
    put_text(probe, problem, "why", finding->why);
    put_text(probe, problem, "fix", finding->fix);
    put_if_true(probe, problem, "silent", finding->silent);
    return problem;
}

json_t *aspect_check(struct probe *probe, const struct arguments *arguments) {
    struct verdict verdict =
        check_line(line_read(probe, span_of(arguments->command), false), ALL_KINDS);
    json_t *answer = json_object(), *problems = json_array();
    for (size_t i = 0; i < verdict.count && i < MAX_PROBLEMS; i++)
        if (json_array_append_new(problems, render_finding(probe, &verdict.findings[i])) != 0)
            probe->arena.out_of_memory = true;
    put(probe, answer, "problems", problems);
    put_text(probe, answer, "rewrite", verdict.rewrite);
    if (!verdict.complete)
        put(probe, answer, "complete", json_false());
    /* The notes of detection are worded for the other aspects' lists. */
    probe->notes.count = 0;
    if (search_path_is_too_long(probe))
        probe_note(probe, SEARCH_PATH_TOO_LONG);
    if (verdict.limit)
        probe_note(probe, "%s", verdict.limit);
    return answer;
}
