/* SHA-256, as FIPS 180-4 has it. It only reproduces names that other tools derive from a hash. */
#pragma once

#include "env_probe/base/text.h"

enum { SHA256_SIZE = 32 };

void sha256(struct span message, uint8_t digest[SHA256_SIZE]);
