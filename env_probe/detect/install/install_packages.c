/* The package that holds a program, in each family of distributions. */
#include "env_probe/detect/install/install.h"

#define OWN "" /* The package has the program's name. */
#define EVERYWHERE(name) {name, name, name, name, name, name}
#define ON_LINUX(name) {name, name, name, name, name, NULL}

/*
 * test_packages.py checks Debian's column against apt's lists of each package's files. No test
 * checks the other columns. NULL stands where the name changes with the release, where the system
 * has the program already, or where we know no package. pip has no row: the system's pip is the
 * wrong one for a venv, and most systems forbid it to install.
 */
static const struct package {
    const char *programs;
    const char *names[PACKAGES_UNKNOWN]; /* Debian, Red Hat, Alpine, Arch, SUSE, Homebrew */
    enum { IN_RHEL, ONLY_FEDORA } red_hat;
} packages[] = {
    /* clang-format off */
    {"autoconf automake bash bc bison cmake curl file flex gawk gdb git gzip jq less lsof m4 make "
     "nano nmap patch rsync socat tcpdump tmux tree unzip vim wget zip zsh zstd bzip2",
     EVERYWHERE(OWN), IN_RHEL},
    {"clang cpio gcc openssl ruby strace tar valgrind", ON_LINUX(OWN), IN_RHEL},
    {"fish htop screen", EVERYWHERE(OWN), ONLY_FEDORA},
    {"ps pgrep pkill top free watch",
     {"procps", "procps-ng", "procps", "procps-ng", "procps", NULL}, IN_RHEL},
    {"killall pstree fuser", ON_LINUX("psmisc"), IN_RHEL},
    {"netstat", {"net-tools", "net-tools", "net-tools", "net-tools", "net-tools-deprecated", NULL},
     IN_RHEL},
    {"ip ss", {"iproute2", "iproute", "iproute2", "iproute2", "iproute2", NULL}, IN_RHEL},
    {"ping", {"iputils-ping", "iputils", "iputils", "iputils", "iputils", NULL}, IN_RHEL},
    {"dig nslookup", {"bind9-dnsutils", "bind-utils", "bind-tools", "bind", "bind-utils", NULL},
     IN_RHEL},
    {"nc", {"netcat-openbsd", "nmap-ncat", "netcat-openbsd", "openbsd-netcat", "netcat-openbsd", NULL},
     IN_RHEL},
    {"ssh scp", {"openssh-client", "openssh-clients", "openssh-client", "openssh", "openssh-clients", NULL},
     IN_RHEL},
    {"perl", {"perl-base", "perl-interpreter", OWN, OWN, "perl-base", NULL}, IN_RHEL},
    {"gpg", {"gpg", "gnupg2", "gnupg", "gnupg", "gpg2", "gnupg"}, IN_RHEL},
    {"hexdump column", {"bsdextrautils", "util-linux", "util-linux", "util-linux", "util-linux", NULL},
     IN_RHEL},
    {"xxd", {"xxd", "vim-common", "xxd", "vim", NULL, NULL}, IN_RHEL},
    {"strings objdump readelf nm", ON_LINUX("binutils"), IN_RHEL},
    {"diff cmp", ON_LINUX("diffutils"), IN_RHEL},
    {"find xargs", ON_LINUX("findutils"), IN_RHEL},
    {"which", {NULL, OWN, NULL, OWN, OWN, NULL}, IN_RHEL},
    {"timeout", {NULL, NULL, NULL, NULL, NULL, "coreutils"}, IN_RHEL},
    {"xz", {"xz-utils", OWN, OWN, OWN, OWN, OWN}, IN_RHEL},
    {"dos2unix", EVERYWHERE(OWN), IN_RHEL},
    {"envsubst", {"gettext-base", "gettext", "gettext", "gettext", "gettext-runtime", "gettext"}, IN_RHEL},
    {"xmllint", {"libxml2-utils", "libxml2", "libxml2-utils", "libxml2", "libxml2-tools", NULL}, IN_RHEL},
    {"rg", EVERYWHERE("ripgrep"), ONLY_FEDORA},
    {"shellcheck", {OWN, "ShellCheck", OWN, OWN, "ShellCheck", OWN}, ONLY_FEDORA},
    {"sqlite3", {OWN, "sqlite", "sqlite", "sqlite", OWN, NULL}, IN_RHEL},
    {"pdftotext", {"poppler-utils", "poppler-utils", "poppler-utils", "poppler", "poppler-tools", "poppler"},
     IN_RHEL},
    {"ffmpeg ffprobe", {"ffmpeg", "ffmpeg-free", "ffmpeg", "ffmpeg", NULL, "ffmpeg"}, ONLY_FEDORA},
    {"dot", EVERYWHERE("graphviz"), IN_RHEL},
    {"cc", ON_LINUX("gcc"), IN_RHEL},
    {"g++ c++", {"g++", "gcc-c++", "g++", "gcc", "gcc-c++", NULL}, IN_RHEL},
    {"pkg-config", {"pkgconf", "pkgconf-pkg-config", "pkgconf", "pkgconf", "pkg-config", "pkgconf"}, IN_RHEL},
    {"ninja", {"ninja-build", "ninja-build", "samurai", OWN, OWN, OWN}, ONLY_FEDORA},
    {"python3", {OWN, OWN, OWN, "python", OWN, "python"}, IN_RHEL},
    {"python", {"python-is-python3", NULL, "python3", OWN, NULL, NULL}, IN_RHEL},
    {"node", {"nodejs", "nodejs", "nodejs", "nodejs", NULL, OWN}, IN_RHEL},
    {"npm npx", {"npm", "npm", "npm", "npm", NULL, "node"}, IN_RHEL},
    {"go", {"golang-go", "golang", OWN, OWN, OWN, OWN}, IN_RHEL},
    {"cargo", {OWN, OWN, OWN, "rust", OWN, "rust"}, IN_RHEL},
    {"rustc", {OWN, "rust", "rust", "rust", "rust", "rust"}, IN_RHEL},
    {"mvn", EVERYWHERE("maven"), IN_RHEL},
    /* clang-format on */
};

const char *installer_command_for(struct probe *probe, const struct installer *installer,
                                  const char *program) {
    if (!installer->command || installer->family == PACKAGES_UNKNOWN)
        return NULL;
    for (const struct package *row = packages; row < packages + COUNT_OF(packages); row++) {
        const char *name = row->names[installer->family];
        if (name && text_among(program, row->programs) &&
            !(installer->is_enterprise && row->red_hat == ONLY_FEDORA))
            return arena_format(&probe->arena, "%s %s", installer->command, *name ? name : program);
    }
    return NULL;
}
