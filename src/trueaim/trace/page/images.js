// Images lie at the end of the page as base64, and are decoded only when they are shown.

const KEPT_BITMAPS = 40;
const NOISE = 2; // As in the verdict: repainting can move a colour by this many levels.
const bitmaps = new Map();

/** Resolves to null if the image is missing or damaged. */
function bitmap(file) {
  const promise = bitmaps.get(file) ?? decode(file).catch(() => null);
  bitmaps.delete(file);
  bitmaps.set(file, promise);
  if (bitmaps.size > KEPT_BITMAPS) bitmaps.delete(bitmaps.keys().next().value);
  return promise;
}

async function decode(file) {
  if (!file) return null;
  while (document.readyState === "loading" && !$(file)?.firstChild) {
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  const text = atob($(file).firstChild.data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return createImageBitmap(new Blob([bytes], { type: "image/png" }));
}

function pixelsOf(image, x = 0, y = 0, width = image.width, height = image.height) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  pen.drawImage(image, -x, -y);
  return pen.getImageData(0, 0, width, height);
}

/** The later picture, dimmed, with each pixel that changed lit up. */
async function difference(pair) {
  const [before, after] = await Promise.all([bitmap(pair.before), bitmap(pair.after)]);
  if (!before || !after) return {};
  const old = pixelsOf(before).data;
  const result = pixelsOf(after);
  const now = result.data;
  let changed = 0;
  for (let i = 0; i < now.length; i += 4) {
    const apart = (channel) => Math.abs(now[i + channel] - old[i + channel]) > NOISE;
    if (apart(0) || apart(1) || apart(2)) {
      changed++;
      now[i] = 255;
      now[i + 1] = 64;
      now[i + 2] = 200;
    } else {
      now[i] = now[i + 1] = now[i + 2] = 18 + (now[i] + now[i + 1] + now[i + 2]) / 14;
    }
  }
  return { image: await createImageBitmap(result), changed };
}

/** The pictures of a step, in the order of their keys. One that it lacks has no `region`. */
function viewsOf(step, scope) {
  const pair = step.pairs.find((pair) => pair.scope === scope) ?? step.pairs[0];
  const plain = (file) => async () => ({ image: await bitmap(file) });
  const framed = (frame) => frame && { region: frame.region, frame, load: plain(frame.file) };
  const side = (load) => pair && { region: pair.region, pair, load };
  const returned = step.frames.map((frame, index) => ({
    key: `returned-${step.frames.length - index}`,
    name: index ? `and ${frame.kind}` : "Returned",
    ...framed(frame),
  }));
  return [
    { key: "saw", name: "Model saw", ...(step.action !== "screenshot" && framed(step.source)) },
    { key: "before", name: "Before", ...side(plain(pair?.before)) },
    { key: "after", name: "After", ...side(plain(pair?.after)) },
    { key: "difference", name: "Difference", ...side(() => difference(pair)) },
    ...(returned.length ? returned : [{ key: "returned-1", name: "Returned" }]),
  ];
}

/** The picture that says most of a step: its aim if it had one, or else its outcome. */
function usualView(step, views) {
  const first = (aimed(step) || step.cause) && (step.action !== "zoom" || step.refusal) ? ["saw"] : [];
  const keys = [...first, "returned-1", "after", "saw"];
  return keys.map((key) => views.find((view) => view.key === key && view.region)).find(Boolean);
}
