"""The agent behind `trueaim run`, from Python. `actions` limits what the model is offered."""

import trueaim
from trueaim.plugin.agent import run

with trueaim.connect() as desktop:
    outcome = run(
        "Press the magenta dot", desktop, "claude-opus-5-6", actions=["screenshot", "zoom", "click"]
    )
print(outcome.finished, outcome.steps, outcome.answer)
