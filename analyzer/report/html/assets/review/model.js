// What the program embeds for the charts (see chart_data.c), arranged as spans to draw.
import { naturalOrder, readData } from "../shell/dom.js";

/**
 * @import { Span } from "../shell/axis.js"
 *
 * @typedef {number | null} Count Null where the evidence does not say.
 * @typedef {{ready: Count, desired: Count, floor: Count, ceiling: Count}} Counts
 * @typedef {Span & Counts & {inferred?: boolean}} Sample
 * @typedef {"unknown" | "pending" | "running" | "ready" | "terminating" | "finished"} StageName
 * @typedef {Span & {stage: StageName, inferred?: boolean, trouble?: string}} Stage
 * @typedef {{at: number, text: string}} Crash
 * @typedef {{name: string, node: string | null, place?: string, stages: Stage[], crashes: Crash[]}} Pod
 * @typedef {{number: number, at: number, culprit?: boolean}} Revision
 * @typedef {{name: string | null, revisions: Revision[], pods: Pod[]}} Group
 * @typedef {{at: number, text: string, details: string[], refused?: boolean}} Write
 * @typedef {Span & {planned?: boolean}} Dip
 * @typedef {{name: string, samples: (Span & {ready: Count})[]}} Service
 *
 * @typedef {object} Embedded
 * @property {Span} span All that can be shown.
 * @property {Span} focus What is shown first.
 * @property {Sample[]} samples Where there is none, it is not yet created, or is deleted.
 * @property {Dip[]} dips
 * @property {Group[]} groups
 * @property {string | null} placeNoun What a pod passes on to its successor: "ordinal", "node".
 * @property {Write[]} writes
 * @property {{at: number, rule: string, text: string}[]} alarms
 * @property {(Span & {node: string, inferred?: boolean})[]} silences From a node's last sign of
 *   life to its loss.
 * @property {{title: string, chart: string}[]} members Of an incident: what it hit, and their data's ids.
 * @property {string[]} services The ids of their data.
 *
 * @typedef {{set: number, low: number, high: number}} Layer `set` is an index, or NO_SET.
 * @typedef {"fine" | "waiting" | "planned" | "under" | "zero" | "unknown"} Health
 * @typedef {Pod & Span & {set: number, track: number}} Tenant Pods that overlap have different tracks.
 * @typedef {{place: string | undefined, pods: Tenant[]}} Lane
 * @typedef {Sample & {layers: Layer[], health: Health}} Stretch
 * @typedef {Omit<Embedded, "services"> & {stretches: Stretch[], lanes: Lane[], services: Service[]}} Chart
 */

const NO_SET = -1;
const SET_COLOURS = 6;

/** @type {Map<string, Chart>} */
const loadedCharts = new Map();

/** @param {Group[]} groups */
function readinessChanges(groups) {
  const changes = groups.flatMap(({ pods }, set) =>
    pods
      .flatMap((pod) => pod.stages.filter(({ stage }) => stage === "ready"))
      .flatMap(({ from, until }) => [
        { at: from, set, by: 1 },
        { at: until, set, by: -1 },
      ]),
  );
  return changes.sort((a, b) => a.at - b.at);
}

/**
 * The sample's count is the truth. What the pods do not account for belongs to no known set.
 * @param {Map<number, number>} readyBySet
 * @param {Count} ready
 * @returns {Layer[]}
 */
function stack(readyBySet, ready) {
  if (!ready) return [];
  let top = 0;
  const layers = [...readyBySet]
    .sort(([a], [b]) => a - b)
    .map(([set, count]) => ({ set, low: top, high: (top += count) }));
  if (top > ready) return [{ set: NO_SET, low: 0, high: ready }];
  return top < ready ? [...layers, { set: NO_SET, low: top, high: ready }] : layers;
}

/**
 * @param {Sample} sample
 * @param {Dip | undefined} dip The one that it lies in.
 * @returns {Health}
 */
function healthOf({ ready, desired, floor }, dip) {
  if (ready === null) return "unknown";
  if (dip) return dip.planned ? "planned" : ready === 0 ? "zero" : "under";
  if (desired !== null && ready >= desired) return "fine";
  if (floor === null) return "unknown";
  return ready > 0 && ready >= floor ? "fine" : "waiting";
}

/**
 * The samples, cut wherever the ready pods change their set.
 * @param {Embedded} embedded
 */
function stretchesOf({ samples, dips, groups }) {
  const changes = readinessChanges(groups);
  /** @type {Map<number, number>} */
  const readyBySet = new Map();
  /** @type {Stretch[]} */
  const stretches = [];
  let next = 0;
  for (const sample of samples) {
    const health = healthOf(sample, spanAt(dips, sample.from));
    let from = sample.from;
    do {
      for (; next < changes.length && changes[next].at <= from; next++) {
        const { set, by } = changes[next];
        const count = (readyBySet.get(set) ?? 0) + by;
        if (count) readyBySet.set(set, count);
        else readyBySet.delete(set);
      }
      const until = Math.min(sample.until, changes[next]?.at ?? Infinity);
      // Within one millisecond the pods' changes have no order, so they cannot be stacked.
      const layers = until > from ? stack(readyBySet, sample.ready) : [];
      stretches.push({ ...sample, from, until, health, layers });
      from = until;
    } while (from < sample.until);
  }
  return stretches;
}

/**
 * A lane for each place, in their order, and one for each pod that has none.
 * @param {Group[]} groups
 */
function lanesOf(groups) {
  const tenants = groups.flatMap(({ pods }, set) =>
    pods.map((pod) => ({ ...pod, set, track: 0, from: pod.stages[0].from, until: pod.stages[pod.stages.length - 1].until })),
  );
  /** @type {Map<string, Lane & {ends: number[]}>} */
  const places = new Map();
  for (const pod of tenants.toSorted((a, b) => a.from - b.from)) {
    if (pod.place === undefined) continue;
    const lane = places.get(pod.place) ?? { place: pod.place, pods: [], ends: [] };
    const free = lane.ends.findIndex((end) => end <= pod.from);
    pod.track = free < 0 ? lane.ends.length : free;
    lane.ends[pod.track] = pod.until;
    lane.pods.push(pod);
    places.set(pod.place, lane);
  }
  const placed = [...places].sort(([a], [b]) => naturalOrder.compare(a, b)).map(([, lane]) => lane);
  return [...placed, ...tenants.filter(({ place }) => place === undefined).map((pod) => ({ place: undefined, pods: [pod] }))];
}

/** @param {string} id */
export function loadChart(id) {
  let chart = loadedCharts.get(id);
  if (!chart) {
    // The chart of a Service or of an incident has few of a workload's parts.
    const blank = { samples: [], dips: [], groups: [], placeNoun: null, writes: [], alarms: [], silences: [], members: [] };
    const embedded = { ...blank, .../** @type {Embedded} */ (readData(id)) };
    const services = embedded.services.map((each) => /** @type {Service} */ (readData(each)));
    chart = { ...embedded, services, stretches: stretchesOf(embedded), lanes: lanesOf(embedded.groups) };
    loadedCharts.set(id, chart);
  }
  return chart;
}

/**
 * @template {Span} T
 * @param {T[]} spans In order, with no overlap.
 * @param {number} at
 * @returns {T | undefined}
 */
export function spanAt(spans, at) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].until <= at) low = middle + 1;
    else high = middle;
  }
  return spans[low]?.from <= at ? spans[low] : undefined;
}

/**
 * Joins neighbours that have the same key, and drops those whose key is null.
 * @template {Span} T
 * @param {T[]} spans
 * @param {(span: T) => unknown} keyOf
 * @returns {(Span & {parts: T[]})[]}
 */
export function runsOf(spans, keyOf) {
  /** @type {(Span & {parts: T[]})[]} */
  const runs = [];
  for (const span of spans.filter((each) => keyOf(each) !== null)) {
    const last = runs.at(-1);
    if (last?.until === span.from && keyOf(last.parts[0]) === keyOf(span)) {
      last.until = span.until;
      last.parts.push(span);
    } else {
      runs.push({ from: span.from, until: span.until, parts: [span] });
    }
  }
  return runs;
}

/**
 * A rollback gives an old group a new number, so its name depends on the moment.
 * @param {Group | undefined} group
 * @param {number} at
 */
export function revisionLabel(group, at) {
  const revisions = group?.revisions ?? [];
  const revision = revisions.findLast((each) => each.at <= at) ?? revisions[0];
  if (!revision) return "revision unknown";
  return `revision ${revision.number}${revision.culprit ? " (did harm)" : ""}`;
}

/**
 * @param {Chart} chart
 * @param {number} set
 */
export function setClass(chart, set) {
  return chart.groups[set]?.name ? `set-${set % SET_COLOURS}` : "set-none";
}
