#include "env_probe/detect/install/apt.h"

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_CONFIG_FILES = 64, MAX_CONFIG_BYTES = 64 << 10, MAX_STATUS_BYTES = 8 << 20 };

/* In apt.conf(5), the folders are set by Dir, RootDir and the keys under Dir::State. */
static bool may_move_folders(struct probe *probe, const char *path) {
    struct span config;
    int error = file_start(probe->system, path, MAX_CONFIG_BYTES, &config);
    if (error)
        return !file_is_absent(error);
    return config.length == MAX_CONFIG_BYTES || text_has_any_case(config.start, "State") ||
           text_has_any_case(config.start, "Dir \"");
}

bool apt_may_be_moved(struct probe *probe) {
    static const char folder[] = "/etc/apt/apt.conf.d";
    struct texts names;
    int error = file_list(probe->system, folder, MAX_CONFIG_FILES, &names);
    bool is_moved = (error && !file_is_absent(error)) || variable_nonempty(probe, "APT_CONFIG") ||
                    may_move_folders(probe, "/etc/apt/apt.conf");
    for (size_t i = 0; !is_moved && i < names.count; i++)
        is_moved = may_move_folders(probe, path_in(probe, folder, names.items[i]));
    return is_moved;
}

struct span dpkg_status(struct probe *probe) {
    struct span status;
    (void)file_start(probe->system, "/var/lib/dpkg/status", MAX_STATUS_BYTES, &status);
    return status.length < MAX_STATUS_BYTES ? status : span_of("");
}

bool dpkg_lacks(struct span status, const char *package) {
    struct span line, word;
    for (struct span rest = status; span_next(&rest, '\n', &line);) {
        if (!span_starts(line, "Package: ") && !span_starts(line, "Provides: "))
            continue;
        while (span_next(&line, ' ', &word)) {
            word.length -= span_ends(word, ",");
            if (span_is(word, package))
                return false;
        }
    }
    return status.length > 0;
}
