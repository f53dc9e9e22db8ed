"""A tool module for Amplifier. Its configuration is the keywords of `connect`."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from trueaim.plugin.content import source_blocks, words
from trueaim.plugin.extras import needs
from trueaim.plugin.tools import Tools
from trueaim.protocol.actions import Screenshot
from trueaim.targets import connect

with needs("amplifier"):
    from amplifier_core import ToolResult  # type: ignore[import-untyped]

__amplifier_module_type__ = "tool"


@dataclass
class Tool:
    tools: Tools
    name: str
    description: str
    input_schema: dict[str, Any]

    async def execute(self, input: dict[str, Any]) -> ToolResult:  # noqa: A002
        result = await self.tools.acall(self.name, input)
        return ToolResult(
            success=not result.refusal,
            # An orchestrator that knows nothing of `content` shows the model this alone.
            output=words(result),
            error={"message": result.text, "type": result.refusal} if result.refusal else None,
            content=source_blocks(result.blocks()),
        )


async def mount(
    coordinator: Any, config: Mapping[str, Any] | None = None
) -> Callable[[], Awaitable[None]]:
    desktop = connect(**(config or {}))
    tools = Tools(desktop)
    for definition in tools.definitions:
        name, description, parameters = definition.values()
        if name == Screenshot.tool:
            # A tool module has no say in the system prompt.
            description += f"\n{tools.instructions}"
        await coordinator.mount("tools", Tool(tools, name, description, parameters), name=name)

    async def close() -> None:
        await asyncio.to_thread(desktop.close)

    return close
