"""OpenAI's computer tool in openai-agents."""

from agents import Agent, ModelSettings, RunConfig, Runner

import trueaim
from trueaim.plugin.openai import AsyncComputer

with trueaim.connect() as desktop:
    computer = AsyncComputer(desktop)
    agent = Agent(
        "Desktop",
        model="gpt-5.5",
        # The SDK runs a reply's calls in any order, so steps and launch are offered only with this.
        model_settings=ModelSettings(parallel_tool_calls=False),
        instructions=computer.instructions,
        tools=computer.tools,  # Unlike a bare `ComputerTool`, these ask about flagged actions.
    )
    # Without `add_reports` the model gets no verdicts, a refusal is written on the screenshot, and
    # old images are kept. The SDK's tracing would upload screenshots to OpenAI's trace store.
    config = RunConfig(call_model_input_filter=computer.add_reports, tracing_disabled=True)
    result = Runner.run_sync(agent, "Press the magenta dot", run_config=config, max_turns=30)
print(result.final_output)
