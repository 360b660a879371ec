// Links within the page: `#ID` to an element, and `#ID@TIME` to a moment in it.
import { addressTarget, recall, takeNewAddress } from "./address.js";
import { findAll } from "./dom.js";
import { clearFilter } from "./filter.js";

/** @typedef {(target: HTMLElement, at: number, keepsZoom: boolean) => void} MomentHandler */

/**
 * @param {string} id
 * @param {number} at
 */
export function momentTarget(id, at) {
  return `${id}@${new Date(at).toISOString()}`;
}

/** @param {HTMLElement} target */
function reveal(target) {
  if (target.closest("[hidden]")) clearFilter();
  let fold = target.closest("details");
  for (; fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  for (const own of findAll(":scope > details", target)) own.setAttribute("open", "");
}

/**
 * @param {MomentHandler} showMoment
 * @param {boolean} isOpening The view that the address holds then outranks its target.
 */
function followLink(showMoment, isOpening = false) {
  const [id, time] = addressTarget().replace("%40", "@").split("@");
  const target = id ? document.getElementById(id) : null;
  if (!target || (isOpening && target.closest("[hidden]"))) return;
  if (!isOpening || recall("folds") === null) reveal(target);
  const at = Date.parse(time?.replaceAll("%3A", ":"));
  if (Number.isNaN(at)) target.scrollIntoView();
  else showMoment(target, at, isOpening);
}

/** @param {MomentHandler} showMoment */
export function startLinks(showMoment = (target) => target.scrollIntoView()) {
  addEventListener("hashchange", () => {
    takeNewAddress();
    followLink(showMoment);
  });
  // A link to where the address already points changes no hash.
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (link?.hash === location.hash) followLink(showMoment);
  });
  followLink(showMoment, true);
}
