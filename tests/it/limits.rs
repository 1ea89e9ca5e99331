//! What is refused, and that what is not refused stays within bounds.

use crate::support::*;

#[test]
fn a_file_beyond_the_limit_is_refused() {
    let site = TestSite::new();
    std::fs::File::create(site.path("CHANGELOG.md")).unwrap().set_len((256 << 20) + 1).unwrap();
    site.run(&["build"]).fails_with("CHANGELOG.md is larger than the limit of 256 MiB");
}

#[test]
fn bytes_that_are_not_text_name_the_file_and_line() {
    for bytes in [&b"## 1.0.0\n\n- caf\xe9"[..], b"## 1.0.0\r\n\r\n- a\0b", b"## 1.0.0 \xef\xbf\xbd\n\n\xff"] {
        TestSite::new()
            .file("CHANGELOG.md", bytes)
            .run(&["check"])
            .fails_with("not UTF-8 text")
            .fails_with("CHANGELOG.md:3");
    }
}

#[test]
fn nesting_beyond_the_limit_is_refused() {
    let ladder = |depth: usize| (0..depth).map(|level| format!("{}- Fixed\n", "  ".repeat(level))).collect::<String>();
    for body in [
        format!("{} a", ">".repeat(100_000)),
        format!("{}a", "- ".repeat(100_000)),
        ladder(300),
        ladder(300).replace("Fixed", "a"),
    ] {
        TestSite::with(&format!("## 1.0.0\n\n{body}"))
            .run(&["check"])
            .fails_with("nested more than 128 levels")
            .fails_with("CHANGELOG.md:");
    }
    TestSite::with(&format!("## 1.0.0\n\n{} a\n\n{}", ">".repeat(120), ladder(120).replace("Fixed", "a"))).build();
}

/// A cap on processor time and memory, which anything quadratic in these inputs would break many times over.
#[cfg(target_os = "linux")]
#[test]
fn repetition_stays_linear() {
    let units = [
        "(",
        "[",
        "](",
        "(#1, @a) ",
        "<b>",
        "<!-- ",
        "`",
        "*a ",
        "@a, ",
        "http://a)",
        "#1 ",
        "feature gate AaBbb ",
        "feature gates AaBbbN, AaCccN, AaDddN, AaEeeN, AaFffN, AaGggN. ",
        "→feature-gate",
        "AaBbb,",
        "CVE-2099-1234",
        "(@ab",
        "action required ",
        "![",
        "\n```a",
        "\n  b (#N, @a)",
        "\n<!--",
        "\n<details>",
        "\n  - a (#1, @a)",
        "\n\nA:\n",
        "\n\n---\n",
        "\n[a]: /b",
        "\n\na",
        "\n#### 1.2 a",
        "\n- a\n\nb\n",
    ];
    for unit in units {
        let site = TestSite::with(&format!(
            "## 1.0.0\n\n- The feature gate AaBbb\n- a {}",
            (1..20_000).map(|count| unit.replace('N', &count.to_string())).collect::<String>()
        ));
        let capped = "ulimit -t 20; ulimit -d 4000000; exec \"$0\" check";
        let run = Run::of(site.program("sh").args(["-c", capped, env!("CARGO_BIN_EXE_relsite")]));
        assert!(run.code == Some(0) || run.err.contains("nested more than"), "{unit:?}: {:?} {}", run.code, run.err);
    }
}
