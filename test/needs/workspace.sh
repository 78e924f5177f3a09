# shellcheck shell=sh disable=SC2154
# The programs that the tests of hints and of a project's commands run.
apt_install nodejs cmake autoconf automake libtool dpkg-dev
conda_forge managers pnpm yarn poetry nodejs=22 ||
    say "WARNING: without micromamba, the tests of pnpm, yarn and Poetry are skipped"
