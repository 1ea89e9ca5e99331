// The filters beside the results: OR within one, AND between them.

import { element, withCommas } from "./dom.js";
import { numbers } from "./search-index.js";

/** @import { Index } from "./search-index.js" */
/** @typedef {{key: string, label: string, documents: number[], isMinor: boolean}} Value */

const SHOWN = 7;
/** What relnotes.k8s.io calls our kinds. */
const KIND_NAMES = new Map([["cleanup", "other"], ["flake", "other"], ["regression", "bug"], ["bug-or-regression", "bug"]]);

/** @param {string} text */
const comparable = (text) => text.toLowerCase().replace(/^(v(?=\d)|@|sig[-/ ])/, "").replaceAll(" ", "-");

export class Filter {
  /** @type {Map<string, Value> | null} */
  values = null;
  /** @type {Value[]} */
  chosen = [];
  /** @type {Map<Value, number>} */
  counts = new Map();
  showsAll = false;

  /**
   * @param {string} name its parameter in the URL
   * @param {string} title
   * @param {boolean} startsOpen a closed filter loads nothing until it is used
   * @param {(name: string, key: string, isOn: boolean) => void} toggle
   */
  constructor(name, title, startsOpen, toggle) {
    this.name = name;
    this.title = title;
    this.list = element("div", { role: "group", "aria-label": title });
    this.finder = element("input", { type: "text", placeholder: "Find", "aria-label": `Find in ${title}`, hidden: "" });
    this.more = element("button", { type: "button", hidden: "" });
    this.box = element("details", { class: "facet" }, element("summary", {}, title), this.finder, this.list, this.more);
    this.box.open = startsOpen;
    this.finder.addEventListener("input", () => this.draw());
    this.more.addEventListener("click", () => {
      this.showsAll = !this.showsAll;
      this.draw();
    });
    this.list.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && toggle(name, target.value, target.checked));
  }

  /** @param {string} text a value as a URL has it */
  keyOf(text) {
    const key = comparable(text);
    return (this.name === "kinds" && KIND_NAMES.get(key)) || key;
  }

  /**
   * Returns the wanted values that there is no data for.
   * @param {Index} index
   * @param {string[]} wanted
   */
  async choose(index, wanted) {
    if (wanted.length > 0 || this.box.open) this.values ??= this.read(await index.facet(this.name));
    const found = (/** @type {string} */ text) => this.values?.get(this.keyOf(text));
    this.chosen = [...new Set(wanted.flatMap((text) => found(text) ?? []))];
    return wanted.filter((text) => !found(text));
  }

  /** @param {[string, string, string][]} rows */
  read(rows) {
    const isVersions = this.name === "releaseVersions";
    /** @type {Value[]} */
    const values = rows.map(([key, text, label]) => {
      let doc = 0;
      return { key, label: label || key, documents: numbers(text).map((step) => (doc += step)), isMinor: isVersions };
    });
    // A line is a value too: all of its releases.
    const lines = isVersions ? Map.groupBy(values, ({ key }) => key.match(/^(\d+!)?\d+([.-]\d+)?/)?.[0] ?? key) : [];
    for (const [key, releases] of lines) {
      values.push({ key, label: key, documents: [...new Set(releases.flatMap(({ documents }) => documents))], isMinor: false });
    }
    return new Map(values.map((value) => [comparable(value.key), value]));
  }

  draw() {
    const sought = comparable(this.finder.value.trim());
    const count = (/** @type {Value} */ value) => this.counts.get(value) ?? 0;
    const all = [...(this.values?.values() ?? [])].filter((value) => count(value) > 0 || this.chosen.includes(value));
    const offered = all.filter((value) => (sought ? comparable(value.label).includes(sought) : !value.isMinor || this.chosen.includes(value)));
    if (this.name !== "releaseVersions") offered.sort((a, b) => count(b) - count(a));
    const shown = offered.filter((value, at) => at < (this.showsAll ? 100 : SHOWN) || this.chosen.includes(value));

    const focused = this.list.querySelector(":focus")?.getAttribute("value");
    const rows = shown.map((value) => {
      const box = element("input", { type: "checkbox", name: this.name, value: value.key });
      box.checked = this.chosen.includes(value);
      return element("label", {}, box, value.label, " ", element("small", {}, withCommas(count(value))));
    });
    this.list.replaceChildren(...rows);
    [...this.list.querySelectorAll("input")].find(({ value }) => value === focused)?.focus();
    this.finder.hidden = !sought && all.length <= SHOWN + 5;
    this.finder.placeholder = this.name === "releaseVersions" ? "Find a line or release" : "Find";
    this.more.hidden = offered.length <= SHOWN;
    this.more.textContent = this.showsAll ? "Show fewer" : "Show more";
    this.box.hidden = this.values !== null && all.length === 0;
  }
}

/**
 * Returns the ranks less the documents that the filters rule out, and counts each value's documents as
 * if only the other filters applied.
 * @param {Uint8Array} ranks
 * @param {Filter[]} filters
 */
export function narrow(ranks, filters) {
  const failures = new Uint8Array(ranks.length);
  filters.forEach(({ chosen }, at) => {
    if (chosen.length === 0) return;
    const passes = new Uint8Array(ranks.length);
    for (const { documents } of chosen) for (const doc of documents) passes[doc] = 1;
    passes.forEach((isPassed, doc) => (failures[doc] |= isPassed ? 0 : 1 << at));
  });
  filters.forEach((filter, at) => {
    for (const value of filter.values?.values() ?? []) {
      let count = 0;
      for (const doc of value.documents) if (ranks[doc] > 0 && (failures[doc] & ~(1 << at)) === 0) count++;
      filter.counts.set(value, count);
    }
  });
  return ranks.map((rank, doc) => (failures[doc] ? 0 : rank));
}
