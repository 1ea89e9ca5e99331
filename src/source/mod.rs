//! Finds and reads files, on disk and in git. Nothing here looks into a changelog's text.

mod checkout;
mod customisation;
mod names;
mod tags;
mod walk;

pub use checkout::Checkout;
pub use customisation::{Customisation, File};
pub use names::{CHANGELOG_NAMES, Language, Naming, is_changelog_folder, misleading_package, project_folder};
pub use tags::{Tracking, remote_of};
pub use walk::{Boundary, Listing, MANIFEST};

/// The real paths of what a site is made from.
pub struct Occupied {
    pub files: Vec<std::path::PathBuf>,
    /// Folders that are read whole.
    pub folders: Vec<std::path::PathBuf>,
}
