//! Inputs in which many of one thing meet many of another. Their sites must grow as they do, and stay right.

use crate::properties::{files_of, site_of};
use crate::support::*;

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (1..=count).rev().map(text).collect()
}

fn cve(number: usize) -> String {
    format!("CVE-2099-{}", 10_000 + number)
}

/// Each line has an advisory, which is open in all the lines before it.
fn advisories(count: usize) -> String {
    each(count, |n| {
        format!("## 1.{n}.0\n### {}: Bad\n\nAffected versions: < 1.{n}.0\n\n## 1.{n}.0-rc.1\n- a\n", cve(n))
    })
}

/// Each line follows the one before the last.
fn two_histories(count: usize) -> String {
    each(count, |n| format!("## 1.{}.0\n### Changes since 1.{}.0\n- Change {n}\n", n + 1, n - 1))
}

type Shape = (&'static str, fn(usize) -> String);

const SHAPES: &[Shape] = &[
    ("lines and advisories", advisories),
    ("two histories", two_histories),
    ("authors of a note", |count| format!("## 1.0.0\n- a\n{}", each(count, |n| format!("  b (#1, @user{n})\n")))),
    ("groups of a note", |count| format!("## 1.0.0\n- a (#1, @a) [SIG {}]", each(count, |n| format!("g{n}, ")))),
    ("gates of a note", |count| format!("## 1.0.0\n- {}", each(count, |n| format!("The feature gate FastPath{n}. ")))),
    ("CVEs of a note", |count| format!("## 1.0.0\n- {}", each(count, |n| format!("{} is mended now. ", cve(n))))),
    ("groups and advisories", |count| {
        let notes = each(count, |n| format!("- **g{n}:** a\n"));
        format!("## 1.0.0\n{notes}{}", each(count, |n| format!("### {}: Bad\n", cve(n))))
    }),
    ("a long address and its uses", |count| {
        format!("## 1.0.0\n{}\n[a]: https://example.com/{}", "- [a]\n".repeat(count), "x".repeat(50 * count))
    }),
    ("a long group and its notes", |count| {
        format!("## 1.0.0\n### SIG {}\n{}", "x".repeat(50 * count), "- a\n".repeat(count))
    }),
    ("a long advisory title and its line", |count| {
        format!("## 1.0.9999\n### {}: {}\n{}", cve(0), "x".repeat(50 * count), each(count, |n| format!("## 1.0.{n}\n")))
    }),
    ("a long project name and its pages", |count| {
        format!("# @{}\n{}", "x".repeat(50 * count), many_releases(count, "A"))
    }),
    ("columns and rows", |count| {
        format!("## 1.0.0\n\nfile | hash{}\n--- | ---\n{}", " | c".repeat(count), "a | 1f\n".repeat(count))
    }),
];

#[test]
fn twice_the_input_makes_about_twice_the_site() {
    let too_fast = SHAPES.iter().filter_map(|&(name, shape)| {
        let bytes = |count| {
            files_of(&site_of(&TestSite::with(&shape(count)).path("")))
                .iter()
                .map(|(_, bytes)| bytes.len())
                .sum::<usize>()
        };
        let (once, twice) = (bytes(600), bytes(1200));
        (twice > once * 5 / 2).then_some((name, once, twice))
    });
    assert_eq!(too_fast.collect::<Vec<_>>(), []);
}

#[test]
fn a_note_that_names_hundreds_is_whole_under_its_release_and_linked_elsewhere() {
    let note =
        |count| format!("- Rebuilt <name> for {} and so on\n", each(count, |n| format!("{}, ", cve(1000 * count + n))));
    let site = TestSite::with(&format!("## 1.0.0\n{}{}", note(128), note(129))).build();
    assert_eq!(site.page("releases/1.0.0/").matches("and so on").count(), 2);
    assert_has(&site.page(&format!("security/{}/", cve(128_001))), "and so on");
    let page = site.page(&format!("security/{}/", cve(129_001)));
    assert_has(&page, "Rebuilt &lt;name&gt; for");
    assert_has(&page, &format!("releases/1.0.0/#{}", field(&site.release("1.0.0")["notes"], "id")[1]));
    assert_lacks(&page, "and so on");
}

#[test]
fn an_upgrade_page_counts_the_open_cves_that_it_leaves_out() {
    let site = TestSite::with(&advisories(300)).build();
    let page = site.page("upgrade/1.2/");
    assert_has(&page, &format!("<h3>Fixed</h3><ul class=\"cves\">\n<li><div><a href=\"../../security/{}/\"", cve(2)));
    assert_eq!(page.matches("href=\"../../security/CVE").count(), 1 + 256);
    assert_has(&page, "Also open: 42 older CVEs.");
    assert_eq!(list(&site.diff(&["1.1.0", "1.2.0"])["cves_open"]).len(), 298);
    assert_lacks(&site.page("upgrade/1.44/"), "Also open");
}

#[test]
fn a_step_without_a_page_can_still_be_compared() {
    let site = TestSite::with(&two_histories(100)).build();
    assert!(site.has("upgrade/1.60") && !site.has("upgrade/1.100"));
    assert_lacks(&site.page("lines/1.100/"), "upgrade/1.100");
    assert_eq!(list(&site.diff(&["1.99.0", "1.100.0"])["notes"]).len(), 49);
}

#[test]
fn an_advisory_fixed_in_too_many_lines_is_refused() {
    let changelog = |count| each(count, |n| format!("## 1.{n}.0\n### {}: Bad\n", cve(0)));
    TestSite::with(&changelog(256)).run(&["check"]).ok();
    TestSite::with(&changelog(257))
        .run(&["build"])
        .fails_with("CVE-2099-10000 is fixed in more than 256 lines")
        .fails_with("CHANGELOG.md:2");
}
