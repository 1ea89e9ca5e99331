import assert from "node:assert/strict";
import test from "node:test";
import { open, project, sample, search, serve } from "./support.js";

const site = await serve(project({}), sample);
const page = await open(site);
const words = await serve(
  project({
    "CHANGELOG.md": `## 1.2.10
- Raise the max pods limit (#116999, @other)
- Update to wick 1.2.10
- Eviction of one pod is slow under pressure
## 1.2.1
- Add \`--max-pods\` and kubelet_working_pods (#116995, @lig-gitt)
- Update to wick v1.2.1 and golang.org/x/net
- Pod eviction follows the policies in \`InPlaceResize\`
- 修复了网络请求的问题
## 1.2.0
This release is all about lamplighters.`,
  }),
);
const found = async (q) => (await search(page, words, { q })).map((text) => text.split("\n")[0]);

test("identifiers are found whole and by their parts, and whole ones rank first", async () => {
  const flag = "Add --max-pods and kubelet_working_pods";
  assert.deepEqual(await found("--max-pods"), [flag, "Raise the max pods limit"]);
  for (const query of ["kubelet_working_pods", "working", "#116995", "116995"]) assert.deepEqual(await found(query), [flag], query);
  assert.deepEqual(await found("@lig-gitt"), ["Contributor lig-gitt", flag]);
  for (const query of ["golang.org/x/net", "x/net", "golang"]) assert.deepEqual(await found(query), ["Update to wick v1.2.1 and golang.org/x/net"], query);
  assert.deepEqual(await found("wick 1.2.1"), ["Update to wick v1.2.1 and golang.org/x/net", "Update to wick 1.2.10"]);
  assert.equal((await found("v1.2.1"))[0], "Release 1.2.1");
});

test("prefixes, plurals, phrases, camel case, Chinese and prose", async () => {
  const [newer, phrase] = ["Eviction of one pod is slow under pressure", "Pod eviction follows the policies in InPlaceResize"];
  assert.deepEqual(await found("evict"), [newer, phrase]);
  assert.deepEqual(await found("pod eviction"), [phrase, newer]);
  assert.deepEqual(await found('"pod eviction"'), [phrase]);
  assert.deepEqual(await found("evict pod"), []);
  for (const query of ["policy", "resize"]) assert.deepEqual(await found(query), [phrase], query);
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["Resize"]);
  assert.deepEqual(await found("网络"), ["修复了网络请求的问题"]);
  assert.deepEqual(await found("络网"), []);
  assert.deepEqual(await found("lamplighter"), ["From the notes of 1.2.0"]);
});

test("a result is one change, in the wording that matches, with its releases and a permalink", async () => {
  const [only, ...rest] = await search(page, site, { q: "leaks reloaded" });
  assert.deepEqual(rest, []);
  assert.match(only, /no longer leaks a socket.*v1\.2\.0/s);
  await page.locator("#page-results .at").click();
  assert.match(await page.locator(":target").innerText(), /no longer leaks a socket/);
  assert.match((await search(page, site, { q: "CVE-2099-1001" }))[0], /fixed in v1\.1\.2 v1\.0\.2/);
  assert.match((await search(page, site, { q: "livegraft" }))[0], /^Feature gate LiveGraft/);
  assert.match((await search(page, site, { q: "example.com/lib/trellis" }))[0], /^Dependency/);
});

test("filters are OR within one and AND between them, with counts, and Back works", async () => {
  const page = await open(site);
  const status = (count) => page.locator("#page-status", { hasText: new RegExp(`^${count} result`) }).waitFor();
  await search(page, site, {});
  await page.getByRole("checkbox", { name: "Storage 3" }).click();
  await status(3);
  await page.getByRole("checkbox", { name: "CLI 2" }).click();
  await status(5);
  await page.getByRole("checkbox", { name: "Bug fix 2" }).click();
  await status(2);
  assert.equal(new URL(page.url()).search, "?sigs=storage&sigs=cli&kinds=bug");
  await page.getByRole("searchbox").pressSequentially("drain");
  await status(1);
  await page.goBack();
  await status(2);
  await page.goBack();
  await status(5);
  await page.getByText("Author").click();
  await page.getByRole("checkbox", { name: "priya-n 2" }).click();
  await status(2);
  assert.equal((await search(page, site, { action: "required", releaseVersions: "1.2" })).length, 1);
  assert.deepEqual(page.problems, []);
});

test("links to relnotes.k8s.io work at the root, and a filter without data is said to be ignored", async () => {
  await page.goto(`${site}?markdown=volume&releaseVersions=1.1.0&releaseVersions=1.0.0&sigs=storage&kinds=feature&areas=kubelet`);
  await page.locator("#page-status", { hasText: /^2 results\. Ignored.*areas=kubelet/ }).waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "volume");
});

test("areas and KEP links from release-notes.json are filters", async () => {
  const entry = (number, more) => ({ text: `Note ${number}`, pr_number: number, ...more });
  const notes = { 1: entry(1, { areas: ["wick"] }), 2: entry(2, { documentation: [{ url: "https://example.com", type: "KEP" }] }) };
  const own = await serve(project({ "release-notes-1.0.0.json": JSON.stringify(notes) }));
  assert.match((await search(page, own, { areas: "wick" })).join("|"), /^Note 1[^|]*$/);
  assert.match((await search(page, own, { documentation: "KEP" })).join("|"), /^Note 2[^|]*$/);
});

test("packages share one search, and each has its own view of it", async () => {
  const own = await serve(project({ "a/CHANGELOG.md": "## 1.0.0\n- Glow softly", "b/CHANGELOG.md": "## 1.0.0\n- Glow brightly" }));
  assert.equal((await search(page, own, { q: "glow" })).length, 2);
  assert.match((await search(page, `${own}b/`, { q: "glow" })).join("|"), /^Glow brightly[^|]*$/);
});

test("a shard that fails to load gives a message and no list", async () => {
  const broken = await open(site);
  await broken.route("**/search/data/*.txt", (route) => route.fulfill({ status: 404 }));
  await broken.goto(`${site}search/?q=volume`);
  await broken.getByText("failed to load").waitFor();
  assert.equal(await broken.locator("#page-results > li").count(), 0);
  await broken.unrouteAll();
  await broken.getByRole("searchbox").press("Enter");
  await broken.locator("#page-results > li").first().waitFor();
});

test("the slash key reaches a search box on any page", async () => {
  await page.goto(`${site}releases/v1.2.0/`);
  await page.keyboard.type("/grafting\n");
  await page.locator("#page-results mark").first().waitFor();
});
