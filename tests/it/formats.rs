//! Which headings are releases, and the ways in which people lay a changelog out and save it.

use serde_json::json;

use crate::support::*;

#[track_caller]
fn check(changelog: &str, expected: &[&str]) {
    assert_eq!(TestSite::with(changelog).build().versions(), expected, "{changelog}");
}

#[test]
fn release_headings() {
    check(
        "# 3.0.0\n- a\n### [2.1.0](https://example.com) (2020-01-02)\n- b\n## **v2.0.0**\n- c\n##1.0.0\n- d",
        &["3.0.0", "2.1.0", "v2.0.0", "1.0.0"],
    );
    check(
        "## Version 3.0\n## Release notes for 2.0.1\n## Changes in 2.0 \"Ember\"\n## 2020-01-02 - 1.5\n## 版本 1.0",
        &["3.0", "2.0.1", "2.0", "1.5", "1.0"],
    );
    check("# Lantern\n## Lantern 2.0\n### Go 1.20\n## Lantern 1.0", &["2.0", "1.0"]);
    check("## lantern@2.0.0\n## lantern-v1.0.0", &["2.0.0", "v1.0.0"]);
    check("2.0 (2020-01-02)\n=====\n\nFixes\n-----\n- a\n\n1.0\n~~~~~\n- b", &["2.0", "1.0"]);
    check("Version 2.0.0\n\n* a\n\n**1.0.0** - 2020-01-02\n\n* b", &["2.0.0", "1.0.0"]);
    check("* 2.0.0\n  * a\n* 1.0.0\n  * b", &["2.0.0", "1.0.0"]);
    check("## 2020-03-04\n- a\n## 2020-01-02\n- b", &["2020-03-04", "2020-01-02"]);
    check("## 2.0 beta 2\n## 2.0 RC1\n## 2.0", &["2.0", "2.0-RC1", "2.0-beta2"]);
    check("## 1.2.0!Big\n## New!1.1.0", &["1.2.0", "1.1.0"]);
    check("## 2.0\n## 2.0 Release Candidate 1", &["2.0", "2.0-rc1"]);
    check("## @acme/lantern@3.0.0\n## 2.0.0\n### wick@1.5.0\n## 1.0.0", &["3.0.0", "2.0.0", "1.0.0"]);
    check("## CHANGES WITH 3.0:\n## Major changes between Lantern 1.0 and Lantern 2.0", &["3.0", "2.0"]);
    check("3.0.0\n*****\n- a\n\n2.0.0\n`````\n- b\n\n1.0.0\n`````\n- c", &["3.0.0", "2.0.0", "1.0.0"]);
}

#[test]
fn a_release_that_starts_unlike_the_others_keeps_its_own_notes() {
    for start in [
        "<h2>2.0.0</h2>",
        "<H2 id=\"x\"><a href=\"https://example.com\">2.0.0</a></H2>",
        "**2.0.0**",
        "__2.0.0__ (2020-01-02)",
        "Version 2.0.0",
    ] {
        for changelog in [
            format!("## 3.0.0\n### Fixed\n- a\n\n{start}\n\n- b\n\n## 1.0.0\n- c"),
            format!("## 1.0.0\n- c\n\n{start}\n\n- b\n\n## 3.0.0\n- a"),
            format!("## 3.0.0\n- a\n\n{start}\n\n### Fixed\n- b\n\n**1.0.0**\n- c"),
        ] {
            let site = TestSite::with(&changelog).build();
            assert_eq!(
                ["3.0.0", "2.0.0", "1.0.0"].map(|version| site.texts(version)),
                [["a"], ["b"], ["c"]],
                "{changelog}"
            );
        }
    }
}

#[test]
fn a_version_line_that_belongs_to_the_text_around_it_starts_no_release() {
    check("## Unreleased\n\n2.1.0\n\n### Added\n- a\n## 2.0.0", &["unreleased", "2.0.0"]);
    check("# Changelog\n\nLatest:\n\n**v2.1.0**\n\n- Get it\n## 2.0.0", &["2.0.0"]);
    check("## 2.0.0\n- a\n## Supported versions\n\n**v0.9**\n\n- until 2025", &["2.0.0"]);
    check("## 2024-01-01\n- a\n\n**v1.0.0**\n\n- b", &["2024-01-01"]);
    check("**Version 2.1**\n\n### 2.1.0-rc.1\n- a", &["2.1.0-rc.1"]);
}

#[test]
fn an_html_heading_gives_its_notes_a_kind_or_asks_for_action() {
    let site = TestSite::with(
        "<h2>1.0.0</h2>\n<h3>Breaking changes</h3>\n\n- a\n\n<h3 id=\"x\"><b>Bug</b> fixes</h3>\n\n- b\n\n<h3>Packaging</h3>\n\n- c",
    );
    let notes = &site.build().release("1.0.0")["notes"];
    assert_eq!(
        [field(notes, "action_required"), field(notes, "kind")],
        [["true", "false", "false"], ["other", "bug", "other"]]
    );
}

#[test]
fn an_html_banner_or_the_heading_of_a_fold_stays_where_it_is() {
    let site = TestSite::with("<h1>The fast lamp</h1>\n\n# Changelog\n## 1.0.0\n<details>\n<summary>\n<h3>Chores</h3>\n</summary>\n\n- a\n\n</details>").build();
    assert_has(&site.page("releases/"), "The fast lamp");
    assert_lacks(&site.page("releases/1.0.0/"), "&lt;summary");
    check(
        "<h1>Hi</h1>\n<h3>The lamp</h3>\n\n# Lantern\n## Lantern 2.0\n## 1.0.0\n## 0.9.0",
        &["2.0", "1.0.0", "0.9.0"],
    );
}

#[test]
fn a_release_may_be_called_by_one_number() {
    for (newer, older, names) in [
        ("v10", "v9", ["v10", "v9"]),
        ("10", "9", ["10", "9"]),
        ("v10 - 2020-03-04", "v9 - 2020-01-02", ["v10", "v9"]),
        ("[10] - 2020-03-04", "[9] - 2020-01-02", ["10", "9"]),
        ("Version 10 (March 4, 2020)", "Release 9: Ember", ["10", "9"]),
        ("v10", "v10-rc.1", ["v10", "v10-rc.1"]),
        ("20200304", "20200102", ["20200304", "20200102"]),
        ("v10", "v10 beta 1", ["v10", "v10-beta1"]),
        ("v10", "v9 Initial release", ["v10", "v9"]),
        ("2.1", "2", ["2.1", "2"]),
        ("v3", "v3.0-rc1", ["v3", "v3.0-rc1"]),
        ("v3 - 2020-03-04", "2.1.0 - 2020-01-02", ["v3", "2.1.0"]),
        ("1!1.0", "2020.1", ["1!1.0", "2020.1"]),
    ] {
        for lead in ["", "# Changelog\n## Unreleased\n- c\n"] {
            let changelog = format!("{lead}## {newer}\n### Fixed\n- a\n## {older}\n- b");
            let site = TestSite::with(&changelog).build();
            assert_eq!(site.versions()[usize::from(!lead.is_empty())..], names, "{changelog}");
            assert_eq!(field(&site.diff(&[names[1], names[0]])["notes"], "text"), ["a"], "{changelog}");
        }
    }
}

#[test]
fn numbered_releases_in_other_layouts() {
    check("# Changelog v2\n## v22\n- [core] a (#1)\n### Python 3.12\n- b\n## v21\n- [core] c (#2)", &["v22", "v21"]);
    check("## v1\n- a\n## v2\n- b\n## v2.1\n- c\n## v3\n- d\n## v4\n- e", &["v4", "v3", "v2.1", "v2", "v1"]);
    check("## v2\n\n2020-03-04\n\n- a\n## v2 migration\n- b\n## v1\n\n2020-01-02\n\n- c", &["v2", "v1"]);
    check("<h2>v2</h2>\n\n- a\n\n<h2>v1</h2>\n\n- b", &["v2", "v1"]);
    let files = [("v7.md", "# v7\n- a"), ("v8.md", "- b"), ("x.md", "---\nversion: 9\n---\n- c"), ("123.md", "- d")];
    let site = files.iter().fold(TestSite::new(), |site, (name, text)| site.file(&format!("releases/{name}"), text));
    assert_eq!(site.build().versions(), ["9", "v8", "v7"]);
}

#[test]
fn a_number_that_counts_something_else_is_no_release() {
    check("## 2020\n### 2020-03-04\n- a\n## 2019\n### 2019-01-02\n- b", &["2020-03-04", "2019-01-02"]);
    check("## 2020-03-04 v1\n- a\n## 2020-01-02 v1\n- b", &["2020-03-04", "2020-01-02"]);
    check("## 2020-03-04 (2)\n- a\n## 2020-01-02 (1)\n- b", &["2020-03-04", "2020-01-02"]);
    check("## v2 - 2020-03-04\n- a\n## 2020-01-02\n- b", &["2020-03-04", "2020-01-02"]);
    check("## v2\n## 2.1.0\n- a\n## v1\n## 1.0.0\n- b", &["2.1.0", "1.0.0"]);
    check("## 3.0.0\n- a\n## Hotfix 2\n- b\n## 2. Install\n- c\n### 2\n- d\n## 1.0.0", &["3.0.0", "1.0.0"]);
    check("## v1 - 2020-03-04\n- a\n## v2 - 2020-01-02\n- b", &["2020-03-04", "2020-01-02"]);
    check("## Unreleased\n### 1\n- a\n### 2\n- b", &["unreleased"]);
    for lead in ["## Changelog v3\n- a", "## v3\nSoon.", "## V8\n- a", "## 3D\n- a", "## #3\n- a"] {
        check(&format!("{lead}\n## 2.1.0\n- b\n## 2.0.0\n- c\n## v1\nSee [the rest](old.md)."), &["2.1.0", "2.0.0"]);
    }
    check("## v2\n### 1\n- a\n## v1\n- b", &["v2", "v1"]);
    for text in [
        "## 2021\n- a\n## 2020\n- b",
        "## v2\n- [Notes](v2.md)\n## v1\n- [Notes](v1.md)",
        "## 1\n- a",
        "# Notes for v2\n- a",
        "## 404\n- a\n## 500\n- b",
        "## 14\n- a\n## 2\n- b\n## 3\n- c",
    ] {
        assert_eq!(TestSite::with("## 1.5.0").file("NEWS.md", text).build().versions(), ["1.5.0"], "{text}");
    }
    TestSite::with("## 2.1.0\n## 2.0.0\n## 1.0.0").run(&["diff", "1.0.0", "2"]).fails_with("2.0.0");
}

#[test]
fn a_version_that_cannot_be_sorted_is_reported() {
    for (heading, written) in [("20150901", "20150901"), ("[v7] (March 3, 2020)", "v7"), ("2019", "2019")] {
        let run = TestSite::with(&format!("## 2.0.0\n- a\n## {heading}\n- b\n## 1.0.0")).run(&["check"]).ok();
        for part in [&format!("`{written}` cannot be sorted"), "CHANGELOG.md:3", "shown under 2.0.0"] {
            assert_has(&run.err, part);
        }
    }
    for heading in [
        "# 2019",
        "# v1\n- Supported",
        "## 12 March 2020 review\n- b",
        "## 3 bugs fixed on 3 May 2020\n- b",
        "### 7\n- b",
        "## 7 new commands\n- b",
    ] {
        TestSite::with(&format!("## 2.0.0\n- a\n{heading}\n## 1.0.0\n- c")).run(&["check", "--strict"]).ok();
    }
}

#[test]
fn unreleased_in_its_spellings() {
    for heading in [
        "[Unreleased]",
        "UNRELEASED",
        "master / unreleased",
        "Next release",
        "Unreleased changes",
        "In development",
        "HEAD",
        "未发布",
        "x.y.z (unreleased)",
        "Unreleased (2020-03-04)",
        "Latest Changes",
    ] {
        check(&format!("# Changelog\n## {heading}\n- a\n## 1.0.0\n### Development\n- b"), &["unreleased", "1.0.0"]);
    }
    let site = TestSite::with("## 2.0.0 (Unreleased)\n- a\n## [1.1.0] - 2020-01-02 [YANKED]\n## 1.0.0").build();
    assert_eq!(site.release("1.1.0")["yanked"], true);
    assert_has(&site.page("latest/"), "url=../releases/1.0.0/");
}

#[test]
fn these_are_not_releases() {
    for heading in [
        "## Changelog since v1.6.0",
        "## Python 3.10 support",
        "## Python 3.10",
        "## 5. Install Lantern v0.14.0:",
        "## Upgrading to 3.0",
        "# Lantern v2.0 Release Notes",
        "### 2.0 What's New",
        "### Known issues\n#### 1.9.1",
        "```\n## 3.0.0\n```",
        "<!--\n## 3.0.0\n-->",
        "## 1.2.x",
        "<details>\n<blockquote>\n<ul><li>x</li></ul>\n\n<h2>v1.5.0</h2>\n</blockquote>\n</details>",
        "<pre>\n<h1>1.5.0</h1>\n</pre>",
        "- Upstream's changes:\n\n**1.5.0**",
        "Migrating from\n\n**1.5.0**",
        "**3.10**",
        "**Go 1.20**",
        "**1.5.0:**",
        "1.5.0 is no longer supported",
        "### Known issues\n\n**1.9.1**",
        "```\n<h2>3.0.0</h2>\n```",
    ] {
        check(&format!("## 2.0.0\n- a\n\n{heading}\n\n- b\n\n## 1.0.0\n- c"), &["2.0.0", "1.0.0"]);
    }
    check("# Release notes for Lantern 2.0\n## 2.0.1\n- a\n## 2.0.0\n- b", &["2.0.1", "2.0.0"]);
    check("# Lantern 2.0 ChangeLog\n* Other lines\n  * [1.x](old.md)\n## 2.0.1\n- a", &["2.0.1"]);
    check("# 2.0\n* [FEATURE] a\n## 2.0.1\n- b", &["2.0.1", "2.0"]);
    check("# 2.1\n## 2.1.1\n- a\n# 2.0\n## 2.0.1\n- b", &["2.1.1", "2.0.1"]);
}

#[test]
fn versions_sort_whatever_the_files_order() {
    let order = [
        "2024.1.2",
        "24.10",
        "1.10.0",
        "1.2.0.1",
        "1.2.0.post1",
        "v1.2.0",
        "1.2.0rc2",
        "1.2.0-rc.1",
        "1.2.0-beta.11",
        "1.2b2",
        "1.2a1",
        "1.2a1.dev3",
        "1.2.dev1",
        "1.1.1w",
        "1.1.1",
    ];
    let mut shuffled = order;
    shuffled.sort_by_key(|version| version.chars().rev().collect::<String>());
    check(&shuffled.map(|version| format!("## {version}\n")).concat(), &order);
}

#[test]
fn a_version_that_appears_twice_keeps_all_its_notes() {
    let site = TestSite::with("## 1.0.0\n- a\n## 0.9.0\n## v1.0\n- b").build();
    assert_eq!(site.texts("1.0.0"), ["a", "b"]);
    assert_has(&site.run(&["check"]).ok().err, "at CHANGELOG.md:1 and at CHANGELOG.md:4");
    site.run(&["check", "--strict"]).fails_with("1 warning");
    site.run(&["build", "--strict", "-o", "other"]).fails_with("1 warning");
    assert!(!site.path("other").exists());
}

#[test]
fn one_file_for_each_release() {
    let site = TestSite::new()
        .file(
            "releases/spring.md",
            "---\ntitle: \"Spring cleaning\"\nversion: 1.1.0\ndate: 2020-03-04T10:00:00Z\n---\n## Fixed\n- a",
        )
        .file("releases/v1.0.0.md", "- b")
        .file("releases/old.md", "+++\ntitle = \"Lantern 0.9.0\"\n+++\n- c")
        .file("releases/README.md", "# About\n### v2.0 plans")
        .build();
    assert_eq!(site.versions(), ["1.1.0", "v1.0.0", "0.9.0"]);
    assert_eq!(site.release("1.1.0")["date"], "2020-03-04");
    assert_has(&site.page("releases/1.1.0/"), "Spring cleaning");
}

#[test]
fn a_file_named_as_one_release_keeps_the_versions_of_other_things_as_sections() {
    let site = TestSite::new()
        .file("releases/a.md", "---\nversion: 1.1.0\npubDate: 2020-03-04\n---\n## Go 1.20\n- a\n## Next\n- b")
        .file("releases/2020-01-02-v1.0.0.md", "- c")
        .build();
    assert_eq!(site.versions(), ["1.1.0", "v1.0.0"]);
    assert_eq!(field(&site.json("api/releases.json")["releases"], "date"), ["2020-03-04", "2020-01-02"]);
}

#[test]
fn what_stands_before_the_first_release_is_shown_under_none() {
    let site =
        TestSite::with("# Changelog\n\n- [1.0.0](#100)\n\nRead me first.\n\n- Stray fix (#7, @ana)\n\n## 1.0.0\n- a")
            .build();
    let page = site.page("releases/");
    assert!(page.contains("Read me first.") && page.contains("id=\"pr-7\"") && !page.contains("#100"));
    assert_eq!(site.texts("1.0.0"), ["a"]);
    assert_has(&site.run(&["check"]).err, "1 note before the first release");
}

#[test]
fn a_fence_that_never_closes_hides_no_release() {
    let site = TestSite::with("## 2.0.0\n\n```sh\nlantern\n\n## 1.0.0\n- a").build();
    assert_eq!(site.versions(), ["2.0.0", "1.0.0"]);
    assert_has(&site.run(&["check"]).err, "CHANGELOG.md:3");
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_result() {
    let clean = "## [1.1.0] - 2020-03-04\n\n### Fixed\n\n- Café opens (#1, @ana) [SIG Node]\n    - early\n\n1.0.0 (May 1, 2019)\n---\n\nFEATURES:\n\n- b [#2]\n\n[#2]: https://github.com/acme/lantern/pull/2\n";
    let result = |bytes: &[u8]| {
        let site = TestSite::new().file("CHANGELOG.md", bytes).build();
        json!([site.release("1.1.0"), site.release("1.0.0")])
    };
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "  \n"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("    - ", "\t-\t").replace("# ", "#\t"),
        clean.replace("Fixed", "FIXED").replace("May", "may").replace("FEATURES", "features"),
        format!("# My notes\n\n{clean}"),
        clean.trim_end().to_owned(),
    ];
    let expected = result(clean.as_bytes());
    assert_eq!((&expected[0]["notes"][0]["kind"], &expected[1]["date"]), (&json!("bug"), &json!("2019-05-01")));
    for variant in
        variants.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(result(&variant), expected, "{:?}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn references_are_linked_once_the_repository_is_known() {
    let note = "## 1.0.0\n- Undo #5 and abc1234 for @bo and @acme/wick, see [the guide](docs/a.md) and https://example.com/x. (#7)";
    let page = |site: TestSite| site.build().page("releases/1.0.0/");
    let unknown = page(TestSite::with(note));
    assert_has(
        &unknown,
        r#"Undo #5 and abc1234 for @bo and @acme/wick, see the guide and <a href="https://example.com/x">"#,
    );

    let configured = page(
        TestSite::with(note).file("relsite.toml", "[[project]]\nrepository = \"https://gitlab.com/acme/lantern\""),
    );
    ["lantern/-/issues/5", "lantern/-/commit/abc1234", "gitlab.com/bo\"", "-/blob/HEAD/docs/a.md"]
        .iter()
        .for_each(|link| assert_has(&configured, link));
    assert_lacks(&configured, "gitlab.com/acme\"");

    assert_has(
        &page(TestSite::with(&format!("{note}\n- [x](https://github.com/acme/own/pull/1)"))),
        "github.com/acme/own/pull/7",
    );
    let site = TestSite::with(note);
    site.commit(".");
    site.git("remote add origin git@github.com:acme/remote.git");
    assert_has(&page(site), "https://github.com/acme/remote/pull/7");
}

#[test]
fn links_between_releases_lead_to_our_pages() {
    let site = TestSite::with("## v1.1.0\n\n[a](#v100-rc1), [b](CHANGELOG.md#v100), [c](#steps), [d](#nowhere), [e][ref]\n\n### Steps\n\nx\n\n## v1.0.0\n## v1.0.0-rc.1\n\n[ref]: https://example.com/ref").build();
    let page = site.page("releases/v1.1.0/");
    assert_has(
        &page,
        r#"releases/v1.0.0-rc.1/">a</a>, <a href="../../releases/v1.0.0/">b</a>, <a href="../../releases/v1.1.0/#steps">c</a>, d, <a href="https://example.com/ref">e</a>"#,
    );
    assert_lacks(&site.page("releases/v1.0.0-rc.1/"), "example.com/ref");
}

#[test]
fn githubs_markdown_renders_and_local_images_are_copied() {
    let site = TestSite::with(
        "## 1.0.0\n\n> [!WARNING]\n> Hot\n\n| a | b |\n|---|:-:|\n| 1 | 2 |\n\n![shot](img/a%20b.png) ![badge](https://example.com/b.svg)\n\n\
         - [x] done\n\n<details>\n<summary>More</summary>\n\n- Folded (#1)\n\n</details>\n\n<details><summary>Why</summary>\n\nBecause.\n\n</details>",
    )
    .file("img/a b.png", "picture")
    .build();
    let page = site.page("releases/1.0.0/");
    for markup in [
        "markdown-alert-warning",
        "<td>2</td>",
        r#"<img src="../../images/a-b-"#,
        r#"<a href="https://example.com/b.svg">badge</a>"#,
        "<summary>More</summary>",
        "<details><summary>Why</summary>",
        "type=\"checkbox\" checked",
    ] {
        assert_has(&page, markup);
    }
    assert_eq!(site.note("1.0.0", 1)["text"], "Folded");
    checks::assert_no_dead_links(&site.path("public"));
    assert_has(
        &site.file("relsite.toml", "remote_images = true").build().page("releases/1.0.0/"),
        r#"<img src="https://example.com/b.svg""#,
    );
}
