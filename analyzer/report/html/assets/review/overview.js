// The overview's strips: each workload's health on one axis, so that what coincided lines up.
import { AXIS_HEIGHT, Axis } from "../shell/axis.js";
import { addSvg, find, findAll, readData } from "../shell/dom.js";
import { drawLazily } from "../shell/lazy.js";
import { momentTarget } from "../shell/links.js";
import { stampText } from "../shell/time.js";
import { hideTooltip, showTooltip } from "../shell/tooltip.js";
import { STRIP_HEIGHT, describeHealth, drawHealth } from "./health.js";
import { drawLegend } from "./legend.js";
import { loadChart } from "./model.js";
import { snapMoment } from "./sheet.js";

/** @import { Span } from "../shell/axis.js" */

// The width of the strips' column in review.css.
const STRIP_SHARE = 0.36;

/**
 * @param {HTMLElement} cell
 * @param {number} width
 * @param {number} height
 */
function newStrip(cell, width, height) {
  cell.replaceChildren();
  return addSvg(cell, "svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
}

/**
 * @param {HTMLElement} cell
 * @param {Span} span
 * @param {number} width
 * @param {Set<string>} keys
 */
function drawStrip(cell, span, width, keys) {
  const chart = loadChart(cell.dataset.chart ?? "");
  const svg = newStrip(cell, width, STRIP_HEIGHT);
  const axis = new Axis(span, 0, width);
  for (const { x } of axis.ticks()) {
    addSvg(svg, "line", { x1: x, x2: x, y2: STRIP_HEIGHT, class: "grid" });
  }
  drawHealth({ svg, axis, keys }, chart, 0);

  const points = chart.alarms.map((alarm) => alarm.at);
  const momentOf = (/** @type {MouseEvent} */ event) =>
    snapMoment(axis, event.clientX - svg.getBoundingClientRect().left, points);
  svg.addEventListener("pointermove", (event) => {
    const at = momentOf(event);
    const tip = { when: stampText(at), ...describeHealth(chart, at) };
    showTooltip(tip, event.clientX, event.clientY);
  });
  svg.addEventListener("pointerleave", hideTooltip);
  svg.addEventListener("click", (event) => {
    location.hash = momentTarget(cell.closest("tr")?.dataset.heads ?? "", momentOf(event));
  });
}

export function startOverview() {
  const overview = document.getElementById("overview");
  if (!overview?.querySelector(".strip")) return;
  const span = /** @type {Span} */ (readData("overview-span"));
  const legend = find(".legend", HTMLElement, overview);
  const scale = find(".scale", HTMLElement, overview);
  /** @type {Set<string>} */
  const keys = new Set();
  const drawScale = (/** @type {number} */ width) =>
    new Axis(span, 0, width).draw(newStrip(scale, width, AXIS_HEIGHT), 1);
  drawLazily(scale, drawScale, STRIP_SHARE);
  for (const cell of findAll(".strip", overview)) {
    const draw = (/** @type {number} */ width) => {
      const known = keys.size;
      drawStrip(cell, span, width, keys);
      if (keys.size > known) drawLegend(legend, keys);
    };
    drawLazily(cell, draw, STRIP_SHARE);
  }
}
