/* Versions, and the ranges by which a project says which of them it accepts. */
#pragma once

#include "env_probe/base/text.h"

/* Negative, zero or positive, by the leading numbers: 1.9 < 1.10, and v3.12 == 3.12.0. */
int version_compare(const char *one, const char *other);

enum version_fit { VERSION_UNDECIDED, VERSION_FITS, VERSION_TOO_OLD, VERSION_TOO_NEW };
/*
 * Takes the ranges of PEP 440, Poetry, npm and RubyGems: ">=3.9,<4", "~=3.11", "^18 || >=20",
 * "20.x", "~> 3.1", "16 - 18". A bare "20" means 20.x, so write ">=1.22" for go.mod's minimum.
 * Undecided for NULL, for anything unknown, where these dialects disagree, and if the version has
 * too few numbers to tell.
 */
enum version_fit version_fit(const char *version, const char *requirement);
/* The requirement if it is short and holds only numbers and operators; else NULL. */
const char *requirement_shown(const char *requirement);
