import gc
import weakref
from concurrent.futures import Future

import numpy as np

from trueaim.loop.inspector import collect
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
