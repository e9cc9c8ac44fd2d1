"""Approves a JSON list of the model's turns, and waits to be killed."""

import asyncio
import json
import sys

from tests.desktop.engine.live import open_live


async def main(turns):
    async with open_live(*turns) as live:
        await live.approve(len(turns))
        await live.running


asyncio.run(main(json.loads(sys.argv[1])))
