//! The whole Kubernetes changelog.

use std::collections::{BTreeSet, HashSet};

use regex::Regex;
use serde_json::{Value, json};

use super::{KUBERNETES, build, corpus};
use crate::support::checks::{assert_no_dead_links, words, words_in_markdown, words_on_page};
use crate::support::*;

/// Each release's version and Markdown, cut without relsite.
pub fn releases() -> Vec<(String, String)> {
    let heading = Regex::new(r"(?m)^# (v\d+\.\d+\.\d+\S*) *$").unwrap();
    let of_file = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        heading
            .captures_iter(&text)
            .zip(heading.split(&text).skip(1))
            .map(|(found, body)| (found[1].to_owned(), body.to_owned()))
            .collect::<Vec<_>>()
    };
    files_in(corpus(KUBERNETES).as_ref()).into_values().flat_map(of_file).collect()
}

fn strings(value: &Value) -> BTreeSet<String> {
    list(value).iter().map(|one| one.as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn trailers_yield_notes_and_the_cases_are_right() {
    let site = build(KUBERNETES);
    assert_eq!(site.versions().len(), 681);
    let trailer = Regex::new(r"(?m)\(\[#(\d+)\]\(https://github.com/kubernetes/kubernetes/pull/(\d+)\), \[@([\w-]+)\]\(https://github.com/[\w-]+\)\)(?: \[SIG ([^\]]+)\])? *$").unwrap();
    let (mut total, mut right) = (0, 0);
    for (version, body) in releases() {
        let release = site.release(&version);
        for found in trailer.captures_iter(&body) {
            let names = found.get(4).map(|list| list.as_str().replace("SIG ", "").replace(" and ", ","));
            let sigs = names.map(|names| {
                names
                    .split(',')
                    .map(|name| words(name).collect::<Vec<_>>().join("-"))
                    .filter(|name| !name.is_empty())
                    .collect::<BTreeSet<_>>()
            });
            let fits = |note: &&Value| {
                strings(&note["authors"]).contains(&found[3])
                    && sigs.as_ref().is_none_or(|sigs| *sigs == strings(&note["groups"]))
            };
            total += 1;
            right += usize::from(with_pr(&release["notes"], found[2].parse().unwrap()).iter().any(fits));
        }
    }
    println!("{right} of {total} trailers are right");
    assert!(total > 22_300 && right * 1000 >= total * 998);

    let cases: Value = serde_json::from_slice(&std::fs::read(corpus("kubernetes/cases.json")).unwrap()).unwrap();
    for case in list(&cases) {
        let fits = |note: &&Value| {
            let text = note["text"].as_str().unwrap();
            ["authors", "kind", "action_required"].iter().all(|key| case[key].is_null() || case[key] == note[key])
                && (case["groups"].is_null() || strings(&case["groups"]) == strings(&note["groups"]))
                && text.contains(case["text_has"].as_str().unwrap())
                && case["text_lacks"].as_str().is_none_or(|other| !text.contains(other))
        };
        assert!(
            with_pr(&site.release(case["release"].as_str().unwrap())["notes"], case["pr"].as_u64().unwrap())
                .iter()
                .any(fits),
            "{case}"
        );
    }
    let with_sigs = list(&site.release("v1.24.0")["notes"]).iter().filter(|note| note["groups"] != json!([])).count();
    assert!(with_sigs > 280, "{with_sigs}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_pr_and_hash_and_nearly_every_word_is_on_its_page() {
    let site = build(KUBERNETES);
    let (pr, hash) = (
        Regex::new(r"\(\[?#(\d+)(?:\]\([^)]*/(\d+)\))?, ?\[? ?@").unwrap(),
        Regex::new(r"\| `?([0-9a-f]{32,})").unwrap(),
    );
    let (mut total, mut lost, mut worst) = (0, 0, 1.0_f64);
    for (version, body) in releases() {
        let shown = words_on_page(&site.page(&format!("releases/{version}/")));
        for found in pr.captures_iter(&body).chain(hash.captures_iter(&body)) {
            assert!(
                found.iter().skip(1).flatten().any(|text| shown.contains(text.as_str())),
                "{version}: {}",
                &found[0]
            );
        }
        let written = words_in_markdown(&body);
        let missing: Vec<_> = written.iter().filter(|word| !shown.contains(*word)).collect();
        assert!(missing.len() * 50 <= written.len(), "{version}: {missing:?}");
        (total, lost, worst) =
            (total + written.len(), lost + missing.len(), worst.min(1.0 - missing.len() as f64 / written.len() as f64));
    }
    println!("{lost} of {total} words are missing; the worst release keeps {worst:.4}");
    assert!(lost * 1000 <= total);
}

#[test]
#[ignore = "needs the corpus"]
fn no_link_is_dead_and_two_builds_are_identical() {
    let (site, again) = (build(KUBERNETES), TestSite::new());
    assert_no_dead_links(&site.path("public"));
    Run::of(
        again
            .command(&["build", &corpus(KUBERNETES), "--base-url", BASE_URL, "--strict"])
            .env("RAYON_NUM_THREADS", "5"),
    )
    .ok();
    assert!(files_in(&site.path("public")) == files_in(&again.path("public")));
}

#[test]
#[ignore = "needs the corpus"]
fn cves_modules_downloads_backports_and_feeds() {
    let site = build(KUBERNETES);
    let cve = Regex::new(r"CVE-\d{4}-\d+").unwrap();
    let ids: HashSet<String> = releases()
        .iter()
        .flat_map(|(_, body)| cve.find_iter(body).map(|id| id.as_str().to_owned()).collect::<Vec<_>>())
        .collect();
    assert!(ids.len() == 61 && ids.iter().all(|id| site.has(&format!("security/{id}/index.html"))));
    let all: Vec<Value> = site.versions().iter().map(|version| site.release(version)).collect();
    let every = |name: &str| all.iter().flat_map(|release| list(&release[name])).collect::<Vec<_>>();
    // Six releases list five images each without links.
    assert_eq!([every("advisories").len(), every("downloads").len(), every("images").len()], [59, 14_222, 1335 + 30]);
    assert!(every("advisories").iter().all(|one| one["score"].is_f64()
        && one["severity"].is_string()
        && one["affected"] != json!([])
        && one["fixed"] != json!([])));
    assert_eq!(every("dependencies").iter().map(|change| change["module"].as_str()).collect::<HashSet<_>>().len(), 785);

    assert!(strings(&site.note("v1.33.1", 131_636)["also_in"]).contains("v1.34.0"));
    assert!(strings(&site.note("v1.34.0", 131_568)["also_in"]).contains("v1.33.1"));
    assert_eq!(site.note("v1.27.13", 124_325)["also_in"], json!([]));
    for (path, bytes) in files_in(&site.path("public")).iter().filter(|(path, _)| path.ends_with("feed.xml")) {
        let items = rss::Channel::read_from(&bytes[..]).unwrap().items;
        assert!(
            !items.is_empty()
                && items.iter().map(|item| &item.guid.as_ref().unwrap().value).collect::<HashSet<_>>().len()
                    == items.len(),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn ragged_excerpts_build() {
    let site = build("excerpts");
    assert_eq!(site.versions(), ["v1.17.11", "v1.13.11", "v1.11.0"]);
    assert_has(&site.page("releases/"), "id=\"pr-82640\"");
    assert_eq!(site.note("v1.13.11", 80_443)["authors"], json!(["davidz627"]));
    assert_no_dead_links(&site.path("public"));
}

#[test]
#[ignore = "needs the corpus"]
fn release_notes_json_alone_and_beside_the_markdown() {
    assert_eq!(build("krel-json").texts("1.27.0").len(), 325);
    let site = TestSite::new();
    site.run(&[
        "build",
        &corpus("krel-json/release-notes-1.27.0.json"),
        &corpus("kubernetes/CHANGELOG/CHANGELOG-1.27.md"),
        "--strict",
    ])
    .ok();
    let note = site.note("v1.27.0", 102_884);
    assert!(note["documentation"][0]["type"] == "KEP" && note["areas"] != json!([]));
}
