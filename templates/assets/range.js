// What changes between two releases. The build has decided what a change is and where each CVE is
// fixed, so this only walks `previous` and subtracts. A test holds it equal to `relsite diff`.

/**
 * @typedef {{version: string, slug: string, previous: number | null, line: number | null, cycle: number,
 *   prerelease: boolean, has_data: boolean}} Release
 * @typedef {{start: number, end: number}[]} Runs
 * @typedef {{id: string, title: string | null, severity: string | null, mentioned: number[], fixes: [string, string][],
 *   coverage: {fixed: Runs, past_fixes: number, affected: Runs}}} Cve
 * @typedef {{stamp: string, project: string, latest: number, releases: Release[], cves: Cve[],
 *   lines: {name: string, means: number}[], groups: [string, string][], kinds: [string, string][]}} Index
 * @typedef {{change: number, kind: string, groups: string[], action: boolean, listedIn: string[], html: string}} Note
 * @typedef {{module: string, slug: string | null, from: string | null, to: string | null}} Bump
 * @typedef {{notes: Note[], modules: Bump[]}} Data
 * @typedef {Note & {release: number, onlyInPrerelease: boolean, alreadyHave: boolean}} Passed
 * @typedef {Note & {restoredIn: number}} Lost
 * @typedef {Awaited<ReturnType<typeof compare>>} Comparison
 */

/**
 * What a file says of each release in it, by version.
 * @param {string[]} records a line of JSON, then each note's HTML
 * @returns {Map<string, Data>}
 */
export function readData([header, ...html]) {
  /** @type {{version: string, notes: [number, string, string[], number, string[]][], modules: [string, string | null, string | null, string | null][]}[]} */
  const parts = JSON.parse(header);
  let read = 0;
  const data = new Map();
  for (const { version, notes, modules } of parts) {
    data.set(version, {
      notes: notes.map(([change, kind, groups, action, listedIn]) => ({ change, kind, groups, action: action === 1, listedIn, html: html[read++] })),
      modules: modules.map(([module, slug, from, to]) => ({ module, slug, from, to })),
    });
  }
  if (read !== html.length) throw new Error("the data is cut short");
  return data;
}

/** @param {string} version */
const bare = (version) => version.trim().toLowerCase().replace(/^v\.?/, "");

/**
 * The `v` is optional, `1.33` is that line's newest release, and `latest` the project's.
 * @param {Index} index
 * @param {string} wanted
 */
export function findRelease(index, wanted) {
  if (bare(wanted) === "latest") return index.latest;
  const line = index.lines.find(({ name }) => name === bare(wanted));
  const short = (/** @type {string} */ version) => bare(version).replace(/(\.0)+$/, "");
  const exact = index.releases.findIndex(({ version }) => bare(version) === bare(wanted));
  const found = line?.means ?? (exact >= 0 ? exact : index.releases.findIndex(({ version }) => short(version) === short(wanted)));
  return found < 0 ? null : found;
}

/**
 * The final releases on either side of where an unknown version would stand.
 * @param {Index} index
 * @param {string} wanted
 */
export function nearestReleases(index, wanted) {
  const released = index.releases.filter(({ line }) => line !== null);
  const finals = released.every(({ prerelease }) => prerelease) ? released : released.filter(({ prerelease }) => !prerelease);
  const order = new Intl.Collator("en", { numeric: true });
  const at = finals.filter(({ version }) => order.compare(bare(version), bare(wanted)) < 0).length;
  return finals.slice(Math.max(0, at - 2), at + 1);
}

/** @param {Runs} runs @param {number} release */
const isIn = (runs, release) => runs.some(({ start, end }) => start <= release && release < end);

/** @param {Index} index @param {number} release @param {Cve} cve */
export const hasFix = ({ releases }, release, { coverage }) => isIn(coverage.fixed, release) || (release >= coverage.past_fixes && !releases[release].prerelease);

/** @param {Index} index @param {number} release @param {Cve} cve */
export const isOpen = (index, release, cve) => !hasFix(index, release, cve) && isIn(cve.coverage.affected, release);

/**
 * @param {Index} index
 * @param {number} from
 * @param {number} to
 * @param {(release: Release) => Promise<Map<string, Data>>} fetchData
 */
export async function compare(index, from, to, fetchData) {
  const { releases } = index;
  const history = (/** @type {number} */ last) => {
    const ids = [];
    for (let id = /** @type {number | null} */ (last); id !== null; id = releases[id].previous) ids.push(id);
    return new Set(ids.reverse());
  };
  const [had, has] = [history(from), history(to)];
  const range = [...has].filter((id) => !had.has(id));
  const leftBehind = [...had].filter((id) => !has.has(id));
  const ownPrereleases = [...had].filter((id) => releases[from].prerelease && releases[id].cycle === releases[from].cycle);
  const own = [...new Set([...leftBehind, ...ownPrereleases])].sort((a, b) => a - b);

  // A final release's file has all that a range which passes it needs of its pre-releases.
  const passed = new Set(range.filter((id) => !releases[id].prerelease));
  const fileOf = (/** @type {number} */ id) => (has.has(id) && passed.has(releases[id].cycle) ? releases[id].cycle : id);
  const wanted = [...new Set(range.length > 0 ? [...range, ...own].map(fileOf) : [])].filter((id) => releases[id].has_data);
  const fetched = new Map(await Promise.all(wanted.map(async (id) => /** @type {const} */ ([id, await fetchData(releases[id])]))));
  const data = (/** @type {number} */ id) => fetched.get(fileOf(id))?.get(releases[id].version) ?? { notes: [], modules: [] };
  const ids = new Map(releases.map(({ version }, id) => [version, id]));
  const releasesWith = (/** @type {Note} */ note) => note.listedIn.map((version) => ids.get(version) ?? -1);

  // A change goes to the first that lists it: the finals, then each one's pre-releases from the newest back.
  /** @type {[number, number][][]} */
  const [finals, prereleases] = [[], []];
  let waiting = /** @type {number[]} */ ([]);
  for (const id of range) {
    if (releases[id].prerelease) {
      waiting.push(id);
      continue;
    }
    finals.push([id, id]);
    for (const listing of waiting.reverse()) prereleases.push([listing, id]);
    waiting = [];
  }
  for (const listing of waiting) prereleases.push([listing, listing]);

  /** @type {Map<number, number>} */
  const owners = new Map();
  /** @type {Passed[]} */
  const notes = [];
  for (const [listing, release] of [...finals, ...prereleases]) {
    for (const note of data(listing).notes) {
      if (!owners.has(note.change)) owners.set(note.change, listing);
      if (owners.get(note.change) !== listing) continue;
      const alreadyHave = releasesWith(note).some((other) => had.has(other) && (releases[listing].prerelease || !has.has(other)));
      notes.push({ ...note, release, onlyInPrerelease: listing !== release, alreadyHave });
    }
  }
  notes.sort((a, b) => a.release - b.release);

  /** @type {Map<number, Lost>} */
  const lost = new Map();
  for (const note of leftBehind.flatMap((id) => data(id).notes)) {
    const later = releasesWith(note).find((other) => other > to && releases[other].line === releases[to].line);
    if (later === undefined || lost.has(note.change) || releasesWith(note).some((other) => has.has(other))) continue;
    lost.set(note.change, { ...note, restoredIn: releases[later].cycle });
  }

  /** @type {Map<string, Bump>} */
  const net = new Map();
  for (const bump of range.flatMap((id) => data(id).modules)) net.set(bump.module, { ...(net.get(bump.module) ?? bump), to: bump.to });
  for (const bump of own.flatMap((id) => data(id).modules)) {
    const change = net.get(bump.module);
    if (change) change.from = bump.to;
  }

  const isMentioned = (/** @type {Cve} */ cve) => cve.mentioned.some((id) => has.has(id) && !had.has(id));
  return {
    from,
    to,
    releases: finals.map(([id]) => id),
    notes,
    lost: [...lost.values()],
    cvesFixed: index.cves.filter((cve) => hasFix(index, to, cve) && !hasFix(index, from, cve)),
    cvesOpen: index.cves.filter((cve) => isOpen(index, to, cve)),
    cvesMentioned: index.cves.filter((cve) => isMentioned(cve) && !hasFix(index, to, cve) && !isOpen(index, to, cve)),
    dependencies: [...net.values()].filter((bump) => bump.from !== bump.to).sort((a, b) => (a.module < b.module ? -1 : 1)),
  };
}
