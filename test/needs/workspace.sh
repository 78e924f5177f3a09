# shellcheck shell=sh disable=SC2154
# The programs that the tests of hints and of a project's commands run.
apt_install nodejs cmake autoconf automake libtool dpkg-dev cargo
conda_forge managers pnpm yarn poetry nodejs=22 ||
    say "WARNING: without micromamba, the tests of pnpm, yarn and Poetry are skipped"

# Real projects, for test_project_commands.py. They come from one release, whatever this machine's.
fetch_projects() {
    projects='bzip2 cjson libyaml'
    folder=$(cd "$tools" && pwd)/debian-sources
    [ ! -e "$folder/.complete" ] || return 0
    refresh_apt
    mirror=$(debian_mirror)
    [ -n "$mirror" ] || { say "WARNING: without Debian, the tests on its sources are skipped"; return 0; }
    say "Unpacking into $folder: $projects"
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial"
    echo "deb-src [signed-by=$DEBIAN_KEYRING] $mirror bookworm main" >"$folder/sources.list"
    for action in update "source $projects"; do
        # shellcheck disable=SC2086
        (cd "$folder" && apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" \
            -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder" \
            -o APT::Sandbox::User="$(id -un)" $action >>log 2>&1) || fail "apt failed; see $folder/log"
    done
    touch "$folder/.complete"
}
fetch_projects
