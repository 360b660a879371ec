// Runs the program, and opens what it writes in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PROGRAM = process.env.ROLLAUDIT ?? "build/rollaudit";
const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
const ACTIONS = [
  ...["check", "click", "dblclick", "fill", "focus", "hover", "selectOption"],
  ...["down", "move", "press", "up", "wheel"],
  ...["emulateMedia", "scrollIntoViewIfNeeded", "waitFor"],
];

const scratch = mkdtempSync(join(tmpdir(), "rollaudit-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let fileCount = 0;
const scripted = new WeakSet();
const settling = new WeakSet();

function chromiumPath() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM || candidates.find(existsSync);
  assert.ok(found, "Chromium is not on PATH: install it, or set CHROMIUM to its path");
  return found;
}

export function launchBrowser() {
  return chromium.launch({ executablePath: chromiumPath(), args: FLAGS });
}

/** Writes a file that lasts until the process ends, and returns its path. */
export function scratchFile(extension, content = "") {
  const path = join(scratch, `${++fileCount}.${extension}`);
  writeFileSync(path, content);
  return path;
}

/** Runs a command that writes a page, and returns the page's path. Findings are no failure. */
export function writePage(...args) {
  const path = scratchFile("html");
  try {
    execFileSync(PROGRAM, [...args, "--no-config", "--output-file", path], { stdio: "pipe" });
  } catch (error) {
    if (error.status !== 1) throw error;
  }
  return path;
}

/**
 * Scroll events, charts that come near the screen and chapters that come into view all take effect
 * in the frames after an action, and what they draw in the next.
 */
async function settle(page) {
  if (!scripted.has(page)) return;
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}

/** Makes each action of `target` wait for its effect, so that no test reads between the two. */
function settleAfterActions(target, pageOf) {
  if (settling.has(target)) return;
  settling.add(target);
  for (const name of ACTIONS.filter((each) => each in target)) {
    const act = target[name];
    target[name] = async function (...args) {
      await act.apply(this, args);
      await settle(pageOf(this));
    };
  }
}

/**
 * Opens a page and gives it to `use`. Any request, dialog, exception or console message fails.
 * Besides `hash`, the options are those of Playwright's newContext().
 */
export async function withPage(browser, path, { hash = "", ...options }, use) {
  const url = pathToFileURL(path).href;
  const defaults = { viewport: { width: 1280, height: 900 }, offline: true, timezoneId: "Asia/Tokyo" };
  const context = await browser.newContext({ ...defaults, ...options });
  const complaints = [];
  try {
    const page = await context.newPage();
    page.on("console", (message) => complaints.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => complaints.push(`exception: ${error.stack}`));
    page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== url) complaints.push(`request: ${request.url()}`);
    });
    await page.goto(url + hash);
    assert.deepEqual(complaints, []);
    for (const device of [page, page.mouse, page.keyboard]) settleAfterActions(device, () => page);
    settleAfterActions(Object.getPrototypeOf(page.locator("html")), (locator) => locator.page());
    if (options.javaScriptEnabled !== false) {
      scripted.add(page);
      await page.locator("html[data-ready]").waitFor();
    }
    await use(page);
    assert.deepEqual(complaints, []);
  } finally {
    await context.close();
  }
}
