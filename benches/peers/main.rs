//! Times relsite beside the peers that are installed: `cargo bench -- FOLDER [FILE...]`.
//! FOLDER holds Kubernetes's changelogs, and each FILE is another project's.

mod inputs;
mod timing;

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use timing::{Figure, Preview, alternate, is_installed, measure, peak_memory};

const ROUNDS: u32 = 7;
/// The builds beside Hugo's are short, and their ratios vary most.
const ROUNDS_OF_LARGE: u32 = 21;
const ROUNDS_OF_SMALL: u32 = 101;

/// `RELSITE` names another binary to time, such as an installed one.
fn relsite(folder: &Path, arguments: &str) -> Command {
    timing::command(&std::env::var("RELSITE").unwrap_or(env!("CARGO_BIN_EXE_relsite").to_owned()), folder, arguments)
}

/// A build of the site in a folder.
struct Build<'a> {
    folder: &'a Path,
    command: fn(&Path) -> Command,
}

impl<'a> Build<'a> {
    fn ours(folder: &'a Path) -> Self {
        Self { folder, command: |folder| relsite(folder, "build --base-url https://example.com/") }
    }

    fn hugo(folder: &'a Path) -> Option<Self> {
        is_installed("hugo", "version")
            .then_some(Self { folder, command: |folder| timing::command("hugo", folder, "--quiet") })
    }

    fn cold(&self) -> Command {
        fs::remove_dir_all(self.folder.join("public")).ok();
        (self.command)(self.folder)
    }
}

fn side_by_side(rounds: u32, name: &str, ours: &Build, other_name: &str, other: Option<&Build>) -> Figure {
    let time = |build: Option<&Build>| Some(measure(build?.cold()));
    let [our_time, other_time] = alternate(rounds, [&mut || time(Some(ours)), &mut || time(other)]);
    let with_memory =
        |time: Option<Figure>, build: Option<&Build>| Some(Figure { mebibytes: peak_memory(build?.cold()), ..time? });
    let our_figure = with_memory(our_time, Some(ours)).expect("relsite always runs");
    row(name, our_figure, with_memory(other_time, other).map(|figure| (other_name, figure)));
    our_figure
}

fn row(name: &str, ours: Figure, other: Option<(&str, Figure)>) {
    let beside = other.map_or(" | ".to_owned(), |(other, figure)| {
        let (ratio, word) = if figure.seconds >= ours.seconds {
            (figure.seconds / ours.seconds, "as fast")
        } else {
            (ours.seconds / figure.seconds, "as long")
        };
        format!("{other}: {figure} | {ratio:.1}× {word}")
    });
    println!("| {name} | {ours} | {beside} |");
}

fn against_build(name: &str, folder: &Path, mut run: impl FnMut() -> Figure) {
    let [whole, ours] = alternate(ROUNDS, [&mut || Some(measure(Build::ours(folder).cold())), &mut || Some(run())]);
    row(name, ours.expect("relsite always runs"), whole.map(|figure| ("cold build", figure)));
}

fn previews(ours: &Path, theirs: &Path, edit: &inputs::Edit) {
    let start_ours = || Preview::start(relsite(ours, "serve --watch"));
    let start_hugo = || {
        is_installed("hugo", "version")
            .then(|| Preview::start(timing::command("hugo", theirs, "server --renderToMemory")))
    };
    let [first, hugo_first] = alternate(
        ROUNDS,
        [&mut || Some(start_ours().first_page), &mut || start_hugo().map(|preview| preview.first_page)],
    );
    row("`serve`, first page", first.expect("relsite always runs"), hugo_first.map(|figure| ("Hugo", figure)));

    let (our_preview, hugo_preview) = (start_ours(), start_hugo());
    // Hugo looks for changes every 500 ms. The saves are spread evenly over that beat, as a person's would be.
    let (beat, since) = (Duration::from_millis(500), Instant::now());
    let saves = Cell::new(0);
    let save = |preview: &Preview, file: PathBuf, page: &str| {
        let round = saves.replace(saves.get() + 1) / 2;
        let due = beat * 3 * saves.get() + beat * round / ROUNDS;
        std::thread::sleep(due.saturating_sub(since.elapsed()));
        let (word, started) = (edit.apply(&file), Instant::now());
        preview.wait_for(page, &word, started)
    };
    let [saved, hugo_saved] = alternate(
        ROUNDS,
        [&mut || Some(save(&our_preview, ours.join(&edit.file), &format!("/releases/{}/", edit.version))), &mut || {
            hugo_preview.as_ref().map(|preview| {
                save(preview, theirs.join(format!("content/{}.md", edit.page())), &format!("/{}/", edit.page()))
            })
        }],
    );
    row(
        "`serve --watch`, save to page",
        saved.expect("relsite always runs"),
        hugo_saved.map(|figure| ("Hugo", figure)),
    );
}

fn publishing(ours: &Path, edit: &inputs::Edit) {
    let steps = [
        "init -q",
        "init -q --bare ../remote.git",
        "remote add origin ../remote.git",
        "config user.name Bench",
        "config user.email bench@example.com",
    ];
    for step in steps.into_iter().chain(["-C ../remote.git config receive.autogc false"]) {
        measure(timing::command("git", ours, step));
    }
    let publish = || measure(relsite(ours, "publish --base-url https://example.com/"));
    row("`publish`, first", publish(), None);
    against_build("`publish`, one note changed", ours, || {
        edit.apply(&ours.join(&edit.file));
        publish()
    });
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let Some((corpus, real_files)) = arguments.split_first() else {
        return eprintln!("usage: cargo bench -- FOLDER [FILE...]");
    };
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let lay_out = |name: &str, files: &inputs::Files| inputs::write(&scratch.path().join(name), files);
    let changelogs = inputs::read(corpus.as_ref());
    let (ours, theirs) = (lay_out("ours", &changelogs), lay_out("hugo", &inputs::hugo_site(&changelogs)));
    let edit = inputs::Edit::in_newest_file(&changelogs);

    println!("| Task | relsite | Beside | Ratio |\n|---|---|---|---|");
    let whole =
        side_by_side(ROUNDS_OF_LARGE, "Cold `build`", &Build::ours(&ours), "Hugo", Build::hugo(&theirs).as_ref());
    if theirs.join("public").exists() && is_installed("python3", "-m pagefind --version") {
        row(
            "Cold `build`",
            whole,
            Some(("Pagefind, after Hugo", measure(timing::command("python3", &theirs, "-m pagefind --site public")))),
        );
    }
    against_build("`build`, nothing changed", &ours, || {
        measure(relsite(&ours, "build --base-url https://example.com/"))
    });
    against_build("`build`, every page changed", &ours, || {
        measure(relsite(&ours, "build --base-url https://example.org/"))
    });
    against_build("`check`", &ours, || measure(relsite(&ours, "check")));
    against_build("`diff` over four lines", &ours, || {
        measure(relsite(&ours, &format!("diff {} latest --format json", edit.four_lines_back)))
    });
    previews(&ours, &theirs, &edit);
    let made_up = ("One file, 100 releases", [(); 2].map(|()| inputs::one_file(100, 6)));
    let real = real_files.iter().map(|file| (file.as_str(), inputs::real_file(file.as_ref())));
    for (index, (name, [own, plain])) in [made_up].into_iter().chain(real).enumerate() {
        let small = lay_out(&format!("small-{index}"), &own);
        let small_hugo = lay_out(&format!("small-hugo-{index}"), &inputs::hugo_site(&plain));
        side_by_side(ROUNDS_OF_SMALL, name, &Build::ours(&small), "Hugo", Build::hugo(&small_hugo).as_ref());
    }

    let shapes: [(&str, &dyn Fn(usize) -> inputs::Files); 4] = [
        ("Ten times the corpus", &|times| inputs::repeated(&changelogs, times)),
        ("10,000 releases in one file", &|times| inputs::one_file(1000 * times, 6)),
        ("50,000 notes in one release", &|times| inputs::one_file(1, 5000 * times)),
        ("500 packages", &|times| inputs::packages(50 * times)),
    ];
    for (index, (name, files)) in shapes.into_iter().enumerate() {
        let [tenth, all] = [1, 10].map(|times| lay_out(&format!("shape-{index}-{times}"), &files(times)));
        side_by_side(ROUNDS, name, &Build::ours(&all), "a tenth of it", Some(&Build::ours(&tenth)));
        fs::remove_dir_all(all).ok();
    }
    publishing(&ours, &edit);

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    if root.join("node_modules/playwright-core").exists() {
        let preview = Preview::start(relsite(&ours, "serve"));
        Command::new("node")
            .arg(root.join("benches/browser.js"))
            .arg(format!("http://127.0.0.1:{}/", preview.port))
            .status()
            .ok();
    }
}
