// The search page. All of its state is in the URL.

import { counted, element, required, root } from "./dom.js";
import { Filter, narrow } from "./search-filters.js";
import { Index } from "./search-index.js";
import { mark, parse } from "./search-query.js";

/** @import { Query } from "./search-query.js" */

const PAGE = 10;
const box = required("main [type=search]", HTMLInputElement);
const panel = required("#page-filters", HTMLElement);
const status = required("#page-status", HTMLElement);
const chosenList = required("#page-chosen", HTMLElement);
const results = required("#page-results", HTMLElement);
const more = required("#page-more", HTMLElement);

const filters = [
  new Filter("projects", "Project", true, toggle),
  new Filter("action", "Action", true, toggle),
  new Filter("releaseVersions", "Version", true, toggle),
  new Filter("kinds", "Kind", true, toggle),
  new Filter("sigs", panel.dataset.groupWord === "SIG" ? "SIG" : "Group", true, toggle),
  new Filter("authors", "Author", false, toggle),
  new Filter("areas", "Area", false, toggle),
  new Filter("documentation", "Documentation", false, toggle),
];

let latestRun = 0;
/** One stretch of typing is one step in history. */
let isTyping = false;

const parameters = () => new URLSearchParams(location.search);

/** @param {URLSearchParams} state @param {boolean} isNewStep */
function go(state, isNewStep) {
  history[isNewStep ? "pushState" : "replaceState"](null, "", state.size > 0 ? `?${state}` : location.pathname);
  update();
}

/** @param {string} name @param {string} key @param {boolean} isOn */
function toggle(name, key, isOn) {
  const [state, filter] = [parameters(), filters.find((one) => one.name === name)];
  for (const text of state.getAll(name)) if (filter?.keyOf(text) === filter?.keyOf(key)) state.delete(name, text);
  if (isOn) state.append(name, key);
  state.delete("count");
  isTyping = false;
  go(state, true);
}

/**
 * Of a change's wordings, the one that shows the most of the query.
 * @param {string[]} wordings
 * @param {Query} query
 */
function resultOf(wordings, query) {
  const marked = wordings.map((html) => {
    const item = element("li", {});
    item.innerHTML = html;
    return { item, found: mark(item, query) };
  });
  return marked.reduce((best, next) => (next.found > best.found ? next : best)).item;
}

/** @param {URLSearchParams} state */
const textOf = (state) => [...state.getAll("q"), ...state.getAll("markdown")].join(" ");

async function show() {
  const run = ++latestRun;
  const state = parameters();
  const query = parse(textOf(state));
  const index = await Index.open();
  const wanted = (/** @type {Filter} */ filter) => state.getAll(filter.name).filter(Boolean);
  const [matches, ...unknown] = await Promise.all([index.rank(query), ...filters.map((filter) => filter.choose(index, wanted(filter)))]);
  if (run !== latestRun) return;

  const ranks = narrow(matches, filters);
  const ranked = [];
  for (let doc = ranks.length - 1; doc >= 0; doc--) if (ranks[doc] > 0) ranked.push(doc);
  ranked.sort((a, b) => ranks[b] - ranks[a]);
  const shown = ranked.slice(0, Math.min(Number(state.get("count")) || PAGE, 1000));
  const wordings = await Promise.all(shown.map((doc) => index.wordings(doc)));
  if (run !== latestRun) return;

  const ignored = filters.flatMap(({ name }, at) => unknown[at].map((value) => `${name}=${value}`));
  const notice = ignored.length > 0 ? ` Ignored, as this site has no data for it: ${ignored.join(", ")}.` : "";
  status.className = "";
  status.textContent = `${ranked.length > 0 ? counted(ranked.length, "result") : "No results"}.${notice}`;
  results.replaceChildren(...wordings.map((html) => resultOf(html, query)));
  more.hidden = shown.length === ranked.length || shown.length === 1000;
  const chips = filters.flatMap(({ name, title, chosen }) =>
    chosen.map(({ key, label }) => {
      const text = name === "action" ? label : `${title}: ${label}`;
      const button = element("button", { type: "button", "aria-label": `Remove the filter ${text}` }, text);
      button.addEventListener("click", () => {
        toggle(name, key, false);
        box.focus();
      });
      return element("li", {}, button);
    }),
  );
  chosenList.replaceChildren(...chips);
  for (const filter of filters.filter(({ name }) => index.hasFacet(name))) {
    if (!filter.box.isConnected) panel.lastElementChild?.append(filter.box);
    filter.draw();
  }
}

function update() {
  const run = latestRun + 1;
  show().catch(() => {
    if (run !== latestRun) return;
    // Any list would be too short, and nobody could tell.
    results.replaceChildren();
    more.hidden = true;
    status.className = "failed";
    status.textContent = "Part of the search index failed to load. Check the connection, or reload the page if the site has just been updated.";
  });
}

function restore() {
  box.value = textOf(parameters());
  isTyping = false;
  update();
}

box.addEventListener("input", () => {
  const state = parameters();
  for (const name of ["q", "markdown", "count"]) state.delete(name);
  if (box.value) state.set("q", box.value);
  go(state, !isTyping);
  isTyping = true;
});
box.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  isTyping = false;
  update();
});
more.addEventListener("click", () => {
  const state = parameters();
  state.set("count", String(results.children.length + 3 * PAGE));
  go(state, false);
});
for (const filter of filters) filter.box.addEventListener("toggle", () => filter.values === null && filter.box.isConnected && update());
addEventListener("popstate", restore);

// A project's own search page starts narrowed to it.
const project = decodeURI(location.pathname.slice(root.pathname.length)).match(/^(.+)\/search\//)?.[1];
if (project && !parameters().has("projects")) {
  const state = parameters();
  state.set("projects", project);
  history.replaceState(null, "", `?${state}`);
}
restore();
if (!location.search) box.focus();
