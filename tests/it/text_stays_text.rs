//! Notes come from strangers. `tests/browser/safety.test.js` shows the same input to a browser.

use regex::Regex;

use crate::support::*;

fn hostile() -> TestSite {
    TestSite::with(&include_str!("../hostile.md").replace("needle", "needle \x1b[2J\x07\x01\x02\x03\u{9b}\u{ffff}"))
        .build()
}

#[test]
fn no_markup_or_control_character_is_live_in_any_file() {
    let site = hostile();
    let live = Regex::new(r#"(?i)<(script>|iframe|style|form action="http|svg on|img src=x)|<[^<>]*\son\w+=["a]|(href|src)="\s*(java|data:)"#).unwrap();
    let is_control = |c: char| (c.is_control() && c != '\n') || c == '\u{ffff}';
    let (quoted, files) = (Regex::new(r#"="[^"]*""#).unwrap(), files_in(&site.path("public")));
    for (path, bytes) in files.iter().filter(|(path, _)| !path.starts_with("assets/")) {
        let text = str::from_utf8(bytes).unwrap();
        assert!(!text.contains(is_control), "{path}");
        if path.ends_with(".json") {
            serde_json::from_str::<serde_json::Value>(text).unwrap();
        } else {
            let outside_values =
                quoted.replace_all(text, |found: &regex::Captures| found[0].replace(" on", " ").to_owned());
            assert_eq!(live.find(&outside_values).map(|found| found.as_str()), None, "{path}");
        }
        if path.ends_with("feed.xml") {
            let channel = rss::Channel::read_from(&bytes[..]).unwrap();
            assert!(channel.items.iter().all(|item| !live.is_match(item.description.as_deref().unwrap())), "{path}");
        }
    }
    let page = site.page("releases/2.0.0/");
    assert_has(&page, "&lt;script&gt;alert(1)&lt;/script&gt; needle ␛[2J");
    assert_has(&page, "{{ 6 * 7 }}");
    assert_eq!(page.matches("</main>").count(), 1);
    checks::assert_no_dead_links(&site.path("public"));
}

#[test]
fn no_name_leads_out_of_the_output_folder_or_is_a_windows_device() {
    let site = hostile();
    let outside: Vec<_> =
        files_in(&site.path("..")).into_keys().filter(|path| !path.starts_with("lantern/public/")).collect();
    assert_eq!(outside, ["lantern/CHANGELOG.md"]);
    assert!(site.has("sigs/up") && !site.has("sigs/con"));
}

#[test]
fn the_terminal_gets_no_control_characters_and_the_checklist_no_markup() {
    let site = hostile().file("CHANGELOG-\x1b[2J.md", "## 3.0.0 \x1b[2J (2020-02-30)");
    let checklist = site.run(&["diff", "1.0.0", "2.0.0"]).ok();
    let events = pulldown_cmark::Parser::new(&checklist.out);
    assert!(
        !events
            .into_iter()
            .any(|event| matches!(event, pulldown_cmark::Event::Html(_) | pulldown_cmark::Event::InlineHtml(_)))
    );
    for run in [checklist, site.run(&["check"]), site.run(&["build"]), site.run(&["diff", "\x1b[2J", "2.0.0"])] {
        assert!(run.err.contains('␛') && !format!("{}{}", run.out, run.err).contains(['\x1b', '\x07', '\u{9b}']));
    }
}

#[test]
fn an_svg_that_could_run_is_not_copied() {
    let site = TestSite::with("## 1.0.0\n- ![a](a.svg) ![b](b.svg) ![c](c.svg)");
    let site = site
        .file("a.svg", "<svg><script/></svg>")
        .file("b.svg", "<svg\nonload = 'x'/>")
        .file("c.svg", "<svg version=\"1\"/>")
        .build();
    assert_eq!(
        files_in(&site.path("public/images")).into_keys().map(|name| name[..2].to_owned()).collect::<Vec<_>>(),
        ["c-"]
    );
}

#[test]
fn no_message_repeats_a_secret_from_a_url() {
    let site =
        TestSite::with("## 1.0.0").file("wrong.toml", "[[project]]\nsources = \"https://ana:hunter2@example.com/x\"");
    let calls = [
        ["--config", "wrong.toml"],
        ["--base-url", "htps://ana:hunter2@example.com/"],
        ["--", "file://ana:hunter2#x@/missing"],
        ["--", "file:///missing?private_token=hunter2"],
    ];
    for call in calls {
        let run = site.run(&[&["build"], &call[..]].concat());
        assert!(run.code > Some(0) && !run.err.contains("hunter2"), "{}", run.err);
    }
}

#[test]
fn a_character_reference_brings_no_control_character_back_anywhere() {
    let places = [
        "a X",
        "```X\ncode\n```",
        "[a](https://example.com/X)",
        "[a](rel/X \"X\")",
        "![X](X.png)",
        "<https://example.com/X>",
        "### X",
        "<summary>X</summary>",
        "<X>",
        "<a href=\"X\">X</a> <img src=\"X\" alt=\"X\">",
        "| X |\n|--|\n| X |",
        "- **X:** a (#1, @a) [SIG X]",
        "[a][b]\n\n[b]: /X",
        "<pre>X</pre>",
    ];
    let changelog = format!("## 1.0.0 X\n\n{}", places.join("\n\n")).replace('X', "&#1;&#2;z&#3;&#x1b;&#xffff;");
    for (path, bytes) in files_in(&TestSite::with(&changelog).build().path("public")) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(
            !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{ffff}') && !text.contains("\\u00"),
            "{path}"
        );
    }
}
