//! `relsite serve`, over a real socket.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use crate::support::server::{Server, eventually};
use crate::support::*;

const RELEASE: &str = "/releases/1.0.0/";

fn serve(site: &TestSite, options: &[&str]) -> Server {
    Server::start(site.command(&[&["serve", "--port", "0"], options].concat()))
}

#[test]
fn it_serves_what_build_writes_and_writes_nothing() {
    let (site, content) = (TestSite::new(), in_repository("content"));
    let server = serve(&site, &[&content, "--base-url", BASE_URL]);
    assert!(server.address.starts_with("http://127.0.0.1:") && server.address.ends_with("/notes/"));
    assert!(files_in(&site.path("..")).is_empty());
    site.run(&["build", &content, "--base-url", BASE_URL]).ok();
    for (path, bytes) in files_in(&site.path("public")).iter().filter(|(path, _)| !path.starts_with(".relsite")) {
        assert!(server.get(&format!("/notes/{path}")).body.as_bytes() == bytes, "{path}");
    }
}

#[test]
fn it_behaves_as_github_pages_does() {
    let site = TestSite::with("## 1.0.0\n- a")
        .file("secret.txt", "classified")
        .file("relsite.toml", "")
        .file("static/a b.js", "x");
    let server = serve(&site, &["--base-url", BASE_URL]);
    for (path, status, location) in [
        ("/", 302, "/notes/"),
        ("/notes", 301, "/notes/"),
        ("/notes/releases/1.0.0?x=1", 301, "/notes/releases/1.0.0/?x=1"),
    ] {
        let response = server.get(path);
        assert_eq!((response.status, response.header("Location")), (status, location));
    }
    for (path, sort) in [
        ("", "text/html"),
        ("api/releases.json", "application/json"),
        ("feed.xml", "application/xml"),
        ("a%20b.js", "text/javascript"),
    ] {
        assert_has(server.get(&format!("/notes/{path}")).header("Content-Type"), sort);
    }
    for path in [
        "/notes/a/b/c/",
        "/releases/",
        "/notes/secret.txt",
        "/notes/../secret.txt",
        "/notes/%2e%2e/secret.txt",
        "/notes/CHANGELOG.md",
    ] {
        let response = server.get(path);
        assert_eq!(response.status, 404, "{path}");
        assert_has(&response.body, "href=\"/notes/assets/");
    }
    assert_eq!(server.send("GET /notes/ HTTP/1.1\r\nHost: rebound.example.com\r\n").status, 403);
}

#[test]
fn a_busy_default_port_gives_the_next_and_a_busy_chosen_one_an_error() {
    let site = TestSite::with("## 1.0.0");
    let first = Server::start(site.command(&["serve"]));
    let second = Server::start(site.command(&["serve"]));
    assert_ne!(first.address, second.address);
    assert_eq!(second.get("/").status, 200);

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let run =
        site.run(&["serve", "--port", &taken.local_addr().unwrap().port().to_string()]).fails_with("already in use");
    assert_eq!(run.err.lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_even_with_a_connection_open() {
    use std::os::unix::process::CommandExt;

    let site = TestSite::with("## 1.0.0");
    let mut command = site.command(&["serve", "--port", "0", "--watch"]);
    // Tests started in the background inherit an ignored SIGINT, which a program started at a terminal does not.
    // SAFETY: `signal` is async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut server = Server::start(command);
    let _open = TcpStream::connect(server.host()).unwrap();
    Run::of(site.program("sh").args(["-c", &format!("kill -INT {}", server.child.id())])).ok();
    eventually("the exit", || server.child.try_wait().unwrap().is_some());
}

fn follows_every_sort_of_change(options: &[&str]) {
    let site = TestSite::new().file("CHANGELOG/a.md", "## 1.0.0\n- first");
    let server = serve(&site, options);
    for round in 0..3 {
        site.write("CHANGELOG/.a.md.tmp", format!("## 1.0.0\n- renamed {round}"));
        fs::rename(site.path("CHANGELOG/.a.md.tmp"), site.path("CHANGELOG/a.md")).unwrap();
        server.wait_for(RELEASE, &format!("renamed {round}"));
    }
    site.write("CHANGELOG/new/b.md", "## 2.0.0\n- added");
    server.wait_for("/releases/2.0.0/", "added");
    fs::rename(site.path("CHANGELOG/new"), site.path("CHANGELOG/moved")).unwrap();
    site.write("CHANGELOG/moved/b.md", "## 2.0.0\n- moved");
    server.wait_for("/releases/2.0.0/", "moved");
    fs::remove_dir_all(site.path("CHANGELOG")).unwrap();
    site.write("CHANGELOG/a.md", "## 1.0.0\n- recreated");
    server.wait_for(RELEASE, "recreated");
    assert_eq!(server.get("/releases/2.0.0/").status, 404);
    site.write("CHANGELOG/a.md", "## 1.0.0\n- still watched");
    server.wait_for(RELEASE, "still watched");

    site.write("relsite.toml", "title = \"Configured\"");
    server.wait_for(RELEASE, "Configured");
    site.write("themes/default/footer.html", "from the theme");
    server.wait_for(RELEASE, "from the theme");
    site.write("templates/footer.html", "from the site");
    server.wait_for(RELEASE, "from the site");
    let before = server.rebuilds();
    site.write("static/deep/x.txt", "static");
    server.wait_for("/deep/x.txt", "static");
    eventually("the rebuild's line", || server.rebuilds() > before);
}

#[test]
fn watching_follows_every_sort_of_change() {
    follows_every_sort_of_change(&["--watch"]);
}

#[test]
fn polling_follows_every_sort_of_change() {
    follows_every_sort_of_change(&["--watch", "--poll"]);
}

/// With few file descriptors to spare, the native watcher cannot start.
#[cfg(target_os = "linux")]
#[test]
fn polling_takes_over_when_native_watching_cannot_start() {
    let site = TestSite::with("## 1.0.0\n- first");
    let fell_back = (6..12).find_map(|limit| {
        let mut shell = site.program("sh");
        shell.args([
            "-c",
            &format!("ulimit -S -n {limit}; exec \"$0\" serve CHANGELOG.md --watch --port 0"),
            env!("CARGO_BIN_EXE_relsite"),
        ]);
        let server = Server::start(shell);
        std::thread::sleep(Duration::from_millis(300));
        server.log().contains("polling").then_some(server)
    });
    let server = fell_back.expect("one of these limits is too low for inotify");
    site.write("CHANGELOG.md", "## 1.0.0\n- second");
    eventually("the rebuild", || server.rebuilds() == 1);
}

#[test]
fn one_save_is_one_rebuild_and_reading_or_building_is_none() {
    let site = TestSite::with("## 1.0.0\n- first");
    let server = serve(&site, &["--watch"]);
    site.read("CHANGELOG.md");
    site.write("unrelated.rs", "x");
    let site = site.build();
    site.write(".saved", "## 1.0.0\n- second");
    fs::rename(site.path(".saved"), site.path("CHANGELOG.md")).unwrap();
    server.wait_for(RELEASE, "second");
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(server.rebuilds(), 1, "{}", server.log());
}

#[test]
fn during_rebuilds_a_request_gets_the_old_page_or_the_new() {
    let site = TestSite::with(&many_releases(100, "Round 0"));
    let server = serve(&site, &["--watch"]);
    for round in 1..6 {
        site.write("CHANGELOG.md", many_releases(100, &format!("Round {round}")));
        eventually("the new page", || {
            let response = server.get(RELEASE);
            assert!(response.status == 200 && response.body.contains("Round "));
            response.body.contains(&format!("Round {round}"))
        });
    }
}

#[test]
fn a_fault_shows_in_the_browser_and_the_terminal_until_the_next_good_save() {
    let site = TestSite::with("## 1.0.0\n- a").file("relsite.toml", "titel = 1");
    let server = serve(&site, &["--watch"]);
    let faults = [
        ("relsite.toml", "titel = 2", "unknown field"),
        ("templates/footer.html", "{% if %}", "footer.html:1"),
        ("templates/note.html", "{{ no.such }}", "note.html:1"),
    ];
    for (file, broken, message) in faults {
        site.write(file, broken);
        server.wait_for(RELEASE, message);
        eventually("the terminal", || server.log().contains(message));
        site.write(file, "");
        eventually("the fault to clear", || !server.get(RELEASE).body.contains("relsite-error"));
    }
    site.file("relsite.toml", "titel = 3").run(&["serve", "--port", "0"]).fails_with("unknown field");
}

#[test]
fn a_new_tag_a_late_image_and_a_swapped_folder_are_noticed() {
    let site = TestSite::new()
        .file("a/b/CHANGELOG.md", "## 1.0.0\n- ![x](art/x.png)")
        .file("a/b/art/other.png", "")
        .file("c/b/CHANGELOG.md", "## 1.0.0\n- swapped");
    site.git("init -q");
    site.git("add a");
    site.git("commit -q -m work");
    let server = serve(&site, &["a/b", "--watch"]);
    site.tag(".", "v1.0.0", "2021-02-03");
    server.wait_for(RELEASE, "2021-02-03");
    site.write("a/b/art/x.png", "picture");
    server.wait_for(RELEASE, "<img");
    fs::rename(site.path("a"), site.path("old")).and_then(|()| fs::rename(site.path("c"), site.path("a"))).unwrap();
    server.wait_for(RELEASE, "swapped");
}

#[test]
fn clients_that_stall_hold_up_no_other() {
    use std::io::Write;
    let site = TestSite::with("## 1.0.0");
    let server = serve(&site, &[]);
    let stalled: Vec<TcpStream> = (0..8).map(|_| TcpStream::connect(server.host()).unwrap()).collect();
    stalled.iter().for_each(|mut stream| {
        write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n").unwrap()
    });
    assert_eq!(server.get("/").status, 200);
}
