# shellcheck shell=sh
# The build tools that test_compiled_real.py runs. Its go comes from programs.sh.
apt_install cargo cmake meson ninja-build autoconf automake libtool maven default-jdk-headless
# Debian's Gradle is too old for any build of today. This one runs on Debian's JDK.
conda_forge gradle --no-deps gradle=8.11.1 ||
    say "WARNING: without micromamba, the tests of Gradle are skipped"
