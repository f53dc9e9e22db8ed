"""The actions as MCP tools.

No result has `structuredContent`, which Codex and Claude Code let displace the content. Gemini CLI,
OpenCode and Inspect lose an error's image.
"""

import asyncio
import json
import sys
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from trueaim import __version__
from trueaim.aim.picture import media_type
from trueaim.errors import BadInput, Reason, Refused
from trueaim.plugin import saved_frames
from trueaim.plugin.approval import Context
from trueaim.plugin.content import encoded, marked, refusal, sharing
from trueaim.plugin.instructions import instructions
from trueaim.plugin.mcp_caller import Caller
from trueaim.plugin.tools import Catalogue
from trueaim.protocol.actions import Action, parse
from trueaim.protocol.messages import Entrance, Request, Result, View
from trueaim.protocol.schemas import description, schema

COOKIE = "trueaim-client"
MOST_CALLERS = 8
RESULT_CHARACTERS = 850_000
"""Claude Desktop rejects a result of over 1,048,576, when its action has already happened."""


class ToolServer:
    """Each client has a loop of its own, and with it its own frames and its own surprises."""

    def __init__(
        self, open_entrance: Callable[[], Entrance], view: View, save_to: Path | None = None
    ) -> None:
        self._open_entrance, self._view, self._save_to = open_entrance, view, save_to
        self._tools = Catalogue()
        self._callers: dict[Hashable, Caller] = {}
        self.protocol: Server[Any] = Server(
            "trueaim",
            version=__version__,
            instructions=instructions(view.coordinates),
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

    def serve_stdio(self) -> None:
        async def run() -> None:
            async with stdio_server() as (reading, writing):
                sys.stdout = sys.stderr
                options = self.protocol.create_initialization_options()
                await self.protocol.run(reading, writing, options)

        asyncio.run(run())

    def close(self) -> None:
        for caller in list(self._callers.values()):
            caller.close()

    async def _list(self, context: Context, _: object) -> types.ListToolsResult:
        if context.request is None:
            # Loading OpenCV now would hold up this reply; loading it later would hold up a call.
            asyncio.get_running_loop().call_later(0.05, self._caller(context).open)
        tools = [_tool(*named) for named in self._tools.items()]
        return types.ListToolsResult(tools=tools + [saved_frames.TOOL] * bool(self._save_to))

    async def _call(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            caller = self._caller(context)
            if caller.saved and params.name == saved_frames.TOOL.name:
                return _reply(await caller.save(params.arguments or {}))
            answer = await caller.call(context, params, self._request(context, params))
        except Refused as error:
            answer = refusal(error.reason, error.message)
        return _reply(answer) if isinstance(answer, Result) else answer

    def _request(self, context: Context, params: types.CallToolRequestParams) -> Request:
        request = Request(action="", arguments=params.arguments or {}, view=self._view)
        try:
            request.action = self._tools[params.name].name
            if not _session(context):
                _need_a_frame(parse(request.action, request.arguments))
        except Refused as error:
            return request.rejecting(error.reason, error.message)
        return request

    def _caller(self, context: Context) -> Caller:
        who = _identity(context)
        if who not in self._callers and len(self._callers) >= MOST_CALLERS:
            idle = next((key for key, caller in self._callers.items() if not caller.busy), None)
            if idle is None:
                raise Refused(Reason.BUSY, f"{MOST_CALLERS} other clients are busy. Try again.")
            self._callers.pop(idle).retire()
        # The one that was used last goes to the end.
        caller = self._callers.pop(who, None) or Caller(self._open_entrance, self._save_to)
        return self._callers.setdefault(who, caller)


def _session(context: Context) -> str | None:
    if (http := context.request) is None:
        return "stdio"
    name: str | None = http.headers.get("mcp-session-id") or http.cookies.get(COOKIE)
    return name


def _identity(context: Context) -> Hashable:
    """Revision 2026-07-28 has no sessions. Without a cookie, a client is known by its looks."""
    if (session := _session(context)) or (http := context.request) is None:
        return session
    about = context.session.client_params
    return http.client and http.client.host, http.url.query, about and about.client_info.name


def _need_a_frame(action: Action) -> None:
    """Clients with no session may look alike, so the latest frame may be another's."""
    needs = action.rests_on_a_frame or any(part.points for part in action.parts)
    if needs and "frame" in type(action).model_fields and not action.named_frame:
        raise BadInput("frame: give the id of the image that this call rests on.")


def _tool(name: str, action: type[Action]) -> types.Tool:
    # Unless it says otherwise, a tool that writes counts as destructive.
    destructive = False if action.name == "move" else None
    hints = types.ToolAnnotations(
        read_only_hint=action.writes == "nothing", destructive_hint=destructive
    )
    return types.Tool(
        name=name, description=description(action), input_schema=schema(action), annotations=hints
    )


def _reply(result: Result) -> types.CallToolResult:
    # Hosts drop the picture of an error, or send it as text. So such a refusal is marked in words.
    result = marked(result) if result.frames else result
    summary = result.summary()
    room = RESULT_CHARACTERS - len(json.dumps([result.text, summary]))
    images = sharing(result.frames, room * 3 // 4)
    content: list[types.ContentBlock] = [
        types.TextContent(text=block)
        if isinstance(block, str)
        else types.ImageContent(
            data=encoded(images[block.id]), mime_type=media_type(images[block.id])
        )
        for block in result.blocks()
    ]
    is_error = bool(result.refusal and not result.frames)
    return types.CallToolResult(content=content, is_error=is_error, _meta={"trueaim": summary})
