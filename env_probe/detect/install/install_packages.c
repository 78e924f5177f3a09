/* The package that holds a program, a header or a library, in each family of distributions. */
#include "env_probe/detect/install/install.h"

#define OWN "" /* The package has the program's name. */
#define EVERYWHERE(name) {name, name, name, name, name, name}
#define ON_LINUX(name) {name, name, name, name, name, NULL}
#define ON_DEBIAN(name) {name, NULL, NULL, NULL, NULL, NULL}

/*
 * test_packages.py checks Debian's column against apt's lists of each package's files. No test
 * checks the other columns. NULL stands where the name changes with the release, where the system
 * has the program already, or where we know no package. pip has no row: the system's pip is the
 * wrong one for a venv, and most systems forbid it to install.
 */
static const struct package {
    /* Programs; headers as they are included; libraries' files; python3:NAME for a module. */
    const char *files;
    const char *names[PACKAGES_UNKNOWN]; /* Debian, Red Hat, Alpine, Arch, SUSE, Homebrew */
    enum { IN_RHEL, ONLY_FEDORA } red_hat;
} packages[] = {
    /* clang-format off */
    {"autoconf automake bash bc bison cmake curl file flex gawk gdb git gzip jq less lsof m4 "
     "nano nmap rsync socat tcpdump tmux unzip vim wget zip zsh zstd bzip2",
     EVERYWHERE(OWN), IN_RHEL},
    {"clang cpio gcc make openssl patch ruby strace tar valgrind", ON_LINUX(OWN), IN_RHEL},
    {"fish htop screen tree", EVERYWHERE(OWN), ONLY_FEDORA},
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
    {"dos2unix git-lfs", EVERYWHERE(OWN), IN_RHEL},
    {"envsubst", {"gettext-base", "gettext", "gettext", "gettext", OWN, "gettext"}, IN_RHEL},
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
    /* Debian's and SUSE's Gradle is 4.4, which cannot read a build of today. */
    {"gradle", {NULL, NULL, OWN, OWN, NULL, OWN}, IN_RHEL},
    {"meson", EVERYWHERE(OWN), ONLY_FEDORA},
    {"bundle", {"ruby-bundler", "rubygem-bundler", "ruby-bundler", "ruby-bundler", NULL, NULL}, IN_RHEL},
    {"autoreconf autoheader autom4te", EVERYWHERE("autoconf"), IN_RHEL},
    {"aclocal", EVERYWHERE("automake"), IN_RHEL},
    {"libtoolize", ON_LINUX("libtool"), IN_RHEL},
    {"ctest cpack", EVERYWHERE("cmake"), IN_RHEL},
    {"ld as ar ranlib strip", ON_LINUX("binutils"), IN_RHEL},
    {"gfortran", {OWN, "gcc-gfortran", OWN, "gcc-fortran", "gcc-fortran", "gcc"}, IN_RHEL},
    {"msgfmt xgettext", {"gettext", "gettext", "gettext", "gettext", NULL, "gettext"}, IN_RHEL},
    {"psql pg_dump pg_restore pg_isready createdb dropdb",
     {"postgresql-client", "postgresql", "postgresql-client", "postgresql", "postgresql", NULL}, IN_RHEL},
    {"redis-cli redis-benchmark", {"redis-tools", NULL, "redis", NULL, NULL, "redis"}, IN_RHEL},
    {"mysql mysqldump", ON_DEBIAN("default-mysql-client"), IN_RHEL},
    {"mariadb", {"mariadb-client", OWN, "mariadb-client", "mariadb-clients", "mariadb-client", OWN}, IN_RHEL},
    {"java", ON_DEBIAN("default-jre-headless"), IN_RHEL},
    {"javac jar", ON_DEBIAN("default-jdk-headless"), IN_RHEL},
    {"ccache clang-format clang-tidy cppcheck doxygen gperf lcov lz4 nasm pandoc parallel pigz "
     "pv redis-server swig telnet traceroute whois xsltproc yasm dc ed time", ON_DEBIAN(OWN), IN_RHEL},
    {"yacc", ON_DEBIAN("bison"), IN_RHEL},
    {"lex", ON_DEBIAN("flex"), IN_RHEL},
    {"autopoint", ON_DEBIAN(OWN), IN_RHEL},
    {"makeinfo", ON_DEBIAN("texinfo"), IN_RHEL},
    {"protoc", ON_DEBIAN("protobuf-compiler"), IN_RHEL},
    {"uuidgen", ON_DEBIAN("uuid-runtime"), IN_RHEL},
    {"sponge", ON_DEBIAN("moreutils"), IN_RHEL},
    {"convert identify", ON_DEBIAN("imagemagick"), IN_RHEL},
    {"ifconfig route", ON_DEBIAN("net-tools"), IN_RHEL},
    {"host", ON_DEBIAN("bind9-host"), IN_RHEL},
    {"lsb_release", ON_DEBIAN("lsb-release"), IN_RHEL},
    {"inotifywait", ON_DEBIAN("inotify-tools"), IN_RHEL},
    {"base64 md5sum nl nproc realpath seq sha1sum sha256sum shuf tac", EVERYWHERE("coreutils"), IN_RHEL},
    {"rev flock", ON_DEBIAN("util-linux"), IN_RHEL},
    {"gofmt", ON_DEBIAN("golang-go"), IN_RHEL},
    {"python3:tkinter", ON_DEBIAN("python3-tk"), IN_RHEL},
    {"python3:ensurepip", ON_DEBIAN("python3-venv"), IN_RHEL},

    /* What a compiler, a linker or pkg-config looks for. */
    {"stdio.h stdlib.h", {"libc6-dev", "glibc-devel", "musl-dev", "glibc", "glibc-devel", NULL}, IN_RHEL},
    {"Python.h", {"python3-dev", "python3-devel", "python3-dev", NULL, "python3-devel", NULL}, IN_RHEL},
    {"zlib.h libz.so zlib.pc", {"zlib1g-dev", "zlib-devel", "zlib-dev", "zlib", "zlib-devel", NULL}, IN_RHEL},
    {"openssl/ssl.h openssl/evp.h openssl/sha.h openssl/err.h openssl/crypto.h openssl/md5.h openssl/rand.h "
     "openssl/opensslv.h libssl.so libcrypto.so openssl.pc libssl.pc libcrypto.pc",
     {"libssl-dev", "openssl-devel", "openssl-dev", "openssl", "libopenssl-devel", NULL}, IN_RHEL},
    {"ffi.h libffi.so libffi.pc", {"libffi-dev", "libffi-devel", "libffi-dev", "libffi", "libffi-devel", NULL}, IN_RHEL},
    {"sqlite3.h libsqlite3.so sqlite3.pc", {"libsqlite3-dev", "sqlite-devel", "sqlite-dev", "sqlite", "sqlite3-devel", NULL}, IN_RHEL},
    {"curl/curl.h libcurl.so libcurl.pc curl-config", {"libcurl4-openssl-dev", "libcurl-devel", "curl-dev", "curl", "libcurl-devel", NULL}, IN_RHEL},
    {"curses.h ncurses.h libncurses.so libncursesw.so ncurses.pc", {"libncurses-dev", "ncurses-devel", "ncurses-dev", "ncurses", "ncurses-devel", NULL}, IN_RHEL},
    {"readline/readline.h readline/history.h libreadline.so", {"libreadline-dev", "readline-devel", "readline-dev", "readline", "readline-devel", NULL}, IN_RHEL},
    {"pg_config libpq-fe.h postgresql/libpq-fe.h libpq.so libpq.pc", ON_DEBIAN("libpq-dev"), IN_RHEL},
    {"libxml/parser.h libxml/tree.h libxml/xmlversion.h libxml2.so libxml-2.0.pc", ON_DEBIAN("libxml2-dev"), IN_RHEL},
    {"libxslt/xslt.h libxslt.so libxslt.pc", ON_DEBIAN("libxslt1-dev"), IN_RHEL},
    {"expat.h libexpat.so expat.pc", ON_DEBIAN("libexpat1-dev"), IN_RHEL},
    {"yaml.h libyaml.so yaml-0.1.pc", ON_DEBIAN("libyaml-dev"), IN_RHEL},
    {"jansson.h libjansson.so jansson.pc", ON_DEBIAN("libjansson-dev"), IN_RHEL},
    {"json-c/json.h libjson-c.so json-c.pc", ON_DEBIAN("libjson-c-dev"), IN_RHEL},
    {"cjson/cJSON.h libcjson.so libcjson.pc", ON_DEBIAN("libcjson-dev"), IN_RHEL},
    {"nlohmann/json.hpp", ON_DEBIAN("nlohmann-json3-dev"), IN_RHEL},
    {"bzlib.h libbz2.so", ON_DEBIAN("libbz2-dev"), IN_RHEL},
    {"lzma.h liblzma.so liblzma.pc", ON_DEBIAN("liblzma-dev"), IN_RHEL},
    {"zstd.h libzstd.so libzstd.pc", ON_DEBIAN("libzstd-dev"), IN_RHEL},
    {"lz4.h liblz4.so liblz4.pc", ON_DEBIAN("liblz4-dev"), IN_RHEL},
    {"archive.h libarchive.so libarchive.pc", ON_DEBIAN("libarchive-dev"), IN_RHEL},
    {"png.h libpng.so libpng.pc", ON_DEBIAN("libpng-dev"), IN_RHEL},
    {"jpeglib.h libjpeg.so libjpeg.pc", ON_DEBIAN("libjpeg-dev"), IN_RHEL},
    {"cairo.h cairo/cairo.h libcairo.so cairo.pc", ON_DEBIAN("libcairo2-dev"), IN_RHEL},
    {"ft2build.h libfreetype.so freetype2.pc", ON_DEBIAN("libfreetype-dev"), IN_RHEL},
    {"glib.h glib-2.0.pc", ON_DEBIAN("libglib2.0-dev"), IN_RHEL},
    {"pcre2.h libpcre2-8.so libpcre2-8.pc", ON_DEBIAN("libpcre2-dev"), IN_RHEL},
    {"gmp.h libgmp.so gmp.pc", ON_DEBIAN("libgmp-dev"), IN_RHEL},
    {"mpfr.h libmpfr.so", ON_DEBIAN("libmpfr-dev"), IN_RHEL},
    {"gsl/gsl_math.h libgsl.so gsl.pc", ON_DEBIAN("libgsl-dev"), IN_RHEL},
    {"fftw3.h libfftw3.so fftw3.pc", ON_DEBIAN("libfftw3-dev"), IN_RHEL},
    {"sodium.h libsodium.so libsodium.pc", ON_DEBIAN("libsodium-dev"), IN_RHEL},
    {"uv.h libuv.so libuv.pc", ON_DEBIAN("libuv1-dev"), IN_RHEL},
    {"event.h event2/event.h libevent.so libevent.pc", ON_DEBIAN("libevent-dev"), IN_RHEL},
    {"zmq.h libzmq.so libzmq.pc", ON_DEBIAN("libzmq3-dev"), IN_RHEL},
    {"pcap.h pcap/pcap.h libpcap.so", ON_DEBIAN("libpcap0.8-dev"), IN_RHEL},
    {"hiredis/hiredis.h libhiredis.so hiredis.pc", ON_DEBIAN("libhiredis-dev"), IN_RHEL},
    {"libusb-1.0/libusb.h libusb-1.0.so libusb-1.0.pc", ON_DEBIAN("libusb-1.0-0-dev"), IN_RHEL},
    {"uuid/uuid.h libuuid.so uuid.pc", ON_DEBIAN("uuid-dev"), IN_RHEL},
    {"magic.h libmagic.so", ON_DEBIAN("libmagic-dev"), IN_RHEL},
    {"alsa/asoundlib.h libasound.so alsa.pc", ON_DEBIAN("libasound2-dev"), IN_RHEL},
    {"portaudio.h libportaudio.so portaudio-2.0.pc", ON_DEBIAN("portaudio19-dev"), IN_RHEL},
    {"sndfile.h libsndfile.so sndfile.pc", ON_DEBIAN("libsndfile1-dev"), IN_RHEL},
    {"SDL2/SDL.h libSDL2.so sdl2.pc", ON_DEBIAN("libsdl2-dev"), IN_RHEL},
    {"X11/Xlib.h libX11.so x11.pc", ON_DEBIAN("libx11-dev"), IN_RHEL},
    {"GL/gl.h libGL.so", ON_DEBIAN("libgl-dev"), IN_RHEL},
    {"zbar.h libzbar.so zbar.pc", ON_DEBIAN("libzbar-dev"), IN_RHEL},
    {"cmocka.h libcmocka.so cmocka.pc", ON_DEBIAN("libcmocka-dev"), IN_RHEL},
    {"check.h libcheck.a check.pc", ON_DEBIAN("check"), IN_RHEL},
    {"gtest/gtest.h libgtest.a gtest.pc", ON_DEBIAN("libgtest-dev"), IN_RHEL},
    {"fmt/core.h fmt/format.h libfmt.so fmt.pc", ON_DEBIAN("libfmt-dev"), IN_RHEL},
    {"ldap.h lber.h libldap.so", ON_DEBIAN("libldap-dev"), IN_RHEL},
    {"sasl/sasl.h libsasl2.so", ON_DEBIAN("libsasl2-dev"), IN_RHEL},
    {"gssapi/gssapi.h krb5.h", ON_DEBIAN("libkrb5-dev"), IN_RHEL},
    {"sql.h libodbc.so", ON_DEBIAN("unixodbc-dev"), IN_RHEL},
    {"seccomp.h libseccomp.so libseccomp.pc", ON_DEBIAN("libseccomp-dev"), IN_RHEL},
    {"sys/capability.h libcap.so libcap.pc", ON_DEBIAN("libcap-dev"), IN_RHEL},

    /* What the loader looks for. Left out are those whose package differs between Debian 12 and 13. */
    {"libGL.so.1", ON_DEBIAN("libgl1"), IN_RHEL},
    {"libEGL.so.1", ON_DEBIAN("libegl1"), IN_RHEL},
    {"libgomp.so.1", ON_DEBIAN("libgomp1"), IN_RHEL},
    {"libatomic.so.1", ON_DEBIAN("libatomic1"), IN_RHEL},
    {"libSM.so.6", ON_DEBIAN("libsm6"), IN_RHEL},
    {"libX11.so.6", ON_DEBIAN("libx11-6"), IN_RHEL},
    {"libXext.so.6", ON_DEBIAN("libxext6"), IN_RHEL},
    {"libXrender.so.1", ON_DEBIAN("libxrender1"), IN_RHEL},
    {"libxcb.so.1", ON_DEBIAN("libxcb1"), IN_RHEL},
    {"libnss3.so", ON_DEBIAN("libnss3"), IN_RHEL},
    {"libgbm.so.1", ON_DEBIAN("libgbm1"), IN_RHEL},
    {"libzbar.so.0", ON_DEBIAN("libzbar0"), IN_RHEL},
    {"libsndfile.so.1", ON_DEBIAN("libsndfile1"), IN_RHEL},
    {"libportaudio.so.2", ON_DEBIAN("libportaudio2"), IN_RHEL},
    {"libpq.so.5", ON_DEBIAN("libpq5"), IN_RHEL},
    {"libodbc.so.2", ON_DEBIAN("libodbc2"), IN_RHEL},
    {"libcairo.so.2", ON_DEBIAN("libcairo2"), IN_RHEL},
    {"libpango-1.0.so.0", ON_DEBIAN("libpango-1.0-0"), IN_RHEL},
    {"libusb-1.0.so.0", ON_DEBIAN("libusb-1.0-0"), IN_RHEL},
    {"libsodium.so.23", ON_DEBIAN("libsodium23"), IN_RHEL},
    {"libjansson.so.4", ON_DEBIAN("libjansson4"), IN_RHEL},
    {"libyaml-0.so.2", ON_DEBIAN("libyaml-0-2"), IN_RHEL},
    {"libsqlite3.so.0", ON_DEBIAN("libsqlite3-0"), IN_RHEL},
    {"libxml2.so.2", ON_DEBIAN("libxml2"), IN_RHEL},
    {"libxslt.so.1", ON_DEBIAN("libxslt1.1"), IN_RHEL},
    {"libzmq.so.5", ON_DEBIAN("libzmq5"), IN_RHEL},
    {"libcmocka.so.0", ON_DEBIAN("libcmocka0"), IN_RHEL},
    {"libgfortran.so.5", ON_DEBIAN("libgfortran5"), IN_RHEL},
    {"libSDL2-2.0.so.0", ON_DEBIAN("libsdl2-2.0-0"), IN_RHEL},
    /* clang-format on */
};

bool installer_knows(const char *name) {
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (text_among(name, packages[i].files))
            return true;
    return false;
}

const char *installer_package_for(const struct installer *installer, const char *program) {
    if (installer->family == PACKAGES_UNKNOWN)
        return NULL;
    for (const struct package *row = packages; row < packages + COUNT_OF(packages); row++) {
        const char *name = row->names[installer->family];
        if (name && text_among(program, row->files) &&
            !(installer->is_enterprise && row->red_hat == ONLY_FEDORA))
            return *name ? name : program;
    }
    return NULL;
}

const char *installer_command_for(struct probe *probe, const struct installer *installer,
                                  const char *program) {
    const char *package = installer->command ? installer_package_for(installer, program) : NULL;
    return package ? arena_format(&probe->arena, "%s %s", installer->command, package) : NULL;
}
