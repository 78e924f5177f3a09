"""Runs one turn of a real coding agent against a scripted model: turn.py < PLAN.

PLAN is a JSON object:
  client      a key of CLIENTS
  start       the words that start the client, which was installed for the tests
  home        a scratch folder
  workspace   where the client starts
  variables   all that it gets, besides HOME and a made-up key
  saves       whether to wait until the client has saved its session and ended
  options     more words for its command line
  steps       what the model does in turn: {"tool": NAME, "input": {...}}, and optionally "tokens",
              which it claims to have used, so that the client compacts its context
  subagent    the same for a subagent, whose task must hold SUBTASK

It prints a list with the text that was new to the model in each request, and then the same for the
subagent. It refuses to run unless it is alone in a network namespace.
"""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import models

TASK, SUBTASK = "Do the main task.", "Do the subtask."
SUMMARY_REQUESTS = ("create a detailed summary", "CONTEXT CHECKPOINT COMPACTION")


def claude(url, home):
    tools = "Bash,Agent,EnterWorktree,ExitWorktree,mcp__environment__get_environment"
    return ["--permission-mode", "default", "--allowedTools", tools, "-p", TASK], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "made-up",
        "CLAUDE_CODE_TMPDIR": home,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def codex(url, _):
    provider = f'model_providers.scripted={{name="s",base_url="{url}"}}'
    words = ["exec", "--skip-git-repo-check", "-m", "scripted"]
    return [*words, "-c", "model_provider=scripted", "-c", provider, TASK], {}


def gemini(url, _):
    return ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", TASK], {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "made-up",
        "GEMINI_FORCE_FILE_STORAGE": "true",  # No keyring.
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def copilot(url, _):
    return ["--allow-all-tools", "--no-auto-update", "-p", TASK], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_API_KEY": "made-up",
        "COPILOT_MODEL": "scripted",
        "COPILOT_DISABLE_KEYTAR": "1",  # No keyring.
    }


CLIENTS = {
    "claude": (claude, models.anthropic),
    "codex": (codex, models.openai_responses),
    "gemini": (gemini, models.google),
    "copilot": (copilot, models.openai_chat),
}


def strings_in(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for part in parts for text in strings_in(part)]


def history_in(request):
    return request.get("messages") or request.get("input") or request.get("contents") or []


def is_subagent(request):
    text = json.dumps(history_in(request))
    return SUBTASK in text and TASK not in text


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


class Conversation:
    def __init__(self, steps):
        self.steps, self.news, self.known = steps, [], 0

    def step_after(self, history):
        if self.has_finished():
            return {}
        self.news.append("\n".join(strings_in(history[self.known :])))
        self.known = len(history)
        return [*self.steps, {}][len(self.news) - 1]

    def has_finished(self):
        return len(self.news) > len(self.steps)


class Model(ThreadingHTTPServer):
    def __init__(self, plan):
        super().__init__(("127.0.0.1", 0), Handler)
        _, self.answer = CLIENTS[plan["client"]]
        self.main = Conversation(plan["steps"])
        self.subagent = Conversation(plan["subagent"])
        self.requests = 0

    def step_for(self, request):
        self.requests += 1
        history = history_in(request)
        if any(words in json.dumps(history[-2:]) for words in SUMMARY_REQUESTS):
            self.main.known = 0
            return {}
        if not request.get("tools"):  # The client wants a title, or the like.
            return {}
        return (self.subagent if is_subagent(request) else self.main).step_after(history)

    def has_finished(self):
        return self.main.has_finished() and (
            self.subagent.has_finished() or not self.subagent.steps
        )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.step_for(request)
        if self.server.main.has_finished() and not is_subagent(request):
            # Codex would end with the main agent's turn, though its subagent still runs.
            wait_until(self.server.has_finished)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, value in self.server.answer(self.server.requests, step):
            label = f"event: {name}\n" if name else ""
            self.wfile.write(f"{label}data: {json.dumps(value)}\n\n".encode())

    def log_message(self, *_):
        pass


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("turn.py needs a network namespace of its own")
    plan = json.load(sys.stdin)
    model, home = Model(plan), plan["home"]
    threading.Thread(target=model.serve_forever, daemon=True).start()
    launch, _ = CLIENTS[plan["client"]]
    words, variables = launch(f"http://127.0.0.1:{model.server_port}", home)
    with subprocess.Popen(
        [*plan["start"], *words, *plan["options"]],
        cwd=plan["workspace"],
        env={"HOME": home, "TMPDIR": home, **plan["variables"], **variables},
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
    ) as client:
        wait_until(
            lambda: client.poll() is not None or (model.has_finished() and not plan["saves"])
        )
        client.kill()
    print(json.dumps(model.main.news + model.subagent.news))


if __name__ == "__main__":
    main()
