// The real binary, serving under a sub-path, and a real browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const repository = path.resolve(import.meta.dirname, "../..");
export const sample = path.join(repository, "content");
export const corpus = process.env.RELSITE_CORPUS && path.resolve(process.env.RELSITE_CORPUS);
const binary = path.resolve(process.env.RELSITE ?? path.join(repository, "target/debug/relsite"));
const onPath = (name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
const cleanups = [() => browser.close()];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

export function project(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "relsite-"));
  cleanups.push(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

export const run = (...options) => execFileSync(binary, options, { cwd: os.tmpdir(), encoding: "utf8", maxBuffer: 2 ** 28 });

/** Resolves to the site's address. */
export async function serve(cwd, ...options) {
  const child = spawn(binary, ["serve", "--port", "0", "--base-url", "https://example.com/sub/path/", ...options], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  cleanups.push(() => child.kill());
  const [line] = await once(readline.createInterface(child.stdout), "line");
  return line.replace("Serving at ", "");
}

export async function context(options = {}) {
  const made = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  made.setDefaultTimeout(60_000);
  return made;
}

/** A page whose `problems` gathers script errors, policy violations, dialogs and requests to other hosts. */
export async function open(url, options = {}) {
  const page = await (await context(options)).newPage();
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("dialog", (dialog) => {
    page.problems.push("dialog");
    return dialog.dismiss();
  });
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && page.problems.push(request.url()));
  await page.goto(url);
  return page;
}

/** Loads a search, and returns the text of its results. */
export async function search(page, site, query) {
  await page.goto(`${site}search/?${new URLSearchParams(query)}`);
  await page.locator("#page-status", { hasText: /results?\./ }).waitFor();
  return page.locator("#page-results > li").allInnerTexts();
}

/** What the compare page's own modules compute, in the shape of `rangeOfCommand`. */
export async function rangeInBrowser(page, from, to) {
  return page.evaluate(
    async ([from, to]) => {
      const assets = document.querySelector("script[src$='compare.js']").src;
      const { compare, findRelease, readData } = await import(new URL("range.js", assets));
      const { load, records } = await import(new URL("dom.js", assets));
      const index = await load("index.json", JSON.parse);
      const range = await compare(index, findRelease(index, from), findRelease(index, to), ({ slug }) => load(`data/${slug}.txt`, (text) => readData(records(text))));
      const version = (id) => index.releases[id].version;
      const note = ({ html, kind, action, groups }) => [html.match(/class="at" href=".*releases\/(.*?)"/)[1], kind, action, groups];
      return {
        releases: range.releases.map(version),
        notes: range.notes.map((one) => [...note(one), version(one.release), one.alreadyHave, one.onlyInPrerelease]),
        lost: range.lost.map((one) => [...note(one), version(one.restoredIn)]),
        cves: [range.cvesFixed, range.cvesOpen, range.cvesMentioned].map((cves) => cves.map(({ id }) => id)),
        dependencies: range.dependencies.map(({ module, from, to }) => ({ module, from, to })),
      };
    },
    [from, to],
  );
}

export function rangeOfCommand(source, from, to) {
  const diff = JSON.parse(run("diff", from, to, source, "--format", "json"));
  const note = (release, { id, kind, action_required, groups }) => [`${release}/#${id}`, kind, action_required, groups];
  return {
    releases: diff.releases,
    notes: diff.notes.map((one) => [...note(one.listed_in, one), one.release, one.already_have, one.only_in_prerelease]),
    lost: diff.lost.map((one) => [...note(one.release, one), one.restored_in]),
    cves: [diff.cves_fixed, diff.cves_open, diff.cves_mentioned],
    dependencies: diff.dependencies,
  };
}

const axe = fs.readFileSync(path.join(repository, "node_modules/axe-core/axe.min.js"), "utf8");

/** What axe-core objects to, and whether the page scrolls sideways. */
export async function faultsOf(page) {
  await page.waitForLoadState("networkidle");
  await page.evaluate(axe);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  return overflow > 0 ? [...faults, `scrolls sideways by ${overflow}`] : faults;
}
