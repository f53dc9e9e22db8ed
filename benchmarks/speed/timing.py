import time
from contextlib import contextmanager

import numpy as np


class Times(list):
    """Milliseconds."""

    @contextmanager
    def one(self):
        began = time.perf_counter()
        yield
        self.append(1000 * (time.perf_counter() - began))

    @property
    def median(self):
        return float(np.median(self))

    def __str__(self):
        digits = 1 if self.median < 100 else 0
        return f"{self.median:.{digits}f} / {np.percentile(self, 95):.{digits}f}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
