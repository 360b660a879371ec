// StatefulSets and DaemonSets: their lanes, and their kinds on a page of several.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, withPage, writePage } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const log = (name) => `fixtures/workloads/${name}/audit.jsonl.gz`;

async function laneNames(page) {
  await page.locator(".lane").first().waitFor();
  return page.locator(".lane .pod-name").allTextContents();
}

test("a StatefulSet has a lane for each ordinal, which its pods share in turn", () =>
  withPage(browser, writePage("report", log("sts-clean")), { viewport: { width: 1280, height: 1200 } }, async (page) => {
    assert.match(await page.innerText(".sole h2"), /^StatefulSet sts-clean\/db$/);
    assert.deepEqual(await laneNames(page), ["db-0", "db-1", "db-2", "db-3", "db-4"]);
    const lane = page.locator(".lane").nth(2);
    const [before, now] = [await lane.locator(".set-0").first().boundingBox(), await lane.locator(".set-1").first().boundingBox()];
    assert.ok(before.x + before.width <= now.x + 2);

    await page.mouse.move(now.x + now.width / 2, now.y + now.height / 2);
    assert.match(await page.innerText("#tooltip"), /Ordinal 2\s+Pod db-2, revision 2/);
  }));

test("a DaemonSet has a lane for each node, where a surge shows as two pods at once", () =>
  withPage(browser, writePage("report", log("ds-surge")), { viewport: { width: 360, height: 1600 } }, async (page) => {
    assert.deepEqual(await laneNames(page), ["node-a", "node-b", "node-c", "node-d", "node-e"]);
    const lane = page.locator(".lane").first();
    const [old, next] = [await lane.locator(".set-0").boundingBox(), await lane.locator(".set-1").boundingBox()];
    assert.ok(next.x < old.x + old.width && next.y > old.y + old.height / 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await page.fill("#filter", "node-c");
    assert.deepEqual(await laneNames(page), ["node-c"]);
  }));

test("a page of several kinds names each, and links and filters by it", () => {
  const path = writePage("report", log("sts-clean"), log("ds-surge"));
  return withPage(browser, path, { hash: "#statefulset/sts-clean/db" }, async (page) => {
    assert.equal(await page.textContent(".chapter[open] > summary h3"), "StatefulSet sts-clean/db");
    await page.getByLabel("Kind").selectOption("DaemonSet");
    assert.deepEqual(await page.locator(".chapter:visible h3").first().allTextContents(), ["DaemonSet ds-surge/agent"]);
    assert.equal(await page.innerText("#workloads .tally"), "1 workload");
  });
});
