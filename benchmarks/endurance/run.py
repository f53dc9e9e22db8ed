"""Rounds of calls on one desktop. After each, the page and the X server are asked what happened."""

import time
from itertools import permutations

from benchmarks.endurance import calls, judge
from benchmarks.endurance.calls import Call, Picture

LAYOUTS = ["us", "de", "fr", "ru", "gb", "es", "us -variant dvorak"]
ZOOM = (200, 120)


class Run:
    """The first of `lines` is the server in use."""

    def __init__(self, stage, lines, usual, rounds, random, tally):
        self.stage, self.lines, self.random, self.tally = stage, lines, random, tally
        self._usual_calls, self._rounds = usual, rounds
        self.look()

    @property
    def line(self):
        return self.lines[0]

    def play(self):
        kind = self.random.choices(list(self._rounds), list(self._rounds.values()))[0]
        self.tally.add(self.tally.rounds, [kind.__name__])
        kind(self)

    def warm_up(self):
        """Starts what a server starts only on demand: the models that read, and their threads."""
        for _ in self._each_line():
            for make in (calls.label, calls.absent_label, calls.steps, calls.write):
                self._do(make(self.random, self.picture))

    def measure(self):
        """Each server's usage in one state: it is connected, shows its indicator, holds the
        clipboard, and has just read a label, after which it gives back freed memory."""
        for line in self._each_line():
            click, label = (make(self.random, self.picture) for make in (calls.click, calls.label))
            self._do(Call("clipboard", {"text": "kept"}), click, label)
            yield line, line.usage()

    def _each_line(self):
        for _ in self.lines:
            self.lines.reverse()
            self.look()
            yield self.line

    def single(self):
        self._do(*self._usual(1))

    def overlap(self):
        self._do(*self._usual(self.random.randint(2, 6)))

    def look(self, display=None):
        index = int(self.random.random() * len(self.stage.monitors)) if display is None else display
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
        self.line.start(down, calls.fence(), up)
        batch = self._finish(self.line)
        if "refusal" in up.facts and "refusal" not in down.facts:
            # A refused drop leaves the button down, and says so. It counts as a refusal.
            self.line.start(Call("mouse_button", {"state": "up"}, [f"release left {start}"]))
            batch += self._finish(self.line, "let go")
        self._check(batch)

    def surprise(self):
        """Input that was sent with a miss, or with a label that is unclear, must not go in."""
        first = self.random.choice([calls.miss] * 6 + [calls.unclear_label, calls.absent_label])
        self._do(first(self.random, self.picture), *self._doomed())

    def stale_target(self):
        """Two buttons change places after the look."""
        self.look(len(self.stage.monitors) - 1)
        x, y = self.stage.browser.js("swap()")
        self.stage.browser.painted()
        aim = {"x": x - self.picture.area[0], "y": y, "frame": self.picture.frame}
        self._do(Call("mouse_click", aim, must_refuse=True), *self._doomed())
        self.look()

    def cancel(self):
        """Cancels a call under way and, at times, one that is queued behind it."""
        first = self.random.choice([*calls.LASTING, calls.click])(self.random, self.picture)
        batch = [first, *self._usual(self.random.randint(0, 2))]
        self.line.start(*batch)
        time.sleep(self.random.uniform(0, 0.2))
        for call in batch:
            if call is first or self.random.random() < 0.5:
                self.line.cancel(call)
        # A cancelled call gets no reply, but it has ended by the time that the next one has.
        self.line.start(calls.fence())
        self._check(self._finish(self.line))

    def contend(self):
        """Both servers send input at once. Just one's may go in. Then they change places."""
        batches = []
        for line in self._each_line():
            line.catch_up()
            make = self.random.choice([calls.click, calls.write_much])
            batches.append((line, make(self.random, self.picture)))
        for line, call in batches:
            line.start(call)
        replies = [self._finish(line, "contended") for line, _ in batches]
        if (done := sum("refusal" not in call.facts for _, call in batches)) != 1:
            self.tally.fail(f"{done} of two servers' calls went in")
        self._check(*replies)
        self.lines.reverse()
        self.look()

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
        for line in self.lines:
            line.start(Call("screenshot", must_refuse=True))
            self._finish(line)
        self.stage.start_display()
        self._forget_picture()

    def cut_link(self):
        call = self._interrupt(self.stage.relay.cut)
        self.line.start(Call("screenshot"))
        self._finish(self.line, "interrupted")
        self.stage.await_release()
        if "refusal" in call.facts:
            call.reply = None  # The server cannot know how much of it arrived.
        self._check([call])
        self.look()

    def _usual(self, count):
        kinds = self._usual_calls
        makers = self.random.choices(list(kinds), list(kinds.values()), k=count)
        return [make(self.random, self.picture) for make in makers]

    def _doomed(self):
        makers = self.random.sample([calls.click, calls.write, calls.press, calls.label], 2)
        doomed = [make(self.random, self.picture) for make in makers]
        for call in doomed:
            call.must_refuse = True
        return doomed

    def _forget_picture(self):
        outdated = calls.click(self.random, self.picture)
        outdated.must_refuse = True
        self._do(outdated)
        self.look()

    def _interrupt(self, blow):
        """Where the page's record dies with it, this one call's events go unchecked."""
        self.line.start(call := self.random.choice(calls.LASTING)(self.random, self.picture))
        time.sleep(self.random.uniform(0, 0.2))
        blow()
        self._finish(self.line, "interrupted")
        return call

    def _do(self, *batch):
        self.line.start(*batch)
        self._check(self._finish(self.line))

    def _finish(self, line, outcome=None):
        batch = line.finish()
        for call in batch:
            self.tally.count(line, call, outcome)
        return batch

    def _check(self, *batches):
        """The batches are of different servers, and may have gone in any order."""
        self._check_hands()
        events = self.stage.events()
        self.tally.add(self.tally.seen, [event.split()[0] for event in events])
        orders = [[call for batch in order for call in batch] for order in permutations(batches)]
        if not any(judge.accounts_for(order, events) for order in orders):
            asked = [(call.tool, call.arguments, call.facts.get("refusal")) for call in orders[0]]
            self.tally.fail(f"through {self.line.name}, the page saw {events} after {asked}")

    def _check_hands(self):
        if stuck := self.stage.stuck():
            self.tally.fail(f"stuck: {stuck}")


ANYWHERE = {
    Run.single: 560,
    Run.look: 200,
    Run.overlap: 110,
    Run.zoom_and_click: 50,
    Run.cancel: 40,
    Run.surprise: 25,
    Run.stale_target: 10,
    Run.carry: 8,
    Run.crash_application: 3,
}
LOCAL = ANYWHERE | {
    Run.contend: 20,
    Run.switch_layout: 15,
    Run.change_monitors: 6,
    Run.restart_display: 2,
}
OVER_VNC = ANYWHERE | {Run.cut_link: 6}
