// What every page has: the colour switch, the search shortcut and the version pickers.

const html = document.documentElement;

// Links to relnotes.k8s.io put their filters on the root.
const FILTERS = ["markdown", "releaseVersions", "sigs", "kinds", "areas", "documentation"];
const parameters = new URLSearchParams(location.search);
if (document.querySelector("main.home") && FILTERS.some((name) => parameters.has(name))) {
  location.replace(`search/${location.search}`);
}

document.querySelector(".scheme")?.addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const scheme = (html.dataset.scheme ?? system) === "dark" ? "light" : "dark";
  html.dataset.scheme = scheme;
  try {
    // Switching back to the system's scheme follows the system again.
    if (scheme === system) localStorage.removeItem("relsite-scheme");
    else localStorage.setItem("relsite-scheme", scheme);
  } catch {
    // Without storage, the choice lasts for this page.
  }
});

const menu = document.querySelector(".menu");
addEventListener("click", ({ target }) => {
  if (target instanceof Node && !menu?.contains(target)) menu?.removeAttribute("open");
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") menu?.removeAttribute("open");
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const box = document.querySelector("[type=search]");
  if (box instanceof HTMLInputElement) {
    box.focus();
    box.select();
  }
});

// Beside the text there is room for the outline, so it starts open.
if (matchMedia("(min-width: 62rem)").matches) {
  for (const folded of document.querySelectorAll(".outline details, #page-filters")) folded.setAttribute("open", "");
}

// No page carries the list of versions, so the pickers fetch it when first used.
const pickers = document.querySelector(".pickers");
pickers?.addEventListener(
  "focusin",
  async () => {
    const response = await fetch(pickers.getAttribute("data-versions") ?? "").catch(() => null);
    /** @type {{version: string, prerelease: boolean}[]} */
    const releases = response?.ok ? (await response.json()).releases : [];
    releases.sort((a, b) => Number(a.prerelease) - Number(b.prerelease));
    pickers.querySelector("datalist")?.append(...releases.map(({ version }) => new Option(version)));
  },
  { once: true },
);
