#!/bin/sh
# Installs what a group of make targets needs, and says what that is: dependencies.sh GROUP...
# Each group is a function install_GROUP below. What is already there is left alone.
# `dependencies.sh --advise` only prints how to get what the build needs.
set -eu
tools=${BUILD:-build}/tools
DEBIAN_BUILD="gcc make libc6-dev pkg-config libjansson-dev libffi-dev"

say() { echo "==> $*"; }
fail() { echo "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

refresh_apt() {
    [ -n "${apt_is_fresh:-}" ] || as_root apt-get update -qq
    apt_is_fresh=yes
}

# For the scripts in test/needs that fetch from another release of Debian.
export DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
debian_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1
}

apt_install() {
    has apt-get || fail "This target needs Debian or Ubuntu, or these packages' equals: $*"
    missing=
    for package; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    say "Installing with apt:$missing"
    refresh_apt
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=300 $missing >/dev/null
}

# The command that gives this system all that the build needs. Fails on an unknown system.
build_command() {
    if has apt-get; then echo "apt-get install -y $DEBIAN_BUILD"
    elif has dnf; then echo "dnf install -y gcc make pkgconf jansson-devel libffi-devel"
    elif has apk; then echo "apk add gcc make musl-dev pkgconf jansson-dev libffi-dev"
    elif has pacman; then echo "pacman -S --needed --noconfirm gcc make pkgconf jansson libffi"
    elif has zypper; then echo "zypper -n install gcc make pkgconf libjansson-devel libffi-devel"
    elif has brew; then echo "brew install pkgconf jansson libffi"
    else return 1
    fi
}

# For a build that lacks something: says what to type, and installs nothing.
advise() {
    echo "Building jaato-environment needs make, a C compiler, pkg-config, and the headers of"
    echo "jansson (2.13 or later) and libffi."
    command=$(build_command) || return 0
    case $(id -u):$command in 0:* | *:brew*) sudo= ;; *) sudo='sudo ' ;; esac
    if has apt-get; then command="apt-get update && $sudo$command"; fi
    echo "Install them with: $sudo$command"
}

install_build() {
    has "${CC:-cc}" && pkg-config --exists jansson libffi 2>/dev/null && return 0
    command=$(build_command) || fail "$(advise)"
    # shellcheck disable=SC2086
    case $command in
    apt-get*) apt_install $DEBIAN_BUILD ;;
    brew*) say "Running: $command" && $command ;;
    *) say "Running: $command" && as_root $command ;;
    esac
}

install_run() {
    install_build
    has python3 && return 0
    has apt-get || fail "Install Python 3.10 or later."
    apt_install python3
}

# conda_forge FOLDER ARGUMENT...; returns 1 if there is no client for it.
conda_forge() {
    folder=$tools/$1
    shift
    [ ! -e "$folder/.complete" ] || return 0
    client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    say "Installing from conda-forge into $folder: $*"
    rm -rf "$folder"
    mkdir -p "$tools"
    "$client" create -q -y -p "$(cd "$tools" && pwd)/${folder##*/}" --override-channels \
        -c conda-forge "$@" >"$folder.log" 2>&1 || fail "${client##*/} could not install $*; see $folder.log"
    touch "$folder/.complete"
}

newer_python() {
    for python in python3.12 python3.13 python3.14 python3 \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.1[2-9]*/bin/python "$tools/python/bin/python"; do
        "$python" -c 'import ctypes, ensurepip, ssl, sys; sys.exit(sys.version_info < (3, 12))' \
            2>/dev/null && echo "$python" && return 0
    done
    return 1
}

install_venv() {
    install_run
    cmp -s test/requirements.txt "$tools/venv/requirements.txt" && return 0
    if ! newer_python >/dev/null; then
        if python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
            apt_install python3-venv
        else
            conda_forge python python=3.12 pip ||
                fail "jaato needs Python 3.12 or later. Install that, or micromamba to fetch it."
        fi
    fi
    python=$(newer_python)
    say "Installing with $python into $tools/venv: $(grep '^[a-z]' test/requirements.txt | xargs)"
    [ -e "$tools/venv/requirements.txt" ] || "$python" -m venv --clear "$tools/venv"
    "$tools/venv/bin/python" -m pip install -q -r test/requirements.txt
    cp test/requirements.txt "$tools/venv"
}

install_test() {
    apt_install check g++ git strace procps tzdata locales libjson-c-dev binutils util-linux \
        dash zsh fish ksh mksh tcsh busybox toybox rust-coreutils gawk mawk original-awk \
        libarchive-tools diffutils patch
    install_venv
    install_musl
    conda_forge shells nushell powershell ||
        say "WARNING: without micromamba, the tests of nushell and pwsh are skipped"
    for needs in test/needs/*.sh; do
        # shellcheck disable=SC1090
        [ ! -e "$needs" ] || . "./$needs"
    done
}

install_format() {
    apt_install clang-format-19
    install_venv
}

install_bench() {
    install_test
    apt_install shellcheck valgrind
}

# Debian's differs between releases, and so would its findings.
install_shellcheck() {
    conda_forge shellcheck shellcheck=0.11.0 ||
        fail "This target needs ShellCheck from conda-forge: install micromamba."
}

install_lint() {
    apt_install check clang-19 clang-tidy-19 mingw-w64-x86-64-dev
    install_shellcheck
    install_format
    install_zig
    conda_forge actionlint actionlint=1.7.12
}

install_safety() {
    install_test
    apt_install clang-19 libclang-rt-19-dev llvm-19
}

install_zig() {
    conda_forge zig zig=0.15 || fail "This target needs zig from conda-forge: install micromamba."
}

install_standalone() {
    install_sources
    install_venv
}

# Unpacked and not installed: they are for a virtual machine, and must not change this one.
install_guest() {
    folder=$tools/guest
    [ ! -e "$folder/.complete" ] || return 0
    refresh_apt
    kernel=$(apt-cache depends linux-image-cloud-amd64 | grep -o 'linux-image-[0-9].*') ||
        { say "WARNING: without Debian's kernel, the tests on it are skipped"; return 0; }
    say "Unpacking into $folder: $kernel apparmor"
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$kernel" apparmor)
    for package in "$folder"/*.deb; do dpkg-deb -x "$package" "$folder"; done
    touch "$folder/.complete"
}

install_manylinux() {
    install_standalone
    install_zig
}

install_sources() {
    apt_install dpkg-dev binutils autoconf automake libtool libltdl-dev
}

install_musl() {
    install_build
    install_sources
    apt_install musl-tools
}

# For the static hook of the other processor: gcc for it, and Debian's musl for it, unpacked.
install_other_musl() {
    case $(uname -m) in
    x86_64) other=arm64 gcc=gcc-aarch64-linux-gnu ;;
    *) other=amd64 gcc=gcc-x86-64-linux-gnu ;;
    esac
    apt_install $gcc linux-libc-dev-$other-cross
    folder=$(mkdir -p "$tools" && cd "$tools" && pwd)/other-musl
    [ ! -s "$folder/specs" ] || return 0
    say "Unpacking into $folder: musl-dev for $other"
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    set -- -qq -o APT::Architecture=$other -o APT::Architectures=$other -o Dir::Cache="$folder" \
        -o Dir::State::Lists="$folder/lists" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update || true # A third party's repository may lack that processor.
    (cd "$folder" && apt-get "$@" download musl-dev) ||
        fail "apt has no musl-dev for $other here. Build on Debian, or pick one processor with CPUS."
    dpkg-deb -x "$folder"/musl-dev_*.deb "$folder"
    sed "s|/usr/|$folder/usr/|g" "$folder"/usr/lib/*/musl-gcc.specs >"$folder/specs"
}

install_compilers() {
    install_manylinux
    install_musl
    install_other_musl
    apt_install gcc-mingw-w64-x86-64-win32 lld-19 llvm-19
    export CONDA_OVERRIDE_OSX=11.0
    conda_forge darwin-arm64 --platform osx-arm64 libffi
}

install_all_compilers() {
    install_compilers
    apt_install gcc-mingw-w64-i686-win32
    conda_forge darwin-x86_64 --platform osx-64 libffi
}

install_cross() {
    install_compilers
    apt_install qemu-user libc6-arm64-cross libc6-i386-cross wine wine64 util-linux git \
        qemu-system-x86 busybox tzdata
    install_guest
    conda_forge windows-python --platform win-64 python=3.12
    conda_forge old-glibc sysroot_linux-64=2.17
}

install_release() {
    install_all_compilers
    apt_install valgrind
}

if [ "${1:-}" = --advise ]; then advise; exit; fi
for group; do "install_$group"; done
