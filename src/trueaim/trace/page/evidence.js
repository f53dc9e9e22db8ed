// A verdict's evidence on one time axis, whose zero is the start of the input.

const offset = (seconds) => (seconds < 0 ? "−" : "") + duration(Math.abs(1000 * seconds));
const MOST_LISTED = 3;
const period = ([start, end]) => (start === end ? offset(start) : `${offset(start)} to ${offset(end)}`);

function evidenceTimeline(step) {
  if (!step.evidence) return [];
  const { reason, sent, ended, changes, moves, busy, events } = step.evidence;
  const lanes = [
    { name: "input", spans: [[0, sent]] },
    { name: "pointer moved", tone: "hover", spans: moves.map(({ time }) => [time, time]) },
    { name: "application busy", tone: "hover", spans: busy },
    ...changeLanes(step, changes),
  ].filter((lane) => lane.spans.length);
  const times = [ended, ...lanes.flatMap((lane) => lane.spans.flat())];
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const share = (seconds) => `${(99 * seconds) / (end - start || 1)}%`;

  const rows = lanes.map(({ name, tone, spans, words = [] }) => {
    const lane = make("div", "lane");
    lane.style.setProperty("--input", share(-start));
    for (const [from, to] of spans) {
      Object.assign(lane.appendChild(make("i")).style, { left: share(from - start), width: share(to - from) });
    }
    const whole = [Math.min(...spans.flat()), Math.max(...spans.flat())];
    return make("li", tone, make("b", "", name), ` ${period(whole)}`, ...words, lane);
  });
  return [
    make("p", "said", [reason, ...events].join("\n")),
    make("ol", "lanes", ...rows),
    make("p", "axis", make("span", "", offset(start)), make("span", "", `verdict at ${offset(ended)}`)),
  ];
}

/** Changes that were judged alike share a lane, since a video or a redraw makes dozens. */
function changeLanes(step, changes) {
  const link = ({ area }) => anchor(place(area), { step, view: "after", scope: scopeOf(step, area), point: middle(area) });
  const size = ({ area }) => area[2] * area[3];
  return [...Map.groupBy(changes, ({ label, why }) => label + why).values()].map((alike) => {
    const [{ label, why }] = alike;
    const links = alike.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_LISTED).map(link);
    const more = alike.length > MOST_LISTED && `and ${alike.length - MOST_LISTED} more`;
    const spans = alike.map(({ first, last }) => [first, last]);
    return { name: label, tone: label, spans, words: [`: ${why}`, make("p", "keys", ...links, more)] };
  });
}

/** The closest of a step's pairs that shows this area. */
function scopeOf(step, area) {
  const shows = ({ region }) => placing(region, [0, 0, 1, 1])(middle(area)).every((n) => n >= 0 && n < 1);
  return step.pairs.find(shows)?.scope;
}
