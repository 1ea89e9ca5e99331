//! Plain data: what one changelog file says. Nothing here knows of other files or of URLs.

mod html;
mod kind;
mod release;
mod repository;
mod version;

pub use html::{Html, Piece, Slot};
pub use jiff::civil::Date;
pub use kind::Kind;
pub use release::*;
pub use repository::Repository;
pub use version::{LineKey, Version};

// Most notes have one or two of each thing, with short names. Kept in place, those cost no trip to memory.
pub type Few<T> = smallvec::SmallVec<[T; 2]>;
pub type MostlyOne<T> = smallvec::SmallVec<[T; 1]>;
pub type Name = compact_str::CompactString;
/// Addresses and hashes are half of some changelogs, so they stay in the file's text.
pub type Quoted = arcstr::Substr;
