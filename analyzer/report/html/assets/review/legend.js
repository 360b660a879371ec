// The key to a chart, with only the marks that it shows.
import { addHtml, addSvg } from "../shell/dom.js";
import { HEALTH } from "./health.js";
import { STAGES } from "./lanes.js";
import { drawCross, drawDiamond, drawTriangle } from "./sheet.js";

/** @typedef {(swatch: Element) => void} DrawSwatch */

const SWATCH = { width: 20, height: 12 };

/**
 * @param {number} height
 * @param {string[]} classes One rectangle is drawn for each.
 * @returns {DrawSwatch}
 */
function barSwatch(height, ...classes) {
  const box = { x: 0.5, y: (SWATCH.height - height) / 2, width: SWATCH.width - 1, height };
  return (swatch) => classes.forEach((name) => addSvg(swatch, "rect", { ...box, class: name }));
}

/**
 * @param {string} bound
 * @returns {DrawSwatch}
 */
function lineSwatch(bound) {
  return (swatch) => addSvg(swatch, "path", { d: "M0 6H20", class: `bound ${bound}` });
}

/** @type {[key: string, label: string, draw: DrawSwatch][]} */
const LEGEND = [
  ["desired", "desired replicas", lineSwatch("desired")],
  ["floor", "floor: fewest that should be ready", lineSwatch("floor")],
  ["ceiling", "ceiling: most pods that are allowed", lineSwatch("ceiling")],
  ["shortfall", "missing from the floor", barSwatch(11, "shortfall")],
  ["write", "write by a person or a pipeline", (swatch) => drawDiamond(swatch, 10, 6, false)],
  ["refused", "refused write", (swatch) => drawDiamond(swatch, 10, 6, true)],
  ["fine", HEALTH.fine.label, barSwatch(3, "fine")],
  ["waiting", HEALTH.waiting.label, barSwatch(6, "waiting")],
  ["planned", HEALTH.planned.label, barSwatch(8, "planned")],
  ["under", `${HEALTH.under.label}: too few ready pods`, barSwatch(7, "under")],
  ["zero", HEALTH.zero.label, barSwatch(12, "zero")],
  ["alarm", "other warning or error", (swatch) => drawTriangle(swatch, 10, 6)],
  ["doubt", "node silent before it was marked lost", barSwatch(11, "doubt")],
  ["pending", `pod ${STAGES.pending.label}`, barSwatch(1.5, "pending")],
  ["running", `pod ${STAGES.running.label}`, barSwatch(9, "running")],
  ["ready", `pod ${STAGES.ready.label}`, barSwatch(10, "ready")],
  ["terminating", `pod ${STAGES.terminating.label}`, barSwatch(5, "terminating")],
  ["finished", `pod ${STAGES.finished.label}`, barSwatch(1.5, "finished")],
  ["crash", "crash or kill", (swatch) => drawCross(swatch, 10, 6)],
  ["inferred", "inferred, not recorded", barSwatch(11, "ready", "inferred")],
  ["unknown", "unknown: no evidence", barSwatch(11, "unknown")],
];

/**
 * @param {Element} list
 * @param {Set<string>} keys
 */
export function drawLegend(list, keys) {
  list.replaceChildren();
  for (const [, label, draw] of LEGEND.filter(([key]) => keys.has(key))) {
    const item = addHtml(list, "li");
    draw(addSvg(item, "svg", { ...SWATCH, class: "set-0", "aria-hidden": "true" }));
    item.append(label);
  }
}
