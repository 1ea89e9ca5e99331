// Cuts a query into terms by the rules that cut the notes, and marks those terms in a result.

const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff";
const LETTER = `(?:(?![${UNSPACED}])[\\p{Alphabetic}\\p{N}])`;
/** A word or identifier, or a stretch of Chinese or Japanese. */
const RUN = new RegExp(`${LETTER}+(?:[-_./]${LETTER}+)*|(?:(?=\\p{Alphabetic})[${UNSPACED}])+`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const IS_VERSION = /^[\d.]*\.[\d.]*$/;

/**
 * Words that must stand in a row.
 * @typedef {object} Clause
 * @property {string[]} words
 * @property {string | null} whole the identifier that they are the parts of
 * @property {boolean} isQuoted so that no plural will do
 * @property {boolean} isOpen its last word may be the start of a longer one
 * @typedef {{clauses: Clause[], name: string}} Query
 */

/** @param {string} text */
const withoutV = (text) => (text.startsWith("v") && IS_VERSION.test(text.slice(1).split(/[-_/]/)[0]) ? text.slice(1) : text);

/** @param {string} run */
function wordsOf(run) {
  if (IS_UNSPACED.test(run)) return [...run];
  return run.split(/[-_/]/).map(withoutV).flatMap((piece) => (IS_VERSION.test(piece) ? [piece] : piece.split(".")));
}

/**
 * @param {string} text
 * @returns {Query}
 */
export function parse(text) {
  const lower = text.toLowerCase();
  /** @type {Clause[]} */
  const clauses = lower.split(/["“”]/).flatMap((stretch, at) => {
    const isQuoted = at % 2 === 1;
    const runs = stretch.match(RUN) ?? [];
    return (isQuoted && runs.length > 0 ? [runs] : runs.map((run) => [run])).map((row) => {
      const words = row.flatMap(wordsOf);
      const isIdentifier = row.length === 1 && words.length > 1 && !IS_UNSPACED.test(row[0]);
      return { words, whole: isIdentifier ? withoutV(row[0]) : null, isQuoted, isOpen: false };
    });
  });
  const last = clauses.at(-1);
  if (last) last.isOpen = !/["“”\s]$/.test(text);
  return { clauses, name: (lower.match(RUN) ?? []).map(withoutV).join(" ") };
}

/**
 * A word's plural and singular. A form that does not exist is simply not in the index.
 * @param {string} word
 */
export function otherForms(word) {
  if (!/^[a-z]{2,}$/.test(word)) return [];
  const takesEs = /(s|x|z|ch|sh)$/;
  const forms = [takesEs.test(word) ? `${word}es` : `${word}s`, word.replace(/([^aeiou])y$/, "$1ies"), word.replace(/ies$/, "y")];
  if (/[^s]s$/.test(word) && word.length > 3) forms.push(word.slice(0, -1));
  if (word.endsWith("es") && takesEs.test(word.slice(0, -2))) forms.push(word.slice(0, -2));
  return forms.filter((form) => form !== word && (word.length > 2 || form.length > 2));
}

/**
 * Wraps what the query matches in `<mark>`, and returns how many of its terms it found.
 * @param {HTMLElement} result
 * @param {Query} query
 */
export function mark(result, { clauses }) {
  const escape = (/** @type {string} */ word) => word.replace(/[.]/g, "\\.");
  const patterns = clauses.flatMap(({ words, isQuoted, isOpen }) => {
    const forms = (/** @type {string} */ word) => `(?:${[word, ...(isQuoted ? [] : otherForms(word))].sort((a, b) => b.length - a.length).map(escape).join("|")})`;
    return [{ pattern: words.map(forms).join("[^\\p{L}\\p{N}]*v?"), isOpen }, ...(isQuoted ? words.map((word) => ({ pattern: escape(word), isOpen: false })) : [])];
  });
  if (patterns.length === 0) return 0;
  const any = new RegExp(patterns.map(({ pattern }) => `(${pattern})`).join("|"), "giu");
  /** Between two letters there is an edge only at a hump, or in a script without spaces. */
  const isEdge = (/** @type {string} */ before = " ", /** @type {string} */ after = " ") =>
    !/^[\p{L}\p{N}]{2}$/u.test(before + after) || /\p{Lu}/u.test(after) || IS_UNSPACED.test(before) || IS_UNSPACED.test(after) || /^[a-z]\d$/i.test(before + after);

  const walker = document.createTreeWalker(result, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  const found = new Set();
  for (const node of texts) {
    const text = node.data;
    const pieces = new DocumentFragment();
    let done = 0;
    for (const match of text.matchAll(any)) {
      const which = match.slice(1).findIndex(Boolean);
      // The S of `evictionSoft` is no plural.
      const end = match.index + match[0].replace(/(?<=[a-z])S$/, "").length;
      if (!isEdge(text[match.index - 1], text[match.index]) || !(patterns[which].isOpen || isEdge(text[end - 1], text[end]))) continue;
      const marked = document.createElement("mark");
      marked.append(text.slice(match.index, end));
      pieces.append(text.slice(done, match.index), marked);
      done = end;
      found.add(which);
    }
    if (done > 0) node.replaceWith(pieces, text.slice(done));
  }
  return found.size;
}
