"""A case is a kind and a seed. The seed fixes everything else, so any case can be replayed."""

import itertools
import random
from typing import NamedTuple

from benchmarks.verdicts import held_out, real_work, tuning  # noqa: F401 (they register kinds)
from benchmarks.verdicts.scene import KINDS, Scene

# Width, height and the applications' scale factor.
SCREENS = {"1080p": (1920, 1080, 1), "4k": (3840, 2160, 1), "4k-2x": (3840, 2160, 2)}
SETTINGS = list(
    itertools.product(("1080p", "1080p", "4k", "4k-2x"), ("light", "dark"), ("chromium", "gtk"))
)


class Case(NamedTuple):
    kind: str
    seed: int

    @property
    def screen(self):
        return SETTINGS[self.seed % len(SETTINGS)][0]

    @property
    def theme(self):
        return SETTINGS[self.seed % len(SETTINGS)][1]

    @property
    def app(self):
        return SETTINGS[self.seed % len(SETTINGS)][2]

    def scene(self):
        width, height, scale = SCREENS[self.screen]
        return Scene(KINDS[self.kind], self.seed, self.theme, width // scale, height // scale)

    def __str__(self):
        return f"{self.kind}:{self.seed} {self.app} {self.theme} {self.screen}"


def plan(kinds, clicks, seed, app=None, screen=None):
    """Takes the kinds in turn, and each kind through the settings in a shuffled order."""

    def cases_of(kind):
        chance, count = random.Random(f"{kind}:{seed}"), len(SETTINGS)
        for setting in itertools.cycle(chance.sample(range(count), count)):
            case = Case(kind, chance.randrange(60_000) * count + setting)
            if app in (None, case.app) and screen in (None, case.screen):
                yield case

    return [next(c) for c in itertools.islice(itertools.cycle(map(cases_of, kinds)), clicks)]
