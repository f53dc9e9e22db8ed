"""The kinds of scene that are set aside. Do not read this file, or run it, while tuning."""

from benchmarks.verdicts.scene import ICONS, kind


@kind("effect")
def flag_deepens_under_pointer(s):
    size, grey = s.between(12, 16), "background:#999999;border-radius:8px"
    flags = [s.add("box", 0, n * 30, size, size, css=grey) for n in range(4)]
    for n in range(4):
        s.label(s.words(4), 28, n * 30 - 2)
    s.target = flags[chosen := s.between(0, 3)]
    s.widgets[chosen]["enter"] = [["style", s.target, "background:#f6d365"]]
    s.widgets[chosen]["leave"] = [["style", s.target, grey]]
    s.widgets[chosen]["on"] = [["style", s.target, "background:#f29900"]]


@kind("effect")
def only_a_spinner_starts(s):
    size = s.between(14, 24)
    wheel = s.add("spinner", *s.pick([s.far(), (134, 4)]), size, size, hidden=True)
    s.moving.remove(wheel)  # it does not move until the press
    s.target = s.pad(on=[["after", s.between(0, 200), ["show", wheel]]])


@kind("effect")
def shape_nudged(s):
    dx, dy = s.far()
    s.add("box", dx, dy, 260, 180, css=f"background:{s.panel}")
    size = s.between(30, 90), s.between(30, 70)
    shape = s.add("box", dx + 60, dy + 50, *size, css=f"background:{s.accent}")
    step = s.pick([(2, 0), (-2, 0), (0, 2), (0, -2)])
    s.target = s.pad(text="Nudge", on=[["move", shape, *step]])


@kind("effect")
def field_takes_focus(s):
    width, pitch = s.between(160, 280), s.between(46, 60)
    fields = [s.add("entry", 0, n * pitch, width, text="") for n in range(3)]
    for n in range(3):
        s.label(s.words(1), -90, n * pitch + 5)
    s.opening.append(["focus", fields[0]])
    s.moving.append(fields[0])
    s.target = fields[chosen := s.between(1, 2)]
    s.widgets[chosen]["on"] = [["focus", s.target]]


@kind("effect")
def copied_bubble(s):
    css = f"background:{s.ink};color:{s.paper};border-radius:4px"
    hint = s.add("box", 0, -32, 84, 26, text="Copy", css=css, hidden=True)
    done = s.add("box", 0, -32, 84, 26, text="Copied", css=css, hidden=True)
    on = [["hide", hint], ["show", done], ["after", s.between(1500, 2000), ["hide", done]]]
    s.target = s.pad(text="Link", enter=[["show", hint]], leave=[["hide", hint]], on=on)


@kind("effect")
def click_away_closes_menu(s):
    css = f"background:{s.paper};border:1px solid {s.panel}"
    items = "\n".join(s.verbs(4))
    menu = s.add("box", s.between(0, 200), -130, 150, 100, text=items, css=css)
    s.rest = s.pick([menu, None])
    s.target = s.add("box", 0, 0, 320, 160, on=[["hide", menu]])


@kind("distractor")
def flyout_lingers(s):
    s.hit_or_miss()
    dx, dy = s.pick([s.far(), (190, -130)])
    css, items = f"background:{s.panel};border:1px solid #888888", "\n".join(s.verbs(5))
    menu = s.add("box", dx, dy + 42, 170, 120, text=items, css=css, hidden=True)
    leave = [["after", s.between(150, 350), ["hide", menu]]]
    s.rest = s.pad(dx, dy, enter=[["show", menu]], leave=leave)


@kind("distractor")
def skeleton_breathes(s):
    s.hit_or_miss()
    (dx, dy), period = s.pick([s.far(), (170, -40)]), s.between(500, 800)
    tones = s.shade(("#e4e6e9", "#f1f2f4"), ("#36383c", "#404347"))
    css = f"background:{tones[1]};border-radius:6px;transition:background {period}ms ease-in-out"
    for n in range(4):
        line = s.add("box", dx, dy + n * 30, s.between(160, 340), 18, css=css)
        s.cycle(period, line, [["style", line, f"background:{tone}"] for tone in tones])


@kind("distractor")
def answer_streams_in(s):
    s.hit_or_miss()
    dx, dy = s.pick([s.far(), (190, -80)])
    s.moving.append(s.add("box", dx, dy, 400, 280, hidden=True))
    words = [s.words(1) + ("\n" if n % 5 == 4 else " ") for n in range(65)]
    reply = s.label(words[0], dx, dy)
    steps = [["text", reply, "".join(words[:n])] for n in range(2, 66)]
    s.cycle(s.between(180, 280), reply, steps)


@kind("distractor")
def tile_lifts_on_hover(s):
    css, lift = f"background:{s.panel};border-radius:8px", s.between(2, 4)
    tiles = [s.add("box", n * 150, 0, 136, 90, text=s.words(1), css=css) for n in range(3)]
    s.target = tiles[chosen := s.between(0, 2)]
    s.widgets[chosen]["enter"] = [["move", s.target, 0, -lift]]
    s.widgets[chosen]["leave"] = [["move", s.target, 0, lift]]
    s.widgets[chosen]["on"] = s.maybe(s.counter(0, 130))


@kind("distractor")
def banner_rotates(s):
    s.hit_or_miss()
    dx, dy = s.pick([s.far(), (0, -150)])
    looks = [f"background:{colour};color:#fff" for colour in ("#24527a", "#7a2452", "#3f6b21")]
    slides = [s.add("box", dx, dy, 380, 120, text=s.words(3), css=css) for css in looks]
    s.opening += [["hide", slide] for slide in slides[1:]]
    turns = [["show", slides[1]], ["show", slides[2]], ["hide", slides[2]], ["hide", slides[1]]]
    s.cycle(s.between(800, 1100), slides[0], turns)


@kind("distractor")
def legend_dims_chart(s):
    css = f"background:{s.accent};transition:background {s.between(0, 300)}ms"
    heights = enumerate(s.between(30, 140) for _ in range(6))
    bars = [s.add("box", 170 + n * 40, 100 - h, 28, h, css=css) for n, h in heights]
    enter = [["style", bar, f"background:{s.panel}"] for bar in s.random.sample(bars, 4)]
    leave = [["style", bar, f"background:{s.accent}"] for bar in bars]
    s.target = s.pad(text=s.words(1), enter=enter, leave=leave, on=s.maybe(s.counter(0, 130)))


@kind("moving")
def bobbing_marker(s):
    size, css = s.between(26, 36), f"background:{s.accent};border-radius:18px"
    s.moving.append(s.add("box", 0, -4, size, size + 8, hidden=True))
    s.target = s.add("box", 0, 0, size, size, css=css, on=s.maybe(s.counter(60, 70)))
    bob = [["move", s.target, 0, dy] for dy in [-1] * 3 + [1] * 6 + [-1] * 3]
    s.cycle(s.between(50, 90), s.target, bob)
    s.target_moves = True


@kind("stale")
def swatches_reorder(s):
    colours = s.random.sample(["#d93025", "#188038", "#1a73e8", "#a142f4", "#b06000", "#00838f"], 6)
    size, handler = s.between(18, 28), [s.counter(0, 70)]
    looks = enumerate(f"background:{colour}" for colour in colours)
    wells = [s.add("box", n * (size + 6), 0, size, size, css=css, on=handler) for n, css in looks]
    s.meanwhile = [["style", well, f"background:{colours[n - 1]}"] for n, well in enumerate(wells)]
    s.target, s.stale = s.pick(wells), True


@kind("stale")
def amount_changes(s):
    old, new = s.random.sample(range(1, 10), 2)
    rest = f"{s.between(10, 99)}.00"
    s.target = s.add("button", 0, 0, 130, text=f"Pay ${old}{rest}", on=[s.counter(0, 70)])
    s.meanwhile, s.stale = [["text", s.target, f"Pay ${new}{rest}"]], True


@kind("stale")
def toolbar_changes_mode(s):
    names, pitch, handler = s.random.sample(ICONS, 5), s.between(38, 46), [s.counter(0, 70)]
    tools = [s.add("icon", n * pitch, 0, icon=name, on=handler) for n, name in enumerate(names[:4])]
    s.target = tools[chosen := s.between(0, 3)]
    other = s.add("icon", chosen * pitch, 0, icon=names[4], on=handler, hidden=True)
    s.meanwhile, s.stale = [["hide", s.target], ["show", other]], True


@kind("stale")
def calendar_turns_month(s):
    first, shift, handler = s.between(4, 7), s.between(1, 3), [s.counter(0, 150)]
    places = [(n % 7 * 54, n // 7 * 40, 50, 36) for n in range(21)]
    days = [s.add("button", *at, text=str(first + n), on=handler) for n, at in enumerate(places)]
    month = s.label("March", 0, -30)
    s.meanwhile = [["text", day, str(first + n - shift)] for n, day in enumerate(days)]
    s.meanwhile.append(["text", month, "April"])
    s.target, s.stale = s.pick(days), True


@kind("fresh")
def unread_badge_arrives(s):
    width, css = s.between(110, 150), f"background:{s.panel};border-radius:6px"
    s.target = s.add("box", 0, 0, width, 36, text=s.words(1), css=css, on=[s.counter(0, 70)])
    red = "background:#d93025;border-radius:7px"
    badge = s.add("box", width - 8, -6, 13, 13, css=red, hidden=True)
    s.meanwhile = [["show", badge]]


@kind("fresh")
def layout_settles_a_pixel(s):
    title, handler = s.label(s.words(5), 0, -34), [s.counter(0, 80)]
    names = enumerate(s.verbs(3))
    row = [s.add("button", n * 116, 0, 104, 36, text=verb, on=handler) for n, verb in names]
    s.target, step = s.pick(row), s.pick([(0, 1), (1, 0), (0, 2), (-2, 0)])
    s.meanwhile = [["move", part, *step] for part in (title, *row)]


@kind("fresh")
def results_refresh_below(s):
    s.target = s.add("check", text=s.words(2))
    top, pitch = s.between(28, 36), s.between(20, 26)
    rows = [s.label(s.words(4), 0, top + n * pitch) for n in range(6)]
    s.meanwhile = [["text", row, s.words(4)] for row in rows[:4]]
    s.meanwhile += [["hide", row] for row in rows[4:]]


@kind("fresh")
def selection_goes_inactive(s):
    height, handler = s.between(26, 34), [s.counter(*s.far())]
    rows = [s.add("box", 0, n * height, 260, height, text=s.words(3), on=handler) for n in range(6)]
    s.target = s.pick(rows)
    s.opening.append(["style", s.target, f"background:{s.accent};color:#fff"])
    s.meanwhile = [["style", s.target, f"background:{s.panel};color:{s.ink}"]]


@kind("near-miss")
def near_box_in_ruled_table(s):
    pitch, rule = s.between(34, 44), f"background:{s.shade('#c4c7cc', '#5a5e63')}"
    for n in range(5):
        s.add("box", -24, n * pitch - 10, 340, 1, css=rule)
    for dx in (-24, 40, 315):
        s.add("box", dx, -10, 1, 4 * pitch, css=rule)
    for n in range(4):
        s.label(s.words(3), 50, n * pitch)
    s.miss(s.pick([s.add("check", 0, n * pitch, checked=n == 2) for n in range(4)]))


@kind("near-miss")
def near_keypad_key(s):
    gap = s.between(14, 24)
    s.label(s.words(3), 0, -44)
    places = [(n % 3 * (48 + gap), n // 3 * (38 + gap), 48, 38) for n in range(9)]
    s.miss(s.pick([s.add("button", *at, text=str(n + 1)) for n, at in enumerate(places)]))
