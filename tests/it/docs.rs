//! The manual's examples, run.

use std::fs;

use crate::support::*;

fn page(name: &str) -> String {
    fs::read_to_string(in_repository(name)).unwrap().replace('\r', "")
}

/// The fenced blocks of one language, each with the text between it and the next block.
fn examples(name: &str, language: &str) -> Vec<(String, String)> {
    let text = page(name);
    let opener = format!("```{language}\n");
    let blocks = text.split(&opener).skip(1).map(|rest| rest.split_once("\n```\n").unwrap());
    let found: Vec<_> =
        blocks.map(|(code, after)| (code.to_owned(), after.split("```").next().unwrap().to_owned())).collect();
    assert!(!found.is_empty(), "{name} has no {language} example");
    found
}

fn with_sample() -> TestSite {
    files_in(in_repository("content").as_ref())
        .into_iter()
        .fold(TestSite::new(), |site, (path, bytes)| site.file(&format!("content/{path}"), bytes))
}

#[test]
fn each_accepted_format_gives_what_the_manual_says() {
    for (changelog, after) in examples("docs/formats.md", "markdown") {
        let claim =
            after.split_once("Gives: ").unwrap().1.split(".\n").next().unwrap().replace('`', "").replace('\n', " ");
        let site = TestSite::with(&changelog).build();
        site.run(&["check", "--strict"]).ok();
        let describe = |version: &String| {
            let release = site.release(version);
            let kinds = list(&release["notes"]).iter().map(|note| {
                format!(
                    "{}{}",
                    note["kind"].as_str().unwrap(),
                    if note["action_required"] == true { " with action" } else { "" }
                )
            });
            let date = release["date"].as_str().map(|date| format!(" of {date}")).unwrap_or_default();
            format!("{version}{date} ({})", kinds.collect::<Vec<_>>().join(", "))
        };
        assert_eq!(site.versions().iter().map(describe).collect::<Vec<_>>().join("; "), claim);
    }
}

#[test]
fn each_console_example_prints_what_it_shows() {
    for (session, _) in ["docs/commands.md", "docs/upgrades.md"].iter().flat_map(|name| examples(name, "console")) {
        let (command, shown) = session.split_once('\n').unwrap_or((&session, ""));
        let run = with_sample().run(&command.strip_prefix("$ relsite ").unwrap().split(' ').collect::<Vec<_>>()).ok();
        shown.split('…').for_each(|part| assert_has(&run.out, part.trim()));
    }
}

#[test]
fn the_configuration_and_template_examples_build() {
    for (config, _) in examples("docs/configuration.md", "toml") {
        with_sample()
            .file("relsite.toml", config)
            .file("logo.svg", "<svg/>")
            .file("cli/CHANGELOG.md", "## 1.0.0")
            .run(&["build", "--strict"])
            .ok();
    }
    let (template, _) = &examples("docs/themes.md", "jinja")[0];
    assert_has(
        &with_sample()
            .file("relsite.toml", "")
            .file("templates/release.html", template)
            .build()
            .page("releases/v1.2.0/"),
        "Ask us about v1.2.0",
    );
}

#[test]
fn the_json_examples_are_the_samples() {
    let site = with_sample().build();
    let shown: Vec<serde_json::Value> =
        examples("docs/json.md", "json").iter().map(|(code, _)| serde_json::from_str(code).unwrap()).collect();
    assert_eq!(shown, [site.json("api/releases.json")["releases"][0].clone(), site.note("v1.1.3", 343)]);
}

#[test]
fn the_theme_guide_lists_all_that_each_template_receives() {
    let guide = page("docs/themes.md");
    let templates: Vec<String> =
        files_in(in_repository("templates").as_ref()).into_keys().filter(|name| !name.contains('/')).collect();
    templates.iter().for_each(|name| assert_has(&guide, &format!("`{name}`")));
    let dump = "{% for name, _ in __tera_context %}FIELD {{ name }};{% endfor %}{% if tags %}{{ tags }}{% endif %}";
    let site = templates
        .iter()
        .filter(|name| !["base.html", "components.html"].contains(&name.as_str()))
        .fold(with_sample(), |site, name| site.file(&format!("templates/{name}"), dump));
    let files = files_in(&site.file("relsite.toml", "").build().path("public"));
    let text: String = files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let fields: std::collections::BTreeSet<&str> =
        text.split("FIELD ").skip(1).filter_map(|rest| rest.split(';').next()).collect();
    assert!(fields.len() > 50);
    let missing: Vec<_> = fields.into_iter().filter(|name| !guide.contains(&format!("`{name}`"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn our_own_changelog_builds_without_a_warning() {
    TestSite::new().run(&["build", "--strict", &in_repository("CHANGELOG.md")]).ok();
}
