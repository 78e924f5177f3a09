/* The usual hook loads the library that was installed together with it. */
#include "abi/hook/library.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define LIBRARY "environment.dylib"
#else
#define LIBRARY "environment.so"
#endif

/* From this program's folder. No variable and no workspace can choose another library. */
static const char *const places[] = {
    LIBRARY,                                                         /* A build */
    "../lib*/python*/*-packages/jaato_environment/plugins/" LIBRARY, /* A wheel */
    "../lib/jaato/plugins/" LIBRARY,                                 /* make install */
};

/* uv and pipx put a link to this program on PATH, so links are followed. */
static bool own_folder(char folder[PATH_MAX]) {
#ifdef __APPLE__
    char given[PATH_MAX];
    if (_NSGetExecutablePath(given, &(uint32_t){sizeof given}) != 0 || !realpath(given, folder))
        return false;
#else
    ssize_t length = readlink("/proc/self/exe", folder, PATH_MAX - 1);
    if (length <= 0)
        return false;
    folder[length] = '\0';
#endif
    *strrchr(folder, '/') = '\0';
    return true;
}

/* The folder's own name may hold a [ or a *, which must not act as a pattern. */
static void *open_first_match(const char *folder, const char *place) {
    char pattern[3 * PATH_MAX];
    size_t length = 0;
    for (; *folder; folder++) {
        if (strchr("*?[\\", *folder))
            pattern[length++] = '\\';
        pattern[length++] = *folder;
    }
    (void)snprintf(pattern + length, sizeof pattern - length, "/%s", place);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return NULL;
    void *library = dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
    return library;
}

const jaato_plugin *library_load(void) {
    char folder[PATH_MAX] = "";
    void *library = NULL;
    bool has_folder = own_folder(folder);
    for (size_t i = 0; has_folder && !library && i < sizeof places / sizeof *places; i++)
        library = open_first_match(folder, places[i]);
    void *symbol = library ? dlsym(library, "jaato_plugin_init") : NULL;
    jaato_plugin_init_fn init = NULL;
    memcpy((void *)&init, (void *)&symbol, sizeof init);
    const jaato_plugin *plugin = init ? init(JAATO_ABI_MAJOR) : NULL;
    if (plugin && plugin->abi_minor >= 2)
        return plugin;
    const char *reason = plugin ? "it is too old" : dlerror();
    (void)fprintf(stderr, "jaato-env-hook: cannot load " LIBRARY ": %s\n",
                  reason ? reason : "it is not installed beside this program");
    return NULL;
}
