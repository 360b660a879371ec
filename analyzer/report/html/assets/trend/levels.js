// The chart: how many findings stood at each snapshot, stacked by severity. What a snapshot could
// not have shown has a band of its own, so that missing evidence does not look like progress.
import { AXIS_HEIGHT, Axis } from "../shell/axis.js";
import { addHtml, addSvg, find, round } from "../shell/dom.js";
import { DAY, dateText, stampText, zoneOffset } from "../shell/time.js";
import { hideTooltip, showTooltip } from "../shell/tooltip.js";

/**
 * @typedef {object} Cluster
 * @property {string} name
 * @property {number[][]} levels Each is a time; 1 if that is only a date; the errors, warnings and
 *   notes that stood; and those that were unknown.
 */

/** @typedef {{at: number, isDate: boolean, counts: number[]}} Level A count for each band. */

const BANDS = ["errors", "warnings", "notes", "unknown"];
const PLOT = { left: 44, top: 8, bottom: 216 };

/**
 * The sum over the clusters. A cluster's level holds until its next snapshot.
 * @param {Cluster[]} clusters
 * @param {boolean} withNotes
 * @returns {Level[]}
 */
export function sumLevels(clusters, withNotes) {
  const changes = clusters.flatMap(({ levels }) => {
    const counts = levels.map(([, , errors, warnings, notes, ...unknown]) => [
      errors,
      warnings,
      withNotes ? notes : 0,
      unknown[0] + unknown[1] + (withNotes ? unknown[2] : 0),
    ]);
    return levels.map(([at, isDate], index) => ({
      // A date is the same in every zone, so it is drawn at the reader's midnight.
      at: isDate ? at - zoneOffset(at - zoneOffset(at)) : at,
      isDate: Boolean(isDate),
      steps: counts[index].map((count, band) => count - (counts[index - 1]?.[band] ?? 0)),
    }));
  });
  /** @type {Map<number, Level>} */
  const sums = new Map();
  let sum = BANDS.map(() => 0);
  for (const { at, isDate, steps } of changes.sort((a, b) => a.at - b.at)) {
    sum = sum.map((count, band) => count + steps[band]);
    sums.set(at, { at, isDate, counts: sum });
  }
  return [...sums.values()];
}

/**
 * @param {Level} level
 * @param {number} bands How many of them, from the bottom.
 */
function stackHeight({ counts }, bands = BANDS.length) {
  return counts.slice(0, bands).reduce((sum, count) => sum + count, 0);
}

/**
 * Draws the grid, and returns where a count lies on it.
 * @param {Element} svg
 * @param {Axis} axis
 * @param {number} most
 */
function drawScale(svg, axis, most) {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  const step = magnitude * ([1, 2, 5].find((factor) => most <= factor * magnitude * 4) ?? 10);
  const top = Math.ceil(most / step) * step;
  const y = (/** @type {number} */ count) => PLOT.bottom - (count / top) * (PLOT.bottom - PLOT.top);
  for (let count = 0; count <= top; count += step) {
    addSvg(svg, "line", { x1: axis.left, x2: axis.right, y1: y(count), y2: y(count), class: "grid" });
    addSvg(svg, "text", { x: axis.left - 8, y: y(count) + 4, class: "end" }, String(count));
  }
  return y;
}

/** @param {Level} level */
function describeLevel(level) {
  const lines = BANDS.map((band, index) => `${band}: ${level.counts[index]}`);
  const title = `${stackHeight(level, BANDS.length - 1)} standing`;
  const when = level.isDate ? dateText(level.at) : stampText(level.at);
  return { when, title, lines: lines.filter((_, band) => level.counts[band]) };
}

/**
 * The pointer and the arrow keys choose a level.
 * @param {SVGElement} svg
 * @param {Axis} axis
 * @param {Level[]} levels
 */
function startInspecting(svg, axis, levels) {
  const cursor = addSvg(svg, "line", { y1: PLOT.top, y2: PLOT.bottom, class: "cursor", opacity: 0 });
  let chosen = levels.length - 1;
  const choose = (/** @type {number} */ index) => {
    chosen = levels[index] ? index : chosen;
    const x = axis.x(levels[chosen].at);
    const box = svg.getBoundingClientRect();
    cursor.setAttribute("transform", `translate(${x})`);
    cursor.setAttribute("opacity", "1");
    showTooltip(describeLevel(levels[chosen]), box.left + x, box.top);
  };
  svg.addEventListener("pointermove", (event) => {
    const moment = axis.momentAt(event.clientX - svg.getBoundingClientRect().left);
    choose(levels.filter(({ at }) => at <= moment).length - 1);
  });
  svg.addEventListener("focus", () => choose(chosen));
  svg.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") choose(chosen + (key === "ArrowLeft" ? -1 : 1));
  });
  for (const type of ["pointerleave", "blur"]) {
    svg.addEventListener(type, () => {
      cursor.setAttribute("opacity", "0");
      hideTooltip();
    });
  }
}

/**
 * @param {HTMLElement} element
 * @param {Level[]} levels At least one.
 * @param {number} width
 */
export function drawLevels(element, levels, width) {
  const from = levels[0].at;
  const last = levels[levels.length - 1].at;
  const usualGap = levels.length > 1 ? (last - from) / (levels.length - 1) : DAY;
  const axis = new Axis({ from, until: last + usualGap - 1 }, PLOT.left, width);
  if (levels.every(({ isDate }) => isDate)) axis.leastStep = DAY;
  element.replaceChildren();
  const svg = addSvg(element, "svg", {
    viewBox: `0 0 ${width} ${PLOT.bottom + AXIS_HEIGHT}`,
    role: "img",
    tabindex: 0,
    "aria-label": "Findings that stood at each snapshot. The arrow keys read them out.",
  });
  const y = drawScale(svg, axis, levels.reduce((most, level) => Math.max(most, stackHeight(level)), 1));

  // Each band is drawn from the ground up, the highest first.
  const keys = find(".keys", HTMLElement);
  keys.replaceChildren();
  for (let band = BANDS.length - 1; band >= 0; band--) {
    if (!levels.some(({ counts }) => counts[band])) continue;
    const steps = levels.map((level) => `H${round(axis.x(level.at))}V${round(y(stackHeight(level, band + 1)))}`);
    const d = `M${axis.left} ${PLOT.bottom}${steps.join("")}H${axis.right}V${PLOT.bottom}Z`;
    addSvg(svg, "path", { d, class: `band-${BANDS[band]}` });
    keys.prepend(addHtml(keys, "li", { class: `band-${BANDS[band]}` }, BANDS[band]));
  }
  axis.draw(svg, PLOT.bottom);
  startInspecting(svg, axis, levels);
}
