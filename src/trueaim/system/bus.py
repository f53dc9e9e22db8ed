"""D-Bus calls, many at a time, with a limit on how long the other side may keep silent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageFlag, MessageType, new_method_call
from jeepney.io.blocking import open_dbus_connection

IN_FLIGHT = 100
"""A bus allows each connection only so many unanswered calls: 128, unless it says otherwise."""
FAILURES = (OSError, ValueError, KeyError, RuntimeError)
"""What jeepney raises for a bus that is missing, silent, misnamed or closed to us."""


class Question(NamedTuple):
    peer: str
    path: str
    interface: str
    method: str
    signature: str | None = None
    body: tuple[Any, ...] = ()


def get(peer: str, path: str, interface: str, name: str) -> Question:
    return Question(peer, path, "org.freedesktop.DBus.Properties", "Get", "ss", (interface, name))


class Bus:
    def __init__(self, address: str, patience_secs: float) -> None:
        self._connection = open_dbus_connection(address)
        self._connection.sock.settimeout(patience_secs)
        self._patience_secs = patience_secs

    def ask(self, *questions: Question) -> list[Any]:
        """Each answer, or None for an error. Raises `TimeoutError` after too long a silence."""
        batches = (questions[at : at + IN_FLIGHT] for at in range(0, len(questions), IN_FLIGHT))
        return [answer for batch in batches for answer in self._ask(batch)]

    def close(self) -> None:
        self._connection.close()

    def _ask(self, questions: Sequence[Question]) -> list[Any]:
        waiting = {}
        answers: list[Any] = [None] * len(questions)
        for index, question in enumerate(questions):
            to = DBusAddress(question.path, question.peer, question.interface)
            message = new_method_call(to, question.method, question.signature, question.body)
            message.header.flags |= MessageFlag.no_auto_start
            serial = next(self._connection.outgoing_serial)
            self._connection.send(message, serial=serial)
            waiting[serial] = index
        while waiting:
            reply = self._connection.receive(timeout=self._patience_secs)
            at = waiting.pop(reply.header.fields.get(HeaderFields.reply_serial, 0), None)
            if at is not None and reply.header.message_type == MessageType.method_return:
                answer: Any = reply.body[0] if reply.body else True
                variant = reply.header.fields.get(HeaderFields.signature) == "v"
                answers[at] = answer[1] if variant else answer
        return answers
