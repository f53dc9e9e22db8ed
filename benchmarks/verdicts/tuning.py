"""The kinds of scene that may be studied while tuning."""

from benchmarks.verdicts.scene import ICONS, kind


@kind("effect")
def checkbox(s):
    s.target = s.add("check", checked=s.pick([True, False]))
    s.label(s.words(3), 28, 0)


@kind("effect")
def far_digit(s):
    s.target = s.pad(on=[s.counter(*s.far())])


@kind("effect")
def dot(s):
    place = s.pick([s.far(), (s.between(130, 200), s.between(-40, 40))])
    mark = s.add("box", *place, 3, 3, css=f"background:{s.accent}", hidden=True)
    s.target = s.pad(on=[["show", mark]])


@kind("effect")
def pale_row(s):
    s.paper = s.shade("#ffffff", "#1e1e1e")
    tint = s.shade(s.pick(["#f5f9ff", "#f0f6ff", "#f8fbff"]), s.pick(["#1e222a", "#1f2227"]))
    width, height = s.between(300, 460), s.between(22, 32)
    rows = [s.add("box", 0, n * height, width, height, text=s.words(3)) for n in range(6)]
    chosen = s.between(0, 5)
    s.target = rows[chosen]
    s.widgets[chosen]["on"] = [["style", s.target, f"background:{tint}"]]


@kind("effect")
def slow_fade(s):
    css = f"background:{s.paper};transition:background {s.between(1000, 2500)}ms ease-in-out"
    panel = s.add("box", 0, 70, s.between(120, 300), 60, text=s.words(2), css=css)
    s.target = s.pad(on=[["style", panel, f"background:{s.shade('#d7ecd9', '#2c4a33')}"]])


@kind("effect")
def late_paint(s):
    note = s.label(s.words(2), *s.pick([s.far(), (0, 60)]), hidden=True)
    s.target = s.pad(on=[["after", s.between(250, 330), ["show", note]]])


@kind("effect")
def other_monitor(s):
    s.monitors = 2
    s.target = s.pad(on=[s.counter(*s.far())])


@kind("effect")
def effect_beside_spinner(s):
    dx, dy = s.pick([s.far(), (150, 0)])
    size = s.between(16, 32)
    s.add("spinner", dx, dy, size, size)
    s.target = s.pad(on=[s.counter(dx + size + s.between(6, 14), dy)])


@kind("effect")
def radio_moves(s):
    pitch = s.between(26, 36)
    options = [s.add("radio", 0, n * pitch, text=s.words(2), checked=n == 0) for n in range(4)]
    s.target = s.pick(options[1:])


@kind("effect")
def thin_underline(s):
    tabs = [s.add("box", n * 110, 0, 104, 30, text=s.words(1), centred=True) for n in range(4)]
    line = s.add("box", 0, 31, 104, s.between(1, 2), css=f"background:{s.accent}")
    chosen = s.between(1, 3)
    s.target = tabs[chosen]
    s.widgets[chosen]["on"] = [["move", line, chosen * 110, 0]]


@kind("effect")
def badge_vanishes(s):
    size = s.between(5, 9)
    badge = s.add("box", *s.far(), size, size, css=f"background:{s.accent};border-radius:5px")
    s.target = s.pad(on=[["after", s.between(0, 200), ["hide", badge]]])


@kind("effect")
def effect_under_video(s):
    dx, dy = s.far()
    height = s.between(130, 200)
    s.add("video", dx, dy, 320, height)
    s.target = s.pad(on=[s.counter(dx, dy + height + s.between(6, 14))])


@kind("distractor")
def hover_fades_in(s):
    s.target = s.card(fade=s.between(120, 450), on=s.maybe(s.counter(*s.far())))


@kind("distractor")
def hover_fades_out(s):
    s.hit_or_miss()
    s.rest = s.card(*s.pick([s.far(), (0, -110)]), fade=s.between(200, 600))


@kind("distractor")
def native_tooltip(s):
    s.target = s.card(tooltip=s.words(3), on=s.maybe(s.counter(*s.far())))
    s.rest = s.card(0, -s.between(110, 150), tooltip=s.words(3))
    s.moving.append(s.rest)  # its tooltip opens while the model thinks


@kind("distractor")
def scripted_tooltip(s):
    css = f"background:{s.ink};color:{s.paper};border-radius:4px"
    tip = s.add("box", 10, -32, 170, 26, text=s.words(2), css=css, hidden=True)
    enter = [["after", s.pick([0, 100, 200, 300]), ["show", tip]]]
    s.target = s.card(enter=enter, leave=[["hide", tip]], on=s.maybe(s.counter(*s.far())))


@kind("distractor")
def caret(s):
    field = s.add("entry", *s.pick([s.far(), (0, -50)]), 220, text=s.words(1))
    s.opening.append(["focus", field])
    s.moving.append(field)
    s.target = s.pad(on=s.maybe(s.counter(0, 60)))


@kind("distractor")
def spinner(s):
    s.hit_or_miss()
    size = s.between(16, 40)
    s.add("spinner", *s.pick([s.far(), (50, -24)]), size, size)


@kind("distractor")
def clock(s):
    s.hit_or_miss()
    start = s.between(0, 3000)
    times = [f"14:{t // 60:02}:{t % 60:02}" for t in range(start, start + 60)]
    face = s.label(times[0], *s.pick([s.far(), (50, -20)]))
    s.cycle(1000, face, [["text", face, time] for time in times[1:]])


@kind("distractor")
def video(s):
    s.hit_or_miss()
    s.add("video", *s.pick([s.far(), (170, -60)]), s.between(240, 400), s.between(140, 230))


@kind("distractor")
def disabled_button(s):
    s.label(s.words(5), 0, -34)
    s.target, s.hits = s.add("button", text=s.verbs(1)[0], disabled=True), False


@kind("distractor")
def busy_bar(s):
    s.hit_or_miss()
    s.add("progress", *s.pick([s.far(), (0, -36)]), s.between(140, 300))


@kind("distractor")
def blinking_light(s):
    s.hit_or_miss()
    css = f"background:{s.accent};border-radius:6px"
    light = s.add("box", *s.pick([s.far(), (60, -10)]), 10, 10, css=css)
    s.cycle(s.between(350, 600), light, [["hide", light], ["show", light]])


@kind("distractor")
def hover_reveals_tools(s):
    tools = [s.label(v, 350 + n * 64, 6, hidden=True) for n, v in enumerate(s.verbs(2))]
    old = s.label(s.words(1), 350, -84, hidden=True)
    s.rest = s.card(0, -90, fade=150, enter=[["show", old]], leave=[["hide", old]])
    enter = [["show", tool] for tool in tools]
    s.target = s.card(fade=150, enter=enter, on=s.maybe(s.counter(0, 110)))


@kind("distractor")
def live_figure(s):
    s.hit_or_miss()
    figure = s.label("0 kB/s", *s.pick([s.far(), (60, -24)]))
    rates = [["text", figure, f"{s.between(100, 999)} kB/s"] for _ in range(40)]
    s.cycle(s.between(200, 500), figure, rates)


@kind("moving")
def playing_video(s):
    handler = s.maybe(s.counter(0, 240))
    s.target = s.add("video", 0, 0, s.between(240, 400), s.between(140, 220), on=handler)
    s.target_moves = True


@kind("moving")
def pulsing_button(s):
    period = s.between(300, 500)
    css = f"background:{s.accent};color:#fff;transition:background {period}ms"
    s.target = s.pad(css=css, on=[s.counter(0, 70)])
    colours = ("#777777", s.accent)
    s.cycle(period, s.target, [["style", s.target, f"background:{c}"] for c in colours])
    s.target_moves = True


@kind("stale")
def label_swapped(s):
    old, new = s.verbs(2)
    s.target = s.add("button", 0, 0, s.between(90, 130), text=old, on=[s.counter(0, 60)])
    s.meanwhile, s.stale = [["text", s.target, new]], True


@kind("stale")
def row_shifted(s):
    height, handler = s.between(24, 36), [s.counter(*s.far())]
    css = f"border-bottom:1px solid {s.panel}"
    rows = [
        s.add("box", 0, n * height, 240, height, text=s.words(4), css=css, on=handler)
        for n in range(7)
    ]
    s.target, step = s.pick(rows[1:-1]), s.pick([-height, height])
    s.meanwhile, s.stale = [["move", row, 0, step] for row in rows], True


@kind("stale")
def dialog_covers(s):
    s.target = s.add("button", text=s.verbs(1)[0], on=[s.counter(0, 60)])
    place = s.x - s.between(30, 150), s.y - s.between(20, 60)
    s.meanwhile, s.stale = [["dialog", *place, s.words(4) + "?"]], True


@kind("stale")
def buttons_trade_places(s):
    handler, pitch = [s.counter(0, 70)], s.between(104, 124)
    pair = [s.add("button", n * pitch, 0, 96, text=v, on=handler) for n, v in enumerate(s.verbs(2))]
    s.target, s.stale = s.pick(pair), True
    s.meanwhile = [["move", pair[0], pitch, 0], ["move", pair[1], -pitch, 0]]


@kind("stale")
def target_removed(s):
    s.label(s.words(4), 0, -32)
    s.target = s.add(s.pick(["button", "link", "check"]), text=s.words(1), on=[s.counter(0, 70)])
    s.meanwhile, s.stale = [["hide", s.target]], True


@kind("fresh")
def becomes_enabled(s):
    s.target = s.add("button", text=s.verbs(1)[0], disabled=True, on=[s.counter(0, 60)])
    s.meanwhile = [["enable", s.target]]


@kind("fresh")
def focus_ring(s):
    s.target = s.add("button", text=s.verbs(1)[0], on=[s.counter(0, 60)])
    s.meanwhile = [["focus", s.target]]


@kind("fresh")
def change_elsewhere(s):
    s.hit_or_miss()
    css = f"background:{s.accent};color:#fff"
    toast = s.add("box", *s.far(), 300, 70, text=s.words(3), css=css, hidden=True)
    s.meanwhile = [["show", toast]]


@kind("fresh")
def plus_three_times(s):
    first = s.between(1, 6)
    amount = s.label(str(first), 52, 6)
    steps = [["text", amount, str(first + n)] for n in (1, 2, 3)]
    s.target, s.earlier_clicks = s.add("button", 0, 0, 36, text="+", on=[["next", steps]]), 2


@kind("fresh")
def spinner_starts_nearby(s):
    s.target = s.add("button", 0, 0, 100, text=s.verbs(1)[0], on=[s.counter(0, 70)])
    wheel = s.add("spinner", 100 + s.between(12, 30), 4, 20, 20, hidden=True)
    s.meanwhile = [["show", wheel]]


@kind("fresh")
def seen_while_hovered(s):
    s.rest = s.card(0, -76, fade=s.between(0, 200))
    s.target = s.add("button", text=s.verbs(1)[0], on=[s.counter(0, 70)])
    s.meanwhile = [s.counter(150, 70)]


@kind("near-miss")
def near_checkbox(s):
    pitch = s.between(30, 44)
    boxes = [s.add("check", 0, n * pitch, checked=s.pick([True, False])) for n in range(4)]
    for n in range(4):
        s.label(s.words(3), 30, n * pitch)
    s.miss(s.pick(boxes))


@kind("near-miss")
def near_button(s):
    s.label(s.words(6), 0, -s.between(30, 44))
    pitch = s.between(104, 130)
    s.miss(s.pick([s.add("button", n * pitch, 0, 96, text=v) for n, v in enumerate(s.verbs(3))]))


@kind("near-miss")
def near_icon(s):
    pitch = s.between(36, 52)
    names = s.random.sample(ICONS, 5)
    s.label(s.words(5), 0, s.between(44, 56))
    s.miss(s.pick([s.add("icon", n * pitch, 0, icon=name) for n, name in enumerate(names)]))


@kind("near-miss")
def near_link(s):
    s.label(s.words(6), 0, -s.between(26, 36))
    s.label(s.words(6), 0, s.between(30, 40))
    s.miss(s.pick([s.add("link", n * 170, 0, text=s.words(2)) for n in range(2)]))


@kind("near-miss")
def near_field(s):
    pitch, width = s.between(48, 64), s.between(140, 260)
    for n in range(3):
        s.label(s.words(1), -90, n * pitch + 5)
    texts = [s.pick(["", s.words(1)]) for _ in range(3)]
    s.miss(s.pick([s.add("entry", 0, n * pitch, width, text=t) for n, t in enumerate(texts)]))


@kind("near-miss")
def near_switch_or_radio(s):
    pitch, type_ = s.between(40, 54), s.pick(["switch", "radio"])
    controls = [s.add(type_, 0, n * pitch, checked=n == 1) for n in range(4)]
    for n in range(4):
        s.label(s.words(2), -160, n * pitch + 2)
    s.miss(s.pick(controls))


@kind("near-miss")
def near_select(s):
    s.label(s.words(4), 0, -s.between(26, 36))
    s.add("button", 190, 0, text=s.verbs(1)[0])
    s.add("slider", 0, s.between(56, 70), 160)
    s.miss(s.add("select", 0, 0, s.between(120, 165), text=s.words(1)))
