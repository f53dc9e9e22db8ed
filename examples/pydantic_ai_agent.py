"""Pydantic AI."""

from pydantic_ai import Agent, BinaryContent, Tool

import trueaim
from trueaim.plugin.tools import Tools


def as_tool(name, description, parameters):
    async def call(context, **arguments):
        result = await tools.acall(name, arguments, turn=(context.run_id, context.run_step))
        return [
            part if isinstance(part, str) else BinaryContent(part.data, media_type=part.media_type)
            for part in result.blocks()
        ]

    return Tool.from_schema(call, name, description, parameters, takes_ctx=True, sequential=True)


with trueaim.connect() as desktop:
    tools = Tools(desktop)
    agent = Agent(
        "openai-chat:gpt-5.5",
        instructions=tools.instructions,
        tools=[as_tool(**definition) for definition in tools.definitions],
    )
    print(agent.run_sync("Press the magenta dot").output)
