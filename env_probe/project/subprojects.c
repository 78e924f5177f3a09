#include "env_probe/project/subprojects.h"

#include <errno.h>
#include <string.h>

#include "env_probe/project/managers.h"
#include "env_probe/read/files.h"

enum { MAX_ENTRIES = 1000, MAX_FOLDERS = 100, MAX_NAME = 64 };

/* The name goes into the answer, so it must be one short line, and no sentence. */
static bool is_candidate(const char *name) {
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return strchr(name, ' ') == strrchr(name, ' ') && *name != '.' && strlen(name) <= MAX_NAME &&
           strcmp(name, "node_modules") != 0;
}

struct subprojects subprojects_find(struct probe *probe, const struct checkout *checkout) {
    struct subprojects found = {0};
    struct texts names;
    int error = file_list(probe->real, checkout->directory, MAX_ENTRIES, &names);
    if (error == EFBIG)
        probe_note(probe, "no projects were looked for: the workspace has over %d entries",
                   MAX_ENTRIES);
    else if (error)
        probe_note(probe, "no projects were looked for: %s", text_of_error(error));
    for (size_t i = 0, searched = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *folder = NULL;
        if (!is_candidate(name) ||
            checkout_file(probe, checkout, checkout->directory, name, SYS_DIRECTORY, &folder) != 0)
            continue;
        if (found.count == MAX_SUBPROJECTS || ++searched > MAX_FOLDERS) {
            probe_note(probe, "there may be more projects: the search stops at %d, or %d folders",
                       MAX_SUBPROJECTS, MAX_FOLDERS);
            break;
        }
        struct managers managers = managers_of_subproject(probe, checkout, name, folder);
        if (managers.names.count)
            found.items[found.count++] = (struct subproject){name, managers.names};
    }
    return found;
}
