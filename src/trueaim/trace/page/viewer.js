// What is selected, what is filtered out, and the keys that change both.

const FILTERS = {
  All: () => true,
  Misses: (step) => step.cause,
  Refused: (step) => step.refusal,
};
const THUMBNAIL = [128, 72];
const PEEK = [448, 252];

const state = { filter: "All", step: null, shown: [], view: null, scope: "detail", peeked: null };
trace.steps.forEach((step, index) => (step.index = index));

const list = new Reel($("list"), { pitch: 46, build: (item) => (item.frames ? row : heading)(item) });
const strip = new Reel($("strip"), { pitch: THUMBNAIL[0] + 10, across: true, build: thumbnail });

function heading(run) {
  const node = make("div", "run", make("span", "", run.name));
  node.title = run.name;
  return node;
}

function row(step) {
  const tone = outcome(step);
  const target = typeof step.arguments.target === "string" && step.arguments.target;
  const result = step.cause?.title ?? step.refusal?.replaceAll("_", " ") ?? (tone !== "look" && tone);
  const frame = step.frames.at(-1);
  const note = target || (!result && frame && `${frame.id}, ${frame.width}×${frame.height}`);
  const node = make(
    "div",
    `row ${tone}`,
    make("span", "number", step.step),
    make("span", "what", make("b", "", step.action), " ", make("code", "", gist(step))),
    make("time", "", duration(step.milliseconds.total ?? 0)),
    make("span", "how", result && make("em", "", result), note),
  );
  return Object.assign(node, { id: `row-${step.index}`, role: "option", onclick: () => select(step) });
}

function thumbnail(step) {
  const canvas = make("canvas");
  const words = `${step.step} ${step.cause?.title ?? step.action}`;
  const node = make("div", `thumb ${outcome(step)}`, canvas, make("span", "", words));
  // A thumbnail that is scrolled past at once is never decoded.
  const wanted = () => node.isConnected;
  setTimeout(() => wanted() && drawThumbnail(canvas, step, THUMBNAIL, wanted, [224, 126]), 60);
  node.onclick = () => (select(step), peek(null));
  node.onpointerenter = (event) => peek(step, event.target.getBoundingClientRect().left + 64);
  node.onpointerleave = () => peek(null);
  return node;
}

async function peek(step, x) {
  const canvas = $("peek");
  state.peeked = step;
  if (step) await drawThumbnail(canvas, step, PEEK, () => state.peeked === step);
  if (state.peeked !== step) return;
  canvas.hidden = !step;
  canvas.style.left = `${clamp(x - PEEK[0] / 2, 8, innerWidth - PEEK[0] - 8)}px`;
  canvas.style.top = `${$("film").getBoundingClientRect().bottom + 6}px`;
}

/** One tick a step, so that every miss of a long run shows at a glance. */
function drawTimeline() {
  const canvas = $("timeline");
  const [pen, pitch] = [blank(canvas), canvas.clientWidth / state.shown.length];
  const tick = (index, top, height, least) =>
    pen.fillRect(index * pitch, top, Math.max(least, pitch - (pitch > 5 ? 2 : 0)), height);
  for (const tone of ["look", "unchanged", "changed", "hit", "uncertain", "refused", "miss"]) {
    pen.fillStyle = colour(tone);
    const loud = tone === "miss" || tone === "refused";
    state.shown.forEach((step, index) => {
      if (outcome(step) === tone) tick(index, loud ? 0 : 5, loud ? 10 : 5, loud ? 2 : 1);
    });
  }
  pen.fillStyle = colour("accent");
  if (state.step) tick(state.shown.indexOf(state.step), 12, 3, 4);
}

function underTimeline({ offsetX }) {
  const index = Math.floor((offsetX / $("timeline").clientWidth) * state.shown.length);
  return state.shown[clamp(index, 0, state.shown.length - 1)];
}

function buttons(container, choices) {
  const focused = [...container.children].indexOf(document.activeElement);
  container.replaceChildren(
    ...choices.map(({ label, ...properties }) =>
      Object.assign(make("button", "", ...label), properties),
    ),
  );
  container.children[focused]?.focus();
}

function searchable(step) {
  const { action, verdict, refusal, cause, truth, text } = step;
  const words = [action, gist(step), step.arguments.target, verdict, refusal, cause?.title];
  words.push(cause?.text, truth?.note, text, trace.runs[step.run].name);
  return (step.words ??= words.filter((word) => typeof word === "string").join(" ").toLowerCase());
}

function applyFilters(filter = state.filter) {
  state.filter = filter;
  const [run, cause, query] = [$("runs").value, $("causes").value, $("search").value.toLowerCase()];
  const found = trace.steps.filter(
    (step) =>
      (!run || step.run === +run) &&
      (!cause || step.cause?.title === cause) &&
      (!query || searchable(step).includes(query)),
  );
  buttons(
    $("filters"),
    Object.entries(FILTERS).map(([name, passes]) => ({
      label: [name, make("span", "tally", found.filter(passes).length.toLocaleString("en"))],
      className: name === "Misses" && found.some(passes) ? "miss" : "",
      ariaPressed: name === filter,
      onclick: () => applyFilters(name),
    })),
  );
  const shown = (state.shown = found.filter(FILTERS[filter]));
  const opensRun = (step, index) => trace.runs.length > 1 && shown[index - 1]?.run !== step.run;
  list.show(shown.flatMap((step, i) => (opensRun(step, i) ? [trace.runs[step.run], step] : step)));
  strip.show(shown);
  select(shown.find((step) => step.index >= (state.step?.index ?? 0)) ?? shown.at(-1));
}

function select(step) {
  state.step = step;
  list.select(step);
  strip.select(step);
  drawTimeline();
  const nothing = trace.steps.length ? "No step matches these filters." : "No steps were recorded.";
  $("headline").replaceChildren(...(step ? headline(step) : [make("h2", "", nothing)]));
  $("details").replaceChildren(...(step ? details(step) : []));
  $("list").setAttribute("aria-activedescendant", step ? `row-${step.index}` : "");
  if (step) history.replaceState(null, "", `#${step.run + 1}.${step.step}`);
  showView();
}

/** A picture that was asked for stays chosen from step to step, wherever there is one. */
function showView(choice = {}) {
  const { step, view: key, scope } = Object.assign(state, choice);
  const views = step ? viewsOf(step, scope) : [];
  const chosen = views.find((view) => view.key === key && view.region);
  const view = chosen ?? (step && usualView(step, views));
  buttons(
    $("tabs"),
    views.map((each, index) => ({
      label: [each.name, make("kbd", "", index + 1)],
      role: "tab",
      ariaSelected: each === view,
      disabled: !each.region,
      onclick: () => showView({ view: each.key }),
    })),
  );
  const pairs = view?.pair && step.pairs.length > 1 ? step.pairs : [];
  buttons(
    $("scopes"),
    pairs.map((pair) => ({
      label: [scopeName(pair)],
      ariaPressed: pair === view.pair,
      onclick: () => showView({ scope: pair.scope }),
    })),
  );
  stage.show(step, view);
}

function go(steps) {
  select(state.shown[clamp(state.shown.indexOf(state.step) + steps, 0, state.shown.length - 1)]);
}

function goToMiss(way) {
  const beyond = (step) => step.cause && way * (step.index - state.step.index) > 0;
  select(state.shown[way > 0 ? "find" : "findLast"](beyond) ?? state.step);
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  j: () => go(1),
  k: () => go(-1),
  pagedown: () => go(10),
  pageup: () => go(-10),
  home: () => go(-Infinity),
  end: () => go(Infinity),
  n: () => goToMiss(1),
  p: () => goToMiss(-1),
  m: () => applyFilters(state.filter === "Misses" ? "All" : "Misses"),
  w: () => showView({ scope: state.scope === "detail" ? "display" : "detail" }),
  h: () => stage.toggleMarks(),
  "+": () => stage.magnify(1),
  "=": () => stage.magnify(1),
  "-": () => stage.magnify(-1),
  "/": () => $("search").focus(),
  "?": () => $("help").showModal(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("help").open) return;
  if (target.matches("input, select")) {
    if (key === "Escape" || (key === "Enter" && target === $("search"))) $("list").focus();
    return;
  }
  const [arrow, action] = [ARROWS[key], KEYS[key.toLowerCase()]];
  if (arrow && event.shiftKey) stage.nudge(...arrow);
  else if (arrow) go(arrow[0] + arrow[1]);
  else if (action) action();
  else if (/^[1-9]$/.test(key)) $("tabs").children[key - 1]?.click();
  else return;
  event.preventDefault();
});

function fillMenu(menu, all, options) {
  menu.append(new Option(all, ""), ...options.map(([words, value]) => new Option(words, value)));
  menu.hidden = options.length < 2;
  menu.onchange = () => applyFilters();
}

function linked() {
  return trace.steps.find((step) => location.hash === `#${step.run + 1}.${step.step}`);
}

function start() {
  const causes = new Map();
  for (const { cause } of trace.steps.filter(FILTERS.Misses)) {
    causes.set(cause.title, (causes.get(cause.title) ?? 0) + 1);
  }
  const commonest = [...causes].sort((a, b) => b[1] - a[1]);
  fillMenu($("causes"), "Any cause", commonest.map(([title, n]) => [`${title} (${n})`, title]));
  const runs = trace.runs.map((run, index) => [run.name, index]);
  fillMenu($("runs"), `All ${count(runs.length, "run")}`, runs);

  $("warnings").hidden = !trace.warnings.length;
  const [summary, items] = $("warnings").children;
  summary.append(`Part of this trace is missing: ${count(trace.warnings.length, "note")}`);
  for (const warning of trace.warnings) items.append(make("li", "", warning));

  $("search").oninput = () => applyFilters();
  $("help-button").onclick = KEYS["?"];
  $("timeline").onclick = (event) => (select(underTimeline(event)), peek(null));
  $("timeline").onpointermove = (event) => peek(underTimeline(event), event.clientX);
  $("timeline").onpointerleave = () => peek(null);
  $("strip").addEventListener("wheel", (event) => ($("strip").scrollLeft += event.deltaY), {
    passive: true,
  });
  new ResizeObserver(drawTimeline).observe($("timeline"));
  matchMedia("(prefers-color-scheme: dark)").onchange = drawTimeline;
  addEventListener("hashchange", () => {
    state.step = linked() ?? state.step;
    applyFilters();
  });

  state.step = linked() ?? trace.steps.find(FILTERS.Misses);
  applyFilters();
}

start();
