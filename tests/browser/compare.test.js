import assert from "node:assert/strict";
import test from "node:test";
import { open, project, rangeInBrowser, rangeOfCommand, sample, serve } from "./support.js";

const site = await serve(project({}), sample);

test("the browser and the command agree on every pair of the sample", async () => {
  const page = await open(`${site}compare/`);
  const versions = (await (await fetch(`${site}api/releases.json`)).json()).releases.map(({ version }) => version);
  for (const [at, to] of versions.entries()) {
    for (const from of versions.slice(at)) assert.deepEqual(await rangeInBrowser(page, from, to), rangeOfCommand(sample, from, to), `${from} ${to}`);
  }
});

test("from the home's pickers to a narrowed checklist, loading only the range", async () => {
  const page = await open(site, { permissions: ["clipboard-read", "clipboard-write"] });
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url().match(/compare\/data\/(.*)\.txt/)?.[1] ?? []));
  await page.getByLabel("I run").fill("1.1.1");
  await page.getByLabel("and want").fill("1.2");
  await page.keyboard.press("Enter");
  await page.locator("#action-required").waitFor();
  const titles = () => page.locator("#page-result > *").evaluateAll((sections) => sections.map(({ dataset }) => dataset.title));
  assert.deepEqual(await titles(), ["Action required", "CVEs fixed", "Deprecations", "API changes", "Features", "Bug fixes", "Dependencies", "Already have"]);
  assert.deepEqual(loaded.flat().sort(), ["v1.1.1", "v1.2.0", "v1.2.1"]);

  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  const markdown = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(markdown, /## Action required\n\n### v1\.2\.0\n\n- \[ \] The agent's --legacy-ports.*\\<node-name>.*\[\\?#280\]/);
  await page.getByLabel("Narrow by SIG").selectOption("storage");
  await page.locator("#action-required").waitFor({ state: "detached" });
  assert.match(page.url(), /from=1\.1\.1&to=1\.2&sigs=storage$/);
  assert.equal(await page.locator("#page-result .notes > li").count(), 1);
  await page.goBack();
  await page.locator("#action-required").waitFor();
  assert.deepEqual(page.problems, []);
});

test("lost fixes and reopened CVEs are named with their patch", async () => {
  const page = await open(`${site}compare/?from=v1.0.2&to=v1.1.0`);
  assert.match(await page.locator("#lost").textContent(), /v1\.1\.2 restores all of them/);
  assert.match(await page.locator("#cves-open").textContent(), /Reopened by this upgrade until v1\.1\.2/);
});

test("an unknown version, a reversed range and a failed load are explained", async () => {
  const page = await open(`${site}compare/?from=1.1.9&to=1.0.0`);
  await page.getByText("The nearest are v1.1.2, v1.1.3, v1.2.0.").waitFor();
  await page.getByRole("link", { name: "v1.1.3" }).click();
  await page.getByText("This range is reversed").waitFor();
  await page.route("**/data/v1.1.2.txt*", (route) => route.abort());
  await page.getByRole("link", { name: "Compare v1.0.0 with v1.1.3" }).click();
  await page.getByText("did not load").waitFor();
});
