"""The actions as MCP tools."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from trueaim import __version__
from trueaim.errors import Reason, Refused
from trueaim.plugin.approval import Approvals
from trueaim.plugin.content import encoded, refusal
from trueaim.plugin.instructions import instructions
from trueaim.plugin.tools import Catalogue
from trueaim.protocol.actions import Action
from trueaim.protocol.messages import Entrance, Request, Result, View, declined
from trueaim.protocol.schemas import description, schema


class ToolServer:
    """Calls may overlap, so one worker takes them in the order that they came."""

    def __init__(self, open_entrance: Callable[[], Entrance], view: View) -> None:
        self._open_entrance, self._view, self._tools = open_entrance, view, Catalogue()
        self._worker = ThreadPoolExecutor(1, "trueaim-loop")
        self._entrance: Future[Entrance] | None = None
        self._approvals, self._in_order = Approvals(), asyncio.Lock()
        self._arrivals = asyncio.Lock()

    def serve_stdio(self) -> None:
        server: Server[Any] = Server(
            "trueaim",
            version=__version__,
            instructions=instructions(self._view.coordinates),
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

        async def run() -> None:
            async with stdio_server() as (reading, writing):
                sys.stdout = sys.stderr
                await server.run(reading, writing, server.create_initialization_options())

        asyncio.run(run())

    def close(self) -> None:
        if self._entrance and not self._entrance.exception():
            self._entrance.result().close()

    async def _list(self, *_: object) -> types.ListToolsResult:
        # Loading OpenCV now would hold up this reply; loading it later would hold up a call.
        asyncio.get_running_loop().call_later(0.05, self._open)
        return types.ListToolsResult(tools=[_tool(*named) for named in self._tools.items()])

    async def _call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        request = Request(action="", arguments=params.arguments or {}, view=self._view)
        try:
            request.action = self._tools[params.name].name
        except Refused as error:
            request = request.rejecting(error.reason, error.message)
        try:
            if params.request_state:
                return await self._in_turn(context, params, request)
            # A later call must not overtake one that has gone back to the host for approval.
            async with self._arrivals:
                writes = request.rejected or self._tools[params.name].writes != "nothing"
                if writes and (unanswered := await self._approvals.abandoned(request.action)):
                    await self._perform(declined(unanswered, asked=False))
                return await self._in_turn(context, params, request)
        except Refused as error:
            return _reply(refusal(error.reason, error.message))

    async def _in_turn(
        self,
        context: ServerRequestContext[Any],
        params: types.CallToolRequestParams,
        request: Request,
    ) -> types.CallToolResult | types.InputRequiredResult:
        async with self._in_order:
            result = await self._perform(request)
            if result.refusal != Reason.UNAPPROVED:
                return _reply(result)
            answer = await self._approvals.answer(context, params, result.text, request)
            if isinstance(answer, types.InputRequiredResult):
                return answer
            if not answer:
                return _reply(await self._perform(declined(request, asked=answer is not None)))
            return _reply(await self._perform(request.model_copy(update={"approved": True})))

    async def _perform(self, request: Request) -> Result:
        entrance, cancel = self._open(), Event()
        job = self._worker.submit(lambda: entrance.result().perform(request, cancel))
        try:
            return await asyncio.wrap_future(job)
        finally:
            cancel.set()

    def _open(self) -> Future[Entrance]:
        self._entrance = self._entrance or self._worker.submit(self._open_entrance)
        return self._entrance


def _tool(name: str, action: type[Action]) -> types.Tool:
    writes = action.writes != "nothing"
    hints = types.ToolAnnotations(
        read_only_hint=not writes, destructive_hint=writes and action.name != "move"
    )
    return types.Tool(
        name=name, description=description(action), input_schema=schema(action), annotations=hints
    )


def _reply(result: Result) -> types.CallToolResult:
    content: list[types.ContentBlock] = [
        types.TextContent(text=block)
        if isinstance(block, str)
        else types.ImageContent(data=encoded(block.png), mime_type="image/png")
        for block in result.blocks()
    ]
    meta = {"trueaim": result.summary()}
    return types.CallToolResult(content=content, is_error=bool(result.refusal), _meta=meta)
