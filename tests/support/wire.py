"""Short ways to write what a model sends."""

import itertools
import json

_numbers = itertools.count(1)
SCREENSHOT, WAIT = {"type": "screenshot"}, {"type": "wait"}


def click(x, y, button="left", keys=None):
    return {"type": "click", "button": button, "x": x, "y": y, "keys": keys}


def type_text(text):
    return {"type": "type", "text": text}


def keypress(*keys):
    return {"type": "keypress", "keys": list(keys)}


def check(code="sensitive_domain", message="This page takes payments."):
    return {"id": f"sc_{next(_numbers)}", "code": code, "message": message}


def _call(kind, call_id, **fields):
    number = next(_numbers)
    ids = {"id": f"item_{number}", "call_id": call_id or f"call_{number}"}
    return {"type": kind, **ids, "status": "completed", **fields}


def computer(*actions, checks=(), call_id=None):
    pending = {"pending_safety_checks": list(checks)} if checks else {}
    return _call("computer_call", call_id, actions=list(actions), **pending)


def shell(*commands, call_id=None, **limits):
    return _call("shell_call", call_id, action={"commands": list(commands), **limits})


def function(name, call_id=None, **arguments):
    return _call("function_call", call_id, name=name, arguments=json.dumps(arguments))


def say(text, phase="final_answer"):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    fields = {"role": "assistant", "status": "completed", "phase": phase, "content": content}
    return {"type": "message", "id": f"msg_{next(_numbers)}", **fields}


def reasoning(text=""):
    summary = [{"type": "summary_text", "text": text}] if text else []
    return {"type": "reasoning", "id": f"rs_{next(_numbers)}", "summary": summary}
