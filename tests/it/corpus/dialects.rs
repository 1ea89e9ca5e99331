//! Eighteen other projects.

use std::collections::HashSet;

use super::{build, corpus};
use crate::support::checks::{assert_no_dead_links, words_in_markdown, words_on_page};
use crate::support::*;

#[test]
#[ignore = "needs the corpus"]
fn every_project_has_its_releases_words_and_links() {
    let table = std::fs::read_to_string(corpus("dialects/expected.tsv")).unwrap();
    assert!(table.lines().count() > 18);
    // A release's heading is shown in our own form, with its date.
    let headings = regex::Regex::new(r"(?m)^#+ .*\d\.\d.*$|^# .*$|^.*\n=+$|\A---\n.*\n---$").unwrap();
    for row in table.lines().skip(1) {
        let [project, _, _, _, _, count, newest, date, oldest] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let (folder, prefix) = project
            .split_once("/packages/")
            .map_or((project, String::new()), |(top, package)| (top, format!("{package}/")));
        let site = build(&format!("dialects/{folder}"));
        let index = site.json(&format!("{prefix}api/releases.json"));
        let releases: Vec<_> =
            list(&index["releases"]).iter().filter(|release| release["version"] != "unreleased").collect();
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let found = [
            releases.len().to_string(),
            text(&releases[0]["version"]),
            text(&releases[0]["date"]),
            text(&releases[releases.len() - 1]["version"]),
        ];
        assert_eq!(found, [count, newest, date, oldest], "{project}");
        assert_no_dead_links(&site.path("public"));

        let pages = files_in(&site.path(&format!("public/{prefix}releases"))).into_values();
        let shown: HashSet<String> = pages.flat_map(|page| words_on_page(str::from_utf8(&page).unwrap())).collect();
        let sources = files_in(corpus(&format!("dialects/{project}")).as_ref()).into_iter();
        let markdown: String = sources
            .filter(|(path, _)| path.ends_with(".md") && !path.contains("LICENSE") && !path.contains("README"))
            .map(|(_, bytes)| String::from_utf8(bytes).unwrap())
            .collect();
        let written = words_in_markdown(&headings.replace_all(&markdown, ""));
        let missing: Vec<_> = written.iter().filter(|word| !shown.contains(*word)).collect();
        assert!(missing.len() * 1000 <= written.len(), "{project}: {missing:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_revert_is_shown() {
    let diff = TestSite::new().diff(&["1.7.0", "1.7.1", &corpus("dialects/bytes")]);
    assert_eq!(with_pr(&diff["notes"], 698)[0]["already_have"], false);
    let checklist = TestSite::new().run(&["diff", "1.7.0", "1.7.1", &corpus("dialects/bytes")]).ok().out;
    assert!(checklist.lines().any(|line| line.contains("#698") && line.contains("reverts")), "{checklist}");
}
