//! Serves a site from memory, and with `--watch` keeps it and the open tabs current.

mod http;
mod reload;
mod watch;

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use crate::config::{BaseUrl, Flags};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::Progress;
use crate::pipeline::Pipeline;
use crate::site::Site;
use reload::Tabs;
use watch::Watcher;

pub const DEFAULT_PORT: u16 = 4000;

pub struct Options {
    pub host: String,
    /// None to take the default port, or the next free one.
    pub port: Option<u16>,
    pub watch: bool,
    pub poll: bool,
}

/// What the terminal should hear of.
pub enum Event<'a> {
    Listening { address: &'a str },
    Built { took: Duration, is_first: bool, warnings: &'a [Diagnostic], hints: &'a [String] },
    Failed(&'a Diagnostic),
    Polling { cause: &'a str },
}

type Report<'a> = &'a (dyn Fn(Event) + Sync);

/// What requests are answered from. A rebuild replaces it whole, so a request sees the old or the new.
#[derive(Clone, Default)]
struct Snapshot {
    /// The last site that built.
    site: Option<Arc<Site>>,
    /// Why there is no newer one.
    fault: Option<Diagnostic>,
    /// Differs after each rebuild, and between runs.
    generation: u128,
}

struct Preview<'a> {
    current: RwLock<Snapshot>,
    tabs: Tabs,
    options: &'a Options,
    bound: SocketAddr,
    report: Report<'a>,
}

/// Returns only if it cannot start.
pub fn run(flags: &Flags, options: &Options, report: Report, progress: Progress) -> Result<()> {
    let listener = bind(options)?;
    let bound = listener.local_addr().map_err(|cause| Diagnostic::error(cause.to_string()))?;
    let server =
        tiny_http::Server::from_listener(listener, None).map_err(|cause| Diagnostic::error(cause.to_string()))?;
    let preview = Preview { current: RwLock::default(), tabs: Tabs::default(), options, bound, report };
    let mut builder = Builder { pipeline: Pipeline::default(), fingerprint: None, flags, preview: &preview };
    builder.rebuild(progress);
    let mut watcher = options.watch.then(|| Watcher::new(options.poll, report));
    match (&mut watcher, preview.snapshot().fault) {
        (Some(watcher), _) => watcher.watch(&builder.pipeline.watched),
        (None, Some(fault)) => return Err(fault),
        (None, None) => {}
    }
    report(Event::Listening { address: &format!("{}{}", preview.origin(), preview.snapshot().mount()) });
    std::thread::scope(|scope| {
        let (server, preview) = (&server, &preview);
        // A thread for each request, so that a client that stalls holds up no other.
        scope.spawn(move || {
            server.incoming_requests().for_each(|request| drop(scope.spawn(move || http::answer(request, preview))))
        });
        while let Some(watcher) = &mut watcher {
            watcher.wait();
            builder.rebuild(&|_| {});
            watcher.watch(&builder.pipeline.watched);
        }
    });
    Ok(())
}

fn bind(options: &Options) -> Result<TcpListener> {
    let first = options.port.unwrap_or(DEFAULT_PORT);
    let last = options.port.unwrap_or(DEFAULT_PORT + 100);
    let mut port = first;
    loop {
        match TcpListener::bind((options.host.trim_matches(['[', ']']), port)) {
            Err(cause) if cause.kind() == ErrorKind::AddrInUse && port < last => port += 1,
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => {
                return Err(Diagnostic::error(format!("port {first} is already in use")));
            }
            result => {
                return result
                    .map_err(|cause| Diagnostic::error(format!("cannot listen on {}:{port}: {cause}", options.host)));
            }
        }
    }
}

impl Snapshot {
    /// The path that the site is served under.
    fn mount(&self) -> &str {
        self.site.as_ref().and_then(|site| site.base_url()).map_or("/", BaseUrl::path)
    }
}

impl Preview<'_> {
    fn snapshot(&self) -> Snapshot {
        self.current.read().expect("nothing panics under the lock").clone()
    }

    fn origin(&self) -> String {
        if self.bound.ip().is_unspecified() {
            format!("http://localhost:{}", self.bound.port())
        } else {
            format!("http://{}", self.bound)
        }
    }
}

struct Builder<'a> {
    pipeline: Pipeline,
    /// Of the inputs that were last built.
    fingerprint: Option<u64>,
    flags: &'a Flags,
    preview: &'a Preview<'a>,
}

impl Builder<'_> {
    /// Does nothing if the inputs, or the fault in them, are what they were.
    fn rebuild(&mut self, progress: Progress) {
        let started = Instant::now();
        let old = self.preview.snapshot();
        let inputs = self.pipeline.read(self.flags, progress);
        let fingerprint = inputs
            .as_ref()
            .map_or_else(|fault| crate::text::stable_hash(fault.to_string()), |inputs| inputs.fingerprint(self.flags));
        if self.fingerprint.replace(fingerprint) == Some(fingerprint) {
            return;
        }
        let built = inputs.and_then(|mut inputs| {
            // Feeds and the sitemap need some address.
            inputs.settle_base_url(|inputs| inputs.github_pages_url().or(self.preview.origin().parse().ok()));
            let hints = std::mem::take(&mut inputs.hints);
            inputs.into_site().map(|(site, warnings)| (Arc::new(site), warnings, hints))
        });
        let generation = std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos()).max(old.generation + 1);
        let site = built.as_ref().ok().map(|(site, ..)| Arc::clone(site)).or(old.site.clone());
        *self.preview.current.write().expect("nothing panics under the lock") =
            Snapshot { site, fault: built.as_ref().err().cloned(), generation };
        self.preview.tabs.announce(generation);
        match &built {
            Ok((_, warnings, hints)) => (self.preview.report)(Event::Built {
                took: started.elapsed(),
                is_first: old.generation == 0,
                warnings,
                hints,
            }),
            Err(fault) if self.preview.options.watch => (self.preview.report)(Event::Failed(fault)),
            Err(_) => {}
        }
    }
}
