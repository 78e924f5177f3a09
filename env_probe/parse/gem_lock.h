/* Bundler's Gemfile.lock. */
#pragma once

#include "env_probe/base/texts.h"

/* Each gem that comes from a gem server, as "name-version", without its platform. */
struct texts gems_in_lock(struct arena *arena, struct span text);
