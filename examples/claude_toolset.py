"""Claude's toolset. The SDK calls `confirm` before every member, and requires it for keys."""

from anthropic import Anthropic

import trueaim
from trueaim.plugin.anthropic import ComputerToolset

with trueaim.connect() as desktop:
    computer = ComputerToolset(desktop, confirm=lambda call: True)
    message = (
        Anthropic()
        .beta.messages.tool_runner(
            model="claude-opus-5-6",
            max_tokens=4096,
            max_iterations=30,
            system=computer.instructions,
            tools=computer.tools,
            messages=[{"role": "user", "content": "Press the magenta dot"}],
        )
        .until_done()
    )
print(message.content[-1].text)
