import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { faultsOf, open, project, sample, serve } from "./support.js";

const PAGES = [
  "", "releases/", "releases/v1.2.0/", "releases/v1.1.2/", "releases/v1.1.0/?regroup=1", "lines/1.1/", "sigs/", "sigs/node/", "sigs/node/1.2/", "kinds/",
  "kinds/bug/", "action-required/", "contributors/", "contributors/lena-b/", "security/", "security/CVE-2099-1001/", "dependencies/",
  "dependencies/example.com-lib-trellis/", "feature-gates/", "feature-gates/LiveGraft/", "upgrade/1.2/", "compare/", "compare/?from=1.0.2&to=1.1.0",
  "search/?q=volume&sigs=storage", "about/", "no/such/page/",
];
const themed = (theme) => serve(project({ "relsite.toml": `theme = "${theme}"`, "content/pages/about.md": "# About\n\nA [link](/releases/)." }), sample);
const site = await themed("default");

for (const [theme, width, colorScheme] of [["default", 1440, "light"], ["default", 375, "dark"], ["gazette", 375, "light"], ["gazette", 1440, "dark"]]) {
  test(`axe finds nothing and nothing scrolls sideways: ${theme}, ${width}, ${colorScheme}`, async () => {
    const own = await themed(theme);
    const page = await open(own, { viewport: { width, height: 800 }, colorScheme });
    const faults = [];
    for (const path of PAGES) {
      await page.goto(own + path);
      await page.evaluate(() => document.querySelectorAll("main details").forEach((fold) => (fold.open = true)));
      faults.push(...(await faultsOf(page)).map((fault) => `${path}: ${fault}`));
    }
    await page.goto(await serve(project({ "a/CHANGELOG.md": "## 1.0.0", "b/CHANGELOG.md": "## 1.0.0" })));
    assert.deepEqual([...faults, ...(await faultsOf(page))], []);
  });
}

test("without scripts, pages are whole and the two that need them point elsewhere", async () => {
  const page = await open(`${site}releases/v1.2.0-rc.1/`, { javaScriptEnabled: false });
  await page.getByRole("link", { name: "Scheduling 1" }).click();
  assert.match(page.url(), /sigs\/scheduling\/1\.2\/#v1\.2\.0-rc\.1$/);
  assert.match(await page.locator("section:has(:target)").innerText(), /quietHours/);
  await page.goto(`${site}compare/`);
  await page.getByRole("link", { name: "Upgrade to 1.2" }).click();
  assert.match(await page.locator("article").innerText(), /legacy-ports/);
  await page.goto(`${site}search/`);
  await page.getByRole("link", { name: "the list of releases" }).click();
  await page.goto(`${site}latest/`);
  await page.waitForURL(/releases\/v1\.2\.1\/$/);
});

test("a release narrows and regroups by SIG in place, by keyboard", async () => {
  const page = await open(`${site}releases/v1.2.0/`);
  const notes = page.locator(".notes > li:visible");
  await page.getByRole("button", { name: "Network 2" }).press("Space");
  assert.equal(await notes.count(), 2);
  await page.goBack();
  assert.equal(await notes.count(), 7);
  await page.getByRole("button", { name: "Group by SIG" }).press("Enter");
  assert.deepEqual((await page.locator("article:visible h2").allInnerTexts()).slice(0, 3), ["Node", "API Machinery", "Network"]);
  assert.deepEqual(page.problems, []);
});

test("a hash is copied, and the colour scheme is switched and remembered", async () => {
  const page = await open(`${site}releases/v1.2.0/`, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator("#page-downloads > summary").click();
  await page.getByRole("button", { name: "Copy the hash of orchard-linux-arm64.tar.gz" }).click();
  const hash = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(fs.readFileSync(`${sample}/CHANGELOG/CHANGELOG-1.2.md`, "utf8").includes(`v1.2.0/orchard-linux-arm64.tar.gz) | ${hash}\n`));

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  assert.notEqual(await background(), light);
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator(".top").isVisible(), false);
});

test("filters work at a phone's width", async () => {
  const page = await open(`${site}search/`, { viewport: { width: 375, height: 700 } });
  await page.getByText("Filters").click();
  await page.getByRole("checkbox", { name: "Action required" }).click();
  await page.getByText("1 result.").waitFor();
});
