//! Where a note starts and ends, and what its trailer and tags say.

use serde_json::{Value, json};

use crate::support::*;

/// `P12` stands for a linked PR and `Aana` for a linked author.
fn expand(text: &str) -> String {
    let text =
        regex::Regex::new(r"\bP(\d+)").unwrap().replace_all(text, "[#$1](https://github.com/acme/lantern/pull/$1)");
    regex::Regex::new(r"\bA(ana|bo)\b").unwrap().replace_all(&text, "[@$1](https://github.com/$1)").into_owned()
}

fn build(body: &str) -> TestSite {
    TestSite::with(&format!("# v1.1.0\n\n{}\n", expand(body))).build()
}

/// The text, PRs, authors and groups of the one note in `body`.
#[track_caller]
fn check(body: &str, expected: Value) {
    let release = build(body).release("v1.1.0");
    let [note] = list(&release["notes"]) else { panic!("{body} gives {}", release["notes"]) };
    let prs: Vec<_> = list(&note["prs"]).iter().map(|pr| &pr["number"]).collect();
    assert_eq!(json!([note["text"], prs, note["authors"], note["groups"]]), expected, "{body}");
}

#[test]
fn trailers_in_every_shape() {
    let plain = || json!(["Dim it", [12], ["ana"], []]);
    let with_sigs = || json!(["Dim it", [12], ["ana"], ["api-machinery", "node", "cli"]]);
    check("- Dim it (P12, Aana)", plain());
    check("* Dim it (#12, @ana)", plain());
    check("* - Dim it (P12,[ @ana](https://github.com/ana))", plain());
    check("- Dim it (P12,\nAana)", plain());
    check("- Dim it\n  (P12, Aana)", plain());
    check("- Dim it\n\n(P12, Aana)", plain());
    check("- Dim it (P12 [ana](https://github.com/ana))", plain());
    check("- Dim it (P12, [@anna](https://github.com/ana))", plain());
    check("- **Dim it (P12, Aana)**", plain());
    check("- Dim it by @ana in https://github.com/acme/lantern/pull/12", plain());
    check("- Dim it by Aana in P12", plain());
    check("- P12 [`abc1234`](https://github.com/acme/lantern/commit/abc1234) Thanks Aana! - Dim it", plain());
    check("- Dim it (P12, Aana) [SIG API Machinery, Node and CLI]", with_sigs());
    check("- Dim it (P12, Aana)[SIG API Machinery, SIG Node, and SIG CLI]", with_sigs());
    check("- Dim it (P12, Aana, [SIG api-machinery,node, cli ])", with_sigs());
    check("- Dim it (P12, Aana) Courtesy of SIG API Machinery,, SIG Node, and SIG CLI", with_sigs());
    check("- Dim it (P12, P13, Aana)", json!(["Dim it", [12, 13], ["ana"], []]));
    check("- Dim it (P12, Aana; P13, Abo)", json!(["Dim it", [12, 13], ["ana", "bo"], []]));
    check("- Dim it (P12 by Aana and P13 by Abo)", json!(["Dim it", [12, 13], ["ana", "bo"], []]));
    check("- Dim it (P12, Aana) (P13, Abo)", json!(["Dim it", [12, 13], ["ana", "bo"], []]));
    check("- Dim it (P12, Aana) and more", json!(["Dim it and more", [12], ["ana"], []]));
    for bare in ["(P12)", "(#12)", "#12", "P12", "\n  P12", "(#12) (abc1234)", "(GH-12)"] {
        check(&format!("- Dim it {bare}"), json!(["Dim it", [12], [], []]));
    }
}

#[test]
fn credits_as_generators_and_people_vary_them() {
    for credits in [
        "P12 Aana",
        "(#12) — @ana",
        "P12 ([ana](https://github.com/ana))",
        "(P12, Aana",
        "([acme/lantern#12](https://github.com/acme/lantern/pull/12), Aana)",
    ] {
        check(&format!("- Dim it {credits}"), json!(["Dim it", [12], ["ana"], []]));
    }
    check("- Dim it. PR P12 by Aana.", json!(["Dim it.", [12], ["ana"], []]));
    check("- Keep it dimmed by @ana in P12", json!(["Keep it dimmed", [12], ["ana"], []]));
    check("- Dim it by @ana with @bo in P12", json!(["Dim it", [12], ["ana", "bo"], []]));
    check("- Dim it (#12 and #13, both by @ana)", json!(["Dim it", [12, 13], ["ana"], []]));
    check("- Dim it（#12）", json!(["Dim it", [12], [], []]));
    check("- Dim it [`#12`](https://github.com/acme/lantern/pull/12)", json!(["Dim it", [12], [], []]));
    check("- Dim it - (abc1234) - Ana", json!(["Dim it - Ana", [], [], []]));
    check("- Join ([acme](https://github.com/acme))", json!(["Join (acme)", [], [], []]));
}

#[test]
fn credits_before_the_text() {
    let commit = "[`abc1234`](https://github.com/acme/lantern/commit/abc1234)";
    check("- P12 In the dark, dim it (Aana)", json!(["In the dark, dim it", [12], ["ana"], []]));
    check("- P12 broke the wick", json!(["#12 broke the wick", [12], [], []]));
    check("- 1234567: Dim it", json!(["Dim it", [], [], []]));
    check(&format!("- {commit} Dim it (#12) (Ana Bell)"), json!(["Dim it (#12) (Ana Bell)", [12], [], []]));
    check(&format!("- [{commit}] - **wick**: dim it P12"), json!(["wick: dim it", [12], [], ["wick"]]));
}

#[test]
fn only_the_last_trailer_counts_and_references_in_a_sentence_stay() {
    check("- Dim it (#9, @bo) (P12, Aana)", json!(["Dim it (#9, @bo)", [12], ["ana"], []]));
    check("- Undo P9 (P12, Aana)", json!(["Undo #9", [12], ["ana"], []]));
    check(
        "- Dim it (P9, Abo) [SIG Apps] (P12, Aana) [SIG Node]",
        json!(["Dim it (#9, @bo) [SIG Apps]", [12], ["ana"], ["node"]]),
    );
    check("- Mend the crash from #9", json!(["Mend the crash from #9", [], [], []]));
    check(
        "- [Dim](https://github.com/a/b/pull/12) and [glow](https://github.com/a/b/pull/12)",
        json!(["Dim and glow", [12], [], []]),
    );
    check("- Support @property", json!(["Support @property", [], [], []]));
    check("- Bump @acme/wick (#12)", json!(["Bump @acme/wick", [12], [], []]));
    check("- [Dim it](https://github.com/acme/lantern/pull/12)", json!(["Dim it", [12], [], []]));
}

#[test]
fn a_label_and_link_that_disagree_are_settled_by_the_usual_length() {
    let site = build(
        "- a (P1001, Aana)\n- b (P1002, Aana)\n- c (P1003, Aana)\n- d ([#104](https://github.com/acme/lantern/pull/1004), Aana)\n- e ([#1005](https://github.com/acme/lantern/pull/15), Aana)",
    );
    assert_eq!(site.note("v1.1.0", 1004)["text"], "d");
    assert_eq!(site.note("v1.1.0", 1005)["prs"][0]["url"], "https://github.com/acme/lantern/pull/1005");
}

#[test]
fn a_note_runs_to_its_trailer_whatever_the_indent() {
    let site = build(
        " - First\n\n  More of it:\n  - one\n  - two\n\n  The end. (P1, Aana)\n  - Second (P2, Abo)\n- Third\nlazily (P3, Aana)\n* Fourth stops (P4, Aana)\n    * mid-sentence",
    );
    assert_eq!(
        site.texts("v1.1.0"),
        ["First More of it: one two The end.", "Second", "Third lazily", "Fourth stops mid-sentence"]
    );
}

#[test]
fn debris_in_a_note_ends_with_it() {
    let site = build(
        "### Feature\n\n- Open\n  ```yaml\n  a: b (P1, Aana)\n- Own headings\n  ## v9.0.0\n  inside (P2, Aana)\n- #### Template\n  <!--\n  hint\n  --> (P3, Aana)\n- Last (P4, Aana)\n\n```\n# v8.0.0\n```",
    );
    assert_eq!(site.versions(), ["v1.1.0"]);
    assert_eq!(site.texts("v1.1.0")[..3], ["Open a: b", "Own headings v9.0.0 inside", "Template"]);
    assert_eq!(site.note("v1.1.0", 4)["kind"], "feature");
}

#[test]
fn nested_notes_keep_their_label_and_plain_sub_bullets_stay_in_their_note() {
    let site =
        build("- wick:\n  - Trim it (P1, Aana)\n  - Light it (P2, Abo)\n- New flags:\n  - `--dim`\n  - `--glow`");
    assert_eq!(site.texts("v1.1.0"), ["Trim it", "Light it", "New flags: --dim --glow"]);
    assert_has(&site.page("contributors/bo/"), "<b>wick:</b> Light it");
}

#[test]
fn a_name_in_bold_or_a_package_is_a_label_over_notes() {
    let site = build("- **Oil Supply**\n  - Fill it\n  - Drain it\n- `wick`, `glass`\n  - P1 Trim it\n  - P2 Wipe it");
    assert_eq!(site.texts("v1.1.0"), ["Fill it", "Drain it", "Trim it", "Wipe it"]);
    let site = build("- Action required:\n  - Refill (P1, Aana)\n  - Relight (P2, Abo)");
    assert_eq!(field(&site.release("v1.1.0")["notes"], "action_required"), ["true"; 2]);
}

#[test]
fn sub_bullets_belong_to_the_note_whose_trailer_closes_them() {
    let site = build(
        "- Dim it (P1, Aana)\n  - slowly\n  - evenly (P1, Aana)\n\
         - If you make wicks:\n  - cut them short\n  Then wax them. (P2, Aana)\n  - Glass is thicker\n  - So is the lid (P3, Abo)",
    );
    assert_eq!(
        site.texts("v1.1.0"),
        ["Dim it slowly evenly", "If you make wicks: cut them short Then wax them.", "Glass is thicker So is the lid"]
    );
}

#[test]
fn a_misplaced_heading_or_a_lone_address_requires_no_action() {
    let site = build(
        "## Before upgrading\n- a\n#### Removed\n- b\n#### New features\n- c\n#### Now in beta\n- d\n\n## Upgrading\nhttps://example.com/guide",
    );
    assert_eq!(field(&site.release("v1.1.0")["notes"], "action_required"), ["true", "true", "false", "false"]);
}

#[test]
fn themes_and_known_issues_are_prose_unless_a_bullet_has_a_trailer() {
    let site = build("## Major Themes\n\n- Brighter\n\n## Known Issues\n\n- It smokes\n- It drips (P1, Aana)");
    assert_eq!(site.texts("v1.1.0"), ["It drips"]);
    assert_has(&site.page("releases/v1.1.0/"), "<li>It smokes</li>");
}

#[test]
fn an_opening_commit_may_stand_in_brackets() {
    let commit = "[`190e45a291`](https://github.com/a/b/commit/190e45a291)";
    for opening in [format!("[{commit}]"), format!("\\[{commit}]"), format!("\\[{commit}\\]")] {
        let site = TestSite::with(&format!("## 1.0.0\n* {opening} - **fs**: add a mode")).build();
        let note = &site.release("1.0.0")["notes"][0];
        assert_eq!((&note["text"], &note["groups"]), (&json!("fs: add a mode"), &json!(["fs"])), "{opening}");
        assert_has(&site.page("releases/1.0.0/"), "commit/190e45a291");
    }
}

#[test]
fn action_required_by_marker_section_and_tag() {
    let required = [
        "ACTION REQUIRED: x",
        "[action-required] x",
        "x\n  ACTION_REQUIRED y",
        "**Action required** x",
        "**BREAKING:** x",
        "feat(cli)!: x",
        "*(cli)* [**breaking**] x",
        "x (breaking)",
        "x [#12] **breaking**",
        "This is a _breaking change_ for some",
        "**(SEMVER-MAJOR)** **fs**: x",
        ":boom: x",
    ];
    let not_required = [
        "No actions required. x",
        "x. No user action required",
        "There is no intermediate action required",
        "The transaction required a lock",
        "Stop breaking lines",
        "This is not **breaking**",
        "A **non-breaking** change",
        "Add non_breaking_space",
        "**Breaking lines** is faster",
        "Explain semver-major releases",
        "Read `**breaking**` and `(SEMVER-MAJOR)`",
    ];
    for (notes, expected) in [(&required[..], "true"), (&not_required[..], "false")] {
        let site = build(&notes.iter().map(|note| format!("- {note}\n")).collect::<String>());
        assert_eq!(field(&site.release("v1.1.0")["notes"], "action_required"), vec![expected; notes.len()]);
    }
    let site = build(
        "## Urgent Upgrade Notes\n\n### (Really)\n\n- x. If unset, no action is required.\n- No action required; y\n\n## Non-breaking changes\n\n- z\n\n## Breaking changes\n\nThe wick is gone.",
    );
    assert_eq!(field(&site.release("v1.1.0")["notes"], "action_required"), ["true", "false", "false", "true"]);
}

#[test]
fn kinds_from_headings_emoji_and_tags() {
    let headings = [
        ("Bug or Regression", "bug"),
        ("API Change", "api-change"),
        ("Other (Bug, Cleanup or Flake)", "other"),
        ("Failing Test", "failing-test"),
        ("Added", "feature"),
        ("Deprecated", "deprecation"),
        ("Removed", "removal"),
        ("Security fixes", "security"),
        ("⚡ Speed", "performance"),
        ("🐛 Bug Fixes", "bug"),
        ("Behoben", "bug"),
        ("新功能", "feature"),
        (":rocket: New Feature", "feature"),
        (":nail_care: Polish", "changed"),
        ("Security updates", "security"),
        ("Added metrics", "feature"),
        ("Corrections de bugs", "bug"),
        ("Новые возможности", "feature"),
        ("API Machinery", "other"),
    ];
    let site = build(&headings.iter().map(|(heading, _)| format!("### {heading}\n\n- x\n\n")).collect::<String>());
    assert_eq!(field(&site.release("v1.1.0")["notes"], "kind"), headings.map(|(_, kind)| kind));
    let site = build(
        "- [BUGFIX] a\n- [ENHANCEMENT] b\n- feat: c\n- 🐛 d\n- `Fix(Core)` e\n- `remove()` is faster\n\nBUG FIXES:\n\n* f\n\n**Features**\n\n* g",
    );
    assert_eq!(
        field(&site.release("v1.1.0")["notes"], "kind"),
        ["bug", "changed", "feature", "bug", "bug", "other", "bug", "feature"]
    );
    let site = build("- [CHANGE/BUGFIX] a\n- \\[BUGFIX\\] b\n- :bug: c\n- **New Resource:** d\n- docs/wick: e");
    assert_eq!(field(&site.release("v1.1.0")["notes"], "kind"), ["changed", "bug", "bug", "feature", "other"]);
    assert!(!site.has("groups"));
}

#[test]
fn groups_from_scopes_and_from_headings_that_name_one() {
    let site = build(
        "- **cli:** a\n- *(parser)* b\n- **(cli)** b\n- fix(cli, docs-site): c\n- **Note:** d\n\n### Parser\n\n- e\n\n### Elsewhere\n\n- f",
    );
    assert_eq!(
        field(&site.release("v1.1.0")["notes"], "groups"),
        [r#"["cli"]"#, r#"["parser"]"#, r#"["cli"]"#, r#"["cli","docs-site"]"#, "[]", r#"["parser"]"#, "[]"]
    );
    assert!(site.has("groups/cli/1.1/index.html") && !site.has("sigs"));
    let site = build("### SIG Node\n\n- a (P1, Aana)\n\n### SIG Node brings a new wick\n\n- b (P2, Aana)");
    assert_eq!(field(&site.release("v1.1.0")["notes"], "groups"), [r#"["node"]"#, "[]"]);
}

#[test]
fn aliases_rename_groups_and_give_headings_a_kind() {
    let site = TestSite::with("## 1.0.0\n### Polish\n- **net:** a\n- **Networking:** b")
        .file("relsite.toml", "[[project]]\ngroup_aliases = { net = \"Network\", networking = \"Network\" }\nkind_aliases = { Polish = \"changed\" }")
        .build();
    assert_eq!(field(&site.release("1.0.0")["notes"], "groups"), [r#"["network"]"#; 2]);
    assert_eq!(field(&site.release("1.0.0")["notes"], "kind"), ["changed"; 2]);
}

#[test]
fn advisories_dependencies_and_downloads() {
    let site = build(
        "## Downloads for v1.1.0\n\nfilename | sha1 hash | md5 hash\n--- | --- | ---\n[a.tgz](https://example.com/a.tgz) | `00ff` | 11ee\n\n\
         Images:\nname | architectures\n--- | ---\n[img:1](https://example.com/i) | [amd64](https://example.com/i/amd64)\n\n\
         ## Important Security Information\n\n### CVE-2099-0001: Sparks\n\n### Am I vulnerable?\n\n#### Affected Versions\n\n- wick <= v1.0.?\n\n\
         **Fixed Versions**:\n  - wick 1.1.0\n\n**CVSS Rating:** High (7.5) [CVSS:3.1/AV:N](https://example.com)\n\n\
         ## Dependencies\n\n### Changed\n- a.io/stale: v0 → v0.1\n- a.io/old: v1.0.0 → v1.1.0\n\n## Dependencies\n\n### Added\n- a.io/new: 1234567\n\n### Changed\n\
         - a.io/b: [v1.0.0 → v2.0.0+incompatible](https://example.com/c)\n\n### Removed\n_Nothing has changed._",
    );
    let release = site.release("v1.1.0");
    assert_eq!(release["downloads"], json!([{"name": "a.tgz", "url": "https://example.com/a.tgz", "hash": "00ff"}]));
    assert_eq!(release["images"][0]["architectures"], json!(["amd64"]));
    assert_eq!(
        release["advisories"],
        json!([{"id": "CVE-2099-0001", "title": "Sparks", "severity": "high", "score": 7.5, "fixed": ["v1.1.0"], "affected": ["wick <= v1.0.?"], "vector": "CVSS:3.1/AV:N"}])
    );
    assert_eq!(
        release["dependencies"],
        json!([{"module": "a.io/new", "from": null, "to": "1234567"}, {"module": "a.io/b", "from": "v1.0.0", "to": "v2.0.0+incompatible"}])
    );
    let page = site.page("releases/v1.1.0/");
    assert!(["11ee", "a.io/old", "Nothing has changed"].iter().all(|text| page.contains(text)));
    assert!(page.find("id=\"important-security") < page.find("id=\"page-downloads"));
}

#[test]
fn a_gate_counts_where_it_is_called_one() {
    let site = build(
        "- Add the `FastWick` and `SlowBurn` feature gates (#1)\n- FastWick is now on by default (#2)\n- Use --feature-gates=OilCan=true (#3)\n\
         - The OilCan type has a lid (#4)\n- List each OilCan (#5)\n- Removed feature gates are logged (#6)",
    );
    assert_has(&site.page("feature-gates/FastWick/"), "now on by default");
    assert_lacks(&site.page("feature-gates/OilCan/"), "has a lid");
    assert_eq!(std::fs::read_dir(site.path("public/feature-gates")).unwrap().count(), 4);
}

#[test]
fn release_notes_json_is_a_release_alone_and_adds_to_markdown() {
    let entry = |number: u64, more: &str| {
        format!(
            r#""{number}": {{"text": "Note {number}", "pr_number": {number}, "author": "ana", "kinds": ["bug"], "sigs": ["api-machinery"] {more}}}"#
        )
    };
    let extras = r#", "areas": ["wick"], "documentation": [{"url": "https://example.com/kep", "type": "KEP"}]"#;
    let site = TestSite::new()
        .file(
            "release-notes-1.1.0.json",
            format!("{{{}, {}}}", entry(1, extras), entry(2, r#", "do_not_publish": true"#)),
        )
        .build();
    assert_eq!(site.texts("1.1.0"), ["Note 1"]);
    assert_has(&site.page("sigs/api-machinery/"), "SIG API Machinery");

    let site = site.file("CHANGELOG.md", "# v1.1.0\n- Reworded (#1, @ana)").build();
    assert_eq!(site.texts("v1.1.0"), ["Reworded"]);
    assert_eq!(site.note("v1.1.0", 1)["areas"], json!(["wick"]));
    assert_has(&site.page("releases/v1.1.0/"), "https://example.com/kep");
    site.file("release-notes-1.2.0.json", "{\n\"1\": [").run(&["build"]).fails_with("release-notes-1.2.0.json:2");
}
