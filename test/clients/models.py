"""How a scripted model's step goes over the wire, in each API that a client speaks.

Each function gives the server-sent events of one answer, as pairs of a name, or None, and a value.
A step without a "tool" ends the turn.
"""

import json

LAST_WORDS = "That is all."


def anthropic(number, step):
    usage = {"input_tokens": step.get("tokens", 10), "output_tokens": 1}
    start = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
    reason = "tool_use" if "tool" in step else "end_turn"
    events = {
        "message_start": {"message": {**start, "content": [], "usage": usage}},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": reason}, "usage": usage},
        "message_stop": {},
    }
    return [(name, {"type": name, **fields}) for name, fields in events.items()]


def openai_responses(number, step):
    if "tool" in step:
        namespace, _, name = step["tool"].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name}
        item |= {"arguments": json.dumps(step["input"]), "namespace": namespace or None}
    else:
        text = {"type": "output_text", "text": LAST_WORDS}
        item = {"type": "message", "role": "assistant", "content": [text]}
    tokens = step.get("tokens", 10)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    events = {
        "response.output_item.done": {"item": item},
        "response.completed": {"response": {"id": f"resp_{number}", "usage": usage}},
    }
    return [(name, {"type": name, **fields}) for name, fields in events.items()]


def openai_chat(number, step):
    delta, reason = {"content": LAST_WORDS}, "stop"
    if "tool" in step:
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "model": "scripted"}
    return [(None, {**chunk, "created": 0, "choices": [choice]})]


def google(number, step):
    part = {"text": LAST_WORDS}
    if "tool" in step:
        call = {"id": f"call_{number}", "name": step["tool"], "args": step["input"]}
        part = {"functionCall": call}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [(None, {"candidates": [candidate]})]
