// The address remembers the folds that the reader opened or closed, by their places in the page.
import { recall, remember } from "./address.js";
import { findAll } from "./dom.js";

/**
 * "3-5,9" for 3, 4, 5 and 9.
 * @param {number[]} numbers Rising.
 */
function rangesText(numbers) {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(",");
}

export function startFolds() {
  const folds = findAll("details");
  const wereOpen = folds.map((fold) => fold.hasAttribute("open"));
  for (const [, first, last = first] of (recall("folds") ?? "").matchAll(/(\d+)(?:-(\d+))?/g)) {
    for (const fold of folds.slice(Number(first), Number(last) + 1)) fold.toggleAttribute("open");
  }

  const note = () => {
    const changed = folds.flatMap((fold, index) => (fold.hasAttribute("open") === wereOpen[index] ? [] : index));
    remember("folds", rangesText(changed));
  };
  // One call for many folds, and before anything else can read the address.
  new MutationObserver(note).observe(document.body, { subtree: true, attributeFilter: ["open"] });
}
