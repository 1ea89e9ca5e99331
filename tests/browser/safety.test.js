import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { open, project, repository, serve } from "./support.js";

const site = await serve(project({ "CHANGELOG.md": fs.readFileSync(`${repository}/tests/hostile.md`, "utf8") }));
const markup = encodeURIComponent('"><img src=x onerror=alert(1)>');

test("hostile notes and addresses stay text, even without the content security policy", async () => {
  const page = await open(site, { bypassCSP: true });
  const sitemap = await (await fetch(`${site}sitemap.xml`)).text();
  const pages = [...sitemap.matchAll(/sub\/path\/(.*?)<\/loc>/g)].map(([, path]) => path);
  const dynamic = [
    ["search/?q=needle", "<script>alert(1)</script> needle"],
    [`search/?q=${markup}&sigs=${markup}`, "Ignored"],
    ["compare/?from=1.0.0&to=2.0.0", "<script>alert(1)</script> needle"],
    [`compare/?from=${markup}`, "There is no version"],
    ["releases/2.0.0/?regroup=1", "No SIG"],
  ];
  for (const [path, text] of [...pages.map((path) => [path, ""]), ...dynamic]) {
    await page.goto(site + path);
    await page.locator("main", { hasText: text }).waitFor();
    const live = await page.evaluate(() =>
      [...document.body.querySelectorAll("*")]
        .filter((one) => one.matches("script, style, iframe, img, form[action^=http], [href^=java i], [href^=data i]") || one.getAttributeNames().some((name) => name.startsWith("on")))
        .map((one) => one.outerHTML),
    );
    assert.deepEqual(live, [], path);
  }
  assert.deepEqual(page.problems, []);
});

test("the policy stops an inline script", async () => {
  const page = await open(site);
  await page.evaluate(() => document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" })));
  assert.equal(await page.evaluate(() => window.ran), undefined);
});
