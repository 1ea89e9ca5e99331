//! Which files are read, and which projects they make.

use crate::support::*;

#[test]
fn only_changelogs_count_where_there_is_one() {
    let site = TestSite::new()
        .file("Changes", "## 1.0.0")
        .file("CHANGELOG/old.txt", "## 0.9.0")
        .file("ROADMAP.md", "## 9.0.0")
        .file("NEWS.md", "## 8.0.0")
        .file(".gitignore", "NEWS.md")
        .file("plugin/CHANGELOG.md", "## 7.0.0");
    assert_has(&site.run(&["build"]).ok().err, "not built: plugin");
    assert_eq!(site.versions(), ["1.0.0", "0.9.0"]);
    assert_eq!(TestSite::new().file("notes.txt", "## 1.0.0").build().versions(), ["1.0.0"]);
}

#[test]
fn content_comes_before_the_current_folder_and_named_files_are_one_project() {
    let site =
        TestSite::with("## 1.0.0").file("content/CHANGELOG.md", "## 2.0.0").file("x/any.name", "## 3.0.0").build();
    assert_eq!(site.versions(), ["2.0.0"]);
    site.run(&["build", "CHANGELOG.md", "x/any.name"]).ok();
    assert_eq!(site.versions(), ["3.0.0", "1.0.0"]);
}

#[test]
fn no_changelog_is_an_error_that_says_where_it_looked() {
    let site = TestSite::with("- no headings")
        .file("node_modules/x/CHANGELOG.md", "## 1.0.0")
        .file(".hidden/CHANGELOG.md", "## 1.0.0");
    site.run(&["build"])
        .fails_with("no changelog found in")
        .fails_with("lantern")
        .fails_with("CHANGELOG.md has no release");
    site.run(&["build", "missing.md"]).fails_with("cannot read missing.md");
    assert!(!site.has(""));
}

#[test]
fn translations_are_not_merged() {
    let site = TestSite::with("## 1.0.0\n- English")
        .file("CHANGELOG.zh-CN.md", "## 1.0.0\n- 中文")
        .file("CHANGELOG_DE.md", "## 1.0.0\n- Deutsch")
        .file("CHANGELOG-old.md", "## 0.1.0");
    assert_has(&site.run(&["build", "--strict"]).ok().err, "a translation of CHANGELOG.md");
    assert_eq!((site.texts("1.0.0"), site.versions().len()), (vec!["English".into()], 2));
}

#[test]
fn each_package_is_a_project_under_one_index_with_a_joint_feed() {
    let site = TestSite::new()
        .file("packages/cli/CHANGELOG.md", "## 2.0.0\n- Loud (#1, @ana)\n## 1.0.0")
        .file("packages/search/CHANGELOG.md", "## 1.0.0\n- Quiet")
        .file("apps/CLI/CHANGELOG.md", "## 5.0.0")
        .build();
    assert_eq!(field(&site.json("CLI/api/releases.json")["releases"], "path"), ["releases/5.0.0/"]);
    assert_eq!(site.page("").matches("<h2>").count(), 3);
    assert_eq!(site.read("public/feed.xml").matches("<item>").count(), 4);
    checks::assert_no_dead_links(&site.path("public"));
}

#[test]
fn configured_projects_have_their_own_names_and_sources() {
    let site = TestSite::with("## 1.0.0").file("plugin/CHANGELOG.md", "## 7.0.0");
    let site = site.file("relsite.toml", "[[project]]\nname = \"core\"\nsources = [\"CHANGELOG.md\"]\n[[project]]\nname = \"extra\"\nsources = [\"plugin\"]").build();
    assert!(site.has("core/releases/1.0.0") && site.has("extra/releases/7.0.0"));
}

#[cfg(unix)]
#[test]
fn links_are_read_once_never_lead_out_and_loops_end() {
    let site = TestSite::new()
        .file("CHANGELOG/CHANGELOG-1.0.md", "## 1.0.0\n- a ![x](../../secret/x.png)")
        .file("relsite.toml", "")
        .file("static/ok.txt", "x");
    site.write("../secret/CHANGELOG.md", "## 6.6.6\n- classified");
    site.write("../secret/x.png", "classified");
    site.write(".env", "classified");
    let links = [
        ("CHANGELOG/CHANGELOG-1.0.md", "CHANGELOG.md"),
        ("../secret/CHANGELOG.md", "NEWS.md"),
        ("../../secret", "CHANGELOG/more"),
        ("..", "CHANGELOG/loop"),
        ("../../secret", "static/folder"),
        ("../../secret/x.png", "static/x.png"),
        ("../.env", "static/env.txt"),
        (".", "static/loop"),
        ("../secret", "templates"),
    ];
    links.iter().for_each(|(target, link)| std::os::unix::fs::symlink(target, site.path(link)).unwrap());
    let site = site.build();
    assert_eq!((site.versions(), site.texts("1.0.0").len(), site.has("ok.txt")), (vec!["1.0.0".into()], 1, true));
    assert!(
        files_in(&site.path("public")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("classified"))
    );
}

#[test]
fn a_package_may_be_called_like_a_changelog_or_a_language() {
    let site = ["a", "history", "it", "id"]
        .iter()
        .fold(TestSite::new(), |site, name| site.file(&format!("packages/{name}/CHANGELOG.md"), "## 1.0.0"));
    let site = site.file("packages/history/README.md", "## 9.0.0").build();
    assert!(site.has("history/releases/1.0.0") && site.has("it") && site.has("id") && !site.has("packages"));
    let site = TestSite::new()
        .file("docs/en/CHANGELOG.md", "## 1.0.0\n- English")
        .file("docs/zh/CHANGELOG.md", "## 1.0.0\n- 中文")
        .build();
    assert_eq!(site.texts("1.0.0"), ["English"]);
}

#[test]
fn other_files_neither_win_over_a_changelog_nor_fail_its_build() {
    let site =
        TestSite::with("## 1.0.0").file("content/blog.md", "## 5.0.0").file("releases/signature.txt", b"\xff\x00");
    assert_has(&site.run(&["build"]).ok().err, "signature.txt is left out");
    assert_eq!(site.versions(), ["1.0.0"]);
}

#[test]
fn whatever_git_ignores_is_skipped() {
    let site = TestSite::with("## 1.0.0")
        .file("private-changelog.md", "## 2.0.0")
        .file("NEWS.md", "## 3.0.0")
        .file("../.config/git/ignore", "private-*");
    site.git("init -q");
    site.write(".git/info/exclude", "NEWS.md");
    Run::of(site.command(&["build"]).env_remove("XDG_CONFIG_HOME")).ok();
    assert_eq!(site.versions(), ["1.0.0"]);
}
