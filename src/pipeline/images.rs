//! Finds the images that changelogs and pages show, and where each changelog lies in its repository.

use std::path::{Path, PathBuf};

use super::discover::{Found, FoundFile};
use crate::config::Config;
use crate::diagnostic::Result;
use crate::git::Git;
use crate::parse::Page;
use crate::site::LocalFiles;
use crate::source::{Boundary, File};
use crate::text::{
    SourceFile, first_bytes, is_one_of, join_relative, short_hash, slug, stem_and_extension, with_slashes,
};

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
            checkout.add(&wanted).ok();
        }
        watched.extend(add_images(&mut local, source, &file.real_path, images, &file.place.boundary));
        local.folders.insert(source.path.clone(), folder);
    }
    for page in pages {
        watched.extend(add_images(
            &mut local,
            &page.file,
            &page.file.path,
            &page.images,
            &Boundary::new(config.home())?,
        ));
    }
    Ok(local)
}

fn decoded(address: &str) -> String {
    percent_encoding::percent_decode_str(address.split(['?', '#']).next().unwrap_or_default())
        .decode_utf8_lossy()
        .into_owned()
}

/// Returns where in the project the images are, or would be.
fn add_images(
    local: &mut LocalFiles,
    source: &SourceFile,
    real_path: &Path,
    images: &[String],
    boundary: &Boundary,
) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for address in images {
        let relative = decoded(address);
        let path = match relative.strip_prefix('/') {
            Some(from_top) => boundary.folder().join(from_top),
            None => real_path.with_file_name(relative),
        };
        places.extend(path.ancestors().find(|outer| outer.exists()).and_then(|nearest| boundary.admit(nearest)));
        let Some(path) = boundary.admit(&path).filter(|path| path.is_file()) else { continue };
        let (stem, extension) = stem_and_extension(&path);
        if is_one_of(extension, IMAGE_TYPES)
            && let Ok(bytes) = std::fs::read(&path)
            && !(extension.eq_ignore_ascii_case("svg") && may_run(&bytes))
        {
            let stem = slug(first_bytes(stem, 60));
            let name = format!("images/{stem}-{}.{}", short_hash(bytes), extension.to_ascii_lowercase());
            local.images.insert((source.path.clone(), address.clone()), File { name, path });
        }
    }
    places
}

/// An SVG that is opened by itself runs its scripts on the site's origin, outside the pages' policy.
/// So one that has any means to hold or hide a script is linked to, like an image that is missing.
fn may_run(svg: &[u8]) -> bool {
    const MEANS: [&str; 11] = [
        "<script",
        ":script",
        "javascript:",
        "foreignobject",
        "xhtml",
        "<!entity",
        "<!attlist",
        "xml-stylesheet",
        "&#",
        "\0",
        "\x1b",
    ];
    let text = String::from_utf8_lossy(svg).to_ascii_lowercase();
    let is_handler =
        |before: &str| before.trim_end().rsplit(char::is_whitespace).next().is_some_and(|name| name.starts_with("on"));
    MEANS.iter().any(|means| text.contains(means)) || text.split('=').any(is_handler)
}

fn folder_in_repository(file: &FoundFile) -> String {
    let folder = file.real_path.parent().unwrap_or(Path::new(""));
    let top = Git::work_tree_of(folder).unwrap_or(file.place.boundary.folder());
    with_slashes(folder.strip_prefix(top).unwrap_or(Path::new("")))
}
