// Times as people read them, in the zone that the reader chose. A moment is milliseconds since 1970.
import { rememberControl } from "./address.js";
import { addHtml, find, findAll } from "./dom.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const ZONE_CHANGED = "zonechanged";

/** @typedef {(at: number) => number} Zone How far east of UTC the clocks are at a moment. */

/** @type {Zone} */
let currentZone = () => 0;

/**
 * Throws a RangeError if the browser does not know the name.
 * @param {string} name
 * @returns {Zone}
 */
function namedZone(name) {
  const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  /** @type {Map<number, number>} */
  const byMinute = new Map();
  return (at) => {
    const minute = Math.floor(at / MINUTE);
    let offset = byMinute.get(minute);
    if (offset === undefined) {
      const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
      offset = (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
      byMinute.set(minute, offset);
    }
    return offset;
  };
}

/** @param {HTMLOptionElement} option The report's own zone has an offset to fall back on. */
function zoneOfOption(option) {
  try {
    return namedZone(option.value);
  } catch {
    return () => Number(option.dataset.offset) * SECOND;
  }
}

/** @param {number} at */
export function zoneOffset(at) {
  return currentZone(at);
}

/** @param {number} at */
function wallClock(at) {
  return new Date(at + zoneOffset(at)).toISOString();
}

/** @param {number} at */
export function dateText(at) {
  return wallClock(at).slice(0, 10);
}

/**
 * @param {number} at
 * @param {number} precision The finest unit that matters.
 */
export function clockText(at, precision = SECOND) {
  return wallClock(at).slice(11, precision >= MINUTE ? 16 : precision >= SECOND ? 19 : 23);
}

/** @param {number} at */
export function zoneText(at) {
  const offset = zoneOffset(at);
  if (offset === 0) return "UTC";
  return `UTC${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/**
 * @param {number} at
 * @param {number} precision
 */
export function stampText(at, precision = SECOND) {
  return `${dateText(at)} ${clockText(at, precision)} ${zoneText(at)}`;
}

/**
 * The clock, with the date unless that is the date of `context`.
 * @param {number} at
 * @param {number} context
 */
export function timeText(at, context) {
  return `${dateText(at) === dateText(context) ? "" : `${dateText(at)} `}${clockText(at)}`;
}

/** In another zone midnight falls elsewhere, so a time may need a date that it did not have. */
function rewriteTimes() {
  const times = findAll("time").map((element) => ({ element, at: Date.parse(element.getAttribute("datetime") ?? "") }));
  for (const { element, at } of times) {
    const { dataset } = element;
    const clock = "date" in dataset ? `${dateText(at)} ${clockText(at)}` : timeText(at, times[0].at);
    element.textContent = "day" in dataset ? dateText(at) : clock + ("zone" in dataset ? ` ${zoneText(at)}` : "");
  }
}

export function startZoneChoice() {
  const choice = find("#zone", HTMLSelectElement);
  const local = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const names = new Set(["UTC", local, ...Intl.supportedValuesOf("timeZone")]);
  names.delete(choice.value);
  for (const name of names) {
    addHtml(choice, "option", { value: name }, name === local ? `${name} (local)` : name);
  }
  const isRecalled = rememberControl("zone", choice);
  currentZone = zoneOfOption(choice.selectedOptions[0]);
  if (isRecalled) rewriteTimes();
  choice.addEventListener("change", () => {
    currentZone = zoneOfOption(choice.selectedOptions[0]);
    rewriteTimes();
    document.dispatchEvent(new Event(ZONE_CHANGED));
  });
}
