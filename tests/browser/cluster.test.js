// The review of many Deployments: the overview, and charts that are drawn only when they are needed.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { launchBrowser, withPage, writePage } from "./harness.js";
import { alteredLog, healthyDump, recording, twinLog } from "./recordings.js";

const browser = await launchBrowser();
after(() => browser.close());

const cluster = writePage(
  "report",
  ...["rolling-clean", "bad-image", "no-probe-outage", "drain-without-budget"].map((name) => recording(name)),
  twinLog("drain-without-budget", 1),
);
const onCluster = (options, use) => withPage(browser, cluster, options, use);
const chapter = (page, title) => page.locator(`.chapter[data-title="${title}"]`);
const drain = (page) => page.locator(".incident", { hasText: "node-c" });
const visibleTitles = (page) => page.locator(".chapter:visible > summary h3").allTextContents();

test("the overview lists the worst first, and tells one drain as one incident", () =>
  onCluster({}, async (page) => {
    assert.match(await page.locator("h1").innerText(), /^5 Deployments: 3 had an outage/);
    const titles = await page.locator(".overview tbody th").allInnerTexts();
    assert.deepEqual([titles[0], titles[3], titles.length], ["no-probe-outage/web", "bad-image/web", 4]);

    const incident = drain(page);
    assert.match(await incident.locator(".turns").innerText(), /oncall@example\.com drained Node node-c/);
    assert.deepEqual(await incident.locator(".names a").allInnerTexts(), ["drain-without-budget/web", "twin-1/web"]);
  }));

test("an incident draws its chain, and marks its changes across all that it hit", () =>
  onCluster({}, async (page) => {
    const incident = drain(page);
    const [origin, harmed] = await incident.locator(".chain li").allInnerTexts();
    assert.equal(origin, "Node node-c");
    assert.match(harmed, /^Deployment .*web$/);

    await incident.locator(".turns a").first().click();
    assert.match(await incident.locator(".pin-label").textContent(), /06:19:1\d/);
    assert.match(await incident.locator(".plot").textContent(), /oncall@example\.com drained/);
    assert.equal(await incident.locator(".plot .zero").count(), 2);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.match(await page.innerText("#tooltip"), /twin-1\/web/);
  }));

test("outages at one time line up in the overview, and a click leads to the moment", () =>
  onCluster({}, async (page) => {
    const harm = (title) => page.locator(".overview tr", { hasText: title }).locator(".zero").first();
    assert.equal((await harm("twin-1").boundingBox()).x, (await harm("drain-without").boundingBox()).x);
    await harm("twin-1").click({ force: true });
    assert.match(await chapter(page, "twin-1/web").locator(".pin-label").textContent(), /06:19:1\d/);
  }));

test("a chart is drawn when its Deployment is opened", () =>
  onCluster({}, async (page) => {
    const quiet = chapter(page, "rolling-clean/web");
    await quiet.scrollIntoViewIfNeeded();
    assert.equal(await quiet.locator(".plot").count(), 0);
    await quiet.locator("> summary").click();
    await quiet.locator(".lane").first().waitFor();

    await page.getByRole("button", { name: "Close all" }).click();
    assert.equal(await page.locator(".chapter[open]").count(), 0);
  }));

test("the filter narrows the overview and the Deployments, and a link lifts it", () =>
  onCluster({}, async (page) => {
    await page.fill("#filter", "rollout-stalled");
    assert.deepEqual(await visibleTitles(page), ["bad-image/web"]);
    assert.deepEqual(await page.locator(".overview tbody th:visible").allInnerTexts(), ["bad-image/web"]);
    assert.equal(await drain(page).isVisible(), false);

    await page.evaluate(() => (location.hash = "#deployment/rolling-clean/web"));
    await chapter(page, "rolling-clean/web").locator(".plot").waitFor();
    assert.equal((await visibleTitles(page)).length, 5);
  }));

test("a Service that no Deployment's pods stand behind has a chart of its own", () => {
  const log = alteredLog("no-probe-outage", (line) =>
    line.includes('"resource":"services"') ? line.replaceAll('"app":"web"', '"app":"other"') : line,
  );
  return withPage(browser, writePage("report", log), {}, async (page) => {
    const service = page.locator("details[id^='service/']");
    await service.locator("summary").click();
    await service.locator(".plot").hover();
    assert.match(await page.locator("#tooltip").innerText(), /Service web\s+0 ready pods/);
  });
});

test("printing draws the open charts that were never on the screen", () =>
  onCluster({ viewport: { width: 360, height: 500 } }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.ok((await page.locator(".chapter .plot").count()) < 3);
    await page.pdf();
    assert.equal(await page.locator(".chapter .plot").count(), 3);
    await page.emulateMedia({ media: "print" });
    assert.match(await chapter(page, "twin-1/web").locator(".chart").innerText(), /^twin-1\/web/);
  }));

test("free text matches only what is visible, and each facet has a control", () => {
  const inShop = alteredLog("rolling-defaults", (line) => line.replaceAll("rolling-defaults", "shop"));
  const path = writePage("report", inShop, recording("rolling-clean"), recording("no-probe-outage"));
  return withPage(browser, path, {}, async (page) => {
    await page.fill("#filter", "shop");
    assert.deepEqual(await visibleTitles(page), ["shop/web"]);
    await page.fill("#filter", "");

    await page.getByLabel("Namespace").selectOption("rolling-clean");
    assert.deepEqual(await visibleTitles(page), ["rolling-clean/web"]);
    await page.getByLabel("Namespace").selectOption("");
    await page.getByLabel("Severity").selectOption("error");
    assert.deepEqual(await visibleTitles(page), ["no-probe-outage/web"]);
    assert.deepEqual(new Set(await page.locator(".finding:visible .badge").allTextContents()), new Set(["error"]));
    await page.getByLabel("State").selectOption("no harm");
    assert.equal(await page.innerText("#filter-status"), "Nothing matches the filter.");
  });
});

test("headings and counts follow the filter", () =>
  onCluster({ hash: "#?filter=rolling-clean" }, async (page) => {
    assert.deepEqual(await page.locator(":is(#incidents, #overview) h2:visible").allInnerTexts(), []);
    assert.equal(await page.innerText("#workloads .tally"), "1 Deployment");
    await page.fill("#filter", "twin-1/web");
    assert.equal(await page.innerText("#incidents h2"), "1 incident, worst first");
  }));

for (const viewport of [{ width: 1280, height: 720 }, { width: 390, height: 800 }]) {
  test(`a link to a moment shows the name and the tooltip, ${viewport.width} wide`, () =>
    onCluster({ viewport, hash: "#deployment/bad-image/web@2026-12-25T06:17:00Z" }, async (page) => {
      const bar = await page.locator(".bar").boundingBox();
      for (const part of [chapter(page, "bad-image/web").locator("> summary"), page.locator("#tooltip:not(:empty)")]) {
        const { y, height } = await part.boundingBox();
        assert.ok(y >= Math.max(0, bar.y + bar.height) && y + height <= viewport.height, `at ${y}`);
      }
    }));
}

test("the figures and the headline of a workload stand once, and the overview's axis can be read", () =>
  onCluster({}, async (page) => {
    assert.equal(await page.locator(".figures").count(), await page.locator(".chapter .figures").count());
    assert.equal(await page.getByText("no ready pod for 11 s (").count(), 1);
    await page.locator(".scale text").first().waitFor();
    assert.ok((await page.locator(".scale text").count()) >= 4);
  }));

test("quiet workloads get a row, and one that is partly unknown is not called unharmed", () => {
  const path = writePage("report", healthyDump(10_000), recording("no-probe-outage"));
  assert.ok(statSync(path).size < 5e6);
  return withPage(browser, path, {}, async (page) => {
    assert.equal(await page.locator(".chart").count(), 1);
    assert.equal(await page.innerText("#partly-unknown h2"), "Harm is not ruled out in 10000 more Deployments");
    assert.equal(await page.locator("#quiet").count(), 0);
    await page.fill("#filter", "app-9999");
    assert.equal(await page.innerText("#partly-unknown h2"), "Harm is not ruled out in 1 more Deployment");
    assert.match(await page.innerText(".rows li:not([hidden])"), /^team-39\/app-9999/);
  });
});
