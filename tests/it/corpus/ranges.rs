//! Upgrades of Kubernetes whose answers are known.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::{KUBERNETES, corpus, kubernetes};
use crate::properties::{assert_ranges_add_up, site_of};
use crate::support::*;

fn diff(from: &str, to: &str) -> Value {
    TestSite::new().diff(&[from, to, &corpus(KUBERNETES)])
}

fn lists(diff: &Value, cve: &str) -> Vec<&'static str> {
    ["cves_fixed", "cves_open", "cves_mentioned"]
        .into_iter()
        .filter(|name| list(&diff[name]).contains(&json!(cve)))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn four_minors() {
    let diff = diff("v1.29.4", "v1.33.2");
    let finals = ["v1.30.0", "v1.31.0", "v1.32.0", "v1.33.0", "v1.33.1", "v1.33.2"];
    assert_eq!(diff["releases"], json!(finals));
    let mut shown_under: HashMap<u64, BTreeSet<&str>> = HashMap::new();
    for note in list(&diff["notes"]) {
        for pr in list(&note["prs"]) {
            shown_under.entry(pr["number"].as_u64().unwrap()).or_default().insert(note["release"].as_str().unwrap());
        }
    }
    let trailer = regex::Regex::new(r"(?m)/pull/(\d+)\), \[@[^ ]*\)\)( \[SIG [^\]]*\])? *$").unwrap();
    for (version, body) in
        kubernetes::releases().iter().filter(|(version, _)| finals.contains(&version.split('-').next().unwrap()))
    {
        for found in trailer.captures_iter(body) {
            assert_eq!(
                shown_under.get(&found[1].parse().unwrap()).map(BTreeSet::len),
                Some(1),
                "#{} of {version}",
                &found[1]
            );
        }
    }
    assert_eq!(with_pr(&diff["notes"], 123_077)[0]["already_have"], true);
    assert_eq!(
        ["CVE-2024-5321", "CVE-2024-3177", "CVE-2025-5187"].map(|cve| lists(&diff, cve)),
        [vec!["cves_fixed"], vec![], vec!["cves_open"]]
    );
    assert!(
        list(&diff["dependencies"])
            .contains(&json!({"module": "golang.org/x/net", "from": "v0.23.0", "to": "v0.38.0"}))
    );
    assert_has(&TestSite::new().run(&["diff", "1.29.4", "1.33.2", &corpus(KUBERNETES)]).out, "Open until v1.33.4.");
}

#[test]
#[ignore = "needs the corpus"]
fn lost_fixes_actions_and_cves() {
    let losing = diff("v1.29.13", "v1.30.0");
    assert_eq!(with_pr(&losing["lost"], 129_508)[0]["restored_in"], "v1.30.9");
    assert_eq!(lists(&losing, "CVE-2024-9042"), ["cves_open"]);
    assert_has(
        &TestSite::new().run(&["diff", "1.29.13", "1.30.0", &corpus(KUBERNETES)]).out,
        "Reopened by this upgrade until v1.30.9.",
    );
    assert_eq!(with_pr(&diff("v1.15.0", "v1.16.0")["notes"], 70_672)[0]["action_required"], true);
    assert_eq!(with_pr(&diff("v1.30.2", "v1.30.3")["notes"], 126_043)[0]["already_have"], false);
    assert_eq!(lists(&diff("v1.10.10", "v1.10.11"), "CVE-2018-1002105"), ["cves_mentioned"]);
    assert!(!lists(&diff("v1.33.3", "v1.34.0-alpha.1"), "CVE-2025-5187").contains(&"cves_fixed"));
    assert_eq!(lists(&diff("v1.29.13", "v1.29.14"), "CVE-2025-0426"), ["cves_fixed"]);
}

#[test]
#[ignore = "needs the corpus"]
fn ranges_add_up() {
    let site = site_of(corpus(KUBERNETES).as_ref());
    let project = site.projects().next().unwrap();
    (0..project.releases.len())
        .step_by(9)
        .for_each(|last| assert_ranges_add_up(project, last, (last * 7 % 40, last * 13 % 25)));
}
