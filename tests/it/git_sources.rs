//! A git URL as a source.

use crate::support::*;

/// Returns the URL of a repository with a changelog, an image and some code.
fn upstream(site: &TestSite) -> String {
    site.write("../up/CHANGELOG/CHANGELOG-1.0.md", "## 1.0.0\n- first ![shot](../art/a.png)");
    site.write("../up/art/a.png", "picture");
    site.write("../up/src/big.c", "code");
    site.write("../up/relsite.toml", "title = \"Theirs\"");
    site.write("../up/templates/base.html", "theirs");
    site.commit("../up");
    site.tag("../up", "v1.0.0", "2021-02-03");
    site.commit("../up");
    site.git("-C ../up config uploadpack.allowFilter true");
    format!("file://{}", site.path("../up").canonicalize().unwrap().display())
}

fn checkout(site: &TestSite) -> String {
    let entry = std::fs::read_dir(site.path("../cache/relsite")).unwrap().next().unwrap().unwrap().file_name();
    format!("../cache/relsite/{}/up", entry.to_string_lossy())
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_changelogs_and_their_images_are_fetched() {
    let site = TestSite::new();
    assert_has(&site.run(&["build", &upstream(&site)]).ok().err, "Fetching file://");
    assert_eq!(site.release("1.0.0")["date"], "2021-02-03");
    assert_has(&site.page("releases/1.0.0/"), "<img src=\"../../images/a-");
    assert_lacks(&site.page("").to_lowercase(), "theirs");

    let cache = checkout(&site);
    assert_eq!(site.git(&format!("-C {cache} rev-list --count HEAD")), "1");
    let missing = site.git(&format!("-C {cache} rev-list --objects --missing=print HEAD"));
    assert_has(&missing, &format!("?{}", site.git("-C ../up rev-parse HEAD:src/big.c")));
}

#[test]
fn each_run_refreshes_and_offline_it_warns_and_uses_the_cache() {
    let site = TestSite::new();
    let url = upstream(&site);
    site.run(&["build", &url]).ok();
    site.write("../up/CHANGELOG/CHANGELOG-1.1.md", "## 1.1.0\n- second");
    site.commit("../up");
    site.run(&["build", &url, "--strict"]).ok();
    assert_eq!(site.versions(), ["1.1.0", "1.0.0"]);
    site.run(&["build", &format!("{url}#v1.0.0")]).ok();
    assert_eq!(site.versions(), ["1.0.0"]);

    std::fs::rename(site.path("../up"), site.path("../gone")).unwrap();
    assert_has(&site.run(&["build", &url]).ok().err, "the cached copy is used");
    assert_eq!(site.versions(), ["1.1.0", "1.0.0"]);
    site.run(&["build", &format!("{url}#other")]).fails_with("cannot fetch");
    site.run(&["build", &format!("{url}#--upload-pack=x")]).fails_with("not the name of a branch");
}

#[test]
fn a_repository_without_tags_is_no_fault() {
    let site = TestSite::new();
    let url = upstream(&site);
    site.run(&["check", &url]).ok();
    site.git("-C ../up tag -d v1.0.0");
    site.run(&["check", &url, "--strict"]).ok();
}

#[test]
fn credentials_reach_no_page_message_or_cache() {
    let site = TestSite::new();
    let url = "https://ana:hunter2@git.example.com/acme/up";
    site.git(&format!("config --global url.{}.insteadOf {url}", upstream(&site)));
    let good = site.run(&["build", url]).ok();
    assert_has(&site.page(""), "https://git.example.com/acme/up");
    let bad = site.run(&["build", &format!("{url}#missing")]).fails_with("cannot fetch");
    let config = site.file("relsite.toml", format!("[[project]]\nsources = [\"{url}\" oops]"));
    let broken = config.run(&["build"]).fails_with("relsite.toml:2");
    let files = ["public", "../cache"].into_iter().flat_map(|folder| files_in(&config.path(folder)).into_values());
    files
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .chain([good.err, good.out, bad.err, broken.err])
        .for_each(|text| assert_lacks(&text, "hunter2"));
}

#[cfg(unix)]
#[test]
fn a_linked_changelog_another_hash_and_a_deleted_branch() {
    let site = TestSite::new().file("../up/docs/notes.md", "## 1.0.0");
    std::os::unix::fs::symlink("docs/notes.md", site.path("../up/CHANGELOG.md")).unwrap();
    site.git("init -q -b main --object-format=sha256 ../up");
    site.commit("../up");
    site.git("-C ../up branch side");
    let url = format!("file://{}#side", site.path("../up").display());
    assert_has(&site.run(&["check", &url]).ok().out, "1 release");
    site.git("-C ../up branch -D side");
    site.run(&["check", &url]).fails_with("couldn't find remote ref");
}
