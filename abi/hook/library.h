/* Gives the hook its library. The build picks one of the two files of library/. */
#pragma once

#include "abi/jaato_plugin.h"

/* NULL, with the reason on standard error, if there is none of ABI 1.2 or later. */
const jaato_plugin *library_load(void);
