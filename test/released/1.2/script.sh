#!/bin/sh
# A script written against the command line and the hook of 1.2.0. Never adapt it to newer ones.
# It prints a label and an answer per line.

show() { printf '%s\t%s\n' "$1" "${2:-null}"; }

status() {
    jaato-env "$@" >/dev/null 2>&1 </dev/null
    show "status of $*" $?
}

hint() {
    said=$(echo 'sh: 1: source: not found' | jaato-env hint --shell dash "$@")
    show "hint $*" "{\"status\":$?,\"lines\":$(printf '%s' "$said" | grep -c '^\[environment\] ')}"
}

hint --status 127 'source ./a'
hint 'source ./a'
hint --timed-out 'tail -f pnpm-lock.yaml'
hint --status 0 'echo a'
show 'tools of a client' "$(jaato-env tools rg --client claude | jq -c .found)"

# event NAME LINE [JSON]
event() {
    jq -cn --arg name "$1" --arg line "$2" --arg cwd "$PWD" --argjson more "${3:-null}" \
        '{hook_event_name: $name, cwd: $cwd, tool_name: "Bash", tool_input: {command: $line}} + $more'
}
start() { jq -cn --arg cwd "$PWD" '{hook_event_name: "SessionStart", source: "startup", cwd: $cwd}'; }
missing='bash: line 1: python: command not found'
claude_failed() { event PostToolUseFailure 'python a.py' "{\"error\": \"Exit code 127\\n$missing\"}"; }
claude_worked() { event PostToolUse 'echo a' '{"tool_response": {"stdout": "a", "stderr": ""}}'; }
codex_failed() { event PostToolUse 'python a.py' "{\"tool_response\": \"$missing\"}"; }
codex_worked() { event PostToolUse 'echo a' '{"tool_response": "a"}'; }

# Runs a settings file's command as a client does, with a PATH that has no `python`.
send() {
    said=$(SHELL=/bin/bash PATH=/usr/bin:/bin sh -c "$2")
    show "$1" "{\"status\":$?,\"answer\":${said:-null}}"
}

# The commands that a settings file runs at an event, whatever else its entries hold.
commands_at() { jq -r --arg event "$2" '.hooks[$event][].hooks[].command' "$1"; }

# settings_of COMMAND EVENT...: what `setup` of 1.2.0 wrote, beside a setting of the user's.
settings_of() {
    command=$1
    shift
    jq -n --arg command "$command" '{model: "mine", hooks: ([$ARGS.positional[] | {(.): [
        (if . == "SessionStart" then {} else {matcher: "Bash"} end)
        + {hooks: [{type: "command", command: $command}]}]}] | add)}' --args "$@"
}

hook=$(command -v jaato-env-hook)
for client in claude codex; do
    case $client in
    claude) file=$HOME/.claude/settings.json failure=PostToolUseFailure ;;
    codex) file=$HOME/.codex/hooks.json failure=PostToolUse ;;
    esac
    start | send "$client start" "$hook $client"
    "${client}_failed" | send "$client failed" "$hook $client"
    "${client}_worked" | send "$client worked" "$hook $client"
    echo 'not JSON' | send "$client bad input" "$hook $client"

    mkdir "${file%/*}"
    settings_of "$hook $client" SessionStart PostToolUse "$failure" >"$file"
    JAATO_PLUGIN_ALLOW_SHADOW=environment jaato-env doctor >/dev/null 2>&1
    show "$client doctor, on old entries" $?
    cp "$file" old.json
    status setup "$client" --dry-run
    show "$client dry run kept the file" "$(cmp -s "$file" old.json && echo true)"
    status setup "$client"
    show "$client entries at the start" "$(jq '[.hooks.SessionStart[].hooks[]] | length' "$file")"
    start | send "$client start, as set up" "$(commands_at "$file" SessionStart)"
    "${client}_failed" | send "$client failed, as set up" "$(commands_at "$file" "$failure")"
    cp old.json "$file"
    status setup "$client" --remove
    show "$client after removal" "$(jq -c '[.model, ([.. | .command? // empty] | length)]' "$file")"

    status setup "$client" --project
    show "$client project's file" "$(jq '.hooks | has("SessionStart")' ".$client/${file##*/}")"
    status setup "$client" --project --remove
done
status setup no-such-client
