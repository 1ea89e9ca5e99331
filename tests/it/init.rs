//! `relsite init`, completions and the terminal's manners.

use crate::support::*;

const WORKFLOW: &str = ".github/workflows/relsite-pages.yml";

#[test]
fn the_configuration_works_as_written_and_with_every_line_switched_on() {
    let site = TestSite::with("## 1.2.0\n- a").file("logo.svg", "<svg/>");
    site.run(&["init"]).ok();
    site.run(&["check", "--strict"]).ok();
    let all_on: String = site
        .read("relsite.toml")
        .lines()
        .skip(1)
        .map(|line| format!("{}\n", line.strip_prefix("# ").unwrap_or(line)))
        .collect();
    assert_eq!(site.file("relsite.toml", all_on).build().release("1.2.0")["date"], "2025-06-30");
}

#[test]
fn it_overwrites_nothing() {
    let site = TestSite::new().file("relsite.toml", "mine").file(WORKFLOW, "mine too");
    assert_has(&site.run(&["init", "--github-pages"]).ok().out, "Kept relsite.toml");
    assert_eq!([site.read("relsite.toml"), site.read(WORKFLOW)], ["mine", "mine too"]);
}

#[test]
fn the_workflow_installs_from_the_source_given() {
    let workflow = |options: &[&str]| {
        let site = TestSite::new();
        site.run(&[&["init", "--github-pages"], options].concat()).ok();
        site.read(WORKFLOW)
    };
    assert_has(
        &workflow(&["--install-from", "https://me:hunter2@example.com/relsite#v1"]),
        "--git 'https://example.com/relsite' --tag 'v1' relsite\n",
    );
    assert_has(
        &workflow(&["--install-from", "git@example.com:acme/relsite.git"]),
        "--git 'https://example.com/acme/relsite' relsite\n",
    );
    assert_has(&workflow(&[]), "--git \"${RELSITE_GIT:?");
    assert_eq!(
        workflow(&["--install-from", "."]),
        std::fs::read_to_string(in_repository(WORKFLOW)).unwrap().replace('\r', "")
    );
    TestSite::new()
        .run(&["init", "--github-pages", "--install-from", "${{ secrets.X }}"])
        .fails_with("cannot stand in a workflow");
}

#[test]
fn the_workflows_fetch_gives_a_shallow_clone_its_dates() {
    let site = TestSite::new().file("../up/CHANGELOG.md", "## 1.0.0");
    site.commit("../up");
    site.tag("../up", "v1.0.0", "2021-02-03");
    site.commit("../up");
    site.git("-C ../up config uploadpack.allowFilter true");
    site.git(&format!("clone -q --depth 1 --no-tags file://{} .", site.path("../up").display()));
    site.run(&["init", "--github-pages"]).ok();
    site.git(&site.read(WORKFLOW).lines().find_map(|line| line.trim().strip_prefix("git ")).unwrap().replace('\'', ""));
    assert_eq!(site.build().release("1.0.0")["date"], "2021-02-03");
}

#[test]
fn help_completions_and_colour() {
    let site = TestSite::new();
    for command in ["build", "serve", "publish", "diff", "check", "init", "completions"] {
        assert_has(&site.run(&[command, "--help"]).ok().out, &format!("\n  relsite {command}"));
    }
    assert_has(&site.run(&["completions", "zsh"]).ok().out, "--base-url");
    assert_eq!(site.run(&["nonsense"]).code, Some(2));
    assert_has(&Run::of(site.command(&["build"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")).err, "\x1b[");
    assert_lacks(&Run::of(site.command(&["build"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).err, "\x1b[");
}
