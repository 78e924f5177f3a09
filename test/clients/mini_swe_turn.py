"""Runs the real `mini` against a scripted model: mini_swe_turn.py MINI WORD... < COMMANDS.

The model asks for each of the JSON list COMMANDS in turn, and then submits. This prints the texts
of the last request's messages, less the model's own. It needs a network namespace of its own.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.messages = request["messages"]
        arguments = json.dumps({"command": self.server.commands.pop(0)})
        call = {"id": f"call_{len(request['messages'])}", "type": "function"}
        call["function"] = {"name": "bash", "arguments": arguments}
        message = {"role": "assistant", "content": "Next.", "tool_calls": [call]}
        choice = {"index": 0, "finish_reason": "tool_calls", "message": message}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"model": "scripted", "choices": [choice]}).encode())

    def log_message(self, *_):
        pass


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("mini_swe_turn.py needs a network namespace of its own")
    server = HTTPServer(("127.0.0.1", 0), Model)
    server.commands = [*json.load(sys.stdin), SUBMIT]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"model.model_kwargs.api_base=http://127.0.0.1:{server.server_port}"
    words = ["-c", address, "-m", "openai/scripted", "-t", "go", "--yolo", "--exit-immediately"]
    subprocess.run([*sys.argv[1:], *words], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
    print(json.dumps([each["content"] for each in server.messages if each["role"] != "assistant"]))


if __name__ == "__main__":
    main()
