// Reads the index that the build wrote, a shard at a time, and ranks the documents that match.

import { load, records, root, rooted } from "./dom.js";
import { otherForms } from "./search-query.js";

/** @import { Clause, Query } from "./search-query.js" */
/**
 * @typedef {{first_change: number, results: [number, string][], terms: [string, string][], facets: [string[], string][]}} Manifest
 * @typedef {Float64Array} Hits in order, each a document, a position in it and how well it matches, as one number
 */

const [PREFIX, NEAR, EXACT] = [1, 2, 3];
const QUALITIES = 4;
/** Later words share the last position. */
const POSITIONS = 2 ** 14;
/** Ranks above any match in a text. */
const NAMED = 100;
const VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"].forEach((digit, value) => (VALUES[digit.charCodeAt(0)] = value));

/**
 * Five bits to a character, and a sixth for "more".
 * @param {string} text
 */
export function numbers(text) {
  const all = [];
  let [number, scale] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    const value = VALUES[text.charCodeAt(at)];
    number += (value & 31) * scale;
    scale *= 32;
    if (value < 32) {
      all.push(number);
      number = 0;
      scale = 1;
    }
  }
  return all;
}

/** @param {number} hit */
const placeOf = (hit) => Math.floor(hit / QUALITIES);
/** @param {number} hit */
const qualityOf = (hit) => hit - placeOf(hit) * QUALITIES;
/** @param {number} hit */
const documentOf = (hit) => Math.floor(hit / (QUALITIES * POSITIONS));
/** @param {number} hit @param {number} quality */
const atMost = (hit, quality) => Math.min(hit, placeOf(hit) * QUALITIES + quality);

/** @param {number[]} hits @param {string} places @param {number} quality */
function addHits(hits, places, quality) {
  const list = numbers(places);
  let [doc, position] = [0, 0];
  for (let at = 0; at < list.length; at++) {
    if (list[at] % 2 === 1) position += list[at] >> 1;
    else {
      doc += list[at] / 2;
      position = list[++at];
    }
    hits.push((doc * POSITIONS + Math.min(position, POSITIONS - 1)) * QUALITIES + quality);
  }
  return hits;
}

/**
 * Where the parts stand in a row, as well as the worst of them matches.
 * @param {{hits: Hits, length: number}[]} parts
 */
function inARow([first, ...rest]) {
  let [row, offset] = [first.hits, first.length];
  for (const { hits, length } of rest) {
    const longer = [];
    let next = 0;
    for (const hit of row) {
      const place = placeOf(hit) + offset;
      while (next < hits.length && placeOf(hits[next]) <= place) next++;
      // The last hit at a place is its best.
      if (next > 0 && placeOf(hits[next - 1]) === place) longer.push(atMost(hit, qualityOf(hits[next - 1])));
    }
    [row, offset] = [new Float64Array(longer), offset + length];
  }
  return row;
}

/** A term that is one hump of a word in camel case has a mark. @param {string} term */
const withHump = (term) => [term, `${term}^`];

/** @param {string} name */
const dataUrl = (name) => new URL(`search/data/${name}`, root);

export class Index {
  /** While someone types, all words but the last stay the same. @type {Map<string, Hits>} */
  recent = new Map();

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    let count = 0;
    /** The first document of each shard of results. */
    this.starts = manifest.results.map(([length]) => (count += length) - length);
    this.size = count;
  }

  static open() {
    return load(dataUrl("index.json"), (text) => new Index(JSON.parse(text)), "no-cache");
  }

  /**
   * The terms that start with `start`, or only that one, with their places.
   * @param {string} start
   * @param {boolean} isPrefix
   */
  async terms(start, isPrefix) {
    const shards = this.manifest.terms;
    const first = Math.max(0, shards.findLastIndex(([lowest]) => lowest <= start));
    const wanted = shards.filter(([lowest], at) => at === first || (isPrefix && at > first && lowest.startsWith(start)));
    /** @type {[string, string][][]} */
    const loaded = await Promise.all(wanted.map(([, name]) => load(dataUrl(`${name}.json`), JSON.parse)));
    return loaded.flat().filter(([term]) => (isPrefix ? term.startsWith(start) : term === start));
  }

  /** @param {string} word @param {string[]} forms @param {boolean} isPrefix */
  async word(word, forms, isPrefix) {
    const key = [word, isPrefix, ...forms].join();
    const known = this.recent.get(key);
    if (known) return known;
    const found = await Promise.all([this.terms(word, isPrefix), ...forms.map((form) => this.terms(form, false))]);
    /** @type {number[]} */
    const unsorted = [];
    for (const [term, places] of found.flat()) addHits(unsorted, places, term === word ? EXACT : forms.includes(term) ? NEAR : PREFIX);
    const hits = new Float64Array(unsorted).sort();
    if (this.recent.size > 50) this.recent.clear();
    this.recent.set(key, hits);
    return hits;
  }

  /** @param {Clause} clause */
  async clause({ words, whole, isQuoted, isOpen }) {
    const parts = words.map((word, at) => this.word(word, isQuoted ? [] : [word, ...otherForms(word)].flatMap(withHump), isOpen && at === words.length - 1));
    const [asWhole, ...found] = await Promise.all([whole ? this.word(whole, [], isOpen) : null, ...parts]);
    const row = inARow(found.map((hits) => ({ hits, length: 1 })));
    if (!asWhole) return row;
    // An identifier's parts in a row match less well than the identifier.
    return new Float64Array([...asWhole, ...row.map((hit) => atMost(hit, NEAR))]).sort();
  }

  /**
   * A rank for each document: 0 where it does not match, and higher for a better match.
   * @param {Query} query
   */
  async rank({ clauses, name }) {
    if (clauses.length === 0) return new Uint8Array(this.size).fill(1, this.manifest.first_change);
    const isOpen = clauses[clauses.length - 1].isOpen;
    const [names, ...found] = await Promise.all([this.terms(isOpen ? name : `${name}=`, isOpen), ...clauses.map((clause) => this.clause(clause))]);
    const byDocument = (/** @type {Hits} */ hits) => {
      const best = new Uint8Array(this.size);
      for (const hit of hits) {
        const doc = documentOf(hit);
        best[doc] = Math.max(best[doc], qualityOf(hit));
      }
      return best;
    };
    const worst = found.map(byDocument).reduce((a, b) => a.map((quality, doc) => Math.min(quality, b[doc])));
    const phrase = clauses.length > 1 ? byDocument(inARow(found.map((hits, at) => ({ hits, length: clauses[at].words.length })))) : worst;
    const ranks = worst.map((quality, doc) => 2 * (phrase[doc] > 0 ? EXACT + phrase[doc] : quality));

    // A thing of that very name comes first. The few whose names start so lead their equals.
    const things = names.filter(([term]) => term.endsWith("="));
    for (const [term, places] of things.filter(([term]) => things.length <= 3 || term === `${name}=`)) {
      for (const doc of addHits([], places, EXACT).map(documentOf)) {
        ranks[doc] = term === `${name}=` ? NAMED : ranks[doc] && ranks[doc] + 1;
      }
    }
    return ranks;
  }

  /**
   * A document's HTML, once for each of its wordings.
   * @param {number} doc
   */
  async wordings(doc) {
    const shard = this.starts.findLastIndex((start) => start <= doc);
    const [length, name] = this.manifest.results[shard];
    const all = await load(dataUrl(`${name}.txt`), (text) => {
      const read = records(text);
      if (read.length !== length + 1) throw new Error("the shard is cut short");
      return read;
    });
    return rooted(all[doc - this.starts[shard]]).split("<!--|-->");
  }

  /** @param {string} name */
  hasFacet(name) {
    return this.manifest.facets.some(([names]) => names.includes(name));
  }

  /**
   * A filter's values as `[key, documents, label]`.
   * @param {string} name
   * @returns {Promise<[string, string, string][]>}
   */
  async facet(name) {
    const file = this.manifest.facets.find(([names]) => names.includes(name));
    return file ? (await load(dataUrl(`${file[1]}.json`), JSON.parse))[name] : [];
  }
}
