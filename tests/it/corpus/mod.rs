//! Tests on real changelogs, which are not in this repository. `CONTRIBUTING.md` says how to lay them out.

mod dialects;
mod kubernetes;
mod ranges;

use std::path::PathBuf;

use crate::support::{BASE_URL, TestSite};

fn corpus(path: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("RELSITE_CORPUS").expect("RELSITE_CORPUS names the corpus folder"));
    folder.canonicalize().unwrap().join(path).display().to_string()
}

fn build(path: &str) -> TestSite {
    let site = TestSite::new();
    site.run(&["build", &corpus(path), "--base-url", BASE_URL]).ok();
    site
}

const KUBERNETES: &str = "kubernetes/CHANGELOG";
