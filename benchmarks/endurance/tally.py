"""What the calls came to, and what was wrong with it."""

import threading
from collections import Counter

MOST_REFUSED = MOST_MISJUDGED = 0.01


class Tally:
    def __init__(self):
        self.calls, self.violations = 0, []
        self.rounds, self.outcomes, self.verdicts, self.seen = (Counter() for _ in range(4))
        self._lock = threading.Lock()

    def tell(self, what):
        print(f"{what}\n", end="", flush=True)  # In one piece, as two runs print.

    def fail(self, what):
        self.violations.append(what)
        self.tell(f"VIOLATION at call {self.calls}: {what}")

    def add(self, counter, names):
        with self._lock:
            counter.update(names)

    def count(self, line, call, outcome=None):
        """An `outcome` is given for a call that was meant to be disturbed."""
        with self._lock:
            self._count(line, call, outcome)

    def _count(self, line, call, outcome):
        self.calls += 1
        skipped = line.surprised and call.facts.get("refusal") == "skipped"
        self.outcomes[told := outcome or ("rightly skipped" if skipped else _outcome(call))] += 1
        line.surprised |= "resume" in call.facts or not call.facts
        if told.startswith("refused"):
            self._note(line, call, told)
        if call.reply and not call.facts and not call.cancelled:
            self.fail(f"the server failed: {call}")
        for part in call.parts:
            if part.must_refuse and part.facts and "refusal" not in part.facts:
                self.fail(f"not refused by {line.name}: {part.tool} {part.arguments}")
            if (verdict := part.facts.get("verdict")) and part.events and not outcome:
                right = verdict == part.verdict
                self.verdicts[verdict if right else f"{verdict} for {part.verdict}"] += 1
                if not right:
                    self._note(line, part, verdict)

    def conclude(self):
        refused = sum(n for outcome, n in self.outcomes.items() if outcome.startswith("refused"))
        if refused > MOST_REFUSED * self.calls:
            self.fail(f"{refused} good calls were refused")
        misjudged = sum(n for verdict, n in self.verdicts.items() if " for " in verdict)
        if misjudged > MOST_MISJUDGED * self.verdicts.total():
            self.fail(f"{misjudged} verdicts were wrong")

    def _note(self, line, call, what):
        text = call.facts.get("text") or call.reply["result"]["content"][0]["text"]
        self.tell(f"  {what}, from {line.name} at call {self.calls}: {call.tool}: {text[:300]!r}")


def _outcome(call):
    if not call.facts:
        return "cancelled"
    if "refusal" not in call.facts:
        return "done"
    unrun = [part for part in call.parts if "refusal" in part.facts]
    rightly = all(part.must_refuse for part in unrun)
    return "rightly refused" if rightly else f"refused as {call.facts['refusal']}"
