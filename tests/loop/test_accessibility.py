import gc
import weakref
from concurrent.futures import Future

import numpy as np
import pytest

from trueaim import Refused
from trueaim.clock import Clock
from trueaim.loop.accessibility import Accessibility, collect
from trueaim.system.tree import no_tree


def test_a_failed_offer_does_not_keep_the_callers_screens_alive():
    def click():
        screen, answer = np.zeros(1), Future()
        answer.set_exception(no_tree())
        assert collect(answer, 0) is None
        return weakref.ref(screen)

    gc.disable()
    try:
        assert click()() is None
    finally:
        gc.enable()


def test_a_fault_of_ours_is_logged_without_its_text_and_is_not_called_a_missing_tree(caplog):
    title = "Private " + "title"

    def broken():
        raise KeyError(title)

    accessibility = Accessibility(broken, Clock())
    with pytest.raises(Refused) as refusal:
        accessibility.ask(lambda tree: None)
    accessibility.close()
    assert refusal.value.reason == "failed"
    assert "KeyError" in caplog.text
    assert title not in caplog.text + str(refusal.value)
