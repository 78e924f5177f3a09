# shellcheck shell=sh disable=SC2154
# A project's own test runners, and Git LFS. Debian's git-lfs would change the system's git config.
conda_forge runners just go-task nox tox git-lfs ||
    say "WARNING: without micromamba, the tests of just, Task, nox, tox and Git LFS are skipped"
