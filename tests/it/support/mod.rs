//! A project in a temporary folder, and the real binary run on it.

pub mod checks;
pub mod server;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BASE_URL: &str = "https://example.com/notes/";

pub struct TestSite {
    folder: TempDir,
}

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.out, self.err);
        assert!(self.err.contains(message), "`{message}` is not in:\n{}", self.err);
        self
    }
}

impl TestSite {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("relsite-").tempdir().unwrap();
        fs::create_dir(folder.path().join("lantern")).unwrap();
        Self { folder }
    }

    pub fn with(changelog: &str) -> Self {
        Self::new().file("CHANGELOG.md", changelog)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("lantern").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Kept apart from the settings and cache of whoever runs the tests.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("HOME", self.folder.path()).env("XDG_CACHE_HOME", self.path("../cache"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.path("../gitconfig"))
            .env_remove("CLICOLOR_FORCE");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Ana").env(format!("GIT_{role}_EMAIL"), "ana@example.com");
        }
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_relsite"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The arguments are parted by spaces.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        Run::of(self.program("git").args(arguments.split(' '))).ok().out.trim_end().to_owned()
    }

    /// Commits everything in a folder, making it a repository if need be.
    pub fn commit(&self, folder: &str) {
        for step in ["init -q -b main", "add -A", "commit -q --allow-empty -m work"] {
            self.git(&format!("-C {folder} {step}"));
        }
    }

    pub fn tag(&self, folder: &str, name: &str, date: &str) {
        let mut git = self.program("git");
        Run::of(
            git.env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z")).args(["-C", folder, "tag", "-m", name, name]),
        )
        .ok();
    }

    #[track_caller]
    pub fn build(self) -> Self {
        self.run(&["build", "--base-url", BASE_URL]).ok();
        self
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        self.read(&format!("public/{path}index.html"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path("public").join(path).exists()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(&format!("public/{path}"))).unwrap()
    }

    /// Highest first.
    pub fn versions(&self) -> Vec<String> {
        field(&self.json("api/releases.json")["releases"], "version")
    }

    #[track_caller]
    pub fn release(&self, version: &str) -> Value {
        self.json(&format!("api/releases/{version}.json"))
    }

    #[track_caller]
    pub fn note(&self, version: &str, pr: u64) -> Value {
        with_pr(&self.release(version)["notes"], pr)
            .first()
            .copied()
            .unwrap_or_else(|| panic!("{version} has no #{pr}"))
            .clone()
    }

    pub fn texts(&self, version: &str) -> Vec<String> {
        field(&self.release(version)["notes"], "text")
    }

    #[track_caller]
    pub fn diff(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["diff", "--format", "json"], arguments].concat()).ok().out).unwrap()
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One field of each record, as text.
pub fn field(records: &Value, name: &str) -> Vec<String> {
    list(records)
        .iter()
        .map(|record| record[name].as_str().map_or_else(|| record[name].to_string(), str::to_owned))
        .collect()
}

pub fn with_pr(notes: &Value, number: u64) -> Vec<&Value> {
    list(notes).iter().filter(|note| list(&note["prs"]).iter().any(|pr| pr["number"] == number)).collect()
}

/// Every file under a folder, by its path with `/`.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries
        .map(|entry| (entry.relative_path().to_string_lossy().replace('\\', "/"), fs::read(entry.path()).unwrap()))
        .collect()
}

pub fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A changelog with one release for each line from 1.0, each with one note.
pub fn many_releases(count: usize, wording: &str) -> String {
    (0..count)
        .rev()
        .map(|minor| format!("## 1.{minor}.0\n\n- {wording} number {minor} (#{}, @ana)\n\n", minor + 1))
        .collect()
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, unwanted: &str) {
    assert!(!text.contains(unwanted), "`{unwanted}` is in:\n{text}");
}
