"""Gets text into the focused field."""

from contextlib import closing

from trueaim.errors import Refused
from trueaim.loop.call import Call
from trueaim.loop.judging.effects import EffectWatch


def send_text(call: Call, watch: EffectWatch, text: str) -> None:
    session, sent = call.session, 0
    try:
        with closing(session.driver.type(text)) as progress:
            for sent in progress:
                if sent < len(text):
                    watch.pause(0)
                    session.driver.check()
                    session.focus.check()
    except Refused as stop:
        call.result.facts["typed"] = sent
        stop.message = f"Typed only {sent} of {len(text)} characters. {stop.message}"
        raise
