#!/bin/sh
# Builds one target with jansson and libffi linked in: standalone.sh TARGET
# The result is $BUILD/standalone/TARGET/environment.*, beside the hook and a C host for that target.
# hook-x86_64 and hook-arm64 give only the static hook, as $BUILD/hook/CPU/jaato-env-hook.
# The target `sources` only fetches the two libraries, so that several builds can then run at once.
set -eu
target=$1
build=$(mkdir -p "${BUILD:-build}" && cd "${BUILD:-build}" && pwd)
sources=$build/sources
zig=$build/tools/zig/bin/zig
export ZIG_GLOBAL_CACHE_DIR="$build/zig-cache" ZIG_LOCAL_CACHE_DIR="$build/zig-cache"

system=${target%%-*}
cpu=${target#*-}
triple=
ar='ar'
headers=
hook=
case $target in hook-*) system=linux hook=$build/hook/$cpu/jaato-env-hook ;; esac
# This machine's own hook shares its objects with the library for musl.
[ "$target" != "hook-$(uname -m | sed s/aarch64/arm64/)" ] || target=linux-musl
out=$build/standalone/$target
deps=$out/dependencies

case $target in
sources | native) system=linux cc=${CC:-cc} ;;
# zig can link against an old glibc. 2.17 is that of CentOS 7, and of the manylinux2014 wheels.
linux-x86_64) triple=x86_64-linux-gnu cc="$zig cc -target x86_64-linux-gnu.2.17" ar="$zig ar" ;;
linux-arm64) triple=aarch64-linux-gnu cc="$zig cc -target aarch64-linux-gnu.2.17" ar="$zig ar" ;;
linux-x86) triple=i686-linux-gnu cc="$zig cc -target x86-linux-gnu.2.17" ar="$zig ar" ;;
linux-musl) cc=musl-gcc headers="-idirafter /usr/include -idirafter /usr/include/$(cc -dumpmachine)" ;;
hook-x86_64 | hook-arm64)
    gnu=$(echo "$cpu" | sed s/arm64/aarch64/)-linux-gnu
    triple=${gnu%gnu}musl cc="$gnu-gcc -specs=$build/tools/other-musl/specs" ar=$gnu-ar
    headers="-idirafter /usr/$gnu/include" ;;
windows-x86_64) triple=x86_64-w64-mingw32 ;;
windows-x86) triple=i686-w64-mingw32 ;;
windows-arm64) triple=aarch64-w64-mingw32 cc="$zig cc -target aarch64-windows-gnu" ar=llvm-ar-19 ;;
darwin-arm64) cc="$zig cc -target aarch64-macos.11.0" ar=llvm-ar-19 ;;
darwin-x86_64) cc="$zig cc -target x86_64-macos.11.0" ar=llvm-ar-19 ;;
*) echo "Unknown target '$target'. They are listed in $0." >&2; exit 2 ;;
esac
cc=${cc:-$triple-gcc}

# From the distribution's source packages, with apt's state kept apart from the system's.
fetch_sources() {
    rm -rf "$sources"
    mkdir -p "$sources/apt/lists/partial" "$sources/apt/parts"
    cd "$sources"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        grep -qsiE 'debian|ubuntu' "$list" || continue
        sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"apt/parts/${list##*/}"
    done
    set -- -qq -o Dir::State::Lists="$sources/apt/lists" -o Dir::Cache="$sources/apt" \
        -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$sources/apt/parts" \
        -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update || true # A third party's repository may have no sources.
    apt-get "$@" source jansson libffi
    mv jansson-*/ jansson
    mv libffi-*/ libffi
    (cd libffi && autoreconf -fi)
    touch .complete
}

# By hand, as jansson's own builds cannot probe all these compilers. Without dtoa, which is not
# thread-safe; and without localeconv, which is not either, where we switch to the C locale.
build_jansson() {
    localeconv=0 features="-DHAVE_UNISTD_H -DHAVE_FCNTL_H -DHAVE_SYS_STAT_H -DHAVE_SCHED_H
        -DHAVE_SCHED_YIELD -DHAVE_OPEN -DHAVE_READ -DHAVE_CLOSE -DHAVE_GETPID -DUSE_URANDOM"
    [ "$system" != windows ] || localeconv=1 features="-DUSE_WINDOWS_CRYPTOAPI -D__USE_MINGW_ANSI_STDIO"
    cp "$sources/jansson/src/jansson.h" .
    : >jansson_private_config.h
    sed "s/@json_inline@/inline/; s/@json_have_localeconv@/$localeconv/; s/@json_have_[a-z_]*@/1/" \
        "$sources/jansson/src/jansson_config.h.in" >jansson_config.h
    for file in "$sources"/jansson/src/*.c; do
        name=$(basename "$file" .c)
        # shellcheck disable=SC2086
        [ "$name" = dtoa ] || $cc -O2 -fPIC -fvisibility=hidden -ffunction-sections -w -I. \
            -DHAVE_STDINT_H -DHAVE_ATOMIC_BUILTINS -DHAVE_SYNC_BUILTINS -DDTOA_ENABLED=0 -DNDEBUG $features \
            -c "$file" -o "$name.o"
    done
    $ar rcs libjansson.a ./*.o
}

build_libffi() {
    if [ "$system" = darwin ]; then
        cp "$build/tools/$target"/include/ffi*.h "$build/tools/$target/lib/libffi.a" .
        return
    fi
    if [ "$target" = windows-arm64 ]; then # zig lacks this, and only closures, unused, call it.
        echo '#define __builtin___clear_cache(start, end) __builtin_trap()' >no_closures.h
        headers="-include $PWD/no_closures.h"
    fi
    mkdir ffi
    cd ffi
    "$sources/libffi/configure" ${triple:+--host=$triple} --disable-shared --with-pic --disable-docs \
        --disable-multi-os-directory --disable-builddir --disable-exec-static-tramp \
        CC="$cc" AR="$ar" RANLIB="$ar s" CFLAGS="-O2 -ffunction-sections" CPPFLAGS="$headers"
    MAKEFLAGS='' make -j2 libffi.la
    cp include/ffi.h include/ffitarget.h .libs/libffi.a ..
}

logged() {
    (set -e; "$@") >"$out/log" 2>&1 &
    wait $! || { tail -n 30 "$out/log" >&2; exit 1; }
}

mkdir -p "$out"
[ -e "$sources/.complete" ] || { echo "==> Fetching the sources of jansson and libffi"; logged fetch_sources; }
[ "$target" != sources ] || exit 0
if [ "$(cat "$deps/.compiler" 2>/dev/null)" != "$cc" ]; then
    rm -rf "$out"
    mkdir -p "$deps"
    (cd "$deps" && logged build_jansson && logged build_libffi && echo "$cc" >.compiler)
fi

set -- -s -j2 WERROR=1 BUILD="$out" SYSTEM="$system" CC="$cc" CFLAGS=-O2 \
    DEPENDENCY_CFLAGS="-isystem $deps -DFFI_STATIC_BUILD" DEPENDENCY_LIBS="$deps/libjansson.a $deps/libffi.a"
case $system in
darwin)
    # zig's own linker leaves extra exports.
    stubs=$(find "$build/tools/zig/" -name libSystem.tbd | head -n 1)
    set -- "$@" LINK="ld64.lld-19 -dylib -arch $cpu -platform_version macos 11.0 11.0 -dead_strip \
        -install_name @rpath/environment.dylib -exported_symbol _jaato_plugin_init $stubs" \
        LINK_HOOK="ld64.lld-19 -arch $cpu -platform_version macos 11.0 11.0 -dead_strip $stubs" ;;
*) set -- "$@" LDFLAGS=-s ;;
esac
cat "$sources/jansson/LICENSE" "$sources/libffi/LICENSE" >"$out/THIRD-PARTY-LICENSES"
if [ -n "$hook" ]; then
    MAKEFLAGS='' make "$@" "$out/static-hook"
    cmp -s "$out/static-hook" "$hook" || install -D "$out/static-hook" "$hook"
    cat "$out/THIRD-PARTY-LICENSES" /usr/share/doc/musl/copyright >"${hook%/*}/THIRD-PARTY-LICENSES"
    echo "Built $hook"
    exit
fi
MAKEFLAGS='' make "$@" all >/dev/null

case $target in
darwin-* | native) ;;
windows-*) $cc -std=c11 -O2 -Wall -Wextra -Werror -I. test/cross/host.c -o "$out/host.exe" ;;
*) $cc -std=c11 -O2 -Wall -Wextra -Werror -I. test/cross/host.c -o "$out/host" -ldl ;;
esac
echo "Built $target in $out"
