/*
 * The time zone that the agent's commands see. localtime_r cannot give it: it reads the process's
 * TZ and not the call's, keeps the first zone that it saw, and takes a lock that a fork inherits.
 */
#pragma once

#include "env_probe/read/probe.h"

/* Returns false, with a note, if the zone is unknown. */
bool zone_at(struct probe *probe, int64_t now, struct sys_zone *zone);
