/*
 * The files in which a project pins the version of a language. What they give is raw and
 * untrusted: pass it through pin_word before it goes into an answer or a path.
 */
#pragma once

#include "env_probe/base/texts.h"

/* .python-version, .ruby-version, .nvmrc and the like: each line's first word, without comments. */
struct texts pins_in_version_file(struct arena *arena, const char *text);
/* .tool-versions: the words after the first line that names one of the space-separated `tools`. */
struct texts pins_in_tool_versions(struct arena *arena, const char *text, const char *tools);
/* The channel in rust-toolchain.toml, or the one line of rust-toolchain; else empty. */
struct span pin_in_rust_toolchain(struct arena *arena, const char *text);
/* What follows the `go` directive of go.mod; else empty. */
struct span pin_in_go_mod(const char *text);

/*
 * The word without a leading "v", if it is a short version or a known alias such as lts/iron; else
 * empty. It has no other letters, so it cannot carry prose, and no ".." or leading "/".
 */
struct span pin_word(struct span raw);
/* Up to so many leading numbers of a pin: "3.2" of 3.2.1, "20" of lts/iron. NULL if it has none. */
const char *pin_series(struct arena *arena, const char *pin, int numbers);

enum pin_verdict { PIN_UNDECIDED, PIN_MET, PIN_OLDER, PIN_NEWER };
/*
 * How a version compares with a pin, in as many numbers as the pin has: 20.11.1 meets 20. It is
 * undecided for an alias or a prerelease, and if the version has too few numbers to tell.
 */
enum pin_verdict pin_compare(const char *version, const char *pin);
