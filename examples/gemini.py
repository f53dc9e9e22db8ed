"""Gemini's computer tool."""

from google import genai

import trueaim
from trueaim.plugin.gemini import Computer

client = genai.Client()
with trueaim.connect() as desktop:
    computer = Computer(desktop)
    config = {"system_instruction": computer.instructions, "tools": computer.tools}
    chat = client.chats.create(model="gemini-3.8-flash", config=config)
    message = ["Press the magenta dot", computer.screenshot()]
    for _ in range(30):
        reply = chat.send_message(message)
        if not reply.function_calls:
            break
        message = computer.respond_all(reply.function_calls)
print(reply.text)
