// A time axis: moments to pixels, and the ticks along it.
import { addSvg, clamp } from "./dom.js";
import { DAY, HOUR, MINUTE, SECOND, clockText, dateText, zoneOffset } from "./time.js";

/** @typedef {{from: number, until: number}} Span */

export const AXIS_HEIGHT = 24;
const MOST_TICKS = 11;
const TICK_GAP = 12;
const TICK_STEPS = [
  ...[10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 20, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364].map((count) => count * DAY),
].sort((a, b) => a - b);

export class Axis {
  /**
   * @param {Span} span
   * @param {number} left
   * @param {number} right
   */
  constructor({ from, until }, left, right) {
    this.from = from;
    this.until = until;
    this.left = left;
    this.right = right;
    this.leastStep = 0;
  }

  /** @param {number} at */
  x(at) {
    const share = clamp((at - this.from) / (this.until - this.from), 0, 1);
    return this.left + share * (this.right - this.left);
  }

  /** @param {number} x */
  momentAt(x) {
    const share = clamp((x - this.left) / (this.right - this.left), 0, 1);
    return Math.round(this.from + share * (this.until - this.from));
  }

  /** @param {number} at */
  holds(at) {
    return at >= this.from && at <= this.until;
  }

  /**
   * @template {Span} T
   * @param {T[]} spans
   */
  visible(spans) {
    return spans.filter(({ from, until }) => until > this.from && from < this.until);
  }

  /**
   * Where a span is drawn. However short it is, it stays visible.
   * @param {Span} span
   */
  box({ from, until }, leastWidth = 1) {
    const width = Math.max(leastWidth, this.x(until) - this.x(from));
    return { x: Math.min(this.x(from), this.right - width), width };
  }

  /** The shortest at which the labels, and a date among them, have room. */
  tickStep() {
    const length = this.until - this.from;
    const least = (/** @type {number} */ step) => {
      const date = textWidth(dateText(this.from));
      const label = step < DAY ? textWidth(clockText(this.from, step)) : date;
      const room = Math.max(label, (label + date) / 2 - TICK_GAP / 2) + TICK_GAP;
      return Math.max(this.leastStep, length / MOST_TICKS, (length * room) / (this.right - this.left));
    };
    return TICK_STEPS.find((step) => step >= least(step)) ?? Math.ceil(least(DAY) / DAY) * DAY;
  }

  /** Round times in the reader's zone. */
  ticks() {
    const step = this.tickStep();
    const ticks = [];
    const first = Math.floor((this.from + zoneOffset(this.from)) / step) * step;
    for (let wall = first; wall <= this.until + zoneOffset(this.until); wall += step) {
      const at = wall - zoneOffset(wall - zoneOffset(wall));
      const label = wall % DAY === 0 ? dateText(at) : clockText(at, step);
      if (this.holds(at)) ticks.push({ x: this.x(at), label });
    }
    return ticks;
  }

  /**
   * Draws the line at `y`, and the labels below it.
   * @param {Element} parent
   * @param {number} y
   */
  draw(parent, y) {
    const group = addSvg(parent, "g", { class: "axis" });
    addSvg(group, "line", { x1: this.left, x2: this.right, y1: y, y2: y });
    for (const { x, label } of this.ticks()) {
      addSvg(group, "line", { x1: x, x2: x, y1: y, y2: y + 4 });
      const half = textWidth(label) / 2;
      const middle = clamp(x, this.left + half - 12, this.right - half + 6);
      addSvg(group, "text", { x: middle, y: y + 17, class: "middle" }, label);
    }
  }
}

/**
 * About how wide a chart's label is. Measuring it would lay the page out.
 * @param {string} text
 */
export function textWidth(text) {
  return text.length * 6.5;
}

/**
 * @param {string} text
 * @param {number} width
 */
export function shorten(text, width) {
  const length = Math.floor(width / textWidth("x"));
  return text.length <= length ? text : `${text.slice(0, Math.max(0, length - 1))}…`;
}
