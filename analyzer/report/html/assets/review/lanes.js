// The lanes: one for each ordinal or node where pods have such a place, else one for each pod, grouped
// by revision. Each stage has a shape of its own.
import { shorten, textWidth } from "../shell/axis.js";
import { addSvg, clamp } from "../shell/dom.js";
import { passesFilter } from "../shell/filter.js";
import { timeText } from "../shell/time.js";
import { revisionLabel, setClass, spanAt } from "./model.js";
import { INFERRED_NOTE, UNKNOWN_NOTE, drawCross } from "./sheet.js";

/**
 * @import { Chart, Group, Lane, Pod, StageName, Tenant } from "./model.js"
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
    lines.push(at < pod.stages[0].from ? "Not seen yet." : "Gone.");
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
 * @param {Chart} chart
 * @param {Lane} lane
 * @param {number} at
 */
function describeLane(chart, { place, pods }, at) {
  if (place === undefined) return describePod(pods[0], at);
  const lines = pods
    .filter((pod) => (pod.from <= at && at < pod.until) || pod.crashes.some((crash) => crash.at === at))
    .flatMap((pod) => {
      const { title, lines: own } = describePod(pod, at);
      return [`${title}, ${revisionLabel(chart.groups[pod.set], at)}`, ...own];
    });
  const noun = chart.placeNoun ?? "";
  return { title: `${noun[0].toUpperCase()}${noun.slice(1)} ${place}`, lines: lines.length ? lines : ["No pod is seen."] };
}

/**
 * @param {Sheet} sheet
 * @param {Element} parent
 * @param {Tenant} pod
 * @param {number} pitch
 */
function drawPod({ axis, keys, y }, parent, pod, pitch) {
  const middle = y + (pod.track + 0.5) * pitch;
  for (const stage of axis.visible(pod.stages)) {
    const height = Math.max(1.5, STAGES[stage.stage].thickness * pitch * 0.72);
    const box = { ...axis.box(stage), y: middle - height / 2, height };
    addSvg(parent, "rect", { ...box, class: stage.stage });
    keys.add(stage.stage);
    if (stage.inferred && stage.stage !== "unknown") {
      addSvg(parent, "rect", { ...box, class: "inferred" });
      keys.add("inferred");
    }
  }
  for (const { at } of pod.crashes.filter((crash) => axis.holds(crash.at))) {
    drawCross(parent, axis.x(at), middle, Math.min(3.5, pitch / 2));
    keys.add("crash");
  }
}

/**
 * Pods of one set, and nodes of one pool, differ only in how their names end.
 * @param {Lane} lane
 * @param {number} fits Characters.
 */
function laneName({ place, pods: [pod] }, fits) {
  const name = place === undefined || /^\d+$/.test(place) ? pod.name : place.replace(/\.[a-z].*/, "");
  return name.length <= fits ? name : `…${name.slice(place === undefined ? -5 : 1 - fits)}`;
}

/**
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {Lane} lane
 * @param {number} pitch
 */
function drawLane(sheet, chart, lane, pitch) {
  const { axis, y: top } = sheet;
  const element = addSvg(sheet.svg, "g", { class: "lane" });
  const pods = axis.visible(lane.pods);
  for (const pod of pods) drawPod(sheet, addSvg(element, "g", { class: setClass(chart, pod.set) }), pod, pitch);
  sheet.y += pitch * pods.reduce((tracks, pod) => Math.max(tracks, pod.track + 1), 1);
  if (lane.place !== undefined) {
    addSvg(element, "line", { x1: axis.left, x2: axis.right, y1: sheet.y, y2: sheet.y, class: "grid" });
  }
  if (pitch >= NAMED_LANE) {
    const place = { x: axis.left - 6, y: (top + sheet.y) / 2 + 3.5, class: "pod-name end" };
    addSvg(element, "text", place, laneName(lane, Math.floor((axis.left - 8) / 6.4)));
  }
  const points = lane.pods.flatMap((pod) => pod.crashes.map((crash) => crash.at));
  const stops = [...lane.pods.flatMap((pod) => pod.stages.map((stage) => stage.from)), ...points].sort((a, b) => a - b);
  sheet.rows.push({ key: lane, top, bottom: sheet.y, stops, points, describe: (at) => describeLane(chart, lane, at) });
}

/** @param {Group} group */
function groupName({ revisions }) {
  const numbers = revisions.map(({ number, culprit }) => number + (culprit ? " (did harm)" : "")).join(", then ");
  return numbers ? `revision ${numbers}` : "an unknown revision";
}

/**
 * A swatch of the group's colour, and a text to write beside it.
 * @param {Sheet} sheet
 * @param {string} colour
 * @param {number} x
 */
function addColourKey({ svg, y }, colour, x) {
  addSvg(svg, "rect", { x, y: y - 16, width: 10, height: 10, rx: 2, class: `ready ${colour}` });
  return addSvg(svg, "text", { x: x + 16, y: y - 7, class: "halo" });
}

/**
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {number} set
 */
function drawGroupTitle(sheet, chart, set) {
  const group = chart.groups[set];
  sheet.y += 24;
  const title = addColourKey(sheet, setClass(chart, set), 0);
  const text = shorten(`Pods of ${groupName(group)}`, sheet.axis.right - 16);
  addSvg(title, "tspan", { class: "strong" }, text);
  if (group.name && textWidth(text + group.name) < sheet.axis.right) addSvg(title, "tspan", { dx: 8 }, group.name);
}

/**
 * Revisions share these lanes, so their colours are listed above them.
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {Lane[]} lanes
 */
function drawPlacesTitle(sheet, chart, lanes) {
  const title = `Pods by ${chart.placeNoun}`;
  sheet.y += 24;
  addSvg(sheet.svg, "text", { y: sheet.y - 7, class: "strong halo" }, title);
  let x = textWidth(title) + 16;
  const sets = new Set(lanes.flatMap(({ pods }) => sheet.axis.visible(pods).map(({ set }) => set)));
  for (const set of [...sets].sort((a, b) => a - b)) {
    const name = groupName(chart.groups[set]);
    const width = textWidth(name) + 20;
    if (x + width > sheet.axis.right) [x, sheet.y] = [0, sheet.y + 16];
    addColourKey(sheet, setClass(chart, set), x).textContent = name;
    x += width;
  }
}

/**
 * Whether a pod in it crashed, or it ends the span shown with no ready pod.
 * @param {Sheet} sheet
 * @param {Lane} lane
 */
function isTroubled({ axis }, { place, pods }) {
  if (place === undefined) return false;
  const stages = pods.flatMap((pod) => axis.visible(pod.stages));
  const end = stages.reduce((last, { until }) => Math.max(last, until), 0);
  const endsReady = stages.some(({ stage, until }) => stage === "ready" && until === end);
  return !endsReady || pods.some(({ crashes }) => crashes.some(({ at }) => axis.holds(at)));
}

/**
 * Draws the lanes that have a pod in the span shown; where the filter names some pods, only theirs.
 * @param {Sheet} sheet
 * @param {Chart} chart
 * @param {number} limit Places in trouble are the last to be left out.
 * @returns {number} How many the limit left out.
 */
export function drawLanes(sheet, chart, limit) {
  const matches = (/** @type {Lane} */ lane) => lane.pods.some(podPassesFilter);
  const isNarrowed = chart.lanes.some(matches);
  const all = chart.lanes.filter(
    (lane) => lane === sheet.focus || (sheet.axis.visible(lane.pods).length && (!isNarrowed || matches(lane))),
  );
  const urgent = all.filter((lane) => lane === sheet.focus || isTroubled(sheet, lane));
  const kept = new Set([...new Set([...urgent, ...all])].slice(0, limit));
  const lanes = all.filter((lane) => kept.has(lane));

  const placed = lanes.filter(({ place }) => place !== undefined);
  const pitch = clamp(Math.floor(LANES_HEIGHT / all.length), placed.length ? NAMED_LANE : 6, 15);
  if (placed.length) drawPlacesTitle(sheet, chart, placed);
  let set = -1;
  for (const lane of lanes) {
    if (lane.place === undefined && lane.pods[0].set !== set) drawGroupTitle(sheet, chart, (set = lane.pods[0].set));
    drawLane(sheet, chart, lane, pitch);
  }
  return all.length - lanes.length;
}
