# shellcheck shell=sh disable=SC2154
# The real mini-swe-agent, for test_mini_swe_agent.py. uv installs its many packages in seconds.
apt_install iproute2 bubblewrap
[ -e "$tools/mini-swe-agent/.complete" ] || {
    say "Installing mini-swe-agent into $tools/mini-swe-agent"
    "$tools/venv/bin/uv" venv -q --clear --python "$tools/venv/bin/python" "$tools/mini-swe-agent"
    "$tools/venv/bin/uv" pip install -q --python "$tools/mini-swe-agent" mini-swe-agent==2.4.6 \
        litellm==1.115.1
    touch "$tools/mini-swe-agent/.complete"
}
