//! Finds and reads files, on disk and in git. Nothing here looks into a changelog's text.

mod checkout;
mod customisation;
mod names;
mod tags;
mod walk;

pub use checkout::Checkout;
pub use customisation::{Customisation, File};
pub use names::{CHANGELOG_NAMES, Naming, is_changelog_folder, translation_key};
pub use tags::{Tracking, remote_of};
pub use walk::{Boundary, Listing, MANIFEST};
