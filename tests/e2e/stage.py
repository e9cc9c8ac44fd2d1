"""A shop in Chromium, and the means to aim a scripted model at it."""

import base64
from io import BytesIO

from PIL import Image

from tests.support import wire

SCALE = 1600 / 1920
SHOP = """<title>Shop</title>
<style>body { font: 20px sans-serif; margin: 40px } p { margin: 44px 0 } * { font: inherit }</style>
<p><input id=name placeholder=Name size=30>
<p><input id=note placeholder=Note size=30>
<p><select id=seat><option>Aisle<option>Window<option>Table</select>
<p><button id=pay onclick="paid.push(this.textContent)">Pay $9</button>
<script>var paid = []</script>"""


def on_frame(point):
    return [round(value * SCALE) for value in point]


def click_on(browser, selector, down=0):
    x, y = browser.centre(selector)
    return wire.click(*on_frame((x, y + down)))


def value(browser, name):
    return browser.eval(f"document.getElementById('{name}').value")


def sent_pictures(server):
    urls = [
        item["output"]["image_url"]
        for request in server.requests
        for item in request["input"]
        if item.get("type") == "computer_call_output"
    ]
    return [Image.open(BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]


def told(server):
    messages = [item for item in server.requests[-1]["input"] if item.get("role") == "user"]
    return "\n".join(part["text"] for message in messages for part in message["content"])


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
