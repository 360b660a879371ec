// The page of `batch`.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, scratchFile, withPage, writePage } from "./harness.js";

const LIMIT = { timeout: 120_000 };
const NIGHTS = {
  "prod/2027-03-01": "crashloop-undo/dump-stalled.json.gz",
  "prod/2027-03-02": "crashloop-undo/events.json.gz",
  "prod/2027-03-03": "crashloop-undo/dump.json.gz",
  "<img src=x>/2027-03-02": "bad-image/dump.json.gz",
};

const archive = `${scratchFile("archive")}.d`;
for (const [night, recording] of Object.entries(NIGHTS)) {
  mkdirSync(join(archive, night), { recursive: true });
  copyFileSync(join("fixtures/recordings", recording), join(archive, night, "evidence.gz"));
}
const path = writePage("batch", "-o", "html", "--layout", "{cluster}/{date}", archive);
const browser = await launchBrowser();
after(() => browser.close());

const column = (page, index) => page.locator(`#findings tbody tr:visible > :nth-child(${index})`).allInnerTexts();

test("the chart shows missing evidence as unknown, and not as a fix", LIMIT, () =>
  withPage(browser, path, {}, async (page) => {
    await page.locator("#chart svg").waitFor();
    await page.selectOption("#chart-cluster", "prod");
    await page.focus("#chart svg");
    assert.match(await page.innerText("#tooltip"), /0 standing$/);
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.innerText("#tooltip"), /1 standing\nwarnings: 1\nunknown: 1$/);
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.innerText("#tooltip"), /1 standing\nerrors: 1$/);
    assert.deepEqual(await page.locator(".keys li").allInnerTexts(), ["errors", "warnings", "unknown"]);
    await page.check("#chart-notes");
    assert.equal(await page.locator("#chart .band-notes").count(), 1);
  }));

test("a heading sorts its column, and then reverses it", LIMIT, () =>
  withPage(browser, path, {}, async (page) => {
    const heading = page.locator("#findings").getByRole("button", { name: "Rule" });
    const sorted = (await column(page, 3)).sort();
    assert.notDeepEqual(await column(page, 3), sorted);
    await heading.click();
    assert.deepEqual(await column(page, 3), sorted);
    await heading.click();
    assert.deepEqual(await column(page, 3), sorted.reverse());
  }));

test("the filter narrows the rows, and names stay text", LIMIT, () =>
  withPage(browser, path, {}, async (page) => {
    await page.fill("#filter", "rollout-stalled bad-image");
    assert.deepEqual(await column(page, 4), ["<img src=x>"]);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("the tables need no script", LIMIT, () =>
  withPage(browser, path, { javaScriptEnabled: false }, async (page) => {
    assert.ok((await column(page, 1)).includes("resolved"));
  }));

test("a phone does not scroll sideways", LIMIT, () =>
  withPage(browser, path, { viewport: { width: 375, height: 800 } }, async (page) => {
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  }));

test("free text leaves out what is folded, and the facets choose exactly", LIMIT, () =>
  withPage(browser, path, {}, async (page) => {
    assert.match(await page.locator("#findings").textContent(), /Seen in/);
    await page.fill("#filter", "evidence.gz");
    assert.deepEqual(await column(page, 1), []);
    await page.fill("#filter", "");
    await page.getByLabel("State").selectOption("resolved");
    assert.deepEqual(new Set(await column(page, 1)), new Set(["resolved"]));
    await page.getByLabel("State").selectOption("");
    await page.locator("#facets").getByLabel("Cluster").selectOption("prod");
    assert.deepEqual(new Set(await column(page, 4)), new Set(["prod"]));

    await page.emulateMedia({ media: "print" });
    assert.match(await page.innerText("#over-time"), /prod, without notes/);
    assert.match(await page.innerText("#filter-status"), /cluster prod/);
  }));

test("the chart and the tables give a snapshot one date, in any zone", LIMIT, () =>
  withPage(browser, path, { hash: "#?zone=America/Los_Angeles&chart=prod" }, async (page) => {
    await page.focus("#chart svg");
    assert.match(await page.innerText("#tooltip"), /^2027-03-03\n/);
    assert.match(await page.locator("#clusters tr", { hasText: "prod" }).innerText(), /2027-03-03\s*$/);
  }));

test("a new finding stands out, and headings show that they sort", LIMIT, () =>
  withPage(browser, path, {}, async (page) => {
    const fill = (state) =>
      page.locator(`[data-state=${state}] .badge`).first().evaluate((badge) => getComputedStyle(badge).backgroundColor);
    assert.notEqual(await fill("new"), await fill("open"));
    const sign = await page.locator("thead button").first().evaluate((each) => getComputedStyle(each, "::after").content);
    assert.match(sign, /↕/);
  }));

test("with every newest snapshot unreadable, nothing is known", LIMIT, () => {
  const broken = `${scratchFile("archive")}.d`;
  mkdirSync(join(broken, "prod"), { recursive: true });
  copyFileSync("fixtures/recordings/crashloop-undo/dump-stalled.json.gz", join(broken, "prod/2027-03-01.gz"));
  writeFileSync(join(broken, "prod/2027-03-02.json"), '{"apiVersion": "v1", "kind": "List", "items": [{"ki');
  return withPage(browser, writePage("batch", "-o", "html", "--layout", "{cluster}/{date}", broken), {}, async (page) => {
    assert.match(await page.innerText("h1"), /Nothing is known/);
  });
});
