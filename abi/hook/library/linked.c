/* The static hook has the library inside. */
#include "abi/hook/library.h"

const jaato_plugin *library_load(void) {
    return jaato_plugin_init(JAATO_ABI_MAJOR);
}
