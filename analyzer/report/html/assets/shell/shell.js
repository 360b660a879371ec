// What every page starts with.
import { startFolds } from "./folds.js";
import { startDrawing } from "./lazy.js";
import { startThemeChoice } from "./theme.js";
import { startZoneChoice } from "./time.js";
import { hideTooltip } from "./tooltip.js";

/**
 * Runs `start` once the page has been read and the bar's choices work. `data-ready` then says that
 * the page is usable.
 * @param {() => void} start
 */
export function startPage(start) {
  document.documentElement.classList.add("scripted", "loading");
  document.addEventListener("DOMContentLoaded", () => {
    document.documentElement.classList.remove("loading");
    startThemeChoice();
    startZoneChoice();
    startFolds();
    startDrawing();
    // It is fixed to the window, so it would stay behind. A chart in focus shows it again.
    addEventListener("scroll", hideTooltip, { capture: true });
    start();
    document.documentElement.dataset.ready = "";
  });
}
