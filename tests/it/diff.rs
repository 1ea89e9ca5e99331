//! `relsite diff`, on the sample project and on small histories.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn sample(arguments: &[&str]) -> Value {
    TestSite::new().diff(&[arguments, &[&in_repository("content")]].concat())
}

#[test]
fn a_range_passes_only_its_own_history_and_folds_what_a_backport_brought() {
    let diff = sample(&["1.0.2", "1.2"]);
    assert_eq!((&diff["to"], &diff["releases"]), (&json!("v1.2.1"), &json!(["v1.1.0", "v1.2.0", "v1.2.1"])));
    assert_eq!(with_pr(&diff["notes"], 271)[0]["already_have"], true);
    assert_eq!(with_pr(&diff["notes"], 204).len(), 1);
    assert!(with_pr(&diff["notes"], 268).is_empty());
    assert_eq!((&diff["cves_fixed"], &diff["cves_mentioned"]), (&json!([]), &json!([])));
}

#[test]
fn an_upgrade_can_lose_a_fix_and_reopen_a_cve() {
    let diff = sample(&["v1.0.2", "v1.1.0"]);
    assert_eq!(field(&diff["lost"], "restored_in"), ["v1.1.2", "v1.1.1"]);
    assert_eq!(diff["cves_open"], json!(["CVE-2099-1001"]));
    assert_eq!(sample(&["v1.1.0", "v1.2.0"])["cves_fixed"], json!(["CVE-2099-1001"]));
    assert_eq!(sample(&["v1.1.0", "v1.2.0-rc.1"])["cves_fixed"], json!([]));
    let text = TestSite::new().run(&["diff", "v1.0.2", "v1.1.0", &in_repository("content")]).ok().out;
    assert_has(&text, "Reopened by this upgrade until v1.1.2.");
    assert_has(&text, "v1.1.2 restores all of them.");
}

#[test]
fn a_module_starts_at_its_version_in_froms_own_patches() {
    let trellis = |from| {
        list(&sample(&[from, "v1.2.1"])["dependencies"])
            .iter()
            .find(|change| change["module"] == "example.com/lib/trellis")
            .cloned()
            .unwrap()
    };
    assert_eq!(trellis("v1.1.1"), json!({"module": "example.com/lib/trellis", "from": "v0.8.4", "to": "v0.9.2"}));
    assert_eq!(trellis("v1.0.0")["from"], "v0.7.0");
}

#[test]
fn what_only_a_prerelease_says_is_shown_under_its_final_release() {
    let site = TestSite::with(
        "# 2.0.0\n- Drop the old API (#1)\n# 2.0.0-rc.1\n- ACTION REQUIRED: move off the old API (#1)\n- Perhaps reverted (#2)\n# 1.0.0",
    );
    let notes = &site.diff(&["1.0.0", "2.0.0"])["notes"];
    assert_eq!(field(notes, "text"), ["Drop the old API", "ACTION REQUIRED: move off the old API", "Perhaps reverted"]);
    assert_eq!(field(notes, "release"), ["2.0.0"; 3]);
    assert_eq!(field(notes, "action_required"), ["true", "true", "false"]);
    assert_eq!(field(notes, "only_in_prerelease"), ["false", "false", "true"]);
    assert_eq!(site.build().note("2.0.0", 1)["action_required"], false);
}

#[test]
fn a_final_release_that_repeats_its_ancestor_is_shown_as_reverts_read_so() {
    let site = TestSite::with(
        "# 1.0.1\nThis reverts:\n- Reuse the buffer when it fits (#5)\n# 1.0.0\n- Reuse the buffer when it fits (#5)",
    );
    assert_eq!(field(&site.diff(&["1.0.0", "1.0.1"])["notes"], "already_have"), ["false"]);
}

#[test]
fn the_checklist_is_in_order_and_narrows() {
    let run = |more: &[&str]| {
        TestSite::new().run(&[&["diff", "1.1.1", "latest", &in_repository("content")], more].concat()).ok().out
    };
    let text = run(&[]);
    let headings: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(
        headings,
        [
            "Action required",
            "CVEs fixed",
            "Deprecations",
            "API changes",
            "Features",
            "Bug fixes",
            "Dependencies",
            "Already have"
        ]
    );
    assert_has(&text, "- [ ] The agent's --legacy-ports flag is gone");
    assert_has(&text, r"verify \<node-name>");
    assert_eq!(
        field(&sample(&["1.1.1", "1.2", "--sig", "SIG Storage", "--sig", "cli", "--kind", "bug"])["notes"], "id"),
        ["pr-342", "pr-345"]
    );
}

#[test]
fn wrong_calls_are_explained() {
    let site = TestSite::with("# 1.3.0\n# 1.2.1\n# 1.2.0");
    site.run(&["diff", "1.2.7", "1.3"]).fails_with("the nearest are 1.2.0, 1.2.1, 1.3.0");
    site.run(&["diff", "1.3", "1.2.0"]).fails_with("reversed");
    site.run(&["diff", "1.2", "1.3", "--sig", "node"]).fails_with("no SIG or group `node`");
    assert_eq!(site.run(&["diff", "1.2", "1.3", "--kind", "nonsense"]).code, Some(2));
    let packages = TestSite::new().file("a/CHANGELOG.md", "# 2.0.0\n- x\n# 1.0.0").file("b/CHANGELOG.md", "# 1.0.0");
    packages.run(&["diff", "1.0.0", "2.0.0"]).fails_with("--project: a, b");
    assert_eq!(field(&packages.diff(&["1.0.0", "2.0.0", "--project", "a"])["notes"], "text"), ["x"]);
}

#[test]
fn reverts_are_known_by_heading_lead_in_or_bullet() {
    let cases = [
        ("### Reverts\n- Cache it", json!("Reverted")),
        ("### ◀️ Revert\n#### Core\n- Cache it", json!("Reverted")),
        ("### :rewind: Rolled back changes\n- Cache it", json!("Reverted")),
        ("**Reverted:**\n- Cache it", json!("Reverted")),
        ("The following were reverted.\n\n- Cache it", json!("The following were reverted")),
        ("We revert these (e.g. On Windows):\n\n- Cache it", json!("We revert these (e.g. On Windows)")),
        ("This release reverts:\n\n- **cli**\n  - Cache it", json!("This release reverts: cli")),
        ("- Reverted:\n  - **cli**\n    - Cache it", json!("Reverted: cli")),
        ("- Reverted:\n  - Cache it", json!("Reverted")),
        ("- Reverted:\n  - Pool it\n- Cache it", Value::Null),
        ("### Reverts\n- Pool it\n### Fixes\n- Cache it", Value::Null),
        ("### Reverts\n- Revert \"Cache it\"", Value::Null),
        ("### Fixes and reverts\n- Cache it", Value::Null),
        ("Here is what `git revert` now does:\n\n- Cache it", Value::Null),
        ("These can't be reverted:\n\n- Cache it", Value::Null),
        ("To revert to the old ways:\n\n- Cache it", Value::Null),
        ("Following reports, we reverted the pool.\n\n- Cache it", Value::Null),
    ];
    for (body, label) in cases {
        let diff = TestSite::with(&format!("## 1.0.1\n\n{body}\n\n## 1.0.0")).diff(&["1.0.0", "1.0.1"]);
        assert_eq!(list(&diff["notes"]).last().unwrap()["label"], label, "{body}");
    }
}

#[test]
fn a_revert_is_not_a_copy_of_what_it_undoes() {
    let note = "- Enable the cache by default (#10)";
    let site = TestSite::with(&format!("## 1.2.0\n### Reverts\n{note}\n## 1.1.0\n{note}\n## 1.0.0"));
    let diff = site.diff(&["1.0.0", "1.2.0"]);
    assert_eq!(
        list(&diff["notes"]).iter().map(|note| &note["label"]).collect::<Vec<_>>(),
        [&Value::Null, &json!("Reverted")]
    );
    site.run(&["build", "--base-url", "https://example.com/"]).ok();
    assert_has(&site.read("public/feed.xml"), "Reverted: Enable the cache");

    let site = TestSite::with(&format!(
        "## 1.1.1\n### Reverts\n{note}\n## 1.1.0\n### Changes since 1.0.0\n## 1.0.1\n{note}\n## 1.0.0"
    ));
    assert_eq!(site.diff(&["1.0.1", "1.1.1"])["notes"][0]["already_have"], false);
    assert_eq!(site.diff(&["1.0.1", "1.1.0"])["lost"], json!([]));
}

#[test]
fn a_paragraph_that_asks_for_action_is_on_the_checklist() {
    let cases: [(&str, &[&str]); 19] = [
        ("### Breaking changes\n\nRun the migration first.\n\n- Drop foo", &["Run the migration first.", "Drop foo"]),
        (
            "### Breaking changes\n\n- Drop foo\n\nThe metrics have new names.",
            &["Drop foo", "The metrics have new names."],
        ),
        (
            "### Upgrading\n\nRun this first:\n\n```\nmigrate\n```\n\nThese are gone too:\n\n- foo",
            &["Run this first: migrate", "These are gone too:", "foo"],
        ),
        (
            "### Breaking changes\n\nThese flags no longer work:\n\n- foo\n\nRename these keys in your file:\n- bar",
            &["These flags no longer work:", "foo", "Rename these keys in your file:", "bar"],
        ),
        (
            "### Breaking changes\n\nRun the migration first.\nThe other changes are:\n\n- Drop foo",
            &["Run the migration first. The other changes are:", "Drop foo"],
        ),
        ("### Breaking changes\n\nThere are some small breaking changes:\n\n- Drop foo", &["Drop foo"]),
        ("### Breaking changes\n\nThis release reverts all these:\n\n- Add foo", &["Add foo"]),
        ("### Fixed\n\nThese flags were mended too:\n\n- foo", &[]),
        (
            "### Breaking changes\n\nKeep all of these in mind:\n\n- **Cluster Lifecycle Tools**\n  - Drop foo",
            &["Drop foo"],
        ),
        ("### Breaking changes\n\nNone in this release.\n\n<details>\n\n- Drop foo\n\n</details>", &["Drop foo"]),
        ("Hello.\n\n**BREAKING:** the file moved.\n\nEnjoy.\n\n- A fix", &["BREAKING: the file moved."]),
        ("(SEMVER-MAJOR) The file has moved.\n\n- A fix", &["(SEMVER-MAJOR) The file has moved."]),
        ("ACTION REQUIRED: run this\n\n```\nmigrate\n```\n\n- A fix", &["ACTION REQUIRED: run this migrate"]),
        ("> **Breaking change:** the file moved.\n\n- A fix", &["Breaking change: the file moved."]),
        ("> [!WARNING]\n> **Breaking:** the file moved.\n\n- A fix", &["Breaking: the file moved."]),
        ("**Breaking changes**\n\nThe file moved.\n\nEnjoy.\n\n- A fix", &["Breaking changes The file moved."]),
        ("### 破坏性变更\n\n启动之前必须先运行迁移。\n\n- 删除旧接口", &["启动之前必须先运行迁移。", "删除旧接口"]),
        ("There is no action required.\n\n- A fix", &[]),
        ("See the BREAKING notes of 1.0.\n\n- A fix", &[]),
    ];
    for (body, actions) in cases {
        let site = TestSite::with(&format!("## 2.0.0\n\n{body}\n\n## 1.0.0"));
        let diff = site.diff(&["1.0.0", "2.0.0"]);
        let urgent = list(&diff["notes"]).iter().filter(|note| note["action_required"] == true);
        assert_eq!(urgent.map(|note| note["text"].as_str().unwrap()).collect::<Vec<_>>(), actions, "{body}");
    }
}

#[test]
fn a_reverted_note_says_so() {
    for lead_in in ["This release reverts these", "We rolled back\nthe following", "Reverted for now"] {
        let site = TestSite::with(&format!(
            "## 1.0.1\n\nSorry. {lead_in}:\n\n- Cache it (#7)\n- Pool it (#8)\n\nIt also has:\n\n- A fix (#9)\n\n## 1.0.0\n- Cache it (#7)"
        ));
        let (checklist, label) = (site.run(&["diff", "1.0.0", "1.0.1"]).ok().out, lead_in.replace('\n', " "));
        for line in [format!("- {label}: Cache it"), format!("- {label}: Pool it"), "- A fix".to_owned()] {
            assert_has(&checklist, &line);
        }
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let site = TestSite::with(&many_releases(3000, "A change that fills the pipe"));
    let mut child =
        site.command(&["diff", "1.0.0", "latest"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
