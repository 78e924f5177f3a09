/* The tool's schema, made from the table of aspects. */
#pragma once

#include "env_probe/tool/instance.h"

/* For jaato_plugin.aspects. */
extern const char aspects_json[];
/* The schema without any aspect of the host's. */
extern const char tool_schema[];
/* With them. */
json_t *tool_schema_of(struct probe *probe, const jaato_instance *instance);
