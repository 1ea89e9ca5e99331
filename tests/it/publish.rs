//! `relsite publish`, against a real repository.

use crate::support::*;

fn repository() -> TestSite {
    let site = TestSite::with("## 2.0.0\n- b\n## 1.0.0\n- a");
    site.commit(".");
    site.git("init -q --bare ../remote.git");
    site.git("remote add origin ../remote.git");
    site.git("push -q origin main");
    site
}

fn remote(site: &TestSite, arguments: &str) -> String {
    site.git(&format!("-C ../remote.git {arguments}"))
}

/// Someone else commits a file to the published branch.
fn push_file(site: &TestSite, path: &str, content: &str) {
    site.git("init -q -b gh-pages ../other");
    if !remote(site, "branch --list gh-pages").is_empty() {
        site.git("-C ../other pull -q ../remote.git gh-pages");
    }
    site.write(&format!("../other/{path}"), content);
    site.commit("../other");
    site.git("-C ../other push -q ../remote.git gh-pages");
}

#[test]
fn it_publishes_what_build_writes_and_leaves_the_users_work_alone() {
    let site = repository().file("staged.txt", "x");
    site.git("add staged.txt");
    site.write("loose.txt", "x");
    let state = || {
        ["status --porcelain", "symbolic-ref HEAD", "for-each-ref --exclude=refs/remotes", "ls-files --stage"]
            .map(|question| site.git(question))
    };
    let before = state();
    assert_has(&site.run(&["publish", "--base-url", BASE_URL]).ok().out, "Settings > Pages");
    assert_eq!(state(), before);

    site.git("clone -q -b gh-pages ../remote.git ../clone");
    let visible = |folder| {
        files_in(&site.path(folder))
            .into_iter()
            .filter(|(path, _)| !path.starts_with(".git/") && path != ".relsite-lock")
            .collect::<Vec<_>>()
    };
    site.run(&["build", "--base-url", BASE_URL]).ok();
    assert!(visible("../clone") == visible("public"));
}

#[test]
fn it_keeps_history_and_others_files_and_removes_its_stale_pages() {
    let site = repository();
    push_file(&site, "CNAME", "notes.example.com\n");
    assert_has(&site.run(&["publish"]).ok().out, "Address: https://notes.example.com/");
    push_file(&site, "extra/theirs.txt", "x");
    assert_has(&site.run(&["publish"]).ok().out, "Nothing changed");

    site.write("CHANGELOG.md", "## 1.0.0\n- a");
    let dry = site.run(&["publish", "--dry-run"]).ok().out;
    assert!(dry.contains("remove releases/2.0.0/index.html") && dry.contains("change index.html"));
    assert_eq!(remote(&site, "rev-list --count gh-pages"), "3");
    site.run(&["publish"]).ok();
    assert_eq!(remote(&site, "rev-list --count gh-pages"), "4");
    let files = remote(&site, "ls-tree -r --name-only gh-pages");
    assert!(files.contains("CNAME") && files.contains("extra/theirs.txt") && !files.contains("2.0.0"));
}

#[test]
fn a_branch_of_someone_elses_is_refused() {
    let site = repository();
    site.run(&["publish", "--branch", "main"]).fails_with("did not write").fails_with("--branch");
    site.run(&["publish"]).ok();
    push_file(&site, "releases/3.0.0", "theirs");
    site.write("CHANGELOG.md", "## 3.0.0");
    site.run(&["publish"]).fails_with("releases/3.0.0 in origin/gh-pages was not written by relsite");
}

#[cfg(unix)]
#[test]
fn a_rejected_push_is_a_clear_error() {
    use std::os::unix::fs::PermissionsExt;
    let site = repository().file("../remote.git/hooks/pre-receive", "#!/bin/sh\necho protected >&2\nexit 1");
    std::fs::set_permissions(site.path("../remote.git/hooks/pre-receive"), PermissionsExt::from_mode(0o755)).unwrap();
    site.run(&["publish"]).fails_with("the push to origin/gh-pages was rejected").fails_with("protected");
}

#[test]
fn names_never_become_options_to_git() {
    let site = repository();
    site.run(&["publish", "--branch=--force"]).fails_with("not a branch name");
    site.run(&["publish", "--remote=--upload-pack=touch pwned"]).fails_with("no remote called");
    TestSite::with("## 1.0.0").run(&["publish"]).fails_with("inside a git repository");
}

#[test]
fn the_address_comes_from_a_github_remote() {
    let remotes = [
        ("https://ana:hunter2@github.com/Acme/lantern.git", "https://acme.github.io/lantern/"),
        ("git@github.com-work:acme/lantern.git", "https://acme.github.io/lantern/"),
        ("git@github.com:acme/lantern.git", "https://acme.github.io/lantern/"),
        ("ssh://git@github.com/acme/acme.github.io", "https://acme.github.io/"),
    ];
    for (url, address) in remotes {
        let site = repository();
        site.git(&format!("remote set-url origin {url}"));
        site.git(&format!("config url.../remote.git.insteadOf {url}"));
        assert_has(&site.run(&["publish"]).ok().out, &format!("Address: {address}\n"));
        site.run(&["build"]).ok();
        assert_has(&site.read("public/sitemap.xml"), &format!("<loc>{address}</loc>"));
        assert!(
            files_in(&site.path("public")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("hunter2"))
        );
    }
}

#[test]
fn it_follows_the_address_that_it_pushes_to_and_spares_the_current_branch() {
    let site = repository();
    site.git("init -q --bare ../pushed.git");
    site.git("remote set-url --push origin ../pushed.git");
    site.run(&["publish"]).ok();
    site.write("CHANGELOG.md", "## 3.0.0");
    site.run(&["publish"]).ok();
    assert_eq!(site.git("-C ../pushed.git rev-list --count gh-pages"), "2");
    site.run(&["publish", "--branch", "main"]).fails_with("the branch that you are working on");
}
