// The one tooltip. Screen readers announce it, so it serves the keyboard as it does the pointer.
import { addHtml, clamp, find } from "./dom.js";

const TOOLTIP_GAP = 14;

/**
 * @typedef {object} Tip
 * @property {string} when
 * @property {string} title
 * @property {string[]} lines
 */

/**
 * @param {Tip} tip
 * @param {number} x In the window.
 * @param {number} y
 */
export function showTooltip({ when, title, lines }, x, y) {
  const tooltip = find("#tooltip", HTMLElement);
  tooltip.replaceChildren();
  addHtml(tooltip, "div", { class: "faint" }, when);
  addHtml(tooltip, "strong", {}, title);
  for (const line of lines) addHtml(tooltip, "div", {}, line);

  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = x + TOOLTIP_GAP + width < clientWidth ? x + TOOLTIP_GAP : x - TOOLTIP_GAP - width;
  const top = clamp(y + TOOLTIP_GAP, 0, clientHeight - height - TOOLTIP_GAP);
  tooltip.style.translate = `${Math.max(0, left)}px ${top}px`;
}

export function hideTooltip() {
  find("#tooltip", HTMLElement).replaceChildren();
}
