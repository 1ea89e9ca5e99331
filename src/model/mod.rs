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
pub use version::Version;
