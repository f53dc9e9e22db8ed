"""Asks the person at an MCP host to approve an action, on either revision of the protocol.

The form has a field that must be true, because Codex accepts a form with no fields unasked.
"""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import is_version_at_least
from pydantic import ValidationError

from trueaim.protocol.messages import Request, declined

Context = ServerRequestContext[Any, Any]
_ASKS_BY_RESULT = "2026-07-28"
"""From this revision a server sends no requests. It returns its question, and is called again."""
_FORM: dict[str, Any] = {
    "type": "object",
    "properties": {"allow": {"type": "boolean", "title": "Allow", "default": False}},
    "required": ["allow"],
}
"""Codex accepts a form with no fields by itself. This field is true only if a person sets it."""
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
        context: Context,
        params: types.CallToolRequestParams,
        question: str,
        request: Request,
    ) -> Request | types.InputRequiredResult:
        """The request, approved or declined, or else the question to send back."""
        # A repeated call brings its answer, which counts once and for that very call.
        self._answered.set()
        if self._open.pop(params.request_state or "", None) == request:
            return _answered(request, (params.input_responses or {}).get(_KEY))
        capabilities = context.session.client_capabilities
        able = capabilities.elicitation if capabilities else None
        if able is None or (able.url is not None and able.form is None):
            return declined(request, asked=False)
        if not is_version_at_least(context.protocol_version, _ASKS_BY_RESULT):
            try:
                answer = await context.session.elicit_form(question, _FORM, context.request_id)
            except (MCPError, ValidationError):
                return declined(request, asked=False)
            return _answered(request, answer)
        self._open[ticket := secrets.token_urlsafe()] = request
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]
        form = types.ElicitRequestFormParams(message=question, requested_schema=_FORM)
        asking = {_KEY: types.ElicitRequest(params=form)}
        return types.InputRequiredResult(input_requests={**asking}, request_state=ticket)


def _answered(request: Request, answer: object) -> Request:
    accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept" and answer
    allow = (accepted.content or {}).get("allow") if accepted else None
    if allow is True:
        return request.model_copy(update={"approved": True})
    return declined(request, asked=True if allow is False else None)
