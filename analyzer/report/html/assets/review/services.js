// A Service's ready pods.
import { shorten } from "../shell/axis.js";
import { addSvg } from "../shell/dom.js";
import { runsOf, spanAt } from "./model.js";
import { UNKNOWN_NOTE, bandPath, drawUnknown, podCount } from "./sheet.js";

/**
 * @import { Service } from "./model.js"
 * @import { Sheet } from "./sheet.js"
 */

const SERVICE_HEIGHT = 28;

/**
 * @param {Service} service
 * @param {number} at
 */
function describeService({ name, samples }, at) {
  const ready = spanAt(samples, at)?.ready;
  const title = `Service ${name}`;
  if (ready === undefined) return { title, lines: ["It does not exist."] };
  return { title, lines: [ready === null ? UNKNOWN_NOTE : `${podCount(ready)} behind it`] };
}

/**
 * @param {Sheet} sheet
 * @param {Service} service
 */
export function drawService(sheet, service) {
  const { svg, axis } = sheet;
  const samples = axis.visible(service.samples);
  const most = samples.reduce((high, { ready }) => Math.max(high, ready ?? 0), 1);
  const top = sheet.y + 22;
  const bottom = top + SERVICE_HEIGHT;
  const title = addSvg(svg, "text", { y: top - 7, class: "halo" });
  addSvg(title, "tspan", { class: "strong" }, shorten(`Service ${service.name}`, axis.right - 80));
  addSvg(title, "tspan", { dx: 8 }, "ready pods");
  addSvg(svg, "text", { x: axis.left - 8, y: top + 8, class: "end" }, String(most));
  addSvg(svg, "text", { x: axis.left - 8, y: bottom + 1, class: "end" }, "0");
  addSvg(svg, "line", { x1: axis.left, x2: axis.right, y1: bottom, y2: bottom, class: "grid" });

  for (const run of runsOf(samples, ({ ready }) => ready === null)) {
    if (run.parts[0].ready === null) {
      drawUnknown(sheet, run, top, SERVICE_HEIGHT);
      continue;
    }
    const steps = run.parts.map((sample) => {
      return { ...sample, bottom, top: bottom - (SERVICE_HEIGHT * (sample.ready ?? 0)) / most };
    });
    addSvg(svg, "path", { d: bandPath(axis, steps), class: "service" });
  }

  const stops = service.samples.map((sample) => sample.from);
  sheet.rows.push({ key: service, top: sheet.y, bottom, stops, describe: (at) => describeService(service, at) });
  sheet.y = bottom + 4;
}
