"""Every method of `Desktop`, off the event loop. Overlapping calls run in order."""

import asyncio

import trueaim


async def main():
    async with trueaim.AsyncDesktop(trueaim.connect()) as desktop:
        shot = await desktop.screenshot()
        print((await desktop.click(488, 256, shot)).verdict)


asyncio.run(main())
