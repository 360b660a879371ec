// Ready pods, stacked by revision, against desired, floor and ceiling.
import { textWidth } from "../shell/axis.js";
import { addSvg, round } from "../shell/dom.js";
import { describeHealth, silenceVerb } from "./health.js";
import { revisionLabel, runsOf, setClass, spanAt } from "./model.js";
import { bandPath, drawUnknown } from "./sheet.js";

/**
 * @import { Span } from "../shell/axis.js"
 * @import { Chart, Stretch } from "./model.js"
 * @import { Sheet } from "./sheet.js"
 * @typedef {(count: number) => number} Scale
 * @typedef {Span & {top: number, bottom: number}} Step
 */

const PLOT_HEIGHT = 150;
const LABEL_HEIGHT = 13;
const LABEL_TRIES = 15;
const BOUNDS = /** @type {const} */ (["ceiling", "desired", "floor"]);

/**
 * @param {Sheet} sheet
 * @param {Scale} y
 * @param {number} most
 */
function drawCountAxis({ svg, axis, isNarrow }, y, most) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, most / 5)));
  const step = magnitude * ([1, 2, 5].find((each) => each * magnitude * 6 > most) ?? 10);
  for (let count = 0; count <= most; count += step) {
    const level = y(count);
    addSvg(svg, "line", { x1: axis.left, x2: axis.right, y1: level, y2: level, class: "grid" });
    addSvg(svg, "text", { x: axis.left - 8, y: level + 4, class: "end" }, String(count));
  }
  const middle = y(most / 2);
  const turned = { x: -middle, y: 10, transform: "rotate(-90)", class: "strong middle" };
  addSvg(svg, "text", isNarrow ? turned : { y: middle + 4, class: "strong" }, "Ready pods");
}

/**
 * Names a band as near its middle as it is tall enough, if the name fits anywhere.
 * @param {Sheet} sheet
 * @param {Span & {parts: Step[]}} run
 * @param {(at: number) => string} nameAt
 */
function labelBand({ svg, axis }, run, nameAt) {
  const { x: left, width } = axis.box(run);
  const half = textWidth(nameAt(run.from)) / 2 + 3;
  if (width < 2 * half) return;
  const places = Array.from({ length: LABEL_TRIES }, (_, index) => {
    const x = left + half + ((width - 2 * half) * index) / (LABEL_TRIES - 1);
    const [from, until] = [axis.momentAt(x - half), axis.momentAt(x + half)];
    const under = run.parts.filter((step) => step.until > from && step.from < until);
    const top = under.reduce((lowest, step) => Math.max(lowest, step.top), 0);
    const bottom = under.reduce((highest, step) => Math.min(highest, step.bottom), Infinity);
    const comfort = Math.min(bottom - top, 4 * LABEL_HEIGHT);
    return { x, top, room: bottom - top, comfort, offCentre: Math.abs(2 * index + 1 - LABEL_TRIES) };
  });
  const [{ x, top, room }] = places.sort((a, b) => b.comfort - a.comfort || a.offCentre - b.offCentre);
  if (room < LABEL_HEIGHT || room === Infinity) return;
  const place = { x, y: top + room / 2 + 4, class: "middle strong on-top" };
  addSvg(svg, "text", place, nameAt(axis.momentAt(x)));
}

/**
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {Stretch[]} stretches
 * @param {Scale} y
 */
function drawStack(sheet, chart, stretches, y) {
  const steps = stretches.flatMap(({ from, until, layers }) =>
    layers.map(({ set, low, high }) => ({ set, from, until, top: y(high), bottom: y(low) })),
  );
  const bands = runsOf(steps.sort((a, b) => a.set - b.set), (step) => step.set);
  for (const { parts } of bands) {
    const d = bandPath(sheet.axis, parts);
    addSvg(sheet.svg, "path", { d, class: `layer ${setClass(chart, parts[0].set)}` });
  }
  for (const { parts } of runsOf(stretches, (each) => (each.inferred && each.ready ? true : null))) {
    const tops = parts.map((each) => ({ ...each, top: y(each.ready ?? 0), bottom: y(0) }));
    addSvg(sheet.svg, "path", { d: bandPath(sheet.axis, tops), class: "inferred" });
    sheet.keys.add("inferred");
  }
  for (const band of bands) {
    labelBand(sheet, band, (at) => revisionLabel(chart.groups[band.parts[0].set], at));
  }
}

/**
 * Shades the pods that are missing from the floor.
 * @param {Sheet} sheet
 * @param {Stretch[]} stretches
 * @param {Scale} y
 */
function drawShortfall(sheet, stretches, y) {
  const harmed = stretches.filter(({ health }) => health === "under" || health === "zero");
  for (const { parts } of runsOf(harmed, ({ floor }) => (floor === null ? null : true))) {
    const steps = parts.map((each) => ({ ...each, top: y(each.floor ?? 0), bottom: y(each.ready ?? 0) }));
    addSvg(sheet.svg, "path", { d: bandPath(sheet.axis, steps), class: "shortfall" });
    sheet.keys.add("shortfall");
  }
}

/**
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {number} top
 */
function drawSilences({ svg, axis }, chart, top) {
  for (const silence of axis.visible(chart.silences)) {
    const box = axis.box(silence);
    addSvg(svg, "rect", { ...box, y: top, height: PLOT_HEIGHT, class: "doubt" });
    const labels = [`${silence.node} ${silenceVerb(silence)}: harm may have begun`, `${silence.node} ${silenceVerb(silence)}`];
    const label = labels.find((each) => textWidth(each) < box.width);
    if (label) addSvg(svg, "text", { x: box.x + box.width / 2, y: top + 20, class: "middle flag halo" }, label);
  }
}

/**
 * @param {Sheet} sheet
 * @param {Stretch[]} stretches
 * @param {Scale} y
 */
function drawBounds({ svg, axis, keys, isNarrow }, stretches, y) {
  let free = -Infinity;
  for (const bound of BOUNDS) {
    const runs = runsOf(stretches, (stretch) => stretch[bound]);
    const moves = runs.map(({ from, until, parts }, index) => {
      const start = runs[index - 1]?.until === from ? "L" : "M";
      return `${start}${round(axis.x(from))} ${round(y(parts[0][bound] ?? 0))}H${round(axis.x(until))}`;
    });
    const last = runs.at(-1)?.parts[0][bound];
    if (last === undefined || last === null) continue;
    addSvg(svg, "path", { d: moves.join(""), class: `bound ${bound}` });
    keys.add(bound);
    free = Math.max(free + LABEL_HEIGHT, y(last) + 4);
    const place = { x: axis.right + 8, y: free, class: `${bound}-label` };
    if (!isNarrow) addSvg(svg, "text", place, `${bound} ${last}`);
  }
}

/**
 * @param {Chart} chart
 * @param {number} at
 */
function describeReady(chart, at) {
  const stretch = spanAt(chart.stretches, at);
  const { title, lines } = describeHealth(chart, at);
  if (!stretch) return { title, lines };
  const layers = stretch.layers.map(
    ({ set, low, high }) => `${high - low} of ${revisionLabel(chart.groups[set], at)}`,
  );
  const bounds = BOUNDS.map((bound) => `${bound} ${stretch[bound] ?? "unknown"}`).join(", ");
  return { title, lines: [...layers, bounds, ...lines] };
}

/**
 * @param {Sheet} sheet
 * @param {Chart} chart
 */
export function drawReady(sheet, chart) {
  const stretches = sheet.axis.visible(chart.stretches);
  const most = stretches.reduce(
    (high, each) => Math.max(high, each.ready ?? 0, each.desired ?? 0, each.ceiling ?? 0),
    1,
  );
  const top = sheet.y + 8;
  const y = (/** @type {number} */ count) => top + PLOT_HEIGHT * (1 - count / most);

  drawCountAxis(sheet, y, most);
  drawShortfall(sheet, stretches, y);
  drawStack(sheet, chart, stretches, y);
  for (const run of runsOf(stretches, ({ ready }) => (ready === null ? true : null))) {
    drawUnknown(sheet, run, top, PLOT_HEIGHT);
  }
  drawSilences(sheet, chart, top);
  drawBounds(sheet, stretches, y);

  const stops = chart.stretches.map((stretch) => stretch.from);
  sheet.rows.push({ key: "ready", top: sheet.y, bottom: y(0), stops, describe: (at) => describeReady(chart, at) });
  sheet.y = y(0);
}
