//! Configuration, overrides, plain pages and static files.

use crate::support::*;

const CHANGELOG: &str = "## 1.0.0\n- a";

fn stylesheet(site: &TestSite) -> String {
    String::from_utf8(
        files_in(&site.path("public/assets")).into_iter().find(|(path, _)| path.ends_with("/style.css")).unwrap().1,
    )
    .unwrap()
}

#[test]
fn the_site_overrides_its_theme_which_overrides_the_built_in_templates() {
    let site = TestSite::with(CHANGELOG)
        .file("relsite.toml", "theme = \"own\"\naccent = \"#a1b2c3\"")
        .file("themes/own/note.html", "theme note")
        .file("themes/own/footer.html", "theme footer")
        .file("themes/own/assets/theme.css", "/* own theme */")
        .file("templates/footer.html", "site footer")
        .file("templates/assets/extra.css", "/* extra */")
        .file(
            "templates/release.html",
            r#"{% extends "builtin/release.html" %}{% block content %}before {{ super() }}{% endblock content %}"#,
        )
        .build();
    let page = site.page("releases/1.0.0/");
    assert!(
        ["theme note", "site footer", "before <header>"].iter().all(|text| page.contains(text))
            && !page.contains("theme footer")
    );
    assert!(stylesheet(&site).ends_with("/* own theme */\n:root { --brand: #a1b2c3; }\n\n/* extra */"));
}

#[test]
fn the_second_theme_is_built_in() {
    let site = TestSite::with(CHANGELOG)
        .file("relsite.toml", "theme = \"gazette\"")
        .file("content/pages/about.md", "x")
        .build();
    assert_has(&stylesheet(&site), "serif;\n  --heading-font");
    assert_has(&site.page("about/"), "❦");
}

#[test]
fn plain_pages_static_files_and_a_logo() {
    let site = TestSite::with(CHANGELOG)
        .file("relsite.toml", "title = \"Lamp\"\nlogo = \"art/mark.png\"\noutput = \"public\"")
        .file("art/mark.png", "logo")
        .file(
            "content/pages/about.md",
            "# About us\n\nSee [support](support.md) and [releases](/releases/).\n\n## 2.0.0 plans",
        )
        .file("content/pages/support.md", "---\ntitle: Support\n---\nAsk.")
        .file("static/robots.txt", "Allow")
        .file("static/.env", "secret")
        .build();
    assert_has(&site.page("about/"), "<title>About us · Lamp</title>");
    assert_has(&site.page(""), "about/\">About us</a>");
    assert_eq!(
        (site.read("public/robots.txt"), site.has(".env"), site.versions()),
        ("Allow".into(), false, vec!["1.0.0".into()])
    );
    checks::assert_no_dead_links(&site.path("public"));
    site.file("static/releases", "x").run(&["build"]).fails_with("would take the place");
}

#[test]
fn without_a_configuration_those_folders_belong_to_other_software() {
    let site = TestSite::with(CHANGELOG).file("templates/base.html", "{% broken").file("static/app.js", "x").build();
    assert!(!site.has("app.js"));
}

#[test]
fn faults_in_the_configuration_name_their_line() {
    let faults = [
        ("titel = \"x\"", "unknown field `titel`"),
        ("accent = \"red; }\"", "not a colour"),
        ("base_url = \"example.com\"", "not a base URL"),
        ("theme = \"missing\"", "no such theme"),
        ("logo = \"../out.png\"", "not a file in the project"),
        ("project = [{ dates = { \"1.0\" = \"soon\" } }]", "not a version with a date"),
    ];
    for (line, message) in faults {
        TestSite::with(CHANGELOG)
            .file("../out.png", "x")
            .file("relsite.toml", format!("# Mine\n{line}"))
            .run(&["build"])
            .fails_with(message)
            .fails_with("relsite.toml:2:");
    }
}
