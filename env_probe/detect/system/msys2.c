#include "env_probe/detect/system/msys2.h"

#include <string.h>

#include "env_probe/read/process.h"
#include "env_probe/read/variables.h"

bool msys2_active(struct probe *probe) {
    if (probe->platform != SYS_WINDOWS)
        return false;
    if (variable_among_any_case(probe, "MSYSTEM",
                                "MSYS MINGW32 MINGW64 UCRT64 CLANG64 CLANGARM64") ||
        variable_among_any_case(probe, "TERM_PROGRAM", "mintty") ||
        variable_nonempty(probe, "MINGW_PREFIX") || variable_nonempty(probe, "MINGW_CHOST"))
        return true;
    const char *program = process_program(probe, SYS_SELF);
    struct span folder;
    for (struct span rest = span_of(program ? program : ""); span_next(&rest, '\\', &folder);)
        if (span_among_any_case(folder, "msys64 mingw32 mingw64 ucrt64 clang64 clangarm64"))
            return true;
    return false;
}

const char *msys2_path(struct probe *probe, const char *path) {
    size_t length = strlen(path);
    char *converted = arena_allocate(&probe->arena, length + 1);
    if (!converted)
        return "";
    for (size_t i = 0; i < length; i++)
        converted[i] = (char)(path[i] == '\\' ? '/' : path[i]);
    if (text_is_letter(path[0]) && path[1] == ':') {
        converted[0] = '/';
        converted[1] = text_lower(path[0]);
    }
    return converted;
}
