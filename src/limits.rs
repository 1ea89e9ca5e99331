//! Bounds on input, far above real use. `docs/limits.md` lists them for users.

pub const FILE_BYTES: u64 = 256 << 20;
pub const NESTING: usize = 128;
/// Longer headings and lines are not examined for a version or a trailer; they stay text.
pub const HEADING_BYTES: usize = 1024;
pub const TRAILER_BYTES: usize = 8192;

// Each of the rest bounds something that is repeated, which could else make a site grow with its input's square.

/// Of an address that a link definition gives.
pub const DEFINITION_BYTES: usize = 8192;
/// Every row of a table of downloads is as wide as its head.
pub const DOWNLOAD_COLUMNS: usize = 64;
/// Each copy lists all the others, so further copies start a change of their own.
pub const NOTES_IN_A_CHANGE: usize = 256;
/// Authors, groups, gates and CVEs. Their pages show only the start of a note that names more.
pub const NAMES_IN_A_NOTE: usize = 128;
/// Each release with the advisory lists them all.
pub const LINES_WITH_A_FIX: usize = 256;
pub const OPEN_CVES_IN_AN_UPGRADE: usize = 256;
pub const UPGRADES_PASSING_A_RELEASE: usize = 64;
