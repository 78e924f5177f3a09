/* What the clients' files share to read an event and to answer it. */
#pragma once

#include "abi/hook/clients.h"

/* The string under a key, or "". */
const char *event_text(const json_t *object, const char *key);
bool event_text_is(const json_t *object, const char *key, const char *text);
/* What follows a prefix in the text; or NULL, also if the text is NULL. */
const char *event_after(const char *text, const char *prefix);

/* Takes the line from "tool_input". False unless the event is this tool's, and has a line. */
bool event_take_command(const json_t *event, const char *tool, jaato_outcome *outcome);
/* False unless the output is a string. */
bool event_take_output(const json_t *output, jaato_outcome *outcome);
/* If the output's last line has this prefix, cuts that line off and gives its rest; else NULL. */
const char *event_cut_last_line(jaato_outcome *outcome, const char *prefix);
/* The number with which the text starts, from 0 to INT32_MAX. */
int32_t event_number(const char *text);

/* The answer that Claude Code defined, and that others have taken over. */
json_t *event_answer_with_context(const json_t *event, json_t *text);
