"""Any vision model that can call functions, here on a local Chat Completions server."""

from openai import OpenAI

import trueaim
from trueaim.plugin.history import keep_latest_images
from trueaim.plugin.tools import Tools

client = OpenAI(base_url="http://localhost:8000/v1", api_key="none")
with trueaim.connect(coordinates="1000") as desktop:
    tools = Tools(desktop)
    messages = [
        {"role": "system", "content": tools.instructions},
        {"role": "user", "content": "Press the magenta dot"},
    ]
    for _ in range(30):
        reply = (
            client.chat.completions.create(
                model="qwen3-vl", messages=keep_latest_images(messages), tools=tools.chat_tools
            )
            .choices[0]
            .message
        )
        if not reply.tool_calls:
            break
        messages += [reply, *tools.respond(reply.tool_calls)]
print(reply.content)
