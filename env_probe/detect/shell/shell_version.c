#include "env_probe/detect/shell/shell_version.h"

#include <string.h>

#include "env_probe/read/binary.h"
#include "env_probe/read/file_cache.h"

struct dash_strings {
    bool is_readable, has_pipefail, shows_imports, imports_multibyte;
};

static bool scan_dash(struct span piece, bool is_first, void *state) {
    struct dash_strings *dash = state;
    (void)is_first;
    dash->shows_imports |= span_find(piece, "sigprocmask") != NULL;
    dash->imports_multibyte |= span_find(piece, "mbrtowc") != NULL;
    dash->is_readable |= span_find(piece, "noclobber") != NULL;
    dash->has_pipefail |= span_find(piece, "pipefail") != NULL;
    return false;
}

static int learn_dash(struct probe *probe, sys_handle file, void *fact) {
    return binary_scan(probe, file, scan_dash, fact);
}

/* dash 0.5.13 added pipefail, multibyte text and $'...'. Debian gave its 0.5.12 only the first. */
static void add_for_dash(struct probe *probe, struct command_shell *shell) {
    struct dash_strings dash = {0};
    if (file_learn(probe->system, shell->program, learn_dash, &dash, sizeof dash) != 0 ||
        !dash.is_readable)
        return;
    if (!dash.has_pipefail)
        texts_add(&probe->arena, &shell->unsupported, "pipefail");
    if (!dash.has_pipefail || (dash.shows_imports && !dash.imports_multibyte))
        texts_add(&probe->arena, &shell->unsupported, "$'...'");
}

/* Keeps 4.4 as 404. */
static bool scan_banner(struct span piece, bool is_first, void *version) {
    static const char *const banners[] = {"@(#)Bash version ", "BusyBox v"};
    (void)is_first;
    for (size_t i = 0; i < COUNT_OF(banners); i++) {
        const char *found = span_find(piece, banners[i]);
        char text[8] = "";
        uint64_t major = 0, minor = 0;
        size_t offset = found ? (size_t)(found - piece.start) + strlen(banners[i]) : piece.length;
        if (piece.length - offset < sizeof text)
            continue;
        memcpy(text, piece.start + offset, sizeof text - 1);
        const char *rest = text_number(text, &major);
        if (rest && *rest == '.' && text_number(rest + 1, &minor)) {
            *(uint64_t *)version = major * 100 + minor;
            return true;
        }
    }
    return false;
}

static int learn_banner(struct probe *probe, sys_handle file, void *version) {
    return binary_scan_constants(probe, file, scan_banner, version);
}

static bool is_older(struct probe *probe, const char *program, uint64_t than) {
    uint64_t version = 0;
    (void)file_learn(probe->system, program, learn_banner, &version, sizeof version);
    return version && version < than;
}

void shell_add_version_lacks(struct probe *probe, struct command_shell *shell) {
    if (!shell->program || probe->platform == SYS_WINDOWS)
        return;
    if (strcmp(shell->name, "dash") == 0)
        add_for_dash(probe, shell);
    else if (strcmp(shell->name, "ash") == 0 && is_older(probe, shell->program, 138))
        texts_add(&probe->arena, &shell->unsupported, "<<<");
    /* Before 5.1, bash had no process substitution in POSIX mode. */
    else if (strcmp(shell->name, "bash") == 0 && shell->is_called_sh &&
             is_older(probe, shell->program, 501))
        texts_add_once(&probe->arena, &shell->unsupported, "<()");
}
