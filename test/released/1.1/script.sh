#!/bin/sh
# A script written against the command line of 1.1.0. Never adapt it to a newer one.
# It prints a label and an answer per line.

piped() {
    output=$(jaato-env "$@")
    printf 'jaato-env %s\t{"status":%d,"answer":%s}\n' "$*" $? "$output"
}

status() {
    jaato-env "$@" >/dev/null 2>&1
    printf 'status of %s\t%d\n' "$*" $?
}

# The two hooks that the manual of 1.1.0 gave for Claude Code.
before_command() {
    event=$(cat)
    field() { printf '%s' "$event" | jq -r "$1"; }
    report=$(field .tool_input.command | jaato-env check - --text --shell bash --workspace "$(field .cwd)")
    [ $? = 1 ] || exit 0
    jq -cn --arg text "$report" '{hookSpecificOutput: {hookEventName: "PreToolUse", additionalContext: $text}}'
}
printf 'start hook\t%s\n' "$(jaato-env brief --text --shell bash | jq -R 'test("^[A-Z].*bash")')"
for line in no-such-program 'cat <<<a'; do
    output=$(jq -n --arg line "$line" '{cwd: ".", tool_input: {command: $line}}' | before_command)
    printf 'hook before %s\t%s\n' "$line" "${output:-null}"
done

piped shell --shell dash
piped cwd --workspace detached
piped python json no_such_module
piped check --shell dash 'source ./a'
piped check --shell bash 'ls -l'
echo 'cat <<<a' | piped check - --shell dash --json
status check
status os --shell no-such-shell
status os --workspace no-such-folder
status mcp --help
