// Runs `prowl`, and opens what it wrote in Chromium.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "prowl-page-"));
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim(),
  // A build machine has no graphics card.
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

export function prowl(...words) {
  const run = spawnSync(process.env.PROWL, words, { cwd: folder, encoding: "utf8" });
  if (run.error || run.status > 1) throw run.error ?? new Error(run.stderr);
  return run;
}

/** Opens a page for one test, which fails if the page logs an error, opens a dialog or asks for anything. */
export async function open(test, name, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1000, height: 560 }, offline: true });
  page.setDefaultTimeout(120_000);
  const address = pathToFileURL(join(folder, name)).href;
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    if (!request.url().startsWith("data:") && !request.url().startsWith(address))
      problems.push(request.url());
  });
  test.after(async () => {
    await page.close();
    if (problems.length > 0) throw new Error(problems.join("\n"));
  });
  await page.goto(address + hash);
  await page.waitForSelector("body[aria-busy=false]");
  return page;
}

export const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

export async function scrub(page, time) {
  await page.locator("#scrub").fill(String(time));
  await drawn(page);
}

/** Where the 3D picture has pixels of a kind: how many, and their middle on the page. */
export function find(page, isWanted) {
  // The picture can be read only in the frame that draws it, and a turn of the wheel asks for one.
  return page.evaluate(`new Promise((resolve) => {
    document.getElementById("labels").dispatchEvent(new WheelEvent("wheel"));
    requestAnimationFrame(() => {
      const picture = document.getElementById("picture");
      const { width, height } = picture;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(picture, 0, 0);
      const { data } = context.getImageData(0, 0, width, height);
      let [count, x, y] = [0, 0, 0];
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (!(${isWanted})(...data.subarray(4 * pixel, 4 * pixel + 3))) continue;
        [count, x, y] = [count + 1, x + (pixel % width), y + Math.floor(pixel / width)];
      }
      resolve({ count, x: x / count + picture.getBoundingClientRect().left, y: y / count });
    });
  })`);
}
