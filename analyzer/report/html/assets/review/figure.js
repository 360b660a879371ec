// One chart: the span that it shows, its buttons, and the drawing of its parts on one axis.
import { recall, remember, setAddressTarget } from "../shell/address.js";
import { AXIS_HEIGHT, Axis } from "../shell/axis.js";
import { addHtml, addSvg, clamp, find } from "../shell/dom.js";
import { momentTarget } from "../shell/links.js";
import { SECOND, clockText, dateText, stampText, timeText, zoneText } from "../shell/time.js";
import { drawHealthRow } from "./health.js";
import { drawLanes } from "./lanes.js";
import { drawLegend } from "./legend.js";
import { loadChart } from "./model.js";
import { drawReady } from "./ready.js";
import { drawService } from "./services.js";
import { drawWrites } from "./writes.js";

/**
 * @import { Span } from "../shell/axis.js"
 * @import { Sheet } from "./sheet.js"
 */

const NARROW_WIDTH = 640;
const SHORTEST_SPAN = 100;
const LANE_LIMIT = 120;
const TALL_CHART = 460;
const CHART_HELP =
  "Ready pods over time. Arrow keys move through moments and rows, plus and minus zoom, " +
  "0 shows everything, Enter links to the moment, and Escape clears that.";

/** @param {Span} span */
function spanText({ from, until }) {
  return `${dateText(from)} ${clockText(from)} to ${timeText(until, from)} ${zoneText(until)}`;
}

export class Figure {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.chart = loadChart(element.dataset.chart ?? "");
    this.id = element.closest("[id]")?.id ?? "";
    const [from, until] = (recall(this.id) ?? "").split("-").map(Number);
    this.isZoomRecalled = from < until;
    this.view = this.isZoomRecalled ? this.fit({ from, until }) : this.chart.focus;
    /** @type {unknown} The key of the row that the keyboard is on. */
    this.focus = null;
    this.width = 0;
    this.laneLimit = LANE_LIMIT;
    /** @type {number | null} The moment that the address links to. */
    this.pinned = null;

    const tools = addHtml(element, "div", { class: "tools" });
    addHtml(tools, "strong", { class: "print-only" }, element.closest("[data-title]")?.getAttribute("data-title") ?? "");
    this.caption = addHtml(tools, "span", { class: "shown" });
    addHtml(tools, "span", { class: "hint wide-only screen-only" }, "Drag to zoom. Click to link to a moment.");
    this.unpin = this.addButton(tools, "Clear mark", "Clear mark", () => this.pin(null));
    this.addButton(tools, "+", "Zoom in", () => this.zoomBy(0.5));
    this.widen = this.addButton(tools, "−", "Zoom out", () => this.zoomBy(2));
    this.reset = this.addButton(tools, "Show all", "Show all", () => this.show(this.chart.span));
    addSvg(element, "svg", { class: "plot", tabindex: 0, role: "application", "aria-label": CHART_HELP });
    this.svg = find(".plot", SVGSVGElement, element);
    this.more = addHtml(element, "button", { type: "button" });
    this.more.addEventListener("click", () => {
      this.laneLimit = Infinity;
      this.draw();
    });
    this.legend = addHtml(element, "ul", { class: "legend" });
    this.sheet = this.newSheet();
  }

  /**
   * @param {Element} parent
   * @param {string} text
   * @param {string} label
   * @param {() => void} act
   */
  addButton(parent, text, label, act) {
    const attributes = { type: "button", class: "screen-only", "aria-label": label };
    const button = addHtml(parent, "button", attributes, text);
    button.addEventListener("click", act);
    return button;
  }

  /** @returns {Sheet} */
  newSheet() {
    const isNarrow = this.width < NARROW_WIDTH;
    const [left, right] = isNarrow ? [48, 6] : [96, 76];
    const axis = new Axis(this.view, left, this.width - right);
    return { svg: this.svg, axis, isNarrow, y: 0, rows: [], focus: this.focus, keys: new Set() };
  }

  draw(width = this.width) {
    this.width = width;
    this.svg.replaceChildren();
    this.sheet = this.newSheet();
    const lanesLeftOut = this.drawParts();
    this.drawPin();
    this.svg.setAttribute("viewBox", `0 0 ${width} ${this.sheet.y}`);

    const { from, until } = this.chart.span;
    const isWhole = this.view.from <= from && this.view.until >= until;
    this.caption.textContent = spanText(this.view) + (isWhole ? "" : ", zoomed in");
    for (const button of [this.widen, this.reset]) button.toggleAttribute("disabled", isWhole);
    this.unpin.hidden = this.pinned === null;
    this.more.textContent = `Show ${lanesLeftOut} more lane${lanesLeftOut === 1 ? "" : "s"}`;
    this.more.hidden = lanesLeftOut === 0;
    drawLegend(this.legend, this.sheet.keys);
  }

  drawParts() {
    const { sheet, chart } = this;
    const drawAxis = () => {
      sheet.axis.draw(sheet.svg, sheet.y);
      sheet.y += AXIS_HEIGHT;
    };
    const finishWrites = drawWrites(sheet, chart.writes, this.width);
    if (chart.stretches.length) {
      drawReady(sheet, chart);
      drawHealthRow(sheet, chart);
      drawAxis();
    }
    for (const member of chart.members) drawHealthRow(sheet, loadChart(member.chart), member.title);
    for (const service of chart.services) drawService(sheet, service);
    const lanesLeftOut = drawLanes(sheet, chart, this.laneLimit);
    sheet.y += 6;
    finishWrites(sheet.y);
    // Labels go on top of the lines and fills that cross them.
    sheet.svg.append(...sheet.svg.querySelectorAll(".halo, .on-top"));
    if (sheet.y > TALL_CHART || chart.stretches.length === 0) drawAxis();
    return lanesLeftOut;
  }

  drawPin() {
    const { svg, axis, y } = this.sheet;
    if (this.pinned === null || !axis.holds(this.pinned)) return;
    const x = axis.x(this.pinned);
    addSvg(svg, "line", { x1: x, x2: x, y2: y, class: "pin" });
    const side = x > this.width / 2 ? "end" : "";
    const label = stampText(this.pinned, this.pinned % SECOND ? 1 : SECOND);
    addSvg(svg, "text", { x, y: y + 13, class: `pin-label ${side}` }, label);
    this.sheet.y += 18;
  }

  /** @param {Span} wanted It is moved or cut to lie within the evidence. */
  fit(wanted) {
    const { span } = this.chart;
    const whole = span.until - span.from;
    const length = Math.min(whole, Math.max(SHORTEST_SPAN, Math.round(wanted.until - wanted.from)));
    const from = clamp(Math.round(wanted.from), span.from, span.until - length);
    return { from, until: from + length };
  }

  /** @param {Span} wanted */
  show(wanted) {
    const { from, until } = (this.view = this.fit(wanted));
    const { focus } = this.chart;
    remember(this.id, from === focus.from && until === focus.until ? "" : `${from}-${until}`);
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {number} middle
   */
  showAround(factor, middle) {
    const half = ((this.view.until - this.view.from) * factor) / 2;
    this.show({ from: middle - half, until: middle + half });
  }

  /**
   * @param {number} factor
   * @param {number | null} around Counts only while it is in view.
   */
  zoomBy(factor, around = this.pinned) {
    const isInView = around !== null && this.sheet.axis.holds(around);
    this.showAround(factor, isInView ? around : (this.view.from + this.view.until) / 2);
  }

  /** @param {number} at */
  bringIntoView(at) {
    if (!this.sheet.axis.holds(at)) this.showAround(1, at);
  }

  /**
   * Marks a moment, and makes the page's address a link to it.
   * @param {number | null} at Null clears the mark.
   */
  pin(at) {
    this.pinned = at;
    setAddressTarget(at === null ? this.id : momentTarget(this.id, at));
    this.draw();
  }
}
