"""Runs one turn of the real Claude Code or Codex against a scripted model: turn.py < PLAN.

PLAN is a JSON object:
  client      "claude" or "codex"
  program     the client's file, installed for the tests
  home        a scratch folder
  workspace   where the client starts
  variables   all that it gets, besides HOME and a made-up key
  options     more words for its command line
  steps       what the model does in turn: {"tool": NAME, "input": {...}}, and optionally "tokens",
              which it claims to have used, so that the client compacts its context

It prints a list with the text that was new to the model in each request. It refuses to run unless
it is alone in a network namespace.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUMMARY_REQUESTS = ("create a detailed summary", "CONTEXT CHECKPOINT COMPACTION")


def strings_in(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for part in parts for text in strings_in(part)]


def anthropic_stream(number, step):
    usage = {"input_tokens": step.get("tokens", 10), "output_tokens": 1}
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    yield "message_start", {"message": {**start, "content": [], "usage": usage}}
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "That is all."}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    reason = "tool_use" if "tool" in step else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


def openai_stream(number, step):
    if "tool" in step:
        namespace, _, name = step["tool"].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name}
        item |= {"arguments": json.dumps(step["input"]), "namespace": namespace or None}
    else:
        text = {"type": "output_text", "text": "That is all."}
        item = {"type": "message", "role": "assistant", "content": [text]}
    yield "response.output_item.done", {"item": item}
    tokens = step.get("tokens", 10)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield "response.completed", {"response": {"id": f"resp_{number}", "usage": usage}}


class Model(ThreadingHTTPServer):
    def __init__(self, plan):
        super().__init__(("127.0.0.1", 0), Handler)
        self.stream = anthropic_stream if plan["client"] == "claude" else openai_stream
        self.steps, self.news, self.known = list(plan["steps"]), [], []
        self.has_finished = threading.Event()

    def step_for(self, request):
        history = request.get("messages") or request.get("input") or []
        if any(words in json.dumps(history[-2:]) for words in SUMMARY_REQUESTS):
            self.known = []
            return {}
        if not request.get("tools"):  # The client wants a title, or the like.
            return {}
        self.news.append("\n".join(strings_in(history[len(self.known) :])))
        self.known = history
        if not self.steps:
            self.has_finished.set()
        return self.steps.pop(0) if self.steps else {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.step_for(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, fields in self.server.stream(len(self.server.news), step):
            self.wfile.write(
                f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
            )

    def log_message(self, *_):
        pass


def words_and_variables(plan, url):
    home = plan["home"]
    variables = {**plan["variables"], "HOME": home, "TMPDIR": home}
    if plan["client"] == "claude":
        variables |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "made-up"}
        variables |= {"CLAUDE_CODE_TMPDIR": home, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        allowed = "Bash,mcp__environment__get_environment"
        return ["-p", "go", "--permission-mode", "default", "--allowedTools", allowed], variables
    settings = [
        "model_provider=scripted",
        f'model_providers.scripted={{name="s",base_url="{url}"}}',
    ]
    words = ["exec", "--skip-git-repo-check", "-s", "danger-full-access", "-m", "scripted"]
    return [*words, *(word for each in settings for word in ("-c", each)), "go"], variables


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("turn.py needs a network namespace of its own")
    plan = json.load(sys.stdin)
    model = Model(plan)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    words, variables = words_and_variables(plan, f"http://127.0.0.1:{model.server_port}")
    line = [plan["program"], *words, *plan.get("options", [])]
    with subprocess.Popen(
        line, cwd=plan["workspace"], env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr
    ) as client:
        for _ in range(900):
            if model.has_finished.wait(0.1) or client.poll() is not None:
                break
        client.terminate()
    print(json.dumps(model.news))


if __name__ == "__main__":
    main()
