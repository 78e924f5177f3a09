# shellcheck shell=sh disable=SC2154
# For test_real_apt.py, test_real_shells.py, test_network.py and test_batches.py.
apt_install sudo csh wget sqlite3 vim-tiny
for version in 4.4 5.0; do
    conda_forge "bash-$version" "bash=$version" ||
        say "WARNING: without micromamba, the tests of bash $version are skipped"
done

# For test_packages.py: which Debian package holds each file. apt fetches its lists of files
# into a folder of ours, so that the machine's own lists stay as they are.
list_files_of() {
    say "Listing the files of Debian $1 in $tools/debian-files"
    refresh_apt
    lists=$(mktemp -d)
    mkdir "$lists/partial"
    echo "deb [signed-by=$DEBIAN_KEYRING] $(debian_mirror) $1 main" >"$lists/sources.list"
    target=Acquire::IndexTargets::deb::Contents-deb
    # shellcheck disable=SC2016
    apt-get update -qq -o Dir::State::lists="$lists" -o Dir::Cache="$lists" \
        -o Dir::Etc::SourceList="$lists/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o APT::Sandbox::User="$(id -un)" \
        -o Acquire::Languages=none \
        -o "$target"::MetaKey='$(COMPONENT)/Contents-$(ARCHITECTURE)' \
        -o "$target"::ShortDescription=Contents -o "$target"::Description=Contents \
        -o "$target"::KeepCompressed=true &&
        /usr/lib/apt/apt-helper cat-file "$lists"/*_Packages* |
        grep -E '^(Package|Depends|Pre-Depends):' >"$tools/debian-depends" &&
        /usr/lib/apt/apt-helper cat-file "$lists"/*Contents-* |
        LC_ALL=C grep -E -e '^(usr/(share/maven/|lib/jvm/[^/]+/)?)?s?bin/' -e '^usr/include/([^/ ]+/){0,3}[^/ ]+ ' \
            -e '^(usr/)?(lib|share)/([^/ ]+/)?(pkgconfig/|lib[^/ ]+ )' \
            -e '^usr/lib/python3[^/]+/(tkinter|ensurepip)/__init__' >"$tools/debian-files"
    rm -rf "$lists"
    [ -s "$tools/debian-files" ]
}
# A mirror's lists of files can lag behind its index, and apt then rightly refuses them.
[ -s "$tools/debian-files" ] || list_files_of bookworm || list_files_of trixie ||
    say "WARNING: without Debian's lists of files, the test of package names is skipped"
