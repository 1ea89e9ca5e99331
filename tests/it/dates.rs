//! Where a release's date comes from.

use crate::support::*;

fn dates(site: &TestSite) -> Vec<String> {
    field(&site.json("api/releases.json")["releases"], "date")
}

#[test]
fn dates_as_people_write_them() {
    let forms = [
        " - 2020-03-14",
        " / 2020/3/14",
        " (March 14th, 2020)",
        " (14 Mar 2020)",
        " — 14.03.2020",
        " (3/14/2020)",
        " 2020年3月14日",
        " (14. März 2020)",
        " (14 de marzo de 2020)",
        " (Sat, 14 Mar 2020 10:00)",
        "\n\n_Released on 2020-03-14_",
        "\n**Release date:** 14 March 2020",
        "\n\n> 2020-03-14",
        " / wick 1.13.0 (2020-03-14)",
        " – 2020‑03‑14",
        " (20200314)",
        " (Sat Mar 14 10:00:00 2020)",
        " (14 marca 2020)",
        "\n\n03-14-2020 9:30 PM PST",
        "\n\n发布日期：2020-03-14",
        "\n\nThis version was released on 2020-03-14.",
        "\n\n[All commits](https://example.com/compare/a...b)\n\n> 14 March 2020",
    ];
    let changelog: String =
        forms.iter().enumerate().map(|(minor, form)| format!("## 1.{minor}.0{form}\n\n- a\n\n")).collect();
    let site = TestSite::with(&changelog).build();
    assert_eq!(dates(&site), vec!["2020-03-14"; forms.len()]);
    site.run(&["check", "--strict"]).ok();
}

#[test]
fn a_broken_partial_or_ambiguous_date_is_a_warning_and_stays_on_the_page() {
    for written in ["2020-02-30", "2020-03-??", "March 2020", "03/04/2020", "3/4/20", "Janary 8, 2020", "2021-09-021"] {
        let site = TestSite::with(&format!("# Changelog\n## 1.0.0 ({written})\n- a")).build();
        assert_eq!(dates(&site), ["null"], "{written}");
        assert_has(&site.page("releases/1.0.0/"), written);
        assert_has(&site.run(&["check"]).err, "CHANGELOG.md:2");
    }
}

#[test]
fn eight_digits_in_a_hash_or_a_reference_are_no_date() {
    let site = TestSite::with("## 3.0 (#20200314)\n## 2.0 (20200314ab)\n## 1.0 (20201399)").build();
    assert_eq!(dates(&site), ["null"; 3]);
}

#[test]
fn the_files_other_dates_settle_the_order_of_day_and_month() {
    assert_eq!(
        dates(&TestSite::with("## 2.0 (03/04/2020)\n## 1.0 (25/01/2020)").build()),
        ["2020-04-03", "2020-01-25"]
    );
    assert_eq!(
        dates(&TestSite::with("## 2.0 (03/04/2020)\n## 1.0 (01/25/2020)").build()),
        ["2020-03-04", "2020-01-25"]
    );
}

#[test]
fn configuration_then_heading_then_tag_then_none() {
    let site = TestSite::with("## 1.3.0 (2020-01-03)\n## 1.2.0 (2020-01-02)\n## 1.1.0\n## 1.0.0").file(
        "relsite.toml",
        "[[project]]\ndates = { \"1.3.0\" = 2022-02-02 }\nend_of_life = { \"1.1\" = 2023-05-06 }",
    );
    site.commit(".");
    ["v1.3.0", "v1.2.0", "v1.1.0", "chart-1.0.0"].iter().for_each(|tag| site.tag(".", tag, "2021-01-01"));
    let site = site.build();
    assert_eq!(dates(&site), ["2022-02-02", "2020-01-02", "2021-01-01", "null"]);
    assert_has(&site.page("lines/1.1/"), "2023-05-06");
}

#[test]
fn a_tag_of_one_number_dates_only_a_release_that_is_called_so() {
    let site = TestSite::with("## v3\n- a\n## 2.0.0\n- b");
    site.commit(".");
    ["v3", "v2"].iter().for_each(|tag| site.tag(".", tag, "2021-01-01"));
    assert_eq!(dates(&site.build()), ["2021-01-01", "null"]);
}

#[test]
fn tags_say_nothing_of_a_changelog_that_their_repository_does_not_track() {
    let site = TestSite::new();
    site.commit(".");
    site.tag(".", "v1.0.0", "2021-01-01");
    assert_eq!(dates(&site.file("CHANGELOG.md", "## 1.0.0").build()), ["null"]);
}

#[test]
fn in_a_monorepo_only_tags_that_name_the_package_count() {
    let site = TestSite::new()
        .file("packages/a/CHANGELOG.md", "## 1.0.0")
        .file("packages/b/CHANGELOG.md", "## 1.0.0")
        .file("packages/c/CHANGELOG.md", "## 1.0.0");
    site.commit(".");
    [
        ("@acme/a@1.0.0", "2021-01-01"),
        ("b-v1.0.0", "2021-02-02"),
        ("v1.0.0", "2021-03-03"),
        ("not-c-v1.0.0", "2021-04-04"),
    ]
    .iter()
    .for_each(|(tag, date)| site.tag(".", tag, date));
    let site = site.build();
    assert_eq!(
        ["a", "b", "c"]
            .map(|name| field(&site.json(&format!("{name}/api/releases.json"))["releases"], "date").concat()),
        ["2021-01-01", "2021-02-02", "null"]
    );
}

#[test]
fn plain_tags_belong_to_the_project_at_the_top_whichever_are_built() {
    let site = TestSite::with("## 1.0.0").file("cli/CHANGELOG.md", "## 1.0.0");
    site.commit(".");
    site.tag(".", "v1.0.0", "2021-01-01");
    assert_has(&site.run(&["check", "cli"]).out, "0 dated");
    site.write(
        "relsite.toml",
        "[[project]]\nname = \"top\"\nsources = [\".\"]\n[[project]]\nname = \"cli\"\nsources = [\"cli\"]",
    );
    let site = site.build();
    assert_eq!(
        ["top", "cli"].map(|name| site.json(&format!("{name}/api/releases/1.0.0.json"))["date"].is_string()),
        [true, false]
    );
}

#[test]
fn a_configured_date_that_nothing_uses_is_a_warning() {
    let site = TestSite::with("## 1.0.0").file("relsite.toml", "[[project]]\ndates = { \"1.0.1\" = 2020-01-01 }");
    site.run(&["check", "--strict"]).fails_with("relsite.toml:2");
}
