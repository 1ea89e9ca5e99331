//! The site that the sample project gives.

use std::sync::LazyLock;

use serde_json::json;

use crate::support::*;

fn sample() -> TestSite {
    let site = TestSite::new();
    site.run(&["build", &in_repository("content"), "--base-url", BASE_URL, "--strict"]).ok();
    site
}

#[test]
fn every_promised_url_is_there_and_no_link_is_dead() {
    let site = sample();
    let pages = "releases/ releases/v1.2.0/ lines/1.2/ latest/ sigs/ sigs/node/ sigs/node/1.2/ kinds/ kinds/deprecation/ action-required/ contributors/lena-b/ \
        security/ security/CVE-2099-1001/ dependencies/ dependencies/example.com-lib-trellis/ feature-gates/LiveGraft/ compare/ upgrade/1.2/ search/";
    pages.split(' ').for_each(|page| assert_has(&site.page(page), "<h1>"));
    assert!(["404.html", "sitemap.xml", ".nojekyll"].iter().all(|file| site.has(file)));
    checks::assert_no_dead_links(&site.path("public"));
    assert_has(
        &site.page("releases/v1.2.0/"),
        r#"<link rel="canonical" href="https://example.com/notes/releases/v1.2.0/">"#,
    );
    assert_has(&site.page("releases/v1.2.0/"), "&lt;node-name&gt;");
    assert_has(&site.page("releases/v1.1.0/"), "Later patches fix");
}

#[test]
fn the_json_has_its_promised_fields() {
    let site = sample();
    let index = site.json("api/releases.json");
    assert_eq!(index["format"], 1);
    assert_eq!(
        index["releases"][0],
        json!({"version": "v1.2.1", "line": "1.2", "previous": "v1.2.0", "date": "2026-11-18", "prerelease": false, "yanked": false, "path": "releases/v1.2.1/"})
    );
    assert_eq!(
        site.note("v1.1.3", 343),
        json!({
            "id": "pr-343", "text": "Draining a node now waits for volumes to detach, so a moved workload finds its data.", "label": null, "kind": "bug",
            "action_required": false, "groups": ["node", "storage"], "prs": [{"number": 343, "url": "https://example.com/sample/orchard-sample/pull/343"}],
            "authors": ["tomas-ek"], "also_in": ["v1.2.1"], "areas": [], "documentation": [],
        })
    );
}

#[test]
fn feeds_parse_and_keep_their_ids_when_a_release_is_added() {
    let read = |site: &TestSite, path: &str| {
        rss::Channel::read_from(site.read(&format!("public/{path}feed.xml")).as_bytes()).unwrap()
    };
    let site = sample();
    for (path, entries) in [("", 13), ("lines/1.1/", 5), ("sigs/storage/", 4), ("security/", 1)] {
        assert_eq!(read(&site, path).items.len(), entries, "{path}");
    }
    assert_eq!(read(&site, "").items[0].pub_date.as_deref(), Some("Wed, 18 Nov 2026 00:00:00 +0000"));

    let ids =
        |site: &TestSite| read(site, "").items.into_iter().map(|item| item.guid.unwrap().value).collect::<Vec<_>>();
    let site = TestSite::with("## 1.0.0\n- a").build();
    let before = ids(&site);
    assert_eq!(
        ids(&site.file("CHANGELOG.md", "## Unreleased\n- c\n## 1.1.0\n- b\n## 1.0.0\n- a").build())[1..],
        before
    );
}

#[test]
fn without_a_base_url_what_must_be_absolute_is_left_out() {
    let site = TestSite::with("## 1.0.0\n- a");
    assert_has(&site.run(&["build"]).ok().err, "no base URL");
    assert!(
        ["feed.xml", "sitemap.xml", "sigs", "security", "contributors", "compare", "action-required"]
            .iter()
            .all(|path| !site.has(path))
    );
    assert_lacks(&site.page(""), "canonical");
    assert_lacks(&site.page(""), "contributors/");
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let build = |threads: &str| {
        let site = TestSite::new();
        Run::of(
            site.command(&["build", &in_repository("content"), "--base-url", BASE_URL])
                .env("RAYON_NUM_THREADS", threads),
        )
        .ok();
        files_in(&site.path("public"))
    };
    assert!(build("1") == build("7"));
}

#[test]
fn a_long_kind_is_split_by_line_and_a_short_one_is_not() {
    let site =
        TestSite::with(&many_releases(310, "[BUGFIX] Mend").replace("## 1.3.0\n", "## 1.3.0\n- [FEATURE] Glow\n"))
            .build();
    assert!(site.has("kinds/bug/1.3/index.html") && !site.has("kinds/feature/1.3"));
    checks::assert_no_dead_links(&site.path("public"));
}

#[test]
fn no_page_has_an_inline_script_or_style() {
    static INLINE: LazyLock<regex::Regex> =
        LazyLock::new(|| regex::Regex::new(r#"<script(?: type="module")?>|<style| style=| on\w+="#).unwrap());
    for (path, bytes) in files_in(&sample().path("public")).into_iter().filter(|(path, _)| path.ends_with(".html")) {
        let html = String::from_utf8(bytes).unwrap();
        assert!(html.contains("default-src 'self'") && !INLINE.is_match(&html), "{path}");
    }
}
