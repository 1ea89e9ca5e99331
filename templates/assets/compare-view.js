// A comparison as sections of the page, and those sections as Markdown.

import { counted, element, rooted } from "./dom.js";
import { hasFix, isOpen } from "./range.js";

/** @import { Bump, Comparison, Cve, Index, Note, Passed } from "./range.js" */

/** @param {Note[]} notes */
export const countChanges = (notes) => new Set(notes.map(({ change }) => change)).size;

/** @param {Index} index @param {number} id */
export function releaseLink(index, id) {
  const { slug, version } = index.releases[id];
  return element("a", { href: `../releases/${encodeURI(slug)}/` }, version);
}

/**
 * @template {Note} Shown
 * @param {Shown[]} notes
 * @param {(note: Shown) => string} caveatOf
 */
function noteList(notes, caveatOf) {
  const list = element("ul", { class: "notes" });
  list.innerHTML = rooted(notes.map(({ html }) => `<li>${html}</li>`).join(""));
  [...list.children].forEach((item, at) => {
    const caveat = caveatOf(notes[at]);
    if (caveat) item.append(element("p", { class: "caveat" }, caveat));
  });
  return list;
}

/** @param {Bump} bump */
function bumpRow({ module, slug, from, to }) {
  const name = slug ? element("a", { href: `../dependencies/${encodeURI(slug)}/` }, module) : element("span", {}, module);
  const versions = from && to ? `${from} → ${to}` : to ? `added at ${to}` : `removed, was ${from}`;
  return element("li", {}, name, " ", element("span", {}, versions));
}

/**
 * @param {Index} index
 * @param {Comparison} comparison
 * @returns {{id: string, title: string, count: number, body: HTMLElement}[]}
 */
export function sections(index, comparison) {
  const { from, to, notes, lost, dependencies } = comparison;
  const version = (/** @type {number} */ id) => index.releases[id].version;
  const passedList = (/** @type {Passed[]} */ passed) =>
    noteList(passed, ({ onlyInPrerelease, alreadyHave, release }) => {
      const caveats = [onlyInPrerelease && `Listed only in a pre-release of ${version(release)}, so it may have been reverted.`, alreadyHave && "You already have this."];
      return caveats.filter(Boolean).join(" ");
    });

  /** @param {Cve} cve */
  function cveRow(cve) {
    const line = index.lines[index.releases[to].line ?? -1]?.name;
    const fix = cve.fixes.find(([name]) => name === line)?.[1];
    const fixId = index.releases.findIndex((release) => release.version === fix);
    const lead = hasFix(index, from, cve) ? "Reopened by this upgrade" : "Open";
    const end = fix ? [" until ", fixId < 0 ? fix : releaseLink(index, fixId)] : ["; the advisory names no fix in this line"];
    const severity = cve.severity && element("span", { class: `badge red ${cve.severity}` }, cve.severity[0].toUpperCase() + cve.severity.slice(1));
    return element(
      "li",
      {},
      element("div", {}, element("a", { href: `../security/${cve.id}/` }, cve.id), " ", severity),
      " ",
      element("div", {}, cve.title),
      " ",
      isOpen(index, to, cve) && element("div", { class: "meta" }, element("span", { class: "also" }, lead, ...end)),
    );
  }

  /** @type {ReturnType<typeof sections>} */
  const all = [];
  /** @param {string} id @param {string} title @param {number} count @param {string} style @param {() => Node[]} content */
  function add(id, title, count, style, content) {
    if (count === 0) return;
    const heading = style === "fold" ? element("summary", {}, `${title} `, element("small", {}, String(count))) : element("h2", {}, title);
    const body = element(style === "fold" ? "details" : "section", { id, class: style, "data-title": title }, heading, ...content());
    all.push({ id, title, count, body });
  }

  const actions = notes.filter(({ action }) => action);
  add("action-required", "Action required", countChanges(actions), "part amber", () =>
    [...Map.groupBy(actions, ({ release }) => release)].flatMap(([release, hop]) => [element("h3", {}, releaseLink(index, release)), passedList(hop)]),
  );
  /** @type {[string, string, Cve[], string][]} */
  const cveLists = [
    ["cves-fixed", "CVEs fixed", comparison.cvesFixed, ""],
    ["cves-open", "CVEs still open", comparison.cvesOpen, "part red"],
    ["cves-mentioned", "CVEs mentioned", comparison.cvesMentioned, ""],
  ];
  for (const [id, title, cves, style] of cveLists) {
    add(id, title, cves.length, style, () => [element("ul", { class: "cves" }, ...cves.toReversed().map(cveRow))]);
  }
  add("lost", "Fixes that you would lose", lost.length, "", () => {
    const patch = lost.reduce((highest, { restoredIn }) => Math.max(highest, restoredIn), 0);
    const advice = element("p", {}, `${version(from)} has these and ${version(to)} does not. `, releaseLink(index, patch), " restores all of them.");
    return [advice, noteList(lost, ({ restoredIn }) => `Returns in ${version(restoredIn)}.`)];
  });
  for (const [kind, title] of index.kinds) {
    const own = notes.filter((note) => note.kind === kind && !note.action && !note.alreadyHave);
    add(kind, title, countChanges(own), "by-kind", () => [passedList(own)]);
  }
  add("dependencies", "Dependencies", dependencies.length, "fold", () => [element("ul", { class: "modules" }, ...dependencies.map(bumpRow))]);
  const had = notes.filter(({ alreadyHave, action }) => alreadyHave && !action);
  add("already-have", "Already have", countChanges(had), "fold", () => [passedList(had)]);
  return all;
}

/** @param {Index} index @param {Comparison} comparison */
export function summary(index, { from, to, releases, notes }) {
  const fresh = countChanges(notes.filter(({ alreadyHave }) => !alreadyHave));
  const stops = releases.filter((id) => id !== to);
  const path = stops.length > 12 ? [counted(stops.length, "release")] : stops.flatMap((id, at) => [at > 0 ? ", " : "", releaseLink(index, id)]);
  const lead = [element("b", {}, counted(fresh, "change")), " from ", releaseLink(index, from), " to ", releaseLink(index, to)];
  return element("p", { class: "lead" }, ...lead, ...(stops.length > 0 ? [", passing ", ...path] : []), ".");
}

/** @param {Node | null | undefined} node */
const plain = (node) =>
  (node?.textContent ?? "")
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<~]|&(?=[a-z#])|\b_|_\b|^[>#+-]/gi, "\\$&");

/** @param {Element} item */
function markdownOf(item) {
  const text = item.querySelector(":scope > .text");
  if (!text) return plain(item);
  const links = [...item.querySelectorAll(":scope > .meta > a")].filter((link) => link.matches(".at") || /^[#!]\d/.test(link.textContent ?? ""));
  const references = links.map((link) => `[${plain(link)}](<${link.getAttribute("href")}>)`);
  return `${plain(text)} (${references.join(", ")}) ${plain(item.querySelector(".caveat"))}`.trimEnd();
}

/**
 * What is shown is what is copied, so any narrowing carries over.
 * @param {string} title
 * @param {HTMLElement} result
 */
export function toMarkdown(title, result) {
  const lines = [`# ${plain(new Text(title))}`, "", `<${location.href}>`];
  for (const section of result.querySelectorAll(":scope > [data-title]")) {
    const bullet = ["action-required", "lost", "deprecation", "removal", "api-change"].includes(section.id) ? "- [ ] " : "- ";
    lines.push("", `## ${section.getAttribute("data-title")}`);
    for (const part of section.querySelectorAll(":scope > :is(h3, p, ul)")) {
      lines.push("", part.matches("ul") ? [...part.children].map((item) => bullet + markdownOf(item)).join("\n") : `${part.matches("h3") ? "### " : ""}${plain(part)}`);
    }
  }
  return `${lines.join("\n")}\n`;
}
