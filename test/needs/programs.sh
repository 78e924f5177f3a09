# shellcheck shell=sh disable=SC2154
# Real version managers, toolchains and stand-ins, for the tests of the tools aspect.
apt_install rbenv ruby fd-find bat yq perl python3-venv default-jre-headless rustc curl patchelf
conda_forge toolchains 'go-nocgo>=1.25' go-yq nodejs=22 docker-cli docker-compose ||
    say "WARNING: without micromamba, the tests of go, node and docker are skipped"

# Debian 13 has pyenv, rustup and a newer dash. They are fetched with package lists of their
# own and only unpacked, so that this machine's sources and packages stay as they are.
unpack_version_managers() {
    packages='pyenv rustup dash libc6'
    folder=$(cd "$tools" && pwd)/debian-13
    [ ! -e "$folder/.complete" ] || return 0
    refresh_apt
    mirror=$(debian_mirror)
    [ -n "$mirror" ] || { say "WARNING: without Debian, the tests of pyenv and rustup are skipped"; return 0; }
    say "Unpacking into $folder: $packages"
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    echo "deb [target=Packages signed-by=$DEBIAN_KEYRING] $mirror trixie main" >"$folder/sources.list"
    for action in update "download $packages"; do
        # shellcheck disable=SC2086
        (cd "$folder" && apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" \
            -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder" \
            -o APT::Sandbox::User="$(id -un)" $action)
    done
    for package in "$folder"/*.deb; do dpkg-deb -x "$package" "$folder"; done
    # They need a newer C library than Debian 12 has.
    loader=$(find "$folder/usr/lib" -type f -name 'ld-linux*')
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "${loader%/*}" \
        "$folder/usr/bin/rustup" "$folder/usr/bin/dash"
    touch "$folder/.complete"
}
unpack_version_managers
