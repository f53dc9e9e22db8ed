"""Decides whether what the page saw is what the calls asked for, and whether use is flat."""

SLACK = {"megabytes": 10, "threads": 0, "descriptors": 0, "children": 0}


def accounts_for(calls, events):
    """True if the events are the calls' own, in the calls' order, with nothing left over."""
    reached = {0}
    for call in (part for whole in calls for part in whole.parts):
        reached = {end for start in reached for end in _ends(call, events, start)}
    return len(events) in reached


def _ends(call, events, start):
    if "refusal" in call.facts:
        lengths = [call.facts.get("typed", 0)]
    elif call.facts:
        lengths = [len(call.events)]
    else:  # Cancelled, so it may have stopped anywhere.
        lengths = range(len(call.events) + 1)
    for length in lengths:
        end = start + length
        if events[start:end] != call.events[:length]:
            return
        yield end
        # A drag that is cut short lets go where it has got to.
        dragging = call.tool == "mouse_drag" and not call.facts and length == 1
        if dragging and "".join(events[end : end + 1]).startswith("release left"):
            yield end + 1


def levels(samples):
    """Each measure's least in the three tenths after the first, in which the store of frames fills,
    and in the last three. Screens and threads come and go, but a leak raises the floor."""
    tenth = len(samples) // 10
    parts = samples[tenth : 4 * tenth], samples[-3 * tenth :]
    return {name: [min(sample[name] for sample in part) for part in parts] for name in SLACK}


def grew(name, early, late):
    return late > early + SLACK[name]
