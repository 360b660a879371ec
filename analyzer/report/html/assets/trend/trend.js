// Starts the page of `batch`.
import { rememberControl } from "../shell/address.js";
import { addHtml, find, readData } from "../shell/dom.js";
import { startFilter } from "../shell/filter.js";
import { drawLazily } from "../shell/lazy.js";
import { startLinks } from "../shell/links.js";
import { startPage } from "../shell/shell.js";
import { drawLevels, sumLevels } from "./levels.js";
import { startSorting } from "./sort.js";

/** @import { Cluster } from "./levels.js" */

function startChart() {
  const clusters = /** @type {Cluster[]} */ (readData("levels")).filter(({ levels }) => levels.length);
  find("#over-time", HTMLElement).hidden = clusters.length === 0;
  if (clusters.length === 0) return;

  const chart = find("#chart", HTMLElement);
  const choice = find("#chart-cluster", HTMLSelectElement);
  const notes = find("#chart-notes", HTMLInputElement);
  for (const { name } of clusters) addHtml(choice, "option", {}, name);

  // Notes outnumber the rest, and would flatten it.
  notes.checked = sumLevels(clusters, false).every(({ counts }) => counts.every((count) => !count));
  rememberControl("chart", choice);
  rememberControl("notes", notes);
  const draw = (/** @type {number} */ width) => {
    const chosen = choice.selectedIndex ? [clusters[choice.selectedIndex - 1]] : clusters;
    find("#chart-choice", HTMLElement).textContent = `${choice.value}, ${notes.checked ? "with" : "without"} notes`;
    drawLevels(chart, sumLevels(chosen, notes.checked), width);
  };
  drawLazily(chart, draw);
  for (const control of [choice, notes]) control.addEventListener("change", () => draw(chart.clientWidth));

  // The chart follows the filter's choice of a cluster.
  const facet = document.querySelector("#facets [name=cluster]");
  if (!(facet instanceof HTMLSelectElement)) return;
  facet.addEventListener("input", () => {
    choice.selectedIndex = 1 + clusters.findIndex(({ name }) => name === facet.value);
    for (const type of ["input", "change"]) choice.dispatchEvent(new Event(type));
  });
}

startPage(() => {
  startSorting();
  startFilter();
  startChart();
  startLinks();
});
