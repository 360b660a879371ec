// A Deployment's chart: what it draws, and how it is zoomed and inspected.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, scratchFile, withPage, writePage } from "./harness.js";
import { alteredLog, dumpOf, recording } from "./recordings.js";

const browser = await launchBrowser();
after(() => browser.close());

const outage = writePage("report", recording("no-probe-outage"));
const shown = (page) => page.locator(".shown").innerText();
const tooltip = (page) => page.locator("#tooltip").innerText();

function withChart(path, use, options = {}) {
  return withPage(browser, path, { viewport: { width: 1280, height: 1200 }, ...options }, async (page) => {
    await page.locator(".legend li").first().waitFor();
    await use(page);
  });
}

/** The widest mark that the selector finds in the chart. */
async function widest(page, selector) {
  const boxes = await Promise.all((await page.locator(`.plot ${selector}`).all()).map((mark) => mark.boundingBox()));
  return boxes.sort((a, b) => b.width - a.width)[0];
}

const hover = (page, box) => page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);

test("it draws revisions, bounds, writes, the Service and a lane for each pod", () =>
  withChart(outage, async (page) => {
    const text = await page.locator(".plot").textContent();
    for (const part of ["desired 3", "floor 3", "ceiling 4", "Service web", "Pods of revision 1, then 3"]) {
      assert.ok(text.includes(part), part);
    }
    assert.equal(await page.locator(".plot .write").count(), 3);
    assert.equal(await page.locator(".plot .lane .set-0").count(), 6);
    assert.equal(await page.locator(".plot .lane .set-1:has(.crash)").count(), 3);
    assert.equal(await page.locator(".plot .layer.set-none, .plot .inferred").count(), 0);
  }));

test("dragging zooms to the span dragged over, and Show all goes back", () =>
  withChart(outage, async (page) => {
    const whole = await shown(page);
    const before = await widest(page, ".zero");
    await page.mouse.move(before.x, before.y);
    await page.mouse.down();
    await page.mouse.move(before.x + before.width, before.y, { steps: 3 });
    await page.mouse.up();
    assert.match(await shown(page), /06:18:3\d to 06:18:4\d UTC, zoomed in/);
    assert.ok((await widest(page, ".zero")).width > 900);

    await page.getByRole("button", { name: "Show all" }).click();
    assert.equal(await shown(page), whole);
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.match(await shown(page), /zoomed in/);
  }));

test("a double click shows everything, though its first click redraws the mark under it", () =>
  withChart(outage, async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.match(await shown(page), /zoomed in/);
    const { x, y, width, height } = await widest(page, ".layer");
    await page.mouse.dblclick(x + width / 2, y + height - 4, { delay: 30 });
    assert.doesNotMatch(await shown(page), /zoomed in/);
  }));

test("hovering tells the counts, and what happened to a pod", () =>
  withChart(outage, async (page) => {
    await hover(page, await widest(page, ".shortfall"));
    assert.match(await tooltip(page), /0 ready pods: outage\s+ceiling 4, desired 3, floor 3/);
    await hover(page, await widest(page, ".crash"));
    assert.match(await tooltip(page), /Pod web-\S+\s+crashed, exit 1[^]*on node node-/);
    await page.mouse.move(0, 0);
    assert.equal(await tooltip(page), "");
  }));

test("the tooltip stays while the chart scrolls under a mouse that rests", () =>
  withChart(outage, async (page) => {
    await hover(page, await widest(page, ".shortfall"));
    await page.mouse.wheel(0, 5);
    assert.equal(await page.evaluate(() => scrollY), 5);
    assert.match(await tooltip(page), /0 ready pods: outage/);
  }));

test("the keyboard reaches the same details, and zooms", () =>
  withChart(outage, async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).focus();
    await page.keyboard.press("Tab");
    assert.match(await tooltip(page), /created by ci:deployer/);
    await page.keyboard.press("ArrowRight");
    assert.match(await tooltip(page), /revision 2 by ci:deployer[^]*web:4\.0\.0/);
    await page.keyboard.press("ArrowDown");
    assert.match(await tooltip(page), /3 ready pods\s+3 of revision 1/);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.match(await tooltip(page), /Service web\s+3 ready pods/);
    await page.keyboard.press("+");
    assert.match(await shown(page), /zoomed in/);
    await page.keyboard.press("0");
    assert.doesNotMatch(await shown(page), /zoomed in/);
  }));

test("a click links to the moment, and the link leads back to it", async () => {
  let hash;
  await withChart(outage, async (page) => {
    await hover(page, await widest(page, ".zero"));
    await page.mouse.down();
    await page.mouse.up();
    hash = await page.evaluate(() => location.hash);
  });
  assert.match(hash, /^#deployment\/no-probe-outage\/web@2026-12-25T06:18:3\d\.\d+Z$/);
  await withChart(outage, async (page) => assert.match(await tooltip(page), /0 ready pods: outage/), { hash });
});

test("a time in the timeline marks its moment in the chart", () =>
  withChart(outage, async (page) => {
    await page.locator(".timeline tr", { hasText: "rollback to 1" }).getByRole("link").click();
    assert.match(await page.locator(".pin-label").textContent(), /06:18:54/);
  }));

test("a gap in the log is hatched, from the counts down to the lanes", () => {
  const isLost = (line) => /"stageTimestamp":"[^"]*T06:18:([23]\d|4[0-5])/.test(line);
  const log = alteredLog("no-probe-outage", (line) => (isLost(line) ? "" : line));
  return withChart(writePage("report", log), async (page) => {
    const gap = await page.locator(".plot > .unknown").first().boundingBox();
    assert.ok(gap.width > 300);
    assert.ok((await widest(page, ".lane .unknown")).width > 300);
    await hover(page, gap);
    assert.match(await tooltip(page), /Ready pods unknown/);
    assert.match(await page.locator(".legend").innerText(), /unknown: no evidence/);
  });
});

test("the time in which a lost node was silent does not look like health", () =>
  withChart(writePage("report", recording("node-lost")), async (page) => {
    await hover(page, await widest(page, ".doubt"));
    assert.match(await tooltip(page), /3 ready pods[^]*Node node-e is not heard from/);
  }));

test("a stall is marked, though no pod is missing", () =>
  withChart(writePage("report", recording("bad-image")), async (page) => {
    await hover(page, await widest(page, ".alarm"));
    assert.match(await tooltip(page), /rollout-stalled/);
  }));

test("what is worked out from a dump and its events is marked as inferred", () => {
  return withChart(writePage("report", ...dumpOf("rolling-clean")), async (page) => {
    await hover(page, await widest(page, ".lane .inferred"));
    assert.match(await tooltip(page), /Inferred from events/);
    assert.match(await page.locator(".legend").innerText(), /inferred, not recorded/);
  });
});

test("harm ends in the chart where it does in the verdict: at the Deployment's deletion", () => {
  const deletion = {
    kind: "Event",
    apiVersion: "audit.k8s.io/v1",
    auditID: "deletion",
    stage: "ResponseComplete",
    verb: "delete",
    user: { username: "admin" },
    objectRef: { resource: "namespaces", namespace: "node-lost", name: "node-lost", apiVersion: "v1" },
    responseStatus: { code: 200 },
    stageTimestamp: "2026-12-25T06:17:40Z",
  };
  const logs = [recording("node-lost"), scratchFile("jsonl", JSON.stringify(deletion))];
  return withChart(writePage("report", ...logs), async (page) => {
    assert.match(await shown(page), /to 06:17:4\d UTC/);
  });
});

test("a window narrows the chart and what is embedded for it", () =>
  withChart(writePage("report", "--since", "06:18:20", "--until", "06:18:50", recording("no-probe-outage")), async (page) => {
    assert.equal(await shown(page), "2026-12-25 06:18:20 to 06:18:50 UTC");
    const data = JSON.parse(await page.locator("script[id^='chart/']").textContent());
    assert.equal(data.groups.flatMap((set) => set.pods).length, 3);
  }));

test("no ready pod is not health where the floor is unknown", () => {
  const hash = "#deployment/random-2/web@2026-12-25T06:20:08Z";
  return withChart(writePage("report", "fixtures/pages/unknown-floor"), async (page) => {
    assert.match(await tooltip(page), /0 ready pods: (unknown|outage)/);
    const { x } = await page.locator(".pin").boundingBox();
    for (const mark of await page.locator(".plot .fine").all()) {
      const box = await mark.boundingBox();
      assert.ok(x < box.x || x > box.x + box.width);
    }
  }, { hash });
});

test("the wait for a new workload's first pods is not health either", () =>
  withChart(outage, async (page) => {
    await hover(page, await widest(page, ".waiting"));
    assert.match(await tooltip(page), /ready pods?: waiting for new pods/);
  }));

test("a dump cannot time a lost node's silence, but doubts the minute before", () =>
  withChart(writePage("report", ...dumpOf("node-lost")), async (page) => {
    const doubt = await widest(page, ".doubt");
    assert.ok(doubt.width > 500);
    await hover(page, doubt);
    assert.match(await tooltip(page), /Node node-e (may already be down|is not heard from)/);
  }));

test("the address holds the zoom, the zone, the open folds and the mark", async () => {
  const view = async (page) => ({
    span: await shown(page),
    zone: await page.inputValue("#zone"),
    heading: await page.innerText("h1"),
    diffs: await page.locator(".diff:visible").allInnerTexts(),
    mark: await page.locator(".pin-label").textContent(),
  });
  let hash, seen;
  await withChart(outage, async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).click();
    await page.selectOption("#zone", "Asia/Tokyo");
    await page.locator(".revision", { hasText: "Revision 2" }).getByText("Template diff").click();
    await page.getByRole("link", { name: "Findings" }).click();
    await page.locator(".plot").click();
    seen = await view(page);
    hash = new URL(page.url()).hash;
  });
  assert.match(seen.span, /UTC\+09:00, zoomed in/);
  assert.equal(seen.diffs.length, 1);
  await withChart(outage, async (page) => assert.deepEqual(await view(page), seen), { hash });
});

test("zooming in ignores a mark that is out of view, and the mark can be cleared", () =>
  withChart(outage, async (page) => {
    const harm = await widest(page, ".zero");
    await page.mouse.move(harm.x, harm.y);
    await page.mouse.down();
    await page.mouse.move(harm.x + harm.width, harm.y, { steps: 3 });
    await page.mouse.up();
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.match(await shown(page), /06:18:3\d to 06:18:4\d/);

    await page.getByRole("button", { name: "Clear mark" }).click();
    await page.getByRole("button", { name: "Show all" }).click();
    assert.equal(await page.locator(".pin").count(), 0);
    assert.doesNotMatch(page.url(), /@/);
  }, { hash: "#deployment/no-probe-outage/web@2026-12-25T06:18:00Z" }));

test("the keyboard stays on its row while the zoom takes other rows away", () =>
  withChart(outage, async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).focus();
    await page.keyboard.press("Tab");
    for (let row = 0; row < 11; row++) await page.keyboard.press("ArrowDown");
    const [pod] = /Pod \S+/.exec(await tooltip(page));
    const lanes = await page.locator(".lane").count();
    for (let step = 0; step < 4; step++) await page.keyboard.press("+");
    assert.ok((await page.locator(".lane").count()) < lanes);
    assert.ok((await tooltip(page)).includes(pod));
  }));

test("a revision that led to an outage is called so, and not complete", () =>
  withChart(outage, async (page) => {
    const badges = (number) => page.locator(`[id^="revision-${number}/"] .badge`).allInnerTexts();
    assert.deepEqual(await badges(2), ["led to an outage"]);
    assert.match((await badges(1)).join(), /^complete/);
    assert.match(await page.locator(".plot").textContent(), /revision 2 \(did harm\)/);
  }));
