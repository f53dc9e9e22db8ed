"""Claude's dated tools: `computer_20251124`, or as `version` the zoomless `computer_20250124`."""

from anthropic import Anthropic

import trueaim
from trueaim.plugin.anthropic import ComputerTool

with trueaim.connect() as desktop:
    computer = ComputerTool(desktop)
    message = (
        Anthropic()
        .beta.messages.tool_runner(
            model="claude-sonnet-4-6",
            max_tokens=4096,
            max_iterations=30,
            betas=computer.betas,
            system=computer.instructions,
            tools=computer.tools,
            messages=[{"role": "user", "content": "Press the magenta dot"}],
        )
        .until_done()
    )
print(message.content[-1].text)
