// A release's page: narrowing and regrouping its notes in place, copying hashes, and following the outline.

import { copy, counted, element, layOutTheRest, required } from "./dom.js";

for (const hash of document.querySelectorAll(".downloads code:not(:empty)")) {
  const name = hash.closest("tr")?.querySelector("td")?.textContent;
  const button = element("button", { type: "button", "aria-label": `Copy the hash of ${name}` }, "Copy");
  button.addEventListener("click", () => copy(button, hash.textContent ?? ""));
  hash.before(button);
}

const outline = document.querySelector(".outline ul");
const entries = new Map([...(outline?.querySelectorAll("a") ?? [])].map((link) => [link.getAttribute("href")?.slice(1), link]));
const observer = new IntersectionObserver(
  (seen) => {
    const current = seen.findLast(({ isIntersecting }) => isIntersecting)?.target.id;
    if (!current) return;
    outline?.querySelector("[aria-current]")?.removeAttribute("aria-current");
    entries.get(current)?.setAttribute("aria-current", "true");
  },
  { rootMargin: "0px 0px -70% 0px" },
);
for (const id of entries.keys()) {
  const heading = document.getElementById(id ?? "");
  if (heading) observer.observe(heading);
}

layOutTheRest(required("article.release", HTMLElement));

const bar = document.querySelector(".group-bar");
if (bar instanceof HTMLElement) enliven(bar);

/** @param {HTMLElement} bar */
function enliven(bar) {
  const article = required("article.release", HTMLElement);
  const word = bar.dataset.word;
  const links = [...bar.querySelectorAll("a")];
  const regroup = element("button", { type: "button" }, word === "SIG" ? "Group by SIG" : "Regroup");
  const unfold = element("button", { type: "button" }, `All ${links.length}`);
  const status = element("p", { class: "facts", role: "status" });
  const view = element("article", { class: "release" });
  const ownOutline = [...(outline?.children ?? [])];
  const list = bar.querySelector("ul");
  if (links.length > 6) list?.append(element("li", { class: "tool unfold" }, unfold));
  list?.append(element("li", { class: "tool" }, regroup));
  article.after(view);

  /** Copies leave the page's own notes, and their permalinks, where they are. */
  const copiesOf = (/** @type {Element[]} */ notes) => {
    const copies = element("ul", { class: "notes" });
    for (const note of notes) copies.append(element("li", {}, ...[...note.childNodes].map((part) => part.cloneNode(true))));
    return copies;
  };

  function show() {
    const parameters = new URLSearchParams(location.search);
    const chosen = links.filter((link) => parameters.getAll("sigs").includes(link.dataset.group ?? ""));
    const isRegrouped = parameters.has("regroup");
    for (const link of links) link.setAttribute("aria-pressed", String(chosen.includes(link)));
    regroup.setAttribute("aria-pressed", String(isRegrouped));
    article.hidden = isRegrouped || chosen.length > 0;
    view.hidden = !article.hidden;
    status.remove();
    if (!article.hidden) {
      view.replaceChildren();
      outline?.replaceChildren(...ownOutline);
      return;
    }

    const groupsOf = (/** @type {Element} */ note) => note.getAttribute("data-groups")?.split(" ") ?? [];
    const isOf = (/** @type {Element} */ note, /** @type {HTMLElement} */ link) => groupsOf(note).includes(link.dataset.group ?? "");
    const all = [...article.querySelectorAll("li[data-groups]")];
    const notes = all.filter((note) => chosen.length === 0 || chosen.some((link) => isOf(note, link)));
    /** @type {[string, Element[]][]} */
    let parts;
    if (isRegrouped) {
      parts = (chosen.length > 0 ? chosen : links).map((link) => [link.firstChild?.textContent?.trim() ?? "", notes.filter((note) => isOf(note, link))]);
      parts.push([`No ${word}`, notes.filter((note) => !note.getAttribute("data-groups"))]);
    } else {
      const bySection = Map.groupBy(notes, (note) => note.closest("section"));
      parts = [...bySection].map(([section, own]) => [titleOf(section), own]);
    }
    parts = parts.filter(([, own]) => own.length > 0);
    view.replaceChildren(...parts.map(([title, own], at) => element("section", {}, element("h2", { id: `page-part-${at}` }, title), copiesOf(own))));
    const entry = (/** @type {[string, Element[]]} */ [title, own], /** @type {number} */ at) =>
      element("li", {}, element("a", { href: `#page-part-${at}` }, title, element("small", {}, String(own.length))));
    outline?.replaceChildren(...parts.map(entry));
    layOutTheRest(view);
    bar.after(status);
    status.replaceChildren(`${notes.length} of ${counted(all.length, "note")}.`, element("a", { href: location.pathname }, "Show the whole release"));
  }

  /** @param {string} name @param {string} value */
  function toggle(name, value) {
    const url = new URL(location.href);
    if (url.searchParams.has(name, value)) url.searchParams.delete(name, value);
    else url.searchParams.append(name, value);
    url.hash = "";
    history.pushState(null, "", url);
    show();
  }

  for (const link of links) {
    link.setAttribute("role", "button");
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      toggle("sigs", link.dataset.group ?? "");
    });
    link.addEventListener("keydown", (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      link.click();
    });
  }
  regroup.addEventListener("click", () => toggle("regroup", "1"));
  unfold.addEventListener("click", () => {
    bar.classList.add("unfolded");
    links[6]?.focus();
    unfold.parentElement?.remove();
  });
  addEventListener("popstate", show);
  show();
}

/**
 * Under "Action required", a subheading alone would lose the point.
 * @param {Element | null} section
 */
function titleOf(section) {
  if (section?.closest(".part.amber")) return "Action required";
  return section?.querySelector("h2, h3, h4, h5, h6")?.textContent ?? "Notes";
}
