"""Rounds of calls to one server. After each, the page and the X server are asked what happened."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.endurance import calls, judge
from benchmarks.endurance.calls import Call, Picture

DEADLINE_SECS = 30
LAYOUTS = ["us", "de", "fr", "ru", "gb", "es", "us -variant dvorak"]
ZOOM = (200, 120)


class Run:
    def __init__(self, stage, server, random):
        self.stage, self.server, self.random = stage, server, random
        self.actions, self.slowest_secs, self.violations = 0, 0.0, []
        self.rounds, self.outcomes, self.seen = Counter(), Counter(), Counter()
        self.picture, self._surprised = None, False
        self._waiting, self._reader = {}, ThreadPoolExecutor(1)

    def play(self):
        kind = self.random.choices(list(ROUNDS), list(ROUNDS.values()))[0]
        self.rounds[kind.__name__] += 1
        kind(self)

    def single(self):
        self._do(*self._usual(1))

    def overlap(self):
        self._do(*self._usual(self.random.randint(2, 6)))

    def look(self):
        index = int(self.random.random() * len(self.stage.monitors))
        self._do(call := Call("screenshot", {"display": index + 1}))
        self.picture = Picture(call.facts["frame"], self.stage.monitors[index])

    def zoom_and_click(self):
        corner, (x, y) = self.picture.spot(self.random, ZOOM)
        area = {"x": x, "y": y, "width": ZOOM[0], "height": ZOOM[1], "frame": self.picture.frame}
        self._do(zoom := Call("zoom", area))
        self._do(calls.click(self.random, Picture(zoom.facts.get("frame"), (*corner, *ZOOM), 4)))

    def carry(self):
        """A button stays down across calls."""
        (start, first), (end, last) = self.picture.aim(self.random), self.picture.aim(self.random)
        down = Call("mouse_button", first | {"state": "down"}, [f"press left {start}"])
        up = Call("mouse_button", last | {"state": "up"}, [f"release left {end}"])
        self._do(down, Call("window_list"), up)

    def cancel(self):
        """Cancels a call under way and, at times, one that is queued behind it."""
        first = self.random.choice([*calls.LASTING, calls.click])(self.random, self.picture)
        batch = [first, *self._usual(self.random.randint(0, 2))]
        numbers = self._start(*batch)
        time.sleep(self.random.uniform(0, 0.2))
        for call, number in zip(batch, numbers, strict=True):
            if call is first or self.random.random() < 0.5:
                call.cancelled = True
                self.server.send("notifications/cancelled", requestId=number)
        # A cancelled call gets no reply, but it has ended by the time that the next one has.
        self._start(last := Call("window_list"))
        self._finish(*batch, last)
        self._check(*batch, last)

    def switch_layout(self):
        self.stage.desk.run("setxkbmap", "-variant", "", *self.random.choice(LAYOUTS).split())
        self._do(calls.write(self.random, self.picture))

    def change_monitors(self):
        self.stage.change_monitors()
        self.stage.browser.painted()
        self._forget_picture()

    def crash_application(self):
        self._interrupt(self.stage.browser.close)
        self._check_hands()
        if len(self.stage.monitors) > 1:
            self.stage.change_monitors()  # A new window would be fitted to one of them.
        self.stage.start_application()
        self.look()

    def restart_display(self):
        self._interrupt(self.stage.close)
        self._start(blind := Call("screenshot", must_refuse=True))
        self._finish(blind)
        self.stage.start_display()
        self._forget_picture()

    def usage(self):
        process = psutil.Process(self.server.process.pid)
        return {
            "megabytes": round(process.memory_info().rss / 1e6),
            "threads": process.num_threads(),
            "descriptors": process.num_fds(),
            "children": len(process.children(recursive=True)),
        }

    def fail(self, what):
        self.violations.append(what)
        print(f"VIOLATION at action {self.actions}: {what}", flush=True)

    def _usual(self, count):
        makers = self.random.choices(list(calls.USUAL), list(calls.USUAL.values()), k=count)
        return [make(self.random, self.picture) for make in makers]

    def _forget_picture(self):
        outdated = calls.click(self.random, self.picture)
        outdated.must_refuse = True
        self._do(outdated)
        self.look()

    def _interrupt(self, blow):
        """The page's record dies with it, so this one call's events go unchecked."""
        self._start(call := self.random.choice(calls.LASTING)(self.random, self.picture))
        time.sleep(self.random.uniform(0, 0.2))
        blow()
        self._finish(call, outcome="interrupted")

    def _do(self, *batch):
        self._start(*batch)
        self._finish(*batch)
        self._check(*batch)

    def _start(self, *batch):
        if self._surprised and not self._waiting:
            self._catch_up()
        for call in batch:
            self.actions += 1
            self._waiting[self.actions] = call
            self.server.start(self.actions, call.tool, **call.arguments)
        return list(self._waiting)[-len(batch) :]

    def _catch_up(self):
        """As a model would, shows that it has read of the surprise by naming a newer frame."""
        frame = self.server.call("screenshot")["_meta"]["trueaim"].get("frame")
        self.server.call("zoom", x=0, y=0, width=9, height=9, frame=frame)
        self._surprised = frame is None

    def _finish(self, *batch, outcome=None):
        while any(not (call.reply or call.cancelled) for call in batch):
            began = time.monotonic()
            try:
                reply = self._reader.submit(self.server.read).result(DEADLINE_SECS)
            except TimeoutError:
                raise TimeoutError(f"no reply in {DEADLINE_SECS} s to {batch}") from None
            self.slowest_secs = max(self.slowest_secs, time.monotonic() - began)
            self._waiting[reply["id"]].reply = reply
        self._waiting.clear()
        for call in batch:
            skipped = self._surprised and call.facts.get("refusal") == "skipped"
            self.outcomes[outcome or ("rightly skipped" if skipped else _outcome(call))] += 1
            self._surprised |= "resume" in call.facts or not call.facts
            if call.reply and not call.facts and not call.cancelled:
                self.fail(f"the server failed: {call}")
            elif call.must_refuse and call.facts and "refusal" not in call.facts:
                self.fail(f"not refused: {call.tool} {call.arguments}")

    def _check(self, *batch):
        self._check_hands()
        events = self.stage.events()
        self.seen.update(event.split()[0] for event in events)
        if not judge.accounts_for(batch, events):
            asked = [
                (call.tool, call.arguments, _outcome(call), call.facts.get("verdict"))
                for call in batch
            ]
            self.fail(f"the page saw {events} after {asked}")

    def _check_hands(self):
        if stuck := self.stage.stuck():
            self.fail(f"stuck: {stuck}")


def _outcome(call):
    if not call.facts:
        return "cancelled"
    if "refusal" not in call.facts:
        return "done"
    return "rightly refused" if call.must_refuse else f"refused as {call.facts['refusal']}"


ROUNDS = {
    Run.single: 560,
    Run.look: 200,
    Run.overlap: 110,
    Run.zoom_and_click: 50,
    Run.cancel: 40,
    Run.carry: 8,
    Run.switch_layout: 15,
    Run.change_monitors: 6,
    Run.crash_application: 3,
    Run.restart_display: 2,
}
