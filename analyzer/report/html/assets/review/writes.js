// The writes of people and pipelines: a flag above the chart, and a line down through it.
import { shorten, textWidth } from "../shell/axis.js";
import { addSvg } from "../shell/dom.js";
import { drawDiamond } from "./sheet.js";

/**
 * @import { Write } from "./model.js"
 * @import { Sheet } from "./sheet.js"
 * @typedef {{write: Write, x: number, level: number, label: string, start: number}} Flag
 */

const FLAG_LEVELS = 4;
const FLAG_HEIGHT = 17;
const FLAG_GAP = 9;
const FLAG_WIDTH = 420;

/**
 * Gives each write the lowest level at which its label is free and crosses no other's pole. Later
 * writes go first, so that earlier labels pass over them. With no room, a flag has no label.
 * @param {Sheet} sheet
 * @param {Write[]} writes
 * @param {number} width
 * @returns {Flag[]}
 */
function placeFlags({ axis }, writes, width) {
  const freeUntil = new Array(FLAG_LEVELS).fill(Infinity);
  return writes.toReversed().map((write) => {
    const x = axis.x(write.at);
    const label = shorten(write.text, Math.min(FLAG_WIDTH, Math.max(x, width - x) - FLAG_GAP));
    const length = textWidth(label) + FLAG_GAP;
    const [start, end] = x + length <= width ? [x, x + length] : [x - length, x];
    const level = freeUntil.findIndex((limit) => end + FLAG_GAP < limit);
    if (level < 0) return { write, x, level: 0, label: "", start };
    for (let below = 0; below < level; below++) freeUntil[below] = Math.min(freeUntil[below], x);
    freeUntil[level] = start;
    return { write, x, level, label, start };
  });
}

/**
 * @param {Write[]} writes
 * @param {number} at
 */
function describeWrites(writes, at) {
  const here = writes.filter((write) => write.at === at);
  if (here.length === 0) return { title: "No write is recorded at this moment", lines: [] };
  const [title, ...lines] = here.flatMap((write) => [write.text, ...write.details]);
  return { title, lines };
}

/**
 * @param {Sheet} sheet
 * @param {Write[]} allWrites
 * @param {number} width
 * @returns {(bottom: number) => void} Draws the lines, once the chart's height is known.
 */
export function drawWrites(sheet, allWrites, width) {
  const writes = allWrites.filter((write) => sheet.axis.holds(write.at));
  if (writes.length === 0 && sheet.focus !== allWrites) return () => {};
  const flags = placeFlags(sheet, writes, width);
  const top = sheet.y;
  sheet.y += (flags.reduce((most, flag) => Math.max(most, flag.level), 0) + 1) * FLAG_HEIGHT + 4;
  const base = sheet.y - 12;
  const stops = allWrites.map((write) => write.at);
  const describe = (/** @type {number} */ at) => describeWrites(allWrites, at);
  sheet.rows.push({ key: allWrites, top, bottom: sheet.y, stops, points: stops, describe });

  return (bottom) => {
    for (const { x, level } of flags) {
      const y1 = base - level * FLAG_HEIGHT;
      addSvg(sheet.svg, "line", { x1: x, x2: x, y1, y2: bottom, class: "write-line" });
    }
    for (const { write, x, level, label, start } of flags) {
      const y = base - level * FLAG_HEIGHT;
      drawDiamond(sheet.svg, x, y, Boolean(write.refused));
      sheet.keys.add(write.refused ? "refused" : "write");
      const side = start < x ? { x: x - FLAG_GAP, class: "flag halo end" } : { x: x + FLAG_GAP };
      if (label) addSvg(sheet.svg, "text", { class: "flag halo", y: y + 4, ...side }, label);
    }
  };
}
