//! Which release follows which, and which notes are one change.

use serde_json::json;

use crate::support::*;

#[test]
fn a_line_follows_its_since_line_else_the_branch_point_else_the_dates() {
    let previous = |site: TestSite| site.build().release("1.2.0")["previous"].clone();
    let older = "## 1.1.2\n## 1.1.1\n## 1.1.0";
    assert_eq!(previous(TestSite::with(&format!("## 1.2.0\n{older}"))), "1.1.2");
    assert_eq!(previous(TestSite::with(&format!("## 1.2.0\n### Changelog since 1.1.1\n{older}"))), "1.1.1");
    assert_eq!(
        previous(TestSite::with(&format!("## [1.2.0](https://github.com/a/b/compare/v1.1.1...v1.2.0)\n{older}"))),
        "1.1.1"
    );
    assert_eq!(previous(TestSite::new().file("CHANGELOG-1.2.md", "## 1.2.0").file("CHANGELOG-1.1.md", older)), "1.1.0");
    assert_eq!(
        previous(TestSite::with("## 1.2.0 2020-02-01\n## 1.1.2 2020-03-01\n## 1.1.1 2020-02-01\n## 1.1.0 2020-01-01")),
        "1.1.1"
    );
}

#[test]
fn a_backport_links_to_its_original_and_the_page_says_that_it_is_inferred() {
    let site = TestSite::new()
        .file("CHANGELOG-2.1.md", "# v2.1.1\n- Stop leaking sockets on reload (#11, @ana)\n- NONE (#13, @bo)\n# v2.1.0")
        .file("CHANGELOG-2.2.md", "# v2.2.0\n- Sockets no longer leak (#10, @ana)\n- NONE (#12, @bo)\n# v2.2.0-rc.1\n- Stop leaking sockets on `reload`. (#10, @ana) [SIG Node]")
        .build();
    assert_eq!(site.note("v2.1.1", 11)["also_in"], json!(["v2.2.0", "v2.2.0-rc.1"]));
    assert_eq!(site.note("v2.1.1", 13)["also_in"], json!([]));
    assert_eq!(site.note("v2.2.0", 10)["groups"], json!(["node"]));
    assert_has(&site.page("releases/v2.1.1/"), "v2.2.0/#pr-10\">v2.2.0</a> (matched by text)");
    assert_has(&site.page("sigs/node/"), "1 change in");
    assert_has(&site.page("contributors/ana/"), "1 change in");
}

#[test]
fn a_fix_that_lands_twice_is_two_changes() {
    let site = TestSite::new()
        .file("CHANGELOG-2.1.md", "# v2.1.2\n- Stop leaking sockets on reload (#31)\n# v2.1.1\n- Stop leaking sockets on reload (#11)\n# v2.1.0")
        .file("CHANGELOG-2.2.md", "# v2.2.0\n- Stop leaking sockets on reload (#30)")
        .build();
    assert_eq!(site.note("v2.1.2", 31)["also_in"], json!(["v2.2.0"]));
    assert_eq!(site.note("v2.1.1", 11)["also_in"], json!([]));
}

#[test]
fn a_linear_project_that_repeats_itself_has_separate_changes() {
    let site = TestSite::with("## 1.3.0\n- Update all of the dependencies\n- More on it (#5)\n## 1.2.1\n- Update all of the dependencies\n- Begin it (#5)\n## 1.2.0\n- Update all of the dependencies").build();
    assert_eq!(field(&site.release("1.3.0")["notes"], "also_in"), ["[]", "[]"]);
    let diff = site.diff(&["1.2.0", "1.3.0"]);
    assert_eq!(diff["releases"], json!(["1.2.1", "1.3.0"]));
    assert_eq!(field(&diff["notes"], "already_have"), ["false"; 4]);
}

#[test]
fn a_pr_of_another_repository_is_not_ours_of_the_same_number() {
    let site = TestSite::new()
        .file("CHANGELOG-1.0.md", "# 1.0.1\n- a ([#5](https://github.com/x/other/pull/5))\n# 1.0.0\n- b ([#1](https://github.com/x/own/pull/1))")
        .file("CHANGELOG-1.1.md", "# 1.1.0\n- c ([#5](https://github.com/x/own/pull/5))")
        .build();
    assert_eq!(site.note("1.0.1", 5)["also_in"], json!([]));
}

#[test]
fn githubs_closing_compare_link_names_the_previous_release() {
    let site = TestSite::with(
        "## 1.2.0\n- a\n\n**Full Changelog**: https://github.com/a/b/compare/1.1.0...1.2.0\n\n## 1.1.1\n## 1.1.0",
    )
    .build();
    assert_eq!(site.release("1.2.0")["previous"], "1.1.0");
}
