// How a workload stood, as one strip. Harm is taller than health, so it shows without colour.
import { shorten, textWidth } from "../shell/axis.js";
import { addSvg } from "../shell/dom.js";
import { runsOf, spanAt } from "./model.js";
import { INFERRED_NOTE, UNKNOWN_NOTE, drawTriangle, podCount } from "./sheet.js";

/**
 * @import { Chart, Health } from "./model.js"
 * @import { Sheet } from "./sheet.js"
 */

const STRIP_GAP = 5;
const OWNER_HEIGHT = 12;
export const STRIP_HEIGHT = 18;

// Any narrower, and its outline would hide the harm that follows it.
const LEAST_DOUBT = 4;

/**
 * In the order of drawing, so that the worst stays on top however brief it was.
 * @type {Record<Health, {label: string, height: number}>}
 */
export const HEALTH = {
  fine: { label: "no harm", height: 3 },
  waiting: { label: "waiting for new pods", height: 6 },
  unknown: { label: "unknown", height: STRIP_HEIGHT },
  planned: { label: "planned gap", height: 12 },
  under: { label: "under the floor", height: 10 },
  zero: { label: "no ready pod", height: STRIP_HEIGHT },
};

/** @param {{inferred?: boolean}} silence */
export function silenceVerb({ inferred }) {
  return inferred ? "may already be down" : "is not heard from";
}

/**
 * @param {Chart} chart
 * @param {number} at
 */
export function describeHealth(chart, at) {
  const stretch = spanAt(chart.stretches, at);
  const lines = chart.alarms.filter((alarm) => alarm.at === at).map(({ rule, text }) => `${rule}: ${text}`);
  if (!stretch) return { title: "It is not yet created, or is deleted", lines };
  const { ready, health, inferred } = stretch;
  if (ready === null) return { title: "Ready pods unknown", lines: [...lines, UNKNOWN_NOTE] };
  if (inferred) lines.push(INFERRED_NOTE);
  const silence = chart.silences.find(({ from, until }) => from <= at && at < until);
  if (silence) lines.push(`Node ${silence.node} ${silenceVerb(silence)}: its pods may not be serving.`);
  if (health === "unknown") return { title: `${podCount(ready)}: unknown whether that is too few`, lines };
  const harm = health === "fine" ? "" : `: ${health === "zero" ? "outage" : HEALTH[health].label}`;
  return { title: podCount(ready) + harm, lines };
}

/**
 * @param {Pick<Sheet, "svg" | "axis" | "keys">} sheet
 * @param {Chart} chart
 * @param {number} top
 */
export function drawHealth({ svg, axis, keys }, chart, top) {
  const visible = axis.visible(chart.stretches);
  for (const [health, { label, height }] of Object.entries(HEALTH)) {
    const own = visible.filter((stretch) => stretch.health === health);
    for (const run of runsOf(own, (stretch) => Boolean(stretch.inferred))) {
      const box = { ...axis.box(run, 2), y: top + (STRIP_HEIGHT - height) / 2, height };
      addSvg(svg, "rect", { ...box, class: health });
      keys.add(health);
      if (run.parts[0].inferred && health !== "unknown") {
        addSvg(svg, "rect", { ...box, class: "inferred" });
        keys.add("inferred");
      } else if (health === "zero" && box.width > textWidth(label) + 6) {
        addSvg(svg, "text", { x: box.x + box.width / 2, y: top + 13, class: "middle on-harm" }, label);
      }
    }
  }
  for (const silence of axis.visible(chart.silences).filter((each) => axis.box(each).width > LEAST_DOUBT)) {
    addSvg(svg, "rect", { ...axis.box(silence), y: top, height: STRIP_HEIGHT, class: "doubt" });
    keys.add("doubt");
  }
  for (const { at } of chart.alarms.filter((alarm) => axis.holds(alarm.at))) {
    drawTriangle(svg, axis.x(at), top + STRIP_HEIGHT / 2);
    keys.add("alarm");
  }
}

/**
 * The strip as a row of a chart.
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {string} [owner] Whose it is, where the chart has several.
 */
export function drawHealthRow(sheet, chart, owner) {
  const top = sheet.y + STRIP_GAP + (owner ? OWNER_HEIGHT : 0);
  drawHealth(sheet, chart, top);
  const place = owner ? { x: sheet.axis.left, y: top - 3 } : { x: 0, y: top + 13 };
  addSvg(sheet.svg, "text", { ...place, class: "strong halo" }, shorten(owner ?? "Harm", sheet.axis.right - place.x));
  const points = chart.alarms.map((alarm) => alarm.at);
  const changes = runsOf(chart.stretches, (stretch) => stretch.health).map((run) => run.from);
  const stops = [...changes, ...points].sort((a, b) => a - b);
  const bottom = top + STRIP_HEIGHT + STRIP_GAP;
  const describe = (/** @type {number} */ at) => {
    const { title, lines } = describeHealth(chart, at);
    return owner ? { title: owner, lines: [title, ...lines] } : { title, lines };
  };
  sheet.rows.push({ key: chart, top: sheet.y, bottom, stops, points, describe });
  sheet.y = bottom;
}
