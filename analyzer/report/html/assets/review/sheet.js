// The surface that the parts of a chart draw on, one below the other, and the marks they share.
import { textWidth } from "../shell/axis.js";
import { addSvg, round } from "../shell/dom.js";

/**
 * @import { Axis, Span } from "../shell/axis.js"
 *
 * @typedef {object} Row A band that the pointer or the keyboard can inspect.
 * @property {unknown} key The same in every drawing.
 * @property {number} top
 * @property {number} bottom
 * @property {number[]} stops The moments at which something changes, rising.
 * @property {(at: number) => {title: string, lines: string[]}} describe
 * @property {number[]} [points] Moments so brief that the pointer snaps to them.
 *
 * @typedef {object} Sheet
 * @property {SVGElement} svg
 * @property {Axis} axis
 * @property {boolean} isNarrow
 * @property {number} y Where the next part begins.
 * @property {Row[]} rows
 * @property {unknown} focus The key of the row that the keyboard is on, which is drawn even if empty.
 * @property {Set<string>} keys The kinds of mark that were drawn, for the legend.
 */

const SNAP_DISTANCE = 8;

export const INFERRED_NOTE = "Inferred from events, timestamps or counters.";
export const UNKNOWN_NOTE = "The evidence does not cover this time.";

/** The fills of unknown and inferred stretches, which all charts refer to. */
export function definePatterns() {
  const defs = addSvg(addSvg(document.body, "svg", { class: "patterns", "aria-hidden": "true" }), "defs");
  const tile = { width: 6, height: 6, patternUnits: "userSpaceOnUse" };
  const hatch = addSvg(defs, "pattern", { id: "hatch", ...tile, patternTransform: "rotate(45)" });
  addSvg(hatch, "rect", { width: 6, height: 6, class: "hatch-ground" });
  addSvg(hatch, "rect", { width: 1.3, height: 6, class: "hatch-line" });
  const dots = addSvg(defs, "pattern", { id: "dots", ...tile });
  addSvg(dots, "rect", { width: 6, height: 6, class: "dots-ground" });
  addSvg(dots, "circle", { cx: 1.5, cy: 1.5, r: 1.1, class: "dot" });
  addSvg(dots, "circle", { cx: 4.5, cy: 4.5, r: 1.1, class: "dot" });
}

/**
 * The outline of a band whose edges move in steps.
 * @param {Axis} axis
 * @param {(Span & {top: number, bottom: number})[]} steps
 */
export function bandPath(axis, steps) {
  const x = (/** @type {number} */ at) => round(axis.x(at));
  const forth = steps.map(({ until, top }) => `V${round(top)}H${x(until)}`);
  const back = steps.map(({ from, bottom }) => `V${round(bottom)}H${x(from)}`).reverse();
  return `M${x(steps[0].from)} ${round(steps[0].bottom)}${forth.join("")}${back.join("")}Z`;
}

/**
 * @param {Sheet} sheet
 * @param {Span} span
 * @param {number} y
 * @param {number} height
 */
export function drawUnknown(sheet, span, y, height) {
  const box = sheet.axis.box(span, 2);
  addSvg(sheet.svg, "rect", { ...box, y, height, class: "unknown" });
  sheet.keys.add("unknown");
  if (height > 20 && box.width > textWidth("unknown") + 8) {
    const place = { x: box.x + box.width / 2, y: y + height / 2 + 4 };
    addSvg(sheet.svg, "text", { ...place, class: "middle halo" }, "unknown");
  }
}

/**
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 */
export function drawCross(parent, x, y, arm = 3.5) {
  const side = 2 * arm;
  const d = `M${round(x - arm)} ${round(y - arm)}l${side} ${side}m0 ${-side}l${-side} ${side}`;
  addSvg(parent, "path", { d, class: "crash-halo" });
  addSvg(parent, "path", { d, class: "crash" });
}

/**
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 * @param {boolean} isRefused
 */
export function drawDiamond(parent, x, y, isRefused) {
  const d = `M${round(x)} ${y - 5}l5 5l-5 5l-5 -5Z`;
  addSvg(parent, "path", { d, class: isRefused ? "write refused" : "write" });
}

/**
 * @param {Element} parent
 * @param {number} x
 * @param {number} y
 */
export function drawTriangle(parent, x, y) {
  addSvg(parent, "path", { d: `M${round(x)} ${y - 6}l6 11h-12Z`, class: "alarm" });
}

/**
 * The moment at `x`, or that of a point which is drawn close to it.
 * @param {Axis} axis
 * @param {number} x
 * @param {number[]} points
 */
export function snapMoment(axis, x, points) {
  const distance = (/** @type {number} */ at) => Math.abs(axis.x(at) - x);
  const near = points.filter((at) => axis.holds(at) && distance(at) < SNAP_DISTANCE);
  // The end of the axis is the end of the last span, and so no longer in it.
  return near.sort((a, b) => distance(a) - distance(b))[0] ?? Math.min(axis.momentAt(x), axis.until - 1);
}

/** @param {number} count */
export function podCount(count) {
  return `${count} ready pod${count === 1 ? "" : "s"}`;
}
