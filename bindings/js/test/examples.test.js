// The examples, bundled by Vite and played in headless Chromium. SCREENSHOTS may name a folder for pictures.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { Table } from "../examples/pinball/table.js";
import "./support.js";

const root = join(import.meta.dirname, "../examples");
await build({ root, logLevel: "error" });
const server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });

const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath?.find((path) => existsSync(path)),
  args: ["--enable-unsafe-swiftshader"],
});
after(() => Promise.all([browser.close(), server.close()]));

/** @type {(name: string, play: (page: import("playwright-core").Page) => Promise<void>) => Promise<void>} */
async function visit(name, play) {
  const page = await browser.newPage({ viewport: { width: 640, height: 720 } });
  page.setDefaultTimeout(120_000);
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  await page.goto(`${server.resolvedUrls?.local[0]}${name}/`);
  await Promise.race([play(page), failure]);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  await page.close();
}

test("a pinball is launched, scores and drains, and a key lifts its flipper", () =>
  visit("pinball", async (page) => {
    await page.getByText("let go to launch").waitFor();
    const resting = await page.locator("canvas").screenshot();
    await page.keyboard.down("ArrowLeft");
    await assert.doesNotReject(async () => {
      for (let look = 0; resting.equals(await page.locator("canvas").screenshot()); look++) assert.ok(look < 100);
    });
    await page.keyboard.up("ArrowLeft");

    await page.keyboard.press("Space");
    await page.getByText("Flip with").waitFor();
    await page.locator("#score", { hasText: /[1-9]/ }).waitFor();
    await page.locator("#balls", { hasText: "2" }).waitFor();
  }));

test("a pinball stays on the table through a whole game of wild flipping", () => {
  const table = new Table();
  for (let step = 0; table.balls > 0; step++) {
    assert.ok(step < 120 * 600, "the ball is stuck");
    if (step % 120 === 0) table.launch((step % 7) / 7);
    table.step([step % 50 < 20, step % 70 < 20]);
    const [x, y] = table.world.position(table.ball);
    assert.ok(x > 0 && x < 5.5 && y < 10, `the ball is at ${x}, ${y}`);
  }
  assert.ok(table.score > 0);
});

test("a shot hits the wall of three.js", () =>
  visit("three", async (page) => {
    await page.locator("canvas").click();
    await page.locator("#impacts", { hasText: /\d\d/ }).waitFor();
  }));
