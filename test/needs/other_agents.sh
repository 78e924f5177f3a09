# shellcheck shell=sh disable=SC2154
# The real Claude Code and Codex, for test_real_clients.py. Only their programs are used.
apt_install iproute2 jq zsh
[ -e "$tools/clients/.complete" ] || {
    say "Installing Claude Code and Codex into $tools/clients"
    "$tools/venv/bin/python" -m pip install -q --disable-pip-version-check --no-deps --upgrade \
        --target "$tools/clients" --requirement test/clients/requirements.txt &&
        touch "$tools/clients/.complete"
}
