"""Asks the person at an MCP host to approve an action, on either revision of the protocol."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import is_version_at_least
from pydantic import ValidationError

from trueaim.protocol.messages import Request

_ASKS_BY_RESULT = "2026-07-28"
"""From this revision a server sends no requests. It returns its question, and is called again."""
_NO_FIELDS: dict[str, Any] = {"type": "object", "properties": {}}
_KEY = "approval"
MOST_OPEN = 100
PATIENCE_SECS = 30


class Approvals:
    def __init__(self) -> None:
        self._open: dict[str, Request] = {}
        self._answered = asyncio.Event()

    async def abandoned(self, action: str) -> Request | None:
        """Holds `action` until the open questions are answered. If they are not, returns one."""
        # Another call of the same action will be put to the person too, so cannot run ahead.
        if all(request.action == action for request in self._open.values()):
            return None
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECS):
                while self._open:
                    self._answered.clear()
                    await self._answered.wait()
        left, self._open = self._open, {}
        return next(iter(left.values()), None)

    async def answer(
        self,
        context: ServerRequestContext[Any],
        params: types.CallToolRequestParams,
        question: str,
        request: Request,
    ) -> bool | types.InputRequiredResult | None:
        """Yes, no, the question to send back, or None if there is nobody to ask."""
        # A repeated call brings its answer, which counts once and for that very call.
        self._answered.set()
        if self._open.pop(params.request_state or "", None) == request:
            return _is_yes((params.input_responses or {}).get(_KEY))
        capabilities = context.session.client_capabilities
        able = capabilities.elicitation if capabilities else None
        if able is None or (able.url is not None and able.form is None):
            return None
        if not is_version_at_least(context.protocol_version, _ASKS_BY_RESULT):
            try:
                answer = await context.session.elicit_form(question, _NO_FIELDS, context.request_id)
            except (MCPError, ValidationError):
                return None
            return _is_yes(answer)
        self._open[ticket := secrets.token_urlsafe()] = request
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]
        form = types.ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS)
        asking = {_KEY: types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests={**asking}, request_state=ticket)


def _is_yes(answer: object) -> bool:
    return isinstance(answer, types.ElicitResult) and answer.action == "accept"
