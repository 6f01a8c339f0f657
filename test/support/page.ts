import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

/** Starts `pipeline web`, and gives the address that it prints. */
export async function startWeb(project) {
  const child = project.run(["web"]);
  const failed = child.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [printed] = await Promise.race([once(child.stdout, "data"), failed]);
  return { url: new URL(String(printed)), child };
}

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

/** A test that needs a browser. Without one it is skipped, except in CI, where it fails. */
export const browserTest = test.skipIf(!executablePath && !process.env.CI);

/** The page in a real browser. An error in its script, or a breach of its content policy, fails the test. */
export async function openPage(url) {
  if (!executablePath) throw new Error("The page's tests need chromium, chromium-browser or google-chrome on PATH.");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  const browser = await chromium.launch({ executablePath, args });
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 } });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  context.setDefaultTimeout(25_000);
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}
