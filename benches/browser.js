// Times the heaviest pages of the Kubernetes site in Chromium, and prints rows for the benchmark's table.

import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

const site = process.argv[2];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim() });

/** @param {number[]} times */
const median = (times) => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);

/**
 * Milliseconds from navigation until `ready` is there and the next frame is drawn, with the CPU slowed four times.
 * @param {string} path
 * @param {string} ready
 */
async function untilUsable(path, ready) {
  const page = await browser.newPage();
  // A reader comes from another page, so starting the browser's process is not counted. Nothing is cached.
  await page.goto(site);
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.addInitScript((ready) => {
    window.usable = new Promise((done) => {
      const look = () => requestAnimationFrame(document.querySelector(ready) ? () => setTimeout(() => done(performance.now())) : look);
      look();
    });
  }, ready);
  await page.goto(site + path);
  const time = await page.evaluate(() => window.usable);
  await page.close();
  return time;
}

for (const [name, path, ready] of [
  ["Largest release page", "releases/v1.19.0/", ".group-bar button"],
  ["Comparison over four lines", "compare/?from=v1.29.4&to=v1.33.2", "#dependencies"],
]) {
  const times = [];
  for (let round = 0; round < 5; round++) times.push(await untilUsable(path, ready));
  console.log(`| ${name}, CPU slowed 4× | ${median(times)} ms | | |`);
}

const page = await browser.newPage();
await page.goto(`${site}search/`);
await page.locator("#page-results > li").first().waitFor();
const times = await page.evaluate(async () => {
  const box = document.querySelector("main [type=search]");
  /** @param {string} text */
  async function type(text) {
    const started = performance.now();
    const shown = new Promise((done) => new MutationObserver(done).observe(document.querySelector("#page-status"), { childList: true }));
    box.value = text;
    box.dispatchEvent(new Event("input"));
    await shown;
    document.body.getBoundingClientRect();
    return performance.now() - started;
  }
  const keystrokes = ["pod security admission", "--max-pods", "the kubelet is"].flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1)));
  const all = [];
  // The first round loads the shards.
  for (const text of [...keystrokes, ...keystrokes]) all.push(await type(text));
  return all.slice(keystrokes.length);
});
console.log(`| A keystroke in search, once loaded | ${median(times)} ms, at worst ${Math.round(Math.max(...times))} ms | | |`);
await browser.close();
