#include "abi/hook/describe.h"

#include <stdlib.h>

static json_t *describe_settings(const struct settings_place *place) {
    return json_pack("{ss ss sb ss ss sb sb ss? ss? ss?}", "folder", place->folder, "variable",
                     place->variable, "variable_is_home", place->variable_is_home, "file",
                     place->file, "project_file", place->project_file, "has_flat_entries",
                     place->has_flat_entries, "allows_comments", place->allows_comments,
                     "switch_off", place->switch_off, "last_step", place->last_step, "project_step",
                     place->project_step);
}

static json_t *describe_subscriptions(const struct subscription *row) {
    json_t *rows = json_array();
    for (; row->event; row++)
        json_array_append_new(rows, json_pack("{ss ss? ss? ss? sb ss}", "event", row->event,
                                              "matcher", row->matcher, "subject", row->subject,
                                              "matching", row->matching, "is_for_hint",
                                              row->is_for_hint, "sample", row->sample));
    return rows;
}

json_t *describe_clients(void) {
    json_t *clients = json_array();
    for (const struct client *const *each = client_table; *each; each++)
        json_array_append_new(
            clients, json_pack("{ss ss so so}", "name", (*each)->name, "title", (*each)->title,
                               "settings", describe_settings(&(*each)->settings), "subscriptions",
                               describe_subscriptions((*each)->subscriptions)));
    return clients;
}

json_t *describe_commands(const jaato_call *call) {
    return json_pack("{ss? ss? si ss?}", "shell", call->command_shell, "path", getenv("PATH"),
                     "flags", (int)call->command_flags, "programs", call->host_programs);
}
