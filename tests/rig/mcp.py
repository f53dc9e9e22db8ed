"""`trueaim mcp`, reached through the SDK's client or line by line."""

import base64
import json
import subprocess
import sys
from contextlib import AbstractContextManager

from mcp import Client, StdioServerParameters

COMMAND = [sys.executable, "-m", "trueaim", "mcp"]


def client(env, *options, **settings):
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *options], env=env)
    return Client(server, **settings)


def last_image(result):
    return base64.b64decode([block for block in result.content if block.type == "image"][-1].data)


def words(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


class RawServer(AbstractContextManager):
    """For what the SDK's client cannot do: overlap calls at will, close stdin, send signals."""

    def __init__(self, env, *options, revision="2025-06-18"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([*COMMAND, *options], env=env, **pipes)
        me = {"name": "test", "version": "0"}
        self.send("initialize", 0, protocolVersion=revision, capabilities={}, clientInfo=me)
        self.greeting = self.read()["result"]
        self.send("notifications/initialized")

    def send(self, method, number=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        message |= {} if number is None else {"id": number}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def start(self, number, tool, **arguments):
        self.send("tools/call", number, name=f"computer_{tool}", arguments=arguments)

    def read(self):
        return json.loads(self.process.stdout.readline())

    def call(self, tool, **arguments):
        self.start("call", tool, **arguments)
        return self.read()["result"]

    def __exit__(self, *_):
        self.process.terminate()
        self.process.__exit__(None, None, None)
