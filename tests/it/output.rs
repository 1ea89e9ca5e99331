//! The output folder: nothing of anyone else's is touched, and no failure leaves it broken.

use std::fs;
use std::process::Stdio;

use crate::support::server::eventually;
use crate::support::*;

const MANIFEST: &str = "public/.relsite-manifest.json";

fn clean_build(changelog: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
    let site = TestSite::with(changelog);
    site.run(&["build"]).ok();
    files_in(&site.path("public"))
}

#[test]
fn stale_pages_go_and_other_files_stay() {
    let site = TestSite::with("## 2.0.0\n## 1.0.0")
        .file("public/CNAME", "example.com")
        .file("public/.nojekyll", "mine")
        .file("public/README.md", "x")
        .build();
    site.write("public/releases/2.0.0/mine.txt", "x");
    let site = site.file("CHANGELOG.md", "## 1.0.0").build();
    assert!(!site.has("releases/2.0.0/index.html") && !site.has("lines/2.0"));
    assert!(site.has("releases/2.0.0/mine.txt") && site.has("CNAME") && site.read("public/.nojekyll") == "mine");
}

#[test]
fn a_second_build_rewrites_nothing() {
    let site = TestSite::with("## 1.0.0\n- a").build();
    let times = |site: &TestSite| {
        files_in(&site.path("public"))
            .keys()
            .map(|path| site.path("public").join(path).metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = times(&site);
    assert_eq!(times(&site.build()), before);
}

#[test]
fn a_folder_with_sources_or_someone_elses_files_is_refused() {
    let site = TestSite::with("## 1.0.0").file("theirs/index.html", "theirs").file("relsite.toml", "");
    site.run(&["build", "-o", "."]).fails_with("holds the source");
    site.run(&["build", "-o", "../lantern/static/site"]).fails_with("a source of the site");
    site.run(&["build", "-o", "theirs"]).fails_with("did not write");
    assert_eq!(files_in(&site.path("theirs")).len(), 1);

    let site = site.build().file("public/releases/2.0.0/index.html", "theirs").file("CHANGELOG.md", "## 2.0.0");
    site.run(&["build"]).fails_with("was not written by relsite");
    assert_eq!(site.page("releases/2.0.0/"), "theirs");
}

#[test]
fn a_manifest_of_format_1_opens() {
    let site = TestSite::with("## 1.0.0")
        .file(MANIFEST, r#"{"format": 1, "files": ["old/index.html"]}"#)
        .file("public/old/index.html", "x")
        .build();
    assert!(!site.has("old"));
}

#[test]
fn a_damaged_manifest_deletes_nothing() {
    let site = TestSite::with("## 1.0.0").file("precious.txt", "x").build();
    let absolute = serde_json::to_string(&site.path("precious.txt")).unwrap();
    for path in [r#""../precious.txt""#, &absolute, r#"".git/HEAD""#, "{"] {
        site.write(MANIFEST, format!(r#"{{"format": 1, "files": [{path}]}}"#));
        site.run(&["build"]).fails_with("damaged");
    }
    site.write(MANIFEST, r#"{"format": 99}"#);
    site.run(&["build"]).fails_with("format 99");
    assert!(site.path("precious.txt").exists());
}

#[cfg(unix)]
#[test]
fn links_in_the_output_are_not_followed() {
    let site = TestSite::with("## 1.0.0").file("outside/index.html", "precious").build();
    fs::remove_file(site.path("public/index.html")).unwrap();
    std::os::unix::fs::symlink("../outside/index.html", site.path("public/index.html")).unwrap();
    let site = site.build();
    assert!(!site.path("public/index.html").is_symlink());

    fs::remove_dir_all(site.path("public/releases/1.0.0")).unwrap();
    std::os::unix::fs::symlink("../../outside", site.path("public/releases/1.0.0")).unwrap();
    site.run(&["build"]).fails_with("is a link");
    site.write("CHANGELOG.md", "## 2.0.0");
    site.run(&["build"]).fails_with("is a link");
    assert_eq!(site.read("outside/index.html"), "precious");
}

#[test]
fn a_failed_build_leaves_the_old_site_as_it_was() {
    let site = TestSite::with("## 1.0.0\n- a").file("relsite.toml", "").build();
    let before = files_in(&site.path("public"));
    site.write("CHANGELOG.md", b"## 2.0.0\n- caf\xe9");
    site.run(&["build"]).fails_with("CHANGELOG.md:2");
    site.write("CHANGELOG.md", "## 2.0.0\n- b");
    for template in ["\n{% if %}", "\n{{ missing.field }}"] {
        site.write("templates/line.html", template);
        site.run(&["build"]).fails_with("line.html:2");
        site.run(&["check"]).fails_with("line.html:2");
    }
    assert!(files_in(&site.path("public")) == before);
    site.run(&["build", "-o", "new"]).fails_with("line.html");
    assert!(!site.path("new").exists());
}

/// A limit on file size fails a write midway, as a full disk does, and works for root too.
#[cfg(unix)]
#[test]
fn a_write_that_fails_says_why_and_leaves_the_old_site() {
    let site = TestSite::with("## 1.0.0\n- a").build();
    let before = files_in(&site.path("public"));
    site.write("CHANGELOG.md", format!("## 2.0.0\n- {}", "long ".repeat(50_000)));
    Run::of(site.program("sh").args([
        "-c",
        "trap '' XFSZ; ulimit -f 128; exec \"$0\" build",
        env!("CARGO_BIN_EXE_relsite"),
    ]))
    .fails_with("cannot write");
    assert!(files_in(&site.path("public")) == before);
    site.run(&["build", "-o", "CHANGELOG.md/site"]).fails_with("cannot create");
}

#[test]
fn after_a_kill_every_file_is_whole_and_the_next_build_is_clean() {
    let (old, new) = (many_releases(150, "Old"), many_releases(130, "New").replace("## 1.7.0", "## 3.0.0"));
    let (old_files, new_files) = (clean_build(&old), clean_build(&new));
    let site = TestSite::new();
    // The moments are a build's start, its staging, and its moving of files into place.
    let moments: [&dyn Fn() -> bool; 3] = [&|| true, &|| site.has(".relsite-staging/lines"), &|| site.has("lines/3.0")];
    for has_come in moments {
        site.write("CHANGELOG.md", &old);
        site.run(&["build"]).ok();
        site.write("CHANGELOG.md", &new);
        let mut child = site.command(&["build"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the moment", || has_come() || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        child.wait().unwrap();
        for (path, bytes) in files_in(&site.path("public")).iter().filter(|(path, _)| !path.starts_with(".relsite")) {
            assert!(old_files.get(path) == Some(bytes) || new_files.get(path) == Some(bytes), "{path}");
        }
        site.run(&["build"]).ok();
        assert!(files_in(&site.path("public")) == new_files);
    }
}

#[test]
fn two_builds_at_once_give_one_whole_site() {
    let (first, second) = (many_releases(60, "First"), many_releases(40, "Second"));
    let site = TestSite::new().file("a.md", &first).file("b.md", &second);
    std::thread::scope(|scope| {
        ["a.md", "b.md"].map(|source| scope.spawn(|| site.run(&["build", source]).ok())).map(drop)
    });
    let files = files_in(&site.path("public"));
    assert!(files == clean_build(&first) || files == clean_build(&second));
}

#[test]
fn a_file_may_replace_our_folder_but_not_one_with_someone_elses_file_or_their_name() {
    let site = TestSite::with("## 1.0.0")
        .file("relsite.toml", "")
        .file("static/x/a", "a")
        .file("static/notes.txt", "ours")
        .build();
    fs::remove_dir_all(site.path("static/x")).unwrap();
    let site = site.file("static/x", "a file now").file("public/x/mine", "mine");
    let before = files_in(&site.path("public"));
    site.run(&["build"]).fails_with("x in public was not written by relsite");
    assert!(files_in(&site.path("public")) == before);
    fs::remove_file(site.path("public/x/mine")).unwrap();
    let site = site.build();
    assert_eq!(site.read("public/x"), "a file now");

    if !site.has("Notes.txt") {
        fs::rename(site.path("static/notes.txt"), site.path("static/Notes.txt")).unwrap();
        site.file("public/Notes.txt", "mine").run(&["build"]).fails_with("Notes.txt in public was not written");
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_found_before_anything_moves() {
    use std::os::unix::fs::PermissionsExt;
    let site = TestSite::with("## 1.0.0").build().file("CHANGELOG.md", "## 2.0.0");
    let before = files_in(&site.path("public"));
    let set_mode = |mode| fs::set_permissions(site.path("public/releases"), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o555);
    site.run(&["build"]).fails_with("public/releases: it is read-only");
    set_mode(0o755);
    assert!(files_in(&site.path("public")) == before);
}

/// The build waits for the folder's lock, so its last step is long however early it began.
#[cfg(target_os = "linux")]
#[test]
fn a_long_step_shows_a_progress_line_on_a_terminal() {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::{null, null_mut};

    let site = TestSite::with("## 1.0.0\n- a").build();
    let lock = fs::File::open(site.path("public/.relsite-lock")).unwrap();
    lock.lock().unwrap();
    let (mut screen, mut terminal) = (0, 0);
    let (mut screen, terminal) = unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut terminal, null_mut(), null(), null()), 0);
        (fs::File::from_raw_fd(screen), fs::File::from_raw_fd(terminal))
    };
    let mut command = site.command(&["build"]);
    let mut build = command.env("TERM", "xterm").stderr(terminal).spawn().unwrap();
    let (seen, has_seen) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut shown, mut block) = (String::new(), [0; 256]);
        while let Ok(length @ 1..) = screen.read(&mut block) {
            shown += &String::from_utf8_lossy(&block[..length]);
            if shown.contains("Writing") {
                seen.send(()).ok();
            }
        }
    });
    let shown = has_seen.recv_timeout(std::time::Duration::from_secs(20));
    lock.unlock().unwrap();
    assert!(build.wait().unwrap().success());
    assert_eq!(shown, Ok(()));
}
