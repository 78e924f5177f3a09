# shellcheck shell=sh
# For test_node_real.py and test_bundler.py. npm comes with the managers of workspace.sh.
apt_install nodejs ruby ruby-bundler ruby-rspec rake
