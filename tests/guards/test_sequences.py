"""Whatever the order of calls and surprises, no input follows a surprise that was not read."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.simulated import Simulated, fill
from trueaim.protocol.messages import Request

LIVE, DEAD = {"x": 100, "y": 100}, {"x": 400, "y": 300}
CALLS = {
    "hit": ("click", LIVE),
    "miss": ("click", DEAD),
    "outside": ("click", {"x": 5000, "y": 5}),
    "malformed": ("type", {}),
    "type": ("type", {"text": "words"}),
    "enter": ("press", {"keys": "enter"}),
    "scroll": ("scroll", {"direction": "down", **DEAD}),
    "look": ("screenshot", {}),
    "wait": ("wait", {"seconds": 2}),
}
STEPS = st.lists(st.sampled_from([*CALLS, "theft", "prompt", "reply"]), max_size=14)


class World(Simulated):
    window, hits = "editor", 0

    def __init__(self):
        super().__init__(
            lambda world, canvas: fill(canvas, (600, 390, 9, 9), 20 * world.hits % 250)
        )

    def focused(self):
        return self.window

    def button(self, button, down, nth=1):
        super().button(button, down, nth)
        self.hits += down and button == "left" and self.pointer == tuple(LIVE.values())


@settings(max_examples=60)
@given(STEPS, st.booleans())
def test_no_input_follows_an_unread_surprise(steps, knows_turns):
    """At a `reply` the model reads every result so far. A `prompt` is a pause within one."""
    world, turn = World(), 0

    def send(action, arguments):
        request = Request(
            action=action, arguments=arguments, turn=str(turn) if knows_turns else None
        )
        return world.engine.perform(request)

    aimed = read = latest = send("screenshot", {}).frame.id
    told = untold = paused = False
    for step in steps:
        if step == "theft":
            world.window, untold = world.window + "'s thief", True
        elif step == "prompt":
            world.clock.nap(5)
            paused = True
        elif step == "reply":
            turn, read, told = turn + 1, latest, False
            if not knows_turns:  # It shows what it has read, as its next keys would.
                send("zoom", {"x": 0, "y": 0, "width": 9, "height": 9, "frame": read})
            paused = False
        else:
            action, arguments = CALLS[step]
            keys, looks = action in ("type", "press"), action in ("screenshot", "wait")
            sent = len(world.events)
            result = send(
                action, arguments if looks else arguments | {"frame": read if keys else aimed}
            )
            by_time = paused and not keys and not knows_turns
            if untold or (told and not by_time):
                assert len(world.events) == sent, (step, result.text)
            elif not told and step in ("hit", "type", "enter", "scroll"):
                assert len(world.events) > sent, (step, result.text)
            if result.resume:
                latest = result.resume
                if "before you could read" not in result.text:
                    told, paused = True, False
                untold &= "keyboard focus" not in result.text or "before you could" in result.text
