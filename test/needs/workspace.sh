# shellcheck shell=sh
# The programs that the tests of hints and of a project's commands run.
apt_install nodejs cmake autoconf automake libtool dpkg-dev
