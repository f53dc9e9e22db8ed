"""OpenAI's computer tool in the Responses API. `respond` passes over your own functions."""

from openai import OpenAI, omit

import trueaim
from trueaim.plugin.openai import Computer

client = OpenAI()
with trueaim.connect() as desktop:
    computer = Computer(desktop)
    items, previous = "Press the magenta dot", omit
    for _ in range(30):
        response = client.responses.create(
            model="gpt-5.5",
            instructions=computer.instructions,
            tools=computer.tool_params,
            input=items,
            previous_response_id=previous,
        )
        items, previous = computer.respond(response.output), response.id
        if not items:
            break
print(response.output_text)
