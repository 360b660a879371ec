// Starts the review.
import { findAll } from "../shell/dom.js";
import { startFilter } from "../shell/filter.js";
import { drawLazily, drawNow } from "../shell/lazy.js";
import { startLinks } from "../shell/links.js";
import { startPage } from "../shell/shell.js";
import { Figure } from "./figure.js";
import { Inspector } from "./inspect.js";
import { podPassesFilter } from "./lanes.js";
import { loadChart } from "./model.js";
import { startOverview } from "./overview.js";
import { definePatterns } from "./sheet.js";

/** @type {Map<HTMLElement, Inspector>} */
const inspectors = new Map();

/** @param {HTMLElement} element */
function inspectorOf(element) {
  const inspector = inspectors.get(element) ?? new Inspector(new Figure(element));
  inspectors.set(element, inspector);
  return inspector;
}

/**
 * @param {HTMLElement} target
 * @param {number} at
 * @param {boolean} keepsZoom
 */
function showLinkedMoment(target, at, keepsZoom) {
  const [element] = findAll(".chart", target);
  if (element) drawNow(element);
  target.scrollIntoView();
  if (!element?.firstChild) return;
  const inspector = inspectorOf(element);
  const { figure } = inspector;
  if (!keepsZoom || !figure.isZoomRecalled) figure.bringIntoView(at);
  figure.pin(at);
  figure.svg.focus({ preventScroll: true });
  inspector.enter();
  inspector.scrollToRow();
}

/** @param {HTMLElement} group */
function hasMatchingPod(group) {
  return findAll(".chart", group)
    .flatMap((element) => loadChart(element.dataset.chart ?? "").groups)
    .some(({ pods }) => pods.some(podPassesFilter));
}

function startFoldButtons() {
  for (const button of findAll("button[data-folds]")) {
    button.addEventListener("click", () => {
      const isOpening = button.dataset.folds === "open";
      for (const chapter of findAll("details.chapter")) chapter.toggleAttribute("open", isOpening);
    });
  }
}

startPage(() => {
  definePatterns();
  for (const element of findAll(".chart")) {
    drawLazily(element, (width) => inspectorOf(element).figure.draw(width));
  }
  startOverview();
  startFoldButtons();
  startFilter(hasMatchingPod);
  startLinks(showLinkedMoment);
});
