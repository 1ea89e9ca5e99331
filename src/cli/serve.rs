//! `relsite serve`

use std::path::PathBuf;

use super::{Address, Sources, Terminal};
use crate::config::Flags;
use crate::diagnostic::Result;
use crate::serve::{self, Event, Options};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  relsite serve --watch --open\n  relsite serve CHANGELOG.md --port 8080")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Rebuild when a file changes, and reload open tabs
    #[arg(short, long)]
    watch: bool,
    /// The port; 0 for any that is free [default: 4000, or the next free one]
    #[arg(short, long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1")]
    host: String,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
    /// Watch by polling, for mounts that give no file events
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    address: Address,
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let flags = Flags { base_url: arguments.address.base_url, ..arguments.sources.flags(config) };
    let options = Options {
        host: arguments.host,
        port: arguments.port,
        watch: arguments.watch || arguments.poll,
        poll: arguments.poll,
    };
    let report = |event: Event| match event {
        Event::Listening { address } => {
            terminal.result(&format!("Serving at {address}\n")).ok();
            if let Some(Err(cause)) = arguments.open.then(|| open::that_detached(address)) {
                terminal.note(&format!("note: cannot open a browser: {cause}"));
            }
        }
        Event::Built { took, is_first, warnings, hints } => {
            terminal.hints(if is_first { hints } else { &[] });
            terminal.some_warnings(warnings);
            terminal.note(&format!("{} in {} ms", if is_first { "Built" } else { "Rebuilt" }, took.as_millis()));
        }
        Event::Failed(fault) => terminal.diagnostic(fault),
        Event::Polling { cause } => {
            terminal.note(&format!("note: polling for changes, as native watching failed: {cause}"))
        }
    };
    serve::run(&flags, &options, &report, &|step| terminal.progress(step))
}
