//! Runs and times commands and preview servers.

use std::fmt;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// GNU time reports peak memory.
const GNU_TIME: &str = "/usr/bin/time";

#[derive(Clone, Copy)]
pub struct Figure {
    pub seconds: f64,
    pub mebibytes: Option<u64>,
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.*} ms", usize::from(self.seconds < 0.07), 1000.0 * self.seconds)?;
        self.mebibytes.map_or(Ok(()), |peak| write!(out, ", {peak} MiB"))
    }
}

pub fn command(program: &str, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub fn is_installed(program: &str, arguments: &str) -> bool {
    command(program, Path::new("."), arguments).output().is_ok_and(|output| output.status.success())
}

pub fn measure(mut command: Command) -> Figure {
    let started = Instant::now();
    run(&mut command);
    Figure { seconds: started.elapsed().as_secs_f64(), mebibytes: None }
}

/// Starting GNU time takes a tenth as long as a small build, so this is a run of its own.
pub fn peak_memory(command: Command) -> Option<u64> {
    (cfg!(target_os = "linux") && Path::new(GNU_TIME).exists()).then_some(())?;
    let mut watched = Command::new(GNU_TIME);
    watched.args(["-f", "\n%M"]).arg(command.get_program()).args(command.get_args());
    let errors = run(watched.current_dir(command.get_current_dir()?));
    Some(errors.lines().last()?.parse::<u64>().ok()? / 1024)
}

/// Returns what it wrote to stderr.
fn run(command: &mut Command) -> String {
    let output = command.output().expect("the program runs");
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {errors}");
    errors
}

/// The medians of two things run in turn, so that a busy moment of the machine falls on both.
pub fn alternate(rounds: u32, mut runs: [&mut dyn FnMut() -> Option<Figure>; 2]) -> [Option<Figure>; 2] {
    let rounds: Vec<[Option<Figure>; 2]> = (0..rounds).map(|_| runs.each_mut().map(|run| run())).collect();
    [0, 1].map(|side| {
        let mut figures: Vec<Figure> = rounds.iter().filter_map(|round| round[side]).collect();
        figures.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        figures.get(figures.len() / 2).copied()
    })
}

pub struct Preview {
    child: Child,
    pub port: u16,
    pub first_page: Figure,
}

impl Preview {
    pub fn start(mut command: Command) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port();
        let started = Instant::now();
        let child = command.args(["--port", &port.to_string()]).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut preview = Self {
            child: child.expect("the server starts"),
            port,
            first_page: Figure { seconds: 0.0, mebibytes: None },
        };
        preview.first_page = preview.wait_for("/", "<h1>", started);
        preview
    }

    pub fn wait_for(&self, path: &str, text: &str, since: Instant) -> Figure {
        while !self.get(path).is_ok_and(|page| page.contains(text)) {
            assert!(since.elapsed() < Duration::from_secs(60), "{path} never showed {text}");
            std::thread::sleep(Duration::from_millis(5));
        }
        Figure { seconds: since.elapsed().as_secs_f64(), mebibytes: None }
    }

    fn get(&self, path: &str) -> std::io::Result<String> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        write!(stream, "GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
        let mut page = String::new();
        stream.read_to_string(&mut page).map(|_| page)
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
