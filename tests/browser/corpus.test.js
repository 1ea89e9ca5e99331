// On the Kubernetes changelogs, where RELSITE_CORPUS names them.

import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { context, corpus, faultsOf, open, project, rangeInBrowser, rangeOfCommand, search, serve } from "./support.js";

const skip = !corpus && "needs the corpus";
const source = `${corpus}/kubernetes/CHANGELOG`;
const site = corpus && (await serve(project({}), source));

/** Kilobytes that a cold visit loads, gzipped. */
async function weight(path, ready) {
  const page = await (await context()).newPage();
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  await page.goto(site + path);
  await page.locator(ready).first().waitFor();
  await page.waitForLoadState("networkidle");
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  await page.context().close();
  return bytes / 1000;
}

test("the browser and the command agree on seeded pairs", { skip }, async () => {
  const page = await open(`${site}compare/`);
  const versions = (await (await fetch(`${site}api/releases.json`)).json()).releases.map(({ version }) => version);
  let seed = 2027;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pairs = [["v1.29.4", "v1.33.2"], ["v1.29.13", "v1.30.0"], ["1.15.0", "1.16.0"], ["1.18", "1.20"]];
  while (pairs.length < 120) {
    const to = below(versions.length);
    pairs.push([versions[Math.min(versions.length - 1, to + below(pairs.length % 3 ? 40 : 130))], versions[to]]);
  }
  for (const [from, to] of pairs) assert.deepEqual(await rangeInBrowser(page, from, to), rangeOfCommand(source, from, to), `${from} ${to}`);
});

test("pages and searches stay within their weight", { skip }, async (t) => {
  const queries = [
    "--max-pods", "kubelet_working_pods", "golang.org/x/net", "CVE-2023-5528", "#116995", "@liggitt", "sidecar", "memory leak", "etcd", "topology manager",
    "pod security admission", "kube-proxy nftables", "deprecated flag", "windows", "panic",
  ];
  const searches = [];
  for (const q of queries) searches.push(await weight(`search/?${new URLSearchParams({ q })}`, "#page-results > li"));
  searches.sort((a, b) => a - b);
  const [home, largest, median] = [await weight("", "h1"), await weight("releases/v1.19.0/", "h1"), searches[searches.length >> 1]];
  t.diagnostic(`KB: home ${home}, v1.19.0 ${largest}, search median ${median}, search worst ${searches.at(-1)}`);
  assert.ok(home <= 30 && largest <= 90 && median <= 90);
});

test("identifiers find their notes, and filters narrow", { skip }, async () => {
  const page = await open(site);
  assert.match((await search(page, site, { q: "CVE-2023-5528" }))[0], /^Security CVE-2023-5528.*fixed in v1\.28\.4/s);
  assert.match((await search(page, site, { q: "116995" }))[0], /#116995/);
  assert.match((await search(page, site, { q: "1.2.1" }))[0], /^Release v1\.2\.1\n/);
  const count = async (query) => {
    await search(page, site, query);
    return parseInt(await page.locator("#page-status").innerText());
  };
  const [node, nodeBugs] = [await count("releaseVersions=1.27.0&sigs=node"), await count("releaseVersions=1.27.0&sigs=node&kinds=bug")];
  assert.ok(nodeBugs > 0 && nodeBugs < node && node < 150, `${node} ${nodeBugs}`);
});

test("the worst pages pass axe at a phone's width", { skip }, async () => {
  const page = await open(site, { viewport: { width: 375, height: 800 } });
  const faults = [];
  for (const path of ["", "releases/v1.7.0/", "releases/v1.19.0/", "releases/v1.34.0-rc.2/", "releases/v1.22.14/", "sigs/", "dependencies/", "security/CVE-2021-25749/"]) {
    await page.goto(site + path);
    faults.push(...(await faultsOf(page)).map((fault) => `${path}: ${fault}`));
  }
  assert.deepEqual(faults, []);
});
