"""A `ToolCallingAgent` that sees its last three steps' images. Over MCP it would see none."""

from smolagents import OpenAIModel

import trueaim
from trueaim.plugin.smolagents import DesktopAgent

with trueaim.connect() as desktop:
    print(DesktopAgent(desktop, OpenAIModel("gpt-5.5")).run("Press the magenta dot"))
