//! Seeded property tests, on the library.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relsite::config::Flags;
use relsite::link::Project;
use relsite::model::Version;
use relsite::pipeline::Pipeline;
use relsite::site::Site;
use relsite::text::SourceFile;

use crate::support::{BASE_URL, TestSite};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn site_of(source: &std::path::Path) -> Site {
    let flags =
        Flags { sources: vec![source.display().to_string()], base_url: BASE_URL.parse().ok(), ..Flags::default() };
    Pipeline::default()
        .read(&flags, &|_| {})
        .and_then(|inputs| inputs.into_site())
        .map_err(|fault| fault.to_string())
        .unwrap()
        .0
}

pub fn files_of(site: &Site) -> Vec<(String, String)> {
    let files = Mutex::new(Vec::new());
    let keep = |path: &str, bytes: &[u8]| {
        files.lock().unwrap().push((path.to_owned(), String::from_utf8_lossy(bytes).into_owned()));
        Ok(())
    };
    site.for_each_file(keep).unwrap();
    files.into_inner().unwrap()
}

#[rustfmt::skip]
const DEBRIS: &[&str] = &[
    "\n", "\n\n", "\n- ", "\n  - ", "\n    * ", "\n1. ", "\n## ", "\n# 1.2.0", "\n---\n", "\n```", "<!--", "-->", "(", ")", "[", "]", "](", "#1", "@a", ", ",
    " [SIG ", "**", "`", ":", "é", "中", "。", "（", "\t", " ", "<a href=\"", "<b>", "</b>", "<details>", "</details>", ">", "|", "→", "v1.0", "-rc", "2020-01-", "1",
    "CVE-2099-0001", "http://a/pull/1", "by ", " in ", "&#2;", "![", "\\", "action required", "feature gate ", "\u{1}", "Fixed",
];

/// Lines that each hold one word of their own, in all the places where a changelog has words.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "W", "W:", "- W", "* W (#1, @a)", " - W (#2, @b) [SIG Node]", "  - W", "    * W", "  W", "\tW", "1. W", "## W", "### W", "### Fixed\nW", "**W**", "> W", "---",
    "```\nW\n```", "  ```\n  W", "<W>", "| W | a |\n|--|--|", "## Breaking changes", "## Known issues", "## Dependencies", "- a.io/W: v1.0 → v1.1", "## 1.1.0 W",
    "### CVE-2099-0001: W", "<details>", "<summary>W</summary>", "</details>", "- [W](https://example.com)", "(#3, @c)", "## Downloads", "- **W:**",
];

fn version() -> impl Strategy<Value = Version> {
    "v?[0-2](\\.[01]){1,3}(-?(a|b|rc|dev|post|x)\\.?[0-2]?){0,2}(\\+[a1])?"
        .prop_filter_map("not a version", |text| Version::parse(&text))
}

/// Lines of releases in files of their own, whose notes draw on a few PRs and texts.
fn branches() -> impl Strategy<Value = Vec<String>> {
    let notes = prop::collection::vec(
        (1..12, 0..6).prop_map(|(pr, text)| format!("- Mend the thing number {text} (#{pr})\n")),
        0..4,
    );
    prop::collection::vec(prop::collection::vec(notes, 2..5), 2..5).prop_map(|lines| {
        let release = |minor, (at, notes): (usize, Vec<String>)| {
            format!("# 1.{minor}.{}\n{}", if at == 0 { "0-rc.1".into() } else { (at - 1).to_string() }, notes.concat())
        };
        lines
            .into_iter()
            .enumerate()
            .map(|(minor, line)| line.into_iter().enumerate().map(|one| release(minor, one)).collect())
            .collect()
    })
}

/// A to A is empty, and along one history the changes of A to C are those of A to B and B to C.
pub fn assert_ranges_add_up(project: &Project, last: usize, picks: (usize, usize)) {
    let changes = |from, to| {
        project.compare(from, to).notes.iter().map(|passed| project.change_ids[passed.note]).collect::<BTreeSet<_>>()
    };
    let history: Vec<usize> = std::iter::successors(Some(last), |&id| project.history.previous(id)).collect();
    let (one, other) = (history[picks.0 % history.len()], history[picks.1 % history.len()]);
    let (first, middle) = (one.min(other), one.max(other));
    assert_eq!(changes(first, last), &changes(first, middle) | &changes(middle, last));
    let same = project.compare(last, last);
    assert!(same.notes.is_empty() && same.lost.is_empty() && same.releases.is_empty() && same.dependencies.is_empty());
    assert!(same.cves_fixed.is_empty() && same.cves_mentioned.is_empty());
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn parsing_never_panics(pieces in prop::collection::vec(prop::sample::select(DEBRIS), 0..60)) {
        let file = SourceFile::new("CHANGELOG.md", "CHANGELOG.md", &format!("## 9.0.0\n{}", pieces.concat()));
        let changelog = relsite::parse::changelog(&Arc::clone(&file));
        prop_assert!(!changelog.releases.is_empty());
        prop_assert!(changelog.diagnostics.iter().all(|diagnostic| diagnostic.to_string().contains("CHANGELOG.md:")));
    }

    #[test]
    fn version_order_is_total(a in version(), b in version(), c in version()) {
        prop_assert_eq!(a.cmp(&b), b.cmp(&a).reverse());
        prop_assert_eq!(a == b, a.cmp(&b).is_eq());
        prop_assert!(!(a <= b && b <= c) || a <= c);
        prop_assert!(a.numbers() != b.numbers() || !(a.is_prerelease() && b.is_final()) || a < b);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_word_is_lost(lines in prop::collection::vec(prop::sample::select(LINES), 1..30)) {
        let text: String = lines.iter().enumerate().map(|(at, line)| line.replace('W', &format!("word{at}x")) + "\n").collect();
        let site = site_of(&TestSite::with(&format!("## 1.0.0\n\n{text}")).path(""));
        let pages: String = ["1.0.0", "1.1.0"].iter().filter_map(|version| site.file(&format!("releases/{version}/index.html")).unwrap()).map(|page| String::from_utf8(page).unwrap()).collect();
        for (at, _) in lines.iter().enumerate().filter(|(_, line)| line.contains('W')) {
            let word = format!("word{at}x");
            prop_assert!(pages.contains(&word), "{} of\n{}", word, text);
        }
    }

    #[test]
    fn paths_are_unique_and_portable(names in prop::collection::vec("[aA./_é-]{1,3}|con|NUL|index\\.html|a{90}[bc]", 1..12)) {
        let notes: String = names.iter().map(|name| format!("- x (#1, @a{name}) [SIG {name}]\n- {name}: v1.0 → v1.1\n")).collect();
        let mut seen = HashSet::new();
        for (path, _) in files_of(&site_of(&TestSite::with(&format!("## 1.0.0\n{notes}")).path(""))) {
            let is_portable = |name: &str| !name.is_empty() && name.len() < 120 && !name.ends_with('.') && !["con", "nul"].contains(&name.to_lowercase().as_str());
            prop_assert!(path.split('/').all(is_portable) && !path.contains("/index.html/"), "{}", path);
            prop_assert!(seen.insert(path.to_lowercase()), "{}", path);
        }
    }

    #[test]
    fn ranges_add_up(lines in branches(), picks: (usize, usize)) {
        let folder = lines.iter().enumerate().fold(TestSite::new(), |site, (minor, text)| site.file(&format!("CHANGELOG-1.{minor}.md"), text));
        let site = site_of(&folder.path(""));
        let project = site.projects().next().unwrap();
        (0..project.releases.len()).for_each(|last| assert_ranges_add_up(project, last, picks));
    }
}
