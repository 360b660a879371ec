// Making and finding elements. Text is only ever set as text, never parsed as markup.

/** @typedef {Record<string, string | number>} Attributes */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** "node-9" before "node-10". */
export const naturalOrder = new Intl.Collator("en", { numeric: true });

/**
 * @template {Element} T
 * @param {Element} parent
 * @param {T} child
 * @param {Attributes} attributes
 * @param {string} text
 */
function attach(parent, child, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) {
    child.setAttribute(name, String(typeof value === "number" ? round(value) : value));
  }
  if (text) child.textContent = text;
  return parent.appendChild(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} attributes
 */
export function addHtml(parent, tag, attributes = {}, text = "") {
  return attach(parent, document.createElement(tag), attributes, text);
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Attributes} attributes
 */
export function addSvg(parent, tag, attributes = {}, text = "") {
  return attach(parent, document.createElementNS(SVG_NAMESPACE, tag), attributes, text);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export function findAll(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * An element that the page always has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * The JSON that the program put into the page under this id.
 * @param {string} id
 * @returns {unknown}
 */
export function readData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/**
 * To a tenth of a pixel.
 * @param {number} value
 */
export function round(value) {
  return Math.round(value * 10) / 10;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
