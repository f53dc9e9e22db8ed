"""`trueaim mcp`: the actions as MCP tools over stdio."""

import asyncio
import ctypes
import os
import signal
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import Any, NoReturn

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from trueaim import __version__
from trueaim.loop.actions import ACTIONS, Action
from trueaim.loop.messages import Entrance, Request, Result, declined
from trueaim.loop.schemas import description, schema
from trueaim.plugin.approval import Approvals
from trueaim.plugin.content import encoded
from trueaim.plugin.instructions import instructions
from trueaim.targets import Options, open_entrance

TOOLS = {action.tool: action for action in ACTIONS.values() if action.tool}
_ENDINGS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGINT", "SIGHUP")]
_M_ARENA_MAX = -8


class Tools:
    """Calls may overlap, so one worker takes them in the order that they came."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._worker = ThreadPoolExecutor(1, "trueaim-loop")
        self._entrance: Future[Entrance] | None = None
        self._approvals, self._turn = Approvals(), asyncio.Lock()

    async def list(self, *_: object) -> types.ListToolsResult:
        # Loading OpenCV now would hold up this reply; loading it later would hold up a call.
        asyncio.get_running_loop().call_later(0.05, self._open)
        return types.ListToolsResult(tools=[_tool(name, action) for name, action in TOOLS.items()])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in TOOLS:
            text = f"There is no such tool. Use one of: {', '.join(TOOLS)}."
            return _reply(Result(action="", refusal="bad_input", text=text))
        name, view = TOOLS[params.name].name, self._options.view
        request = Request(action=name, arguments=params.arguments or {}, view=view)
        # A later call must not overtake one that is waiting for its approval.
        async with self._turn:
            result = await self._perform(request)
            if result.refusal != "unapproved":
                return _reply(result)
            given = self._approvals.given(params, request)
            answer = (
                await self._approvals.ask(context, result.text, request) if given is None else given
            )
            if isinstance(answer, types.InputRequiredResult):
                return answer
            if not answer:
                return _reply(declined(result, asked=answer is not None))
            return _reply(await self._perform(request.model_copy(update={"approved": True})))

    def close(self) -> None:
        if self._entrance and not self._entrance.exception():
            self._entrance.result().close()

    async def _perform(self, request: Request) -> Result:
        entrance, cancel = self._open(), Event()
        job = self._worker.submit(lambda: entrance.result().perform(request, cancel))
        try:
            return await asyncio.wrap_future(job)
        finally:
            cancel.set()

    def _open(self) -> Future[Entrance]:
        self._entrance = self._entrance or self._worker.submit(_open_entrance, self._options)
        return self._entrance


def _open_entrance(options: Options) -> Entrance:
    import cv2

    # The process is ours, and OpenCV's own threads would only get in the way of `aim.parallel`.
    cv2.setNumThreads(1)
    return open_entrance(options)


def serve(options: Options) -> NoReturn:
    tools = Tools(options)
    server: Server[Any] = Server(
        "trueaim",
        version=__version__,
        instructions=instructions(options.coordinates),
        on_list_tools=tools.list,
        on_call_tool=tools.call,
    )

    def stop(status: int = 0, *_: object) -> NoReturn:
        # A second signal would come in here again, and wait for a lock that this call holds.
        for number in _ENDINGS:
            signal.signal(number, signal.SIG_IGN)
        tools.close()
        sys.stderr.flush()
        # The SDK's thread may be blocked on stdin, which would hold up an ordinary exit.
        os._exit(status and 128 + status)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            sys.stdout = sys.stderr
            await server.run(reading, writing, server.create_initialization_options())

    for number in _ENDINGS:
        signal.signal(number, stop)
    _tune_process()
    asyncio.run(run())
    stop()


def _tune_process() -> None:
    if sys.platform == "linux":
        import fcntl

        # An image then crosses the pipe in one write, not twenty.
        with suppress(OSError):
            fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        # With a heap for each thread, glibc keeps freed screens in each. Only glibc has this call.
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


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
        else types.ImageContent(data=encoded(block), mime_type="image/png")
        for block in result.blocks()
    ]
    meta = {"trueaim": result.summary()}
    return types.CallToolResult(content=content, is_error=bool(result.refusal), _meta=meta)
