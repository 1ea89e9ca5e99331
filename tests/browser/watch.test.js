import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { context, project, serve } from "./support.js";

const changelog = (word) => `## 1.0.0\n${Array.from({ length: 80 }, (_, at) => `- ${word} ${at}`).join("\n")}`;

test("a save changes ten open tabs, which keep their scroll position", async () => {
  const folder = project({ "CHANGELOG.md": changelog("Before") });
  const site = await serve(folder, "--watch");
  const window = await context();
  const tabs = [];
  for (let count = 0; count < 10; count++) {
    tabs.push(await window.newPage());
    await tabs[count].goto(`${site}releases/1.0.0/`);
  }
  await tabs[9].evaluate(() => scrollTo(0, 1500));
  fs.writeFileSync(`${folder}/CHANGELOG.md`, changelog("After"));
  for (const tab of tabs) await tab.getByText("After 79").waitFor();
  await tabs[9].waitForFunction(() => scrollY === 1500);
});

test("a broken template shows its diagnostic, and the next good save clears it", async () => {
  const folder = project({ "CHANGELOG.md": changelog("Note"), "relsite.toml": "", "templates/note.html": "{{ text }}" });
  const page = await (await context()).newPage();
  await page.goto(`${await serve(folder, "--watch")}releases/1.0.0/`);
  await page.evaluate(() => scrollTo(0, 900));
  fs.writeFileSync(`${folder}/templates/note.html`, "{{ nothing.here }}");
  assert.match(await page.getByRole("alert").innerText(), /note\.html:1/);
  fs.writeFileSync(`${folder}/templates/note.html`, "Mended {{ text }}");
  await page.getByText("Mended Note 79").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.waitForFunction(() => scrollY === 900);
});
