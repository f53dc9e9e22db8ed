"""LangChain. The model's API must take images in a tool's result, unlike Chat Completions."""

from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

import trueaim
from trueaim.plugin.content import chat_blocks
from trueaim.plugin.tools import Tools


def as_tool(name, description, parameters):
    def call(runtime: ToolRuntime, **arguments):
        result = tools.call(name, arguments, turn=runtime.state["messages"][-1].id)
        return chat_blocks(result.blocks())

    return StructuredTool(name=name, description=description, args_schema=parameters, func=call)


with trueaim.connect() as desktop:
    tools = Tools(desktop)
    agent = create_agent(
        ChatOpenAI(model="gpt-5.5", use_responses_api=True),
        [as_tool(**definition) for definition in tools.definitions],
        system_prompt=tools.instructions,
    )
    # Without max_concurrency, a reply's calls would run in any order.
    state = agent.invoke({"messages": ["Press the magenta dot"]}, {"max_concurrency": 1})
print(state["messages"][-1].text)
