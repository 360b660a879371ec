// The review of one Deployment: what it says, and what its links and choices do.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launchBrowser, withPage, writePage } from "./harness.js";
import { alteredLog, recording } from "./recordings.js";

const browser = await launchBrowser();
after(() => browser.close());

const outage = writePage("report", recording("no-probe-outage"));
const onOutage = (options, use) => withPage(browser, outage, options, use);
const figure = (page, label) => page.locator(".figures > div", { hasText: label }).locator("dd");
const outageFinding = (page) => page.locator(".finding", { has: page.getByRole("link", { name: "outage" }) });
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("the first screen has the verdict, the five figures and the chart", () =>
  onOutage({}, async (page) => {
    assert.match(await page.locator("h1").innerText(), /no-probe-outage\/web had no ready pod/);
    assert.deepEqual(await page.locator(".figures dt").allInnerTexts(), [
      "Start of harm",
      "Time under the floor",
      "Time at zero",
      "First corrective action",
      "Recovery",
    ]);
    assert.match(await figure(page, "First corrective action").innerText(), /oncall@example\.com/);
    const harm = await page.locator(".plot .zero").last().boundingBox();
    assert.ok(harm.y + harm.height < page.viewportSize().height);
  }));

test("the verdict, the tables and the folds need no script", () =>
  onOutage({ javaScriptEnabled: false }, async (page) => {
    assert.match(await page.locator(".opening").innerText(), /had no ready pod/);
    assert.match(await page.locator(".timeline").innerText(), /rollback to 1/);
    assert.equal(await page.locator("#filter").isVisible(), false);
    await outageFinding(page).locator("summary").click();
    assert.ok(await outageFinding(page).locator("table").isVisible());
  }));

test("the incident tells the fault and what undid it, and so does its finding", () =>
  onOutage({}, async (page) => {
    assert.match(await page.innerText(".turns"), /Fault\s.*deployer changed Deployment web[^]*Undone\s+oncall@example\.com/);
    assert.match(await outageFinding(page).innerText(), /Fault\s+06:18:\d\d .*deployer/);
    assert.equal(await page.getByRole("heading", { name: /had no ready pod/ }).count(), 1);
  }));

test("a finding opens its evidence, and a revision its diff", () =>
  onOutage({}, async (page) => {
    const evidence = outageFinding(page).locator("table");
    assert.equal(await evidence.isVisible(), false);
    await outageFinding(page).locator("summary").click();
    assert.match(await evidence.innerText(), /audit\.jsonl\.gz:\d+\s+audit ID [0-9a-f-]{36}/);

    const revision = page.locator(".revision", { hasText: "Revision 2" });
    await revision.getByText("Template diff").click();
    assert.equal(await revision.locator("del").innerText(), "registry.example.com/shop/web:1.0.0");
    assert.equal(await revision.locator("ins").innerText(), "registry.example.com/shop/web:4.0.0");
  }));

test("a link to a finding opens it", async () => {
  let hash;
  await onOutage({}, async (page) => {
    hash = await outageFinding(page).getByRole("link").getAttribute("href");
  });
  await onOutage({ hash }, async (page) => {
    assert.ok(await outageFinding(page).locator("table").isVisible());
    assert.ok((await outageFinding(page).boundingBox()).y < 200);
  });
});

test("the filter narrows rows, findings and lanes, and says when nothing is left", () =>
  onOutage({}, async (page) => {
    const rows = page.locator(".timeline tbody tr:visible");
    const rowCount = await rows.count();
    await page.fill("#filter", "ONCALL rollback");
    assert.equal(await rows.count(), 1);
    assert.equal(await outageFinding(page).isVisible(), false);

    await page.fill("#filter", (await page.locator(".pod-name").first().textContent()).slice(1));
    assert.equal(await page.locator(".lane").count(), 1);

    await page.fill("#filter", "no-such-thing");
    assert.equal(await page.locator("#filter-status").innerText(), "Nothing matches the filter.");
    await page.fill("#filter", "");
    assert.equal(await rows.count(), rowCount);
  }));

test("the choice of zone rewrites the verdict, the tables and the axis", () =>
  onOutage({}, async (page) => {
    await page.locator(".axis").first().waitFor();
    await page.selectOption("#zone", "America/St_Johns");
    const everything = await page.locator("main").innerText();
    assert.doesNotMatch(everything, /06:1\d:\d\d/);
    assert.match(await page.locator("h1").innerText(), /02:48:\d\d/);
    assert.match(await figure(page, "Start of harm").innerText(), /2026-12-25 02:48:\d\d UTC-03:30/);
    assert.match(await page.locator(".axis").first().textContent(), /02:48:30/);
  }));

for (const [zone, tick] of [["Europe/Berlin", /07:18:30/], ["+05:45", /12:03:30/]]) {
  test(`--tz ${zone} is the zone that the page starts in`, () =>
    withPage(browser, writePage("report", "--tz", zone, recording("no-probe-outage")), {}, async (page) => {
      assert.match(await page.locator(".axis").first().textContent(), tick);
      await page.selectOption("#zone", "UTC");
      assert.match(await page.locator("h1").innerText(), /06:18:\d\d/);
    }));
}

test("it follows the system's theme until one is chosen, and prints light with folds open", () =>
  onOutage({ colorScheme: "dark" }, async (page) => {
    const dark = await background(page);
    await page.selectOption("#theme", "light");
    assert.notEqual(await background(page), dark);
    await page.selectOption("#theme", "dark");
    assert.equal(await background(page), dark);

    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal(await background(page), "rgb(255, 255, 255)");
    assert.ok(await outageFinding(page).locator("table").isVisible());
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await outageFinding(page).locator("table").isVisible(), false);
  }));

test("a phone needs no sideways scrolling", () =>
  onOutage({ viewport: { width: 360, height: 2400 } }, async (page) => {
    await page.locator(".lane").first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }));

test("markup in the input stays text, in the tables and in the chart", async () => {
  const markup = "</script><!--<script><img src=x onerror=alert(1)>";
  const log = alteredLog("no-probe-outage", (line) =>
    line.replaceAll("oncall@example.com", markup).replaceAll("web:4.0.0", `web:${markup}`),
  );
  await withPage(browser, writePage("report", log), {}, async (page) => {
    assert.ok((await page.locator(".timeline").innerText()).includes(markup));
    await page.locator(".plot").focus();
    await page.keyboard.press("End");
    assert.ok((await page.locator("#tooltip").innerText()).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("--redact and masking reach the embedded data", () => {
  const log = alteredLog("no-probe-outage", (line) =>
    line.replaceAll('web:4.0.0"', 'web:4.0.0","env":[{"name":"DB_PASSWORD","value":"hunter2-x9"}]'),
  );
  const plain = readFileSync(writePage("report", log), "utf8");
  assert.match(plain, /DB_PASSWORD/);
  assert.match(plain, /oncall@example\.com/);
  assert.doesNotMatch(plain, /hunter2-x9/);
  const redacted = readFileSync(writePage("report", "--redact", log), "utf8");
  assert.doesNotMatch(redacted, /hunter2-x9|oncall|deployer|127\.0\.0\.1/);
});

test("the policy forbids requests, and any script after the page's own", () =>
  onOutage({}, async (page) => {
    const policies = page.locator("meta[http-equiv=Content-Security-Policy]");
    assert.match(await policies.first().getAttribute("content"), /^default-src 'none';/);
    page.removeAllListeners("console");
    const hasRun = await page.evaluate(() => {
      document.body.appendChild(document.createElement("script")).text = "window.hasRun = true";
      return "hasRun" in window;
    });
    assert.equal(hasRun, false);
  }));

test("a review of manifests alone says that it has nothing to tell", () =>
  withPage(browser, writePage("report", recording("bad-image", "manifest.yaml")), {}, async (page) => {
    assert.match(await page.locator("h1").innerText(), /nothing was judged/);
    assert.equal(await page.locator(".chart").count(), 0);
  }));

test("a time after midnight has its date", () => {
  const log = alteredLog("no-probe-outage", (line) => line.replace(/T06:17:/g, "T14:59:").replace(/T06:1([89]):/g, (_, minute) => `T15:0${minute - 8}:`));
  return withPage(browser, writePage("report", log), {}, async (page) => {
    await page.selectOption("#zone", "Asia/Tokyo");
    const times = await page.locator(".timeline time").allInnerTexts();
    assert.match(times[0], /^23:59:\d\d$/);
    assert.match(times.at(-1), /^2026-12-26 00:0\d:\d\d$/);
    assert.match(await page.innerText("h1"), /2026-12-26 00:00:33/);
  });
});

test("the badge is the verdict, so a dump that shows no harm is not green", () =>
  withPage(browser, writePage("report", recording("rolling-clean", "dump.json.gz")), {}, async (page) => {
    assert.equal(await page.innerText(".eyebrow .badge"), "inconclusive");
    assert.equal(await page.locator(".badge.good").count(), 0);
  }));
