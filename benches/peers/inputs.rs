//! The workloads: the corpus, made-up changelogs of other shapes, and the same notes as a Hugo site.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use relsite::model::Version;
use relsite::text::{SourceFile, slug};

/// Texts by path.
pub type Files = BTreeMap<String, String>;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub fn read(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).expect("the corpus folder").flatten();
    let named = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    named
        .filter(|(name, _)| name.starts_with("CHANGELOG-"))
        .map(|(name, path)| (format!("CHANGELOG/{name}"), fs::read_to_string(path).expect("a text")))
        .collect()
}

pub fn write(folder: &Path, files: &Files) -> PathBuf {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().expect("it is in the folder"))
            .and_then(|()| fs::write(path, text))
            .expect("room to write");
    }
    folder.to_owned()
}

fn releases(text: &str) -> Vec<(&str, &str)> {
    let heading = pattern(r"(?m)^# (v\d+\.\d+\.\d+\S*) *$");
    heading.captures_iter(text).map(|found| found.extract::<1>().1[0]).zip(heading.split(text).skip(1)).collect()
}

/// Some project's changelog, and the same with the release headings that [`hugo_site`] knows.
pub fn real_file(path: &Path) -> [Files; 2] {
    let file = SourceFile::read(path, path.display().to_string()).expect("a changelog");
    let releases = relsite::parse::changelog(&file).releases;
    let ends = releases.iter().skip(1).map(|next| next.origin.span.start).chain([file.text.len()]);
    let plain = releases
        .iter()
        .zip(ends)
        .enumerate()
        .map(|(index, (release, end))| format!("# v0.0.{index}\n{}\n", &file.text[release.origin.span.end..end]));
    [file.text.to_string(), plain.collect()].map(|text| Files::from([("CHANGELOG.md".to_owned(), text)]))
}

/// Hugo gets the notes already cut into pages, and templates of one line. Both favour it.
pub fn hugo_site(changelogs: &Files) -> Files {
    let inner_link = pattern(r"\]\((#[^)]*)?\)");
    let block_start = pattern(r"(?m)^([-*] |#{1,6} )");
    let lists = [("security", pattern(r"(CVE-\d{4}-\d+)")), ("authors", pattern(r"\[@([\w-]+)\]"))];
    let (sigs, module) = (pattern(r"\[SIG ([^\]]+)\]\s*$"), pattern(r"^- (\S+): "));
    let mut pages = Files::new();
    for (version, body) in changelogs.values().flat_map(|text| releases(text)) {
        // Hugo reads braces as template calls.
        let body = inner_link.replace_all(&body.replace("{{", "{ {").replace("{%", "{ %"), "](/)").into_owned();
        let line = slug(&version.split('.').take(2).collect::<Vec<_>>().join("."));
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(block_start.find_iter(&body).map(|found| found.start()))
            .chain([body.len()])
            .collect();
        let mut kind = String::new();
        for block in starts.windows(2).map(|pair| &body[pair[0]..pair[1]]) {
            if block.starts_with('#') {
                kind = slug(block.lines().next().unwrap_or_default());
                continue;
            }
            let mut homes = BTreeSet::new();
            for (folder, name) in &lists {
                homes.extend(name.captures_iter(block).map(|found| format!("{folder}/{}", slug(&found[1]))));
            }
            if let Some(found) = sigs.captures(block) {
                homes.extend(
                    found[1].replace(" and ", ", ").split(", ").map(|sig| format!("sigs/{}-{line}", slug(sig))),
                );
            }
            match kind.as_str() {
                "feature" | "bug-or-regression" | "api-change" | "deprecation" if block.contains("/pull/") => {
                    homes.extend([format!("kinds/{kind}-{line}")])
                }
                "added" | "changed" | "removed" => {
                    homes.extend(module.captures(block).map(|found| format!("modules/{}", slug(&found[1]))))
                }
                _ => {}
            }
            for home in homes {
                *pages.entry(home).or_default() +=
                    &format!("{} [{version}](/releases/{}/)\n", block.trim_end(), slug(version));
            }
        }
        pages.insert(format!("releases/{}", slug(version)), body);
    }
    let shell = |body: &str| {
        format!(
            "<!doctype html><html lang=en><meta charset=utf-8><title>{{{{ .Title }}}}</title><main data-pagefind-body><h1>{{{{ .Title }}}}</h1>{body}</main>"
        )
    };
    let config = "baseURL = \"/\"\ndisableKinds = [\"taxonomy\", \"term\", \"rss\"]\nmarkup = { highlight = { codeFences = false }, goldmark = { renderer = { unsafe = true } } }";
    let frame = [
        ("hugo.toml", config.to_owned()),
        ("layouts/_default/single.html", shell("{{ .Content }}")),
        ("layouts/_default/list.html", shell("")),
    ];
    let content = pages
        .into_iter()
        .map(|(name, body)| (format!("content/{name}.md"), format!("+++\ntitle = \"{name}\"\n+++\n{body}")));
    content.chain(frame.map(|(name, text)| (name.to_owned(), text))).collect()
}

/// Copies of the corpus under other major versions and PR numbers.
pub fn repeated(changelogs: &Files, times: usize) -> Files {
    let (version, pr) = (pattern(r"\bv1\.(\d+\.\d+)"), pattern(r"(\[#|/pull/)(\d)"));
    let copy = |major: usize, (name, text): (&String, &String)| {
        let text = version.replace_all(text, format!("v{major}.$1"));
        (
            name.replace("-1.", &format!("-{major}.")),
            pr.replace_all(&text, format!("${{1}}{}0$2", 10 + major)).into_owned(),
        )
    };
    (1..=times).flat_map(|major| changelogs.iter().map(move |file| copy(major, file))).collect()
}

/// Four releases to a line, with the same few authors and a few kinds.
pub fn one_file(releases: usize, notes: usize) -> Files {
    const WORDS: [&str; 12] = [
        "cache",
        "parser",
        "retry",
        "socket",
        "timeout",
        "config",
        "`--verbose`",
        "shutdown",
        "upload",
        "index",
        "locale",
        "token",
    ];
    let mut text = String::new();
    for release in (0..releases).rev() {
        text += &format!("# v1.{}.{}\n", release / 4, release % 4);
        for note in 0..notes {
            let id = release * notes + note + 1;
            if note % notes.div_ceil(3) == 0 {
                text += &format!("\n### {}\n\n", ["Added", "Fixed", "Changed"][note / notes.div_ceil(3)]);
            }
            let [a, b, c] = [id, id / 12, id / 144].map(|at| WORDS[at % WORDS.len()]);
            text += &format!(
                "- The {a} no longer waits for the {b} when the {c} is in state {id} (#{id}, @author{})\n",
                id % 20
            );
        }
    }
    Files::from([("CHANGELOG.md".to_owned(), text)])
}

pub fn packages(count: usize) -> Files {
    let text = &one_file(12, 3)["CHANGELOG.md"];
    (0..count).map(|package| (format!("packages/p{package}/CHANGELOG.md"), text.clone())).collect()
}

/// A change to one note of the newest release.
pub struct Edit {
    pub file: String,
    pub version: String,
    pub four_lines_back: String,
    /// The start of the note.
    text: String,
}

impl Edit {
    pub fn in_newest_file(changelogs: &Files) -> Self {
        let mut newest: Vec<_> =
            changelogs.iter().filter_map(|(file, text)| Some((*releases(text).first()?, file))).collect();
        newest.sort_by_key(|((version, _), _)| std::cmp::Reverse(Version::parse(version)));
        let ((version, body), file) = newest[0];
        let note = body
            .lines()
            .find(|line| line.starts_with("- ") && line.contains("/pull/"))
            .expect("the newest release has a note");
        let four_lines_back = newest[4.min(newest.len() - 1)].0.0.to_owned();
        Self {
            file: file.clone(),
            version: version.to_owned(),
            four_lines_back,
            text: note[..note.floor_char_boundary(40)].to_owned(),
        }
    }

    pub fn page(&self) -> String {
        format!("releases/{}", slug(&self.version))
    }

    /// Adds a new word to the note, and returns it.
    pub fn apply(&self, file: &Path) -> String {
        let text = fs::read_to_string(file).expect("the file is there");
        let word = format!("edit{}x", text.len());
        fs::write(file, text.replacen(&self.text, &format!("{} {word} ", self.text), 1)).expect("room to write");
        word
    }
}
