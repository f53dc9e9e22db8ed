"use strict";
// Whatever comes from the trace reaches the page through `make`, as text and never as markup.

const $ = (id) => document.getElementById(id);
const trace = JSON.parse($("data").textContent);
trace.runs.forEach((run) => (run.steps = new Map()));
trace.steps.forEach((step, index) => {
  Object.assign(step, { index, run: trace.runs[step.run] });
  step.run.steps.set(step.step, step);
});

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

/** Words after a square of colour, as in a legend. */
function swatch(words, tone) {
  const node = make("span", "key", words);
  node.style.setProperty("--tone", tone);
  return node;
}

const count = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const place = (area) => `${area[2]}×${area[3]} at ${at(area)}`;
const middle = (area) => area && [area[0] + area[2] / 2, area[1] + area[3] / 2];
const rounded = (n) => (typeof n === "number" ? +n.toFixed(2) : n);
const at = ([x, y]) => `${rounded(x)}, ${rounded(y)}`;
const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const clamp = (n, low, high) => Math.max(low, Math.min(n, high));
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const written = (value) =>
  typeof value === "object" ? `‹length ${value.length}›` : String(rounded(value));

/** The coordinates that the model gave, even if they were refused. */
function given(step, prefix = "") {
  const point = [step.arguments[prefix + "x"], step.arguments[prefix + "y"]];
  return point.every((n) => typeof n === "number") ? point : null;
}

const aimed = (step) => given(step) ?? given(step, "start_");
const scopeName = (pair) => (pair.scope === "detail" ? "Detail" : "Whole display");

function outcome(step) {
  if (step.cause) return "miss";
  if (step.refusal) return "refused";
  if (step.truth?.hit) return "hit";
  return ["changed", "unchanged", "uncertain"].includes(step.verdict) ? step.verdict : "look";
}

/** The arguments that tell one step from the next. */
function gist(step) {
  if (step.arguments.steps) return count(step.arguments.steps.length, "step");
  const named = "ref window label text value keys modifiers button direction state until".split(" ");
  const clicks = step.arguments.count;
  const points = ["", "start_", "end_"].map((prefix) => given(step, prefix)).filter(Boolean);
  const hidden = (value) => (typeof value === "object" ? count(value.length, "character") : value);
  const words = named.map((name) => step.arguments[name] && (name === "label" ? "by label" : hidden(step.arguments[name])));
  return [...words, clicks > 1 && `×${clicks}`, points.map(at).join(" → ")]
    .filter(Boolean)
    .join(" ");
}

/** What these runs cost the model. */
function cost(runs) {
  const total = (key, noun) => count(runs.reduce((sum, run) => sum + run[key], 0), noun);
  return `${total("actions", "action")} in ${total("turns", "turn")}, ${total("tokens", "image token")}`;
}

/** Sizes a canvas for the screen's density, and returns a context that counts in CSS pixels. */
function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingQuality = "high";
  return pen;
}

/** A scrolling row or column of equal items, of which only those in view exist. */
class Reel {
  constructor(element, { pitch, across, build }) {
    Object.assign(this, { element, pitch, across, build, items: [], built: new Map() });
    this.track = element.appendChild(make("div", "track"));
    this.scroll = across ? "scrollLeft" : "scrollTop";
    element.addEventListener("scroll", () => this.fill());
    new ResizeObserver(() => this.fill()).observe(element);
  }

  get room() {
    return this.across ? this.element.clientWidth : this.element.clientHeight;
  }

  show(items) {
    this.items = items;
    this.built.clear();
    this.track.replaceChildren();
    this.track.style[this.across ? "width" : "height"] = `${items.length * this.pitch}px`;
  }

  select(item) {
    this.selected = item;
    const start = this.items.indexOf(item) * this.pitch;
    const margin = Math.min(2 * this.pitch, (this.room - this.pitch) / 2);
    const [low, high] = [start + this.pitch + margin - this.room, start - margin];
    this.element[this.scroll] = clamp(this.element[this.scroll], low, high);
    this.fill();
  }

  fill() {
    const first = Math.max(0, Math.floor(this.element[this.scroll] / this.pitch) - 1);
    const end = Math.min(this.items.length, first + Math.ceil(this.room / this.pitch) + 3);
    for (const [index, node] of this.built) {
      if (index >= first && index < end) continue;
      node.remove();
      this.built.delete(index);
    }
    for (let index = first; index < end; index++) {
      if (!this.built.has(index)) {
        const node = this.build(this.items[index]);
        node.style[this.across ? "left" : "top"] = `${index * this.pitch}px`;
        this.track.insertBefore(node, this.built.get(index + 1) ?? null);
        this.built.set(index, node);
      }
      this.built.get(index).ariaSelected = this.items[index] === this.selected;
    }
  }
}
