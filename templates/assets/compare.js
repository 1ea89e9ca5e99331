// The compare page. All of its state is in the URL: `from`, `to`, `sigs` and `kinds`.

import { countChanges, sections, summary, toMarkdown } from "./compare-view.js";
import { copy, element, layOutTheRest, load, records, required } from "./dom.js";
import { compare, findRelease, nearestReleases, readData } from "./range.js";

/** @import { Index, Note } from "./range.js" */

const form = required(".pickers", HTMLFormElement);
const boxes = { from: required("[name=from]", HTMLInputElement), to: required("[name=to]", HTMLInputElement) };
const selects = { sigs: required("[name=sigs]", HTMLSelectElement), kinds: required("[name=kinds]", HTMLSelectElement) };
const status = required("#page-status", HTMLElement);
const tools = required("#page-tools", HTMLElement);
const result = required("#page-result", HTMLElement);
const outline = required(".outline", HTMLElement);
const copyButton = required("#page-copy", HTMLElement);
const upgrades = document.getElementById("page-upgrades");

let latestRun = 0;
let shownQuery = "";

/** @param {Record<string, string>} changes an empty value removes the parameter */
function address(changes) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  url.hash = "";
  return url.href;
}

/** @param {...(Node | string)} message */
function showOnly(...message) {
  status.replaceChildren(...(message.length > 0 ? [element("p", { class: "callout" }, ...message)] : []));
  result.replaceChildren();
  tools.hidden = outline.hidden = true;
  if (upgrades) upgrades.hidden = false;
}

/** @param {Index} index @param {"from" | "to"} end @param {string} wanted */
function showUnknown(index, end, wanted) {
  const links = nearestReleases(index, wanted).flatMap(({ version }, at) => [at > 0 ? ", " : "", element("a", { href: address({ [end]: version }) }, version)]);
  showOnly(`There is no version “${wanted}”. The nearest are `, ...links, ".");
}

/**
 * @param {HTMLSelectElement} select
 * @param {[string, string][]} values
 * @param {(value: string) => number} count
 * @param {string[]} chosen
 */
function fill(select, values, count, chosen) {
  const options = values.filter(([value]) => count(value) > 0 || chosen.includes(value)).map(([value, name]) => new Option(`${name} (${count(value)})`, value));
  const several = chosen.length > 1 ? [new Option(chosen.join(", "), chosen.join())] : [];
  select.replaceChildren(new Option(select.dataset.all, ""), ...several, ...options);
  select.value = chosen.join();
  select.hidden = options.length === 0;
}

async function show() {
  const run = ++latestRun;
  shownQuery = location.search;
  const parameters = new URLSearchParams(location.search);
  /** @type {Index} */
  const index = await load("index.json", JSON.parse, "no-cache");
  boxes.from.value = parameters.get("from") ?? "";
  boxes.to.value = parameters.get("to") || index.releases[index.latest].version;
  if (!boxes.from.value) return showOnly();
  const [from, to] = [findRelease(index, boxes.from.value), findRelease(index, boxes.to.value)];
  if (from === null) return showUnknown(index, "from", boxes.from.value);
  if (to === null) return showUnknown(index, "to", boxes.to.value);
  const [older, newer] = [index.releases[from].version, index.releases[to].version];
  if (from > to) {
    const swap = element("a", { href: address({ from: newer, to: older }) }, `Compare ${newer} with ${older}`);
    return showOnly(`This range is reversed: ${older} is newer than ${newer}. `, swap, " instead.");
  }

  const whole = await compare(index, from, to, ({ slug }) => load(`data/${encodeURI(slug)}.txt?${index.stamp}`, (text) => readData(records(text))));
  if (run !== latestRun) return;
  const known = (/** @type {string} */ name, /** @type {[string, string][]} */ values) => parameters.getAll(name).filter((value) => values.some(([key]) => key === value));
  const [groups, kinds] = [known("sigs", index.groups), known("kinds", index.kinds)];
  const isOfGroup = (/** @type {Note} */ note) => groups.length === 0 || note.groups.some((group) => groups.includes(group));
  const isOfKind = (/** @type {Note} */ note) => kinds.length === 0 || kinds.includes(note.kind);
  const passes = (/** @type {Note} */ note) => isOfGroup(note) && isOfKind(note);
  const fresh = whole.notes.filter(({ alreadyHave }) => !alreadyHave);
  fill(selects.sigs, index.groups, (group) => countChanges(fresh.filter((note) => note.groups.includes(group) && isOfKind(note))), groups);
  fill(selects.kinds, index.kinds, (kind) => countChanges(fresh.filter((note) => note.kind === kind && isOfGroup(note))), kinds);

  const narrowed = { ...whole, notes: whole.notes.filter(passes), lost: whole.lost.filter(passes) };
  const parts = sections(index, narrowed);
  document.title = `${index.project}: ${older} → ${newer}`;
  status.replaceChildren(summary(index, narrowed));
  result.replaceChildren(...parts.map(({ body }) => body));
  const entries = parts.map(({ id, title, count }) => element("li", {}, element("a", { href: `#${id}` }, title, element("small", {}, String(count)))));
  outline.querySelector("ul")?.replaceChildren(...entries);
  tools.hidden = false;
  outline.hidden = parts.length === 0;
  if (upgrades) upgrades.hidden = true;
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  layOutTheRest(result);
}

function update() {
  show().catch(() => showOnly("The data for this comparison did not load. Check the connection, or reload the page if the site has just been updated."));
}

/** @param {Record<string, string>} changes */
function go(changes) {
  history.pushState(null, "", address(changes));
  update();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  go({ from: boxes.from.value.trim(), to: boxes.to.value.trim() });
});
for (const [name, select] of Object.entries(selects)) select.addEventListener("change", () => go({ [name]: select.value }));
copyButton.addEventListener("click", () => copy(copyButton, toMarkdown(document.title, result)));
required("#page-print", HTMLElement).addEventListener("click", () => print());
// Following a link of the outline is also a step in history.
addEventListener("popstate", () => location.search !== shownQuery && update());
update();
