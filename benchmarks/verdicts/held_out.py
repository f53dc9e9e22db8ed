"""The kinds of scene that are set aside. Do not read this file, or run it, while tuning."""

from benchmarks.verdicts.scene import kind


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
def pulsing_button(s):
    period = s.between(300, 500)
    css = f"background:{s.accent};color:#fff;transition:background {period}ms"
    s.target = s.pad(css=css, on=[s.counter(0, 70)])
    colours = ("#777777", s.accent)
    s.cycle(period, s.target, [["style", s.target, f"background:{c}"] for c in colours])
    s.target_moves = True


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
def spinner_starts_nearby(s):
    s.target = s.add("button", 0, 0, 100, text=s.verbs(1)[0], on=[s.counter(0, 70)])
    wheel = s.add("spinner", 100 + s.between(12, 30), 4, 20, 20, hidden=True)
    s.meanwhile = [["show", wheel]]


@kind("fresh")
def seen_while_hovered(s):
    s.rest = s.card(0, -76, fade=s.between(0, 200))
    s.target = s.add("button", text=s.verbs(1)[0], on=[s.counter(0, 70)])
    s.meanwhile = [s.counter(150, 6)]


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
