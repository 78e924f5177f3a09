"""Coding agents: their settings, and the hook that those name."""
