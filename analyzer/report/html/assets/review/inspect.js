// Inspecting and zooming a chart, with the pointer or the keyboard.
import { addSvg, clamp } from "../shell/dom.js";
import { stampText } from "../shell/time.js";
import { hideTooltip, showTooltip } from "../shell/tooltip.js";
import { snapMoment } from "./sheet.js";

/** @import { Figure } from "./figure.js" */

const LEAST_DRAG = 6;

export class Inspector {
  /** @param {Figure} figure */
  constructor(figure) {
    this.figure = figure;
    /** @type {unknown} The key of the current row. */
    this.rowKey = null;
    this.at = figure.view.from;
    /** @type {number | null} Where a drag began. */
    this.dragStart = null;
    /** @type {Element | null} */
    this.overlay = null;
    /** @type {PointerEvent | null} Where the mouse last was, while it is over the chart. */
    this.mouse = null;

    const { svg } = figure;
    svg.addEventListener("pointerdown", (event) => this.press(event));
    svg.addEventListener("pointermove", (event) => this.move(event));
    svg.addEventListener("pointerup", (event) => this.release(event));
    svg.addEventListener("pointercancel", () => this.leave());
    svg.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && this.leave());
    svg.addEventListener("dblclick", () => figure.show(figure.chart.span));
    svg.addEventListener("focus", () => svg.matches(":focus-visible") && this.enter());
    svg.addEventListener("blur", () => this.leave());
    svg.addEventListener("keydown", (event) => this.key(event));
    addEventListener("scroll", () => this.followScroll());
  }

  /** Scrolling hides the tooltip, and moves another row under a mouse that rests. */
  followScroll() {
    if (this.figure.focus !== null) this.describe();
    else if (this.mouse && this.figure.svg.matches(":hover")) this.move(this.mouse);
  }

  /** Rows come and go with the zoom, so the current one is found again by its key. */
  rowIndex() {
    return Math.max(0, this.figure.sheet.rows.findIndex((row) => row.key === this.rowKey));
  }

  /** @param {number} index */
  chooseRow(index) {
    const { rows } = this.figure.sheet;
    const row = rows[clamp(index, 0, rows.length - 1)];
    this.rowKey = row.key;
    return row;
  }

  /** @param {PointerEvent} event */
  placeOf({ clientX, clientY }) {
    const box = this.figure.svg.getBoundingClientRect();
    const scale = this.figure.width / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  newOverlay() {
    this.overlay?.remove();
    this.overlay = addSvg(this.figure.svg, "g", { class: "overlay" });
    return this.overlay;
  }

  leave() {
    this.dragStart = null;
    this.mouse = null;
    this.figure.focus = null;
    this.overlay?.remove();
    hideTooltip();
  }

  /** Shows the details of the current row at the current moment. */
  describe() {
    const { svg, axis, y: height } = this.figure.sheet;
    const { top, bottom, describe } = this.chooseRow(this.rowIndex());
    const x = axis.x(this.at);
    const overlay = this.newOverlay();
    const band = { x: axis.left, width: axis.right - axis.left, y: top, height: bottom - top };
    addSvg(overlay, "rect", { ...band, class: "current-row" });
    addSvg(overlay, "line", { x1: x, x2: x, y2: height, class: "cursor" });
    const box = svg.getBoundingClientRect();
    const tip = { when: stampText(this.at, 1), ...describe(this.at) };
    if (box.bottom > 0 && box.top < innerHeight) showTooltip(tip, box.left + x, box.top + (top + bottom) / 2);
  }

  /** @param {{x: number, y: number}} place */
  pointAt({ x, y }) {
    const { axis, rows } = this.figure.sheet;
    const { points = [] } = this.chooseRow(rows.findLastIndex((row) => row.top <= y));
    this.at = snapMoment(axis, x, points);
    this.describe();
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.dragStart = this.placeOf(event).x;
    this.figure.svg.setPointerCapture(event.pointerId);
  }

  /**
   * The span that a drag to `x` covers, or null if it is no drag.
   * @param {number} x
   */
  draggedSpan(x) {
    if (this.dragStart === null || Math.abs(x - this.dragStart) < LEAST_DRAG) return null;
    const { axis } = this.figure.sheet;
    const ends = [axis.momentAt(this.dragStart), axis.momentAt(x)];
    return { from: Math.min(...ends), until: Math.max(...ends) };
  }

  /** @param {PointerEvent} event */
  move(event) {
    this.mouse = event.pointerType === "touch" ? null : event;
    const place = this.placeOf(event);
    const span = this.draggedSpan(place.x);
    if (!span) {
      this.pointAt(place);
      return;
    }
    const { axis, y: height } = this.figure.sheet;
    hideTooltip();
    addSvg(this.newOverlay(), "rect", { ...axis.box(span), height, class: "selection" });
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (this.dragStart === null) return;
    const place = this.placeOf(event);
    const span = this.draggedSpan(place.x);
    this.leave();
    if (span) {
      this.figure.show(span);
      return;
    }
    this.pointAt(place);
    this.figure.pin(this.at);
    this.describe();
  }

  /** The keyboard starts at the linked moment, else at the first change that is in view. */
  enter() {
    const { axis, rows } = this.figure.sheet;
    const { pinned } = this.figure;
    const isPinned = pinned !== null && axis.holds(pinned);
    // The first row may be that of the writes, which says nothing of other moments.
    this.figure.focus = this.chooseRow(isPinned && rows[0].points?.includes(pinned) === false ? 1 : 0).key;
    this.at = isPinned ? pinned : (rows[0].stops.find((at) => axis.holds(at)) ?? axis.from);
    this.describe();
  }

  /** @param {number | undefined} at */
  stepTo(at) {
    this.at = at ?? this.at;
    this.figure.bringIntoView(this.at);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { figure } = this;
    const index = this.rowIndex();
    const { stops } = this.chooseRow(index);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      ArrowLeft: () => this.stepTo(stops.findLast((at) => at < this.at)),
      ArrowRight: () => this.stepTo(stops.find((at) => at > this.at)),
      Home: () => this.stepTo(stops[0]),
      End: () => this.stepTo(stops.at(-1)),
      ArrowUp: () => this.chooseRow(index - 1),
      ArrowDown: () => this.chooseRow(index + 1),
      "+": () => figure.zoomBy(0.5, this.at),
      "=": () => figure.zoomBy(0.5, this.at),
      "-": () => figure.zoomBy(2, this.at),
      0: () => figure.show(figure.chart.span),
      Enter: () => figure.pin(this.at),
    };
    if (event.key === "Escape") {
      this.leave();
      if (figure.pinned !== null) figure.pin(null);
    }
    const act = actions[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    figure.focus = this.rowKey;
    act();
    this.describe();
    this.scrollToRow();
  }

  scrollToRow() {
    this.overlay?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
