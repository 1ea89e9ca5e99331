//! Bounds on input, far above real use. `docs/limits.md` lists them for users.

pub const FILE_BYTES: u64 = 256 << 20;
pub const NESTING: usize = 128;
/// Longer headings and lines are not examined for a version or a trailer; they stay text.
pub const HEADING_BYTES: usize = 1024;
pub const TRAILER_BYTES: usize = 8192;
/// Each copy lists all the others, so further copies start a change of their own.
pub const NOTES_IN_A_CHANGE: usize = 256;
