#include "env_probe/detect/system/flavor.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/binary.h"
#include "env_probe/read/file_cache.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* Commands whose options differ between implementations. No other program is read. */
enum family_id {
    ANY_FAMILY,
    CORE,
    SED,
    GREP,
    FIND,
    DIFF,
    PATCH,
    TAR,
    AWK,
    PS,
    MAKE,
    MULTICALL_ONLY
};

static const struct family {
    enum family_id id;
    bool is_bsd_on_macos;
    const char *commands;
} families[] = {
    {CORE, true,
     "base64 basename cat chgrp chmod chown cksum comm cp cut date dd df dirname du echo env "
     "expand expr fold head id install join ln ls md5sum mkdir mkfifo mktemp mv nice nl nohup "
     "nproc od paste printf readlink realpath rm rmdir seq sha1sum sha256sum sha512sum shuf sleep "
     "sort split stat stty tac tail tee timeout touch tr truncate uname uniq wc"},
    {SED, true, "sed"},
    {GREP, true, "grep egrep fgrep"},
    {FIND, true, "find xargs"},
    {DIFF, true, "diff cmp"},
    {PATCH, true, "patch"},
    {TAR, true, "tar bsdtar"},
    {AWK, true, "awk mawk nawk original-awk"},
    {PS, true, "ps pgrep pkill top free"},
    {MAKE, false, "make"},
    {MULTICALL_ONLY, false, "sh ash unzip wget less vi nc ip"},
    {MULTICALL_ONLY, true, "gzip gunzip"},
};

/*
 * Strings seen in Debian's builds of each program. The first that is present wins, so multi-call
 * programs lead: BusyBox says "This is not GNU sed".
 */
static const struct signature {
    enum family_id family;
    const char *text, *flavor;
} signatures[] = {
    {ANY_FAMILY, "BusyBox v", "busybox"},
    {ANY_FAMILY, "Toybox ", "toybox"},
    {ANY_FAMILY, "uutils", "uutils"},
    {CORE, "GNU coreutils", "gnu"},
    {SED, "GNU sed", "gnu"},
    {GREP, "GNU grep", "gnu"},
    {FIND, "GNU findutils", "gnu"},
    {DIFF, "GNU diffutils", "gnu"},
    {PATCH, "GNU patch", "gnu"},
    {TAR, "bsdtar", "bsd"},
    {TAR, "GNU tar", "gnu"},
    {AWK, "GNU Awk", "gnu"},
    {AWK, "mawk ", "mawk"},
    {AWK, "weird printf conversion", "bsd"}, /* Kernighan's awk, which macOS and the BSDs ship. */
    {PS, "procps", "procps"},
    {MAKE, "GNU Make", "gnu"},
};

static const struct family *family_of(const char *name) {
    struct span stem = {name, strcspn(name, ".")};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        /* Beside another implementation, GNU's are installed as gsed, gawk, gtar and so on. */
        if (span_among_any_case(stem, families[i].commands) ||
            (name[0] == 'g' && span_among_any_case(span_from(stem, 1), families[i].commands)))
            return &families[i];
    return NULL;
}

/* What a program's bytes show. It covers every family, so a file with many names is read once. */
struct markings {
    bool has_signature[COUNT_OF(signatures)];
    bool is_script, is_coreutils_stub;
};

static bool scan_piece(struct span piece, bool is_first, void *state) {
    struct markings *markings = state;
    if (is_first && span_starts(piece, "#!")) {
        /* What a script mentions proves nothing, but GNU's single binary installs known stubs. */
        struct span line;
        (void)span_next(&piece, '\n', &line);
        markings->is_script = true;
        markings->is_coreutils_stub = span_find(line, "--coreutils-prog-shebang=");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (markings->has_signature[i] || !span_find(piece, signatures[i].text))
            continue;
        markings->has_signature[i] = true;
        if (signatures[i].family == ANY_FAMILY)
            return true;
    }
    return false;
}

static int learn_markings(struct probe *probe, sys_handle file, void *fact) {
    int error = binary_scan_constants(probe, file, scan_piece, fact);
    if (error != EFBIG)
        return error;
    /* The unread rest may hold a signature that outranks those seen so far. */
    *(struct markings *)fact = (struct markings){0};
    return 0;
}

static const char *flavor_by_location(const char *resolved) {
    struct span base = span_of(path_base(resolved));
    if (span_starts(base, "busybox"))
        return "busybox";
    if (span_starts(base, "toybox"))
        return "toybox";
    return strstr(resolved, "/lib/cargo/bin/coreutils/") ? "uutils" : NULL;
}

static bool scan_for_go_yq(struct span piece, bool is_first, void *is_go) {
    (void)is_first;
    return *(bool *)is_go = span_find(piece, "mikefarah/yq");
}

static int learn_yq(struct probe *probe, sys_handle file, void *is_go) {
    int error = binary_scan_constants(probe, file, scan_for_go_yq, is_go);
    return error == EFBIG ? 0 : error;
}

/* Two unrelated programs are called yq: one in Go, and a wrapper of jq in Python. */
static const char *flavor_of_yq(struct probe *probe, const char *path) {
    struct binary_start start;
    bool is_go = false;
    if (binary_start(probe->system, path, &start) == 0 && start.script.length)
        return span_find(start.script, "from yq import") || span_find(start.script, "'yq==")
                   ? "python"
                   : NULL;
    (void)file_learn(probe->system, path, learn_yq, &is_go, sizeof is_go);
    return is_go ? "go" : NULL;
}

const char *flavor_of(struct probe *probe, const char *name, const char *path) {
    const char *resolved = NULL;
    if (span_among_any_case(span_of(name), "yq yq.exe"))
        return flavor_of_yq(probe, path);
    if (file_resolve(probe->system, path, &resolved) != 0)
        return NULL;
    const char *flavor = flavor_by_location(resolved);
    const struct family *family = family_of(name);
    if (flavor || !family)
        return flavor;
    struct markings markings;
    if (file_learn(probe->system, path, learn_markings, &markings, sizeof markings) != 0)
        return NULL;
    if (markings.is_script)
        return markings.is_coreutils_stub ? "gnu" : NULL;
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (markings.has_signature[i] &&
            (signatures[i].family == ANY_FAMILY || signatures[i].family == family->id))
            return signatures[i].flavor;
    if (probe->platform == SYS_DARWIN && family->is_bsd_on_macos &&
        (span_starts(span_of(resolved), "/usr/bin/") || span_starts(span_of(resolved), "/bin/")))
        return "bsd";
    /* Windows has its own find, sort and timeout, which share only the name. */
    return probe->platform == SYS_WINDOWS && text_has_any_case(resolved, "\\Windows\\System32\\")
               ? "windows"
               : NULL;
}
