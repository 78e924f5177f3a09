# shellcheck shell=sh disable=SC2154
# The real coding agents, for test_real_clients.py. Only their programs are used.
apt_install bubblewrap socat iproute2 jq zsh python3-venv
[ -e "$tools/clients/.complete" ] || {
    say "Installing Claude Code and Codex into $tools/clients"
    "$tools/venv/bin/python" -m pip install -q --disable-pip-version-check --no-deps --upgrade \
        --target "$tools/clients" --requirement test/clients/requirements.txt &&
        touch "$tools/clients/.complete"
}

# Gemini CLI needs a newer Node.js than Debian 12 has.
install_npm_clients() {
    [ ! -e "$tools/npm-clients/.clients" ] || return 0
    conda_forge npm-clients nodejs=22 ||
        { say "WARNING: without micromamba, the tests of Gemini CLI and Copilot CLI are skipped"; return 0; }
    folder=$(cd "$tools" && pwd)/npm-clients
    say "Installing Gemini CLI and Copilot CLI into $folder"
    # Copilot's program is in a package for each CPU.
    PATH="$folder/bin:$PATH" npm install --silent --prefix "$folder" --ignore-scripts --omit=optional \
        --no-audit --no-fund @google/gemini-cli@0.72.0 \
        "copilot@npm:@github/copilot-linux-$("$folder/bin/node" -p process.arch)@1.0.102"
    touch "$folder/.clients"
}
install_npm_clients
