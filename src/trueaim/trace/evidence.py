"""What a trace keeps of the evidence for a verdict."""

from itertools import pairwise

from trueaim.trace import privacy, records
from trueaim.verdict.evidence import is_busy
from trueaim.verdict.judgement import Judgement

MOST_CHANGES = 60


def describe(judgement: Judgement) -> records.Evidence | None:
    if not (evidence := judgement.evidence):
        return None

    def clock(time: float) -> float:
        return round(time - evidence.began, 3)

    busy: list[tuple[float, float]] = []
    for one, later in pairwise(evidence.work):
        if is_busy([one, later], one.time, later.time):
            joins = busy and busy[-1][1] == clock(one.time)
            busy.append((busy.pop()[0] if joins else clock(one.time), clock(later.time)))
    telling = sorted(judgement.sightings, key=lambda one: one.label == "ambient")[:MOST_CHANGES]
    return records.Evidence(
        reason=judgement.reason,
        sent=clock(evidence.sent),
        ended=clock(judgement.time),
        changes=[
            records.Sighting(**one._replace(first=clock(one.first), last=clock(one.last))._asdict())
            for one in sorted(telling, key=lambda one: one.first)
        ],
        moves=[
            records.Move(time=clock(move.time), to=move.point)
            for move in filter(None, (evidence.arrival, *evidence.moves))
        ],
        busy=busy,
        events=list(map(privacy.unquoted, evidence.events)),
    )
