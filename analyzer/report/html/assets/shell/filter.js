// The filter: words that must all stand in the visible text, and a choice for each facet.
//
//   .item            is hidden unless it matches
//   .group           is hidden unless it or one of its items matches. Its heading and its facets
//                    count for its items too
//   [data-heads]     is a further heading of the group that it names, and is hidden with it
//   [data-follows]   is shown while any of the groups that it names is, or its own text matches
//   [data-counts]    is hidden unless its selector finds something shown; its `.tally` counts those
import { rememberControl } from "./address.js";
import { addHtml, find, findAll } from "./dom.js";

export const FILTER_CHANGED = "filterchanged";

/** Each is a `data-` attribute, in which "|" separates several values. */
const FACETS = ["cluster", "namespace", "kind", "severity", "state"];

/** @type {string[]} */
let filterWords = [];

/** @type {HTMLSelectElement[]} */
let chosenFacets = [];

/** @param {string} text */
export function passesFilter(text) {
  const lower = text.toLowerCase();
  return filterWords.every((word) => lower.includes(word));
}

export function clearFilter() {
  for (const control of [...chosenFacets, find("#filter", HTMLInputElement)]) {
    control.value = "";
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/**
 * Without what a closed fold hides.
 * @param {Node | null | undefined} node
 * @returns {string}
 */
function visibleText(node) {
  if (!node || filterWords.length === 0) return "";
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLDetailsElement && !node.open) return visibleText(node.firstElementChild);
  return ` ${[...node.childNodes].map(visibleText).join("")} `;
}

/** @param {...HTMLElement} holders The first that has a facet decides. */
function hasChosenFacets(...holders) {
  return chosenFacets.every(({ name, value }) =>
    holders.find((holder) => name in holder.dataset)?.dataset[name]?.split("|").includes(value),
  );
}

/**
 * @param {HTMLElement} group
 * @param {HTMLElement | undefined} further Its heading elsewhere.
 * @param {(group: HTMLElement) => boolean} drawsMatch
 */
function filterGroup(group, further, drawsMatch) {
  const heading = group.querySelector(":scope > summary, :scope > header");
  const title = visibleText(heading) + visibleText(further);
  const isOpen = !(group instanceof HTMLDetailsElement) || group.open;
  const items = findAll(".item", group);
  for (const item of items) {
    item.hidden = !hasChosenFacets(item, group) || !passesFilter(title + (isOpen ? visibleText(item) : ""));
  }
  const matches = heading && hasChosenFacets(group) && (passesFilter(title) || (isOpen && drawsMatch(group)));
  group.hidden = !matches && items.every((item) => item.hidden);
  if (further) further.hidden = group.hidden;
}

function filterFollowers() {
  for (const follower of findAll("[data-follows]")) {
    const ids = (follower.dataset.follows ?? "").split(" ");
    const matches = chosenFacets.length === 0 && passesFilter(visibleText(follower));
    follower.hidden = !matches && ids.every((id) => document.getElementById(id)?.hidden !== false);
  }
  for (const counter of findAll("[data-counts]")) {
    const count = findAll(counter.dataset.counts ?? "").filter((each) => !each.hidden).length;
    counter.hidden = count === 0;
    for (const tally of findAll(":scope > .tally, :scope > * > .tally", counter)) {
      tally.textContent = `${count} ${tally.dataset.noun}${count === 1 ? "" : "s"}`;
    }
  }
}

/** It is printed too, so it says what is chosen. */
function filterStatus() {
  const words = filterWords.length ? [`“${filterWords.join(" ")}”`] : [];
  const choices = [...chosenFacets.map(({ name, value }) => `${name} ${value}`), ...words];
  if (choices.length === 0) return "";
  if (findAll(".group, [data-follows]").every((each) => each.hidden)) return "Nothing matches the filter.";
  return `Only what matches is listed: ${choices.join(", ")}.`;
}

/** @param {string} name A facet with one value leaves nothing to choose. */
function addFacetChoice(name) {
  const values = new Set(findAll(`[data-${name}]`).flatMap(({ dataset }) => dataset[name]?.split("|") ?? []));
  values.delete("");
  if (values.size < 2) return [];
  const label = name[0].toUpperCase() + name.slice(1);
  const choice = addHtml(find("#facets", HTMLElement), "select", { name, "aria-label": label, autocomplete: "off" });
  addHtml(choice, "option", { value: "" }, `Any ${name}`);
  for (const value of [...values].sort()) addHtml(choice, "option", { value }, value);
  return choice;
}

/** @param {(group: HTMLElement) => boolean} drawsMatch Whether a chart in it shows a match. */
export function startFilter(drawsMatch = () => false) {
  const box = find("#filter", HTMLInputElement);
  const facets = FACETS.flatMap(addFacetChoice);
  const apply = () => {
    filterWords = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    chosenFacets = facets.filter(({ value }) => value);
    const headings = new Map(findAll("[data-heads]").map((each) => [each.dataset.heads, each]));
    for (const group of findAll(".group")) filterGroup(group, headings.get(group.id), drawsMatch);
    filterFollowers();
    find("#filter-status", HTMLElement).textContent = filterStatus();
    document.dispatchEvent(new Event(FILTER_CHANGED));
  };
  for (const control of [box, ...facets]) control.addEventListener("input", apply);
  if ([box, ...facets].filter((control) => rememberControl(control.name, control)).length) apply();
}
