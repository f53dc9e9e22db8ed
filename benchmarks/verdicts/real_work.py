"""The kinds of scene that stand for faults once found, mostly in real applications."""

from benchmarks.verdicts.scene import ICONS, VERBS, kind


@kind("real-work")
def busy_before_answering(s):
    note = s.label(s.words(2), *s.far(), hidden=True)
    s.target = s.pad(on=[["work", s.between(600, 1100)], ["show", note]])


@kind("real-work")
def inside_a_moving_outline(s):
    outline = s.add("box", 150, -90, 320, 220, css=f"border:1px dashed {s.ink}")
    colours = (s.accent, s.ink)
    s.cycle(200, outline, [["style", outline, f"border:1px dashed {colour}"] for colour in colours])
    size = s.pick([(316, 216), (100, 8)])
    paint = s.add(
        "box", 152, -88 + 108 - size[1] // 2, *size, css=f"background:{s.accent}", hidden=True
    )
    s.target = s.pad(on=s.maybe(["show", paint]))


@kind("real-work")
def icon_in_a_row_that_changed(s):
    s.add("box", -8, -8, 190, 40, css=f"background:{s.panel}")
    s.target = s.add("icon", icon=s.pick(ICONS), on=[s.counter(0, 70)])
    name = s.label(s.words(1), 80, 2)
    s.stale = True
    s.meanwhile = [["text", name, s.pick(VERBS)]]


@kind("real-work")
def icon_in_a_bordered_list(s):
    line = f"background:{s.ink}"
    s.add("box", -6, -40, 1, 110, css=line)
    s.add("box", -6, -40, 220, 1, css=line)
    s.target = s.add("icon", icon=s.pick(ICONS), on=[s.counter(0, 90)])
    name = s.label(s.words(1), 70, 4)
    s.stale = True
    s.meanwhile = [["text", name, s.pick(VERBS)]]


@kind("real-work")
def tooltip_over_the_target(s):
    s.target = s.pad(on=[s.counter(0, 90)])
    css = f"background:{s.ink};color:{s.paper}"
    tip = s.add("box", 60, -20, 200, 70, text=s.words(2), css=css, hidden=True)
    s.rest = s.card(40, -100, leave=[["hide", tip]])
    s.meanwhile = [["show", tip]]


@kind("real-work")
def status_bubble_goes(s):
    css = f"background:{s.panel}"
    bubble = s.add("box", -s.x, s.height - 80 - s.y, 220, 23, text=s.words(3), css=css, hidden=True)
    leave = [["after", s.between(200, 300), ["hide", bubble]]]
    s.rest = s.card(0, -110, enter=[["show", bubble]], leave=leave)
    s.hit_or_miss()


@kind("real-work")
def status_line_trails(s):
    status, amount = s.label(s.words(2), *s.far()), s.label("0", 130, -54)
    sums = ["next", [["text", status, s.words(2)] for _ in range(2)]]
    counts = ["next", [["text", amount, number] for number in "12"]]
    cell = s.pad(0, -60, on=[counts, ["after", s.between(250, 450), sums]])
    s.prelude = [(cell, 1), (cell, 0)]
    s.hit_or_miss()


@kind("real-work")
def loading_is_stopped(s):
    dx, dy = s.pick([s.far(), (150, 4)])
    bar = s.add("progress", dx, dy, s.between(160, 240))
    # The word starts just above the bar, and takes its place.
    word = s.label("Stopped", dx, dy - 14, hidden=True)
    s.target = s.pad(text="Stop", on=[["hide", bar], ["show", word]])


@kind("real-work")
def quotes_tick_in_turn(s):
    s.hit_or_miss()
    dx, dy = s.pick([s.far(), (190, -60)])
    s.moving.append(s.add("box", dx, dy, 300, 110, hidden=True))
    cells = [s.label("50.00", dx + n % 3 * 100, dy + n // 3 * 26) for n in range(12)]
    ticks = [["text", s.pick(cells), f"{s.between(4000, 6000) / 100:.2f}"] for _ in range(90)]
    s.cycle(s.between(120, 250), cells[0], ticks)


@kind("real-work")
def near_slider(s):
    width, pitch = s.between(150, 260), s.between(64, 80)
    for n in range(3):
        s.label(s.words(1), -96, n * pitch + 2)
        s.label(f"{s.between(10, 99)}%", width + 26, n * pitch + 2)
    s.miss(s.pick([s.add("slider", 0, n * pitch, width) for n in range(3)]))


@kind("real-work")
def swatch_above_a_status_line(s):
    colours, handler = (s.accent, s.ink, "#e0b000", "#808080"), [s.counter(0, 90)]
    strip = [
        s.add("box", n * 17, 0, 16, 16, css=f"background:{colours[n % 4]}", on=handler)
        for n in range(16)
    ]
    s.add("box", 0, 17, 1, 34, css=f"background:{s.ink}")
    status = s.label(s.words(4), 8, 30)
    s.target, s.meanwhile = s.pick(strip), [["text", status, s.words(4)]]


@kind("real-work")
def large_shape_removed(s):
    css = f"background:{s.pick([s.accent, '#e0b000'])};border-radius:{s.pick([0, 110])}px"
    s.target = s.add("box", 0, -60, 220, 220, css=css, on=[s.counter(*s.far())])
    s.meanwhile, s.stale = [["hide", s.target]], True


@kind("real-work")
def tooltip_closed_by_a_repeat(s):
    s.target, s.hits = s.add("icon", icon=s.pick(ICONS), tooltip=s.words(3)), False
    s.rest = s.add("icon", 60, 0, icon=s.pick(ICONS), tooltip=s.words(3))
    s.moving.append(s.rest)  # its tooltip opens while the model thinks
    s.prelude = [(s.target, 1)]


@kind("real-work")
def answer_streams_in(s):
    s.hit_or_miss()
    dx, dy = s.pick([s.far(), (190, -80)])
    s.moving.append(s.add("box", dx, dy, 400, 280, hidden=True))
    words = [s.words(1) + ("\n" if n % 5 == 4 else " ") for n in range(65)]
    reply = s.label(words[0], dx, dy)
    steps = [["text", reply, "".join(words[:n])] for n in range(2, 66)]
    s.cycle(s.between(180, 280), reply, steps)


@kind("real-work")
def tile_lifts_on_hover(s):
    css, lift = f"background:{s.panel};border-radius:8px", s.between(2, 4)
    tiles = [s.add("box", n * 150, 0, 136, 90, text=s.words(1), css=css) for n in range(3)]
    s.target = tiles[chosen := s.between(0, 2)]
    s.widgets[chosen]["enter"] = [["move", s.target, 0, -lift]]
    s.widgets[chosen]["leave"] = [["move", s.target, 0, lift]]
    s.widgets[chosen]["on"] = s.maybe(s.counter(0, 130))


@kind("real-work")
def legend_dims_chart(s):
    css = f"background:{s.accent};transition:background {s.between(0, 300)}ms"
    heights = enumerate(s.between(30, 140) for _ in range(6))
    bars = [s.add("box", 170 + n * 40, 100 - h, 28, h, css=css) for n, h in heights]
    enter = [["style", bar, f"background:{s.panel}"] for bar in s.random.sample(bars, 4)]
    leave = [["style", bar, f"background:{s.accent}"] for bar in bars]
    s.target = s.pad(text=s.words(1), enter=enter, leave=leave, on=s.maybe(s.counter(0, 130)))


@kind("real-work")
def swatches_reorder(s):
    colours = s.random.sample(["#d93025", "#188038", "#1a73e8", "#a142f4", "#b06000", "#00838f"], 6)
    size, handler = s.between(18, 28), [s.counter(0, 70)]
    looks = enumerate(f"background:{colour}" for colour in colours)
    wells = [s.add("box", n * (size + 6), 0, size, size, css=css, on=handler) for n, css in looks]
    s.meanwhile = [["style", well, f"background:{colours[n - 1]}"] for n, well in enumerate(wells)]
    s.target, s.stale = s.pick(wells), True


@kind("real-work")
def amount_changes(s):
    old, new = s.random.sample(range(1, 10), 2)
    rest = f"{s.between(10, 99)}.00"
    s.target = s.add("button", 0, 0, 130, text=f"Pay ${old}{rest}", on=[s.counter(0, 70)])
    s.meanwhile, s.stale = [["text", s.target, f"Pay ${new}{rest}"]], True


@kind("real-work")
def layout_settles_a_pixel(s):
    title, handler = s.label(s.words(5), 0, -34), [s.counter(0, 80)]
    names = enumerate(s.verbs(3))
    row = [s.add("button", n * 116, 0, 104, 36, text=verb, on=handler) for n, verb in names]
    s.target, step = s.pick(row), s.pick([(0, 1), (1, 0), (0, 2), (-2, 0)])
    s.meanwhile = [["move", part, *step] for part in (title, *row)]
