// A lane for each pod, grouped by ReplicaSet. Each stage has a shape of its own.
import { shorten, textWidth } from "../shell/axis.js";
import { addSvg, clamp } from "../shell/dom.js";
import { passesFilter } from "../shell/filter.js";
import { timeText } from "../shell/time.js";
import { setClass, spanAt } from "./model.js";
import { INFERRED_NOTE, UNKNOWN_NOTE, drawCross } from "./sheet.js";

/**
 * @import { Chart, Pod, ReplicaSet, StageName } from "./model.js"
 * @import { Sheet } from "./sheet.js"
 */

const LANES_HEIGHT = 380;
const NAMED_LANE = 12;

/** @type {Record<StageName, {label: string, thickness: number}>} */
export const STAGES = {
  pending: { label: "pending", thickness: 0.15 },
  running: { label: "running, not ready", thickness: 0.9 },
  ready: { label: "ready", thickness: 1 },
  terminating: { label: "terminating", thickness: 0.5 },
  finished: { label: "finished", thickness: 0.15 },
  unknown: { label: "unknown", thickness: 1 },
};

/** @param {Pod} pod */
export function podPassesFilter(pod) {
  return passesFilter(`${pod.name} ${pod.node ?? ""}`);
}

/**
 * @param {Pod} pod
 * @param {number} at
 */
function describePod(pod, at) {
  const lines = pod.crashes.filter((crash) => crash.at === at).map((crash) => crash.text);
  const stage = spanAt(pod.stages, at);
  if (!stage) {
    lines.push(at < pod.stages[0].from ? "Not seen yet." : "Gone from this ReplicaSet.");
  } else if (stage.stage === "unknown") {
    lines.push(UNKNOWN_NOTE);
  } else {
    const trouble = stage.trouble ? ` (${stage.trouble})` : "";
    lines.push(`${STAGES[stage.stage].label}${trouble} from ${timeText(stage.from, at)}`);
    if (stage.inferred) lines.push(INFERRED_NOTE);
  }
  if (pod.node) lines.push(`on node ${pod.node}`);
  return { title: `Pod ${pod.name}`, lines };
}

/**
 * @param {Sheet} sheet
 * @param {Element} group
 * @param {Pod} pod
 * @param {number} pitch
 */
function drawLane(sheet, group, pod, pitch) {
  const { axis, keys } = sheet;
  const lane = addSvg(group, "g", { class: "lane" });
  const middle = sheet.y + pitch / 2;
  for (const stage of axis.visible(pod.stages)) {
    const height = Math.max(1.5, STAGES[stage.stage].thickness * pitch * 0.72);
    const box = { ...axis.box(stage), y: middle - height / 2, height };
    addSvg(lane, "rect", { ...box, class: stage.stage });
    keys.add(stage.stage);
    if (stage.inferred && stage.stage !== "unknown") {
      addSvg(lane, "rect", { ...box, class: "inferred" });
      keys.add("inferred");
    }
  }
  const points = pod.crashes.map((crash) => crash.at);
  for (const at of points.filter((each) => axis.holds(each))) {
    drawCross(lane, axis.x(at), middle, Math.min(3.5, pitch / 2));
    keys.add("crash");
  }
  if (pitch >= NAMED_LANE) {
    // Pods of one set differ only in how their names end.
    const fits = Math.floor((axis.left - 8) / 7);
    const name = pod.name.length <= fits ? pod.name : `…${pod.name.slice(-5)}`;
    addSvg(lane, "text", { x: axis.left - 6, y: middle + 3.5, class: "pod-name end" }, name);
  }
  const stops = [...pod.stages.map((stage) => stage.from), ...points].sort((a, b) => a - b);
  const describe = (/** @type {number} */ at) => describePod(pod, at);
  sheet.rows.push({ key: pod, top: sheet.y, bottom: sheet.y + pitch, stops, points, describe });
  sheet.y += pitch;
}

/**
 * @param {Sheet} sheet
 * @param {Element} group
 * @param {ReplicaSet} replicaSet
 */
function drawSetTitle(sheet, group, { name, revisions }) {
  const numbers = revisions.map(({ number, culprit }) => number + (culprit ? " (did harm)" : "")).join(", then ");
  const heading = numbers ? `Pods of revision ${numbers}` : "Pods of an unknown revision";
  sheet.y += 24;
  addSvg(group, "rect", { y: sheet.y - 16, width: 10, height: 10, rx: 2, class: "ready" });
  const title = addSvg(group, "text", { x: 16, y: sheet.y - 7, class: "halo" });
  const text = shorten(heading, sheet.axis.right - 16);
  addSvg(title, "tspan", { class: "strong" }, text);
  const setName = `ReplicaSet ${name}`;
  if (name && textWidth(text + setName) < sheet.axis.right) addSvg(title, "tspan", { dx: 8 }, setName);
}

/**
 * Draws the pods that exist in the span shown; where the filter names some of them, only those.
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {number} limit
 * @returns {number} How many the limit left out.
 */
export function drawLanes(sheet, chart, limit) {
  const isNarrowed = chart.replicaSets.some(({ pods }) => pods.some(podPassesFilter));
  const isDrawn = (/** @type {Pod} */ pod) =>
    pod === sheet.focus || (sheet.axis.visible(pod.stages).length && (!isNarrowed || podPassesFilter(pod)));
  const podsBySet = chart.replicaSets.map(({ pods }) => pods.filter(isDrawn));
  const total = podsBySet.reduce((sum, pods) => sum + pods.length, 0);
  const pitch = clamp(Math.floor(LANES_HEIGHT / total), 6, 15);
  let room = limit;
  podsBySet.forEach((pods, set) => {
    if (pods.length === 0 || room <= 0) return;
    const group = addSvg(sheet.svg, "g", { class: setClass(chart, set) });
    drawSetTitle(sheet, group, chart.replicaSets[set]);
    for (const pod of pods.slice(0, room)) drawLane(sheet, group, pod, pitch);
    room -= pods.length;
  });
  return Math.max(0, total - limit);
}
