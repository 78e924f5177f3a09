/* Which Python a line that has run made use of. It has no name if we cannot tell. */
#pragma once

#include "env_probe/hint/rule.h"

/* failure_site, but a worktree inside the checkout is apart from it, and has not its venv. */
struct site python_site(const struct failure *failure, const struct step *step);
/* The one behind a step: its program, the one in its #! line, or the one that its runner chose. */
struct python python_that_ran(const struct failure *failure, const struct step *step);
/* The one that failed, at any depth. `direct` is set to the step that typed it, if one did. */
struct python python_of_line(const struct failure *failure, const struct step **direct);
