// The words about one step: the headline over the picture, and the panel beside it.

const badge = (tone, words = tone) => make("span", `badge ${tone}`, words);

function headline(step) {
  const { cause, truth, refusal, verdict } = step;
  const title = make(
    "h2",
    "",
    make("span", "number", `Step ${step.step}`),
    make("b", "", step.action),
    make("code", "", gist(step)),
    verdict && badge(outcome({ verdict }), verdict),
    refusal && badge("refused", `refused: ${refusal.replaceAll("_", " ")}`),
    truth && badge(truth.hit ? "hit" : "miss", truth.hit ? "truly a hit" : "truly a miss"),
    trace.runs.length > 1 && make("small", "", trace.runs[step.run].name),
  );
  const summary = step.text.split("\n")[0] || step.frames.map((frame) => frame.caption).join(" ");
  const words = cause ? [make("b", "", cause.title), " ", cause.text] : [summary];
  return [title, make("p", cause ? "cause" : "summary", ...words)];
}

function section(title, ...content) {
  const shown = content.filter(Boolean);
  return shown.length ? make("section", "", make("h2", "", title), ...shown) : "";
}

function table(rows) {
  const cells = rows
    .filter(Boolean)
    .flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
  return cells.length ? make("dl", "", ...cells) : null;
}

/** From the model's coordinates to the screen pixel, and to where the pointer really went. */
function chain(step) {
  const { aim, source } = step;
  const point = aim ? [aim.x, aim.y] : aimed(step);
  if (!point || (!aim && !step.refusal)) return null;
  const link = (name, value, note, tone = "") =>
    make("li", tone, make("span", "", name), make("code", "", value), make("small", "", note));
  const grid = step.grid === "pixels" ? "" : `, grid ${step.grid}`;
  const frame = source ? `${source.id}, ${source.span.join("×")}${grid}` : "unknown frame";
  const links = [link("Frame", at(point), frame)];
  if (!aim) return make("ol", "chain", ...links, link("Screen", "–", "refused", "broken"));
  const scale = source && source.region[2] / source.span[0];
  links.push(link("Screen", at(aim.screen), scale ? `× ${rounded(scale)}` : ""));
  if (aim.measured) {
    const off = Math.hypot(...aim.measured.map((n, axis) => n - aim.screen[axis]));
    const note = off ? `${Math.round(off)} px off` : "measured, exact";
    links.push(link("Pointer", at(aim.measured), note, off ? "broken" : ""));
  } else {
    links.push(link("Pointer", "–", "not measured", "broken"));
  }
  return make("ol", "chain", ...links);
}

function timings({ milliseconds: { total, ...parts } }) {
  if (!total) return [];
  const rest = total - Object.values(parts).reduce((sum, ms) => sum + ms, 0);
  const phases = [...Object.entries(parts), ["other", rest]].filter(([, ms]) => ms >= 0.5);
  const [bar, keys] = [make("div", "bar"), make("p", "keys")];
  phases.forEach(([name, ms], index) => {
    const tone = name === "other" ? "var(--faint)" : Object.values(INKS)[index % 4];
    Object.assign(bar.appendChild(make("span")).style, { flexGrow: ms, background: tone });
    keys.append(swatch(`${name} ${duration(ms)}`, tone));
  });
  return phases.length ? [bar, keys] : [];
}

function details(step) {
  const { change, truth, text } = step;
  const run = trace.runs[step.run];
  const percent = (share) => `${+(100 * share).toPrecision(2)}%`;
  const place = (area) => `${area[2]}×${area[3]} at ${at(area)}`;
  const pairs = (object) => Object.entries(object).map(([name, value]) => [name, written(value)]);
  const said = [text, ...step.frames.map((frame) => frame.caption)].filter(Boolean).join("\n");
  return [
    section("Aim", chain(step)),
    truth &&
      section(
        "Ground truth",
        truth.note && make("p", "said", truth.note),
        table([["result", truth.hit ? "hit" : "miss"], truth.target && ["target", place(truth.target)]]),
      ),
    section("The model was told", said && make("p", "said", said)),
    section(
      "Evidence",
      table([
        change && step.aim && ["near pointer", `${percent(change.near_share)} changed`],
        change && ["display", `${percent(change.display_share)} changed`],
        ...(change?.areas.slice(0, 3) ?? []).map((area) => ["change", place(area)]),
        step.scrolled && ["scrolled", at(step.scrolled)],
        ...step.late_effect.map((area) => ["late effect", place(area)]),
        ...step.nearby.map(({ label, area }) => ["nearby", `${label}, ${place(area)}`]),
        ...pairs(step.facts),
      ]),
    ),
    section("Arguments", table(pairs(step.arguments))),
    section(`Time · ${duration(step.milliseconds.total ?? 0)}`, ...timings(step)),
    section(
      "Run",
      table([
        ["name", run.name],
        ["step ended", new Date((run.started + step.seconds) * 1000).toLocaleString()],
      ]),
    ),
  ].filter(Boolean);
}
