// Draws the README's picture of the review into the file that is named.
import { launchBrowser, withPage, writePage } from "./harness.js";

const review = writePage("report", "fixtures/origins/config-then-drain.jsonl.gz");
const browser = await launchBrowser();
try {
  const options = { viewport: { width: 1120, height: 1400 }, colorScheme: "light" };
  await withPage(browser, review, options, async (page) => {
    await page.locator(".legend li").first().waitFor();
    const { y, height } = await page.locator(".chart").boundingBox();
    const clip = { x: 0, y: 0, width: options.viewport.width, height: y + height + 18 };
    await page.screenshot({ path: process.argv[2], clip });
  });
} finally {
  await browser.close();
}
