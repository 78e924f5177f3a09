"""Claude Code and Codex: their settings, and the hook that those name."""
