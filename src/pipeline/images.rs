//! Finds the images that changelogs and pages show, and where each changelog lies in its repository.

use std::path::{Path, PathBuf};

use super::discover::{Found, FoundFile};
use crate::config::Config;
use crate::diagnostic::Result;
use crate::git::Git;
use crate::parse::Page;
use crate::site::{LocalFiles, join_relative};
use crate::source::{Boundary, File};
use crate::text::{SourceFile, is_one_of, short_hash, slug, stem_and_extension};

const IMAGE_TYPES: &[&str] = &["png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];

pub fn local_files(found: &[Found], pages: &[Page], config: &Config, watched: &mut Vec<PathBuf>) -> Result<LocalFiles> {
    let mut local = LocalFiles::default();
    for file in found.iter().flat_map(|project| &project.files) {
        let (source, images) = (&file.changelog.file, &file.changelog.images);
        let folder = folder_in_repository(file);
        if let Some(checkout) = &file.place.checkout {
            let wanted: Vec<String> =
                images.iter().filter_map(|image| join_relative(&folder, &decoded(image))).collect();
            // Offline, an image that is not cached becomes a link, like any that is missing.
            if !wanted.is_empty() {
                checkout.add(&wanted).ok();
            }
        }
        add_images(&mut local, source, &file.real_path, images, &file.place.boundary);
        local.folders.insert(source.path.clone(), folder);
    }
    for page in pages {
        add_images(&mut local, &page.file, &page.file.path, &page.images, &Boundary::new(config.home())?);
    }
    watched.extend(local.images.values().filter_map(|image| image.path.parent()).map(Path::to_owned));
    Ok(local)
}

fn decoded(address: &str) -> String {
    percent_encoding::percent_decode_str(address.split(['?', '#']).next().unwrap_or_default())
        .decode_utf8_lossy()
        .into_owned()
}

fn add_images(local: &mut LocalFiles, source: &SourceFile, real_path: &Path, images: &[String], boundary: &Boundary) {
    for address in images {
        let relative = decoded(address);
        let path = match relative.strip_prefix('/') {
            Some(from_top) => boundary.folder().join(from_top),
            None => real_path.with_file_name(relative),
        };
        let Some(path) = boundary.admit(&path).filter(|path| path.is_file()) else { continue };
        let (stem, extension) = stem_and_extension(&path);
        if is_one_of(extension, IMAGE_TYPES)
            && let Ok(bytes) = std::fs::read(&path)
        {
            let stem = slug(&stem[..stem.floor_char_boundary(60)]);
            let name = format!("images/{stem}-{}.{}", short_hash(bytes), extension.to_ascii_lowercase());
            local.images.insert((source.path.clone(), address.clone()), File { name, path });
        }
    }
}

fn folder_in_repository(file: &FoundFile) -> String {
    let folder = file.real_path.parent().unwrap_or(Path::new(""));
    let top = Git::work_tree_of(folder).unwrap_or(file.place.boundary.folder());
    folder
        .strip_prefix(top)
        .unwrap_or(Path::new(""))
        .iter()
        .map(|name| name.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
