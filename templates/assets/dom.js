// Small helpers for building elements and loading data.

/** The way to the site's root. */
export const root = new URL(document.documentElement.dataset.root ?? "./", location.href);

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string | null | undefined | false)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * An element that the page's template must have.
 * @template {Element} Found
 * @param {string} selector
 * @param {new () => Found} type
 */
export function required(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** `toLocaleString` takes longer to start than a search takes. @param {number} count */
export const withCommas = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {Map<string, Promise<unknown>>} */
const loaded = new Map();

/**
 * Fetches and reads a file once. A failure is not remembered, so the next call tries again.
 * @template Data
 * @param {URL | string} url
 * @param {(text: string) => Data} read
 * @param {RequestCache} cache
 * @returns {Promise<Data>}
 */
export function load(url, read, cache = "default") {
  const key = String(url);
  let data = loaded.get(key);
  if (!data) {
    data = fetch(url, { cache }).then(async (response) => {
      if (!response.ok) throw new Error(`${response.status} for ${key}`);
      return read(await response.text());
    });
    loaded.set(key, data);
    data.catch(() => loaded.delete(key));
  }
  return /** @type {Promise<Data>} */ (data);
}

/**
 * The records of a data file.
 * @param {string} text
 */
export const records = (text) => text.split("\n<!---->\n");

/**
 * HTML from a data file, which the build has made safe, with its links made whole.
 * @param {string} html
 */
export const rooted = (html) => html.replaceAll('="<root>', () => `="${root.href}`);

/**
 * Lays out, a little in each frame, what the style sheet put off. Then the scroll bar is true.
 * @param {Element} container
 */
export async function layOutTheRest(container) {
  const waiting = [...container.querySelectorAll(":scope > :is(section, .part), .notes > li")];
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  for (let done = 0; done < waiting.length; ) {
    await nextFrame();
    for (const one of waiting.slice(done, (done += 100))) if (one instanceof HTMLElement) one.style.contentVisibility = "visible";
  }
}

/**
 * Copies text, and says so on the button for a moment.
 * @param {HTMLElement} button
 * @param {string} text
 */
export async function copy(button, text) {
  button.dataset.label ??= button.textContent ?? "";
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Not allowed to copy";
  }
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), 1500);
}
