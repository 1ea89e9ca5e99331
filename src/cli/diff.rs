//! `relsite diff`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Sources, Terminal, checklist};
use crate::diagnostic::{Diagnostic, Result};
use crate::link::{Filter, Project, ReleaseId};
use crate::model::Kind;
use crate::pipeline::Pipeline;
use crate::site::api;
use crate::text::slug;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relsite diff v1.29.4 v1.33.2\n  relsite diff 1.32 latest --sig node --kind deprecation\n  relsite diff 1.2.0 1.3.0 CHANGELOG.md --format json"
)]
pub struct Arguments {
    /// The version that you run. `1.33` means that line's newest release
    from: String,
    /// The version that you want, or `latest`
    to: String,
    #[command(flatten)]
    sources: Sources,
    /// The project, where there are several
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Only this SIG's or group's notes; repeat for more
    #[arg(long, value_name = "NAME", visible_alias = "group")]
    sig: Vec<String>,
    /// Only notes of this kind; repeat for more
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::slug)).map(kind_named))]
    kind: Vec<Kind>,
    #[arg(long, value_enum, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Json,
}

fn kind_named(name: String) -> Kind {
    Kind::ALL.into_iter().find(|kind| kind.slug() == name).expect("clap offers only these")
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let mut inputs = Pipeline::default().read(&arguments.sources.flags(config), &|step| terminal.progress(step))?;
    let projects = inputs.link()?;
    terminal.some_warnings(&inputs.warnings);
    let project = choose(&projects, arguments.project.as_deref())?;
    let (from, to) = (release(project, &arguments.from)?, release(project, &arguments.to)?);
    if from > to {
        let (from, to) = (project.version(from), project.version(to));
        let error = Diagnostic::error(format!("the range is reversed: {from} is newer than {to}"));
        return Err(error.help(format!("to see what lies between them, run `relsite diff {to} {from}`")));
    }
    let groups = arguments.sig.iter().map(|name| group(project, name)).collect::<Result<_>>()?;
    let mut comparison = project.compare(from, to);
    comparison.narrow(project, &Filter { groups, kinds: arguments.kind });
    let text = match arguments.format {
        Format::Markdown => checklist::render(project, &comparison),
        Format::Json => api::comparison(project, &comparison),
    };
    std::mem::forget((projects, inputs));
    terminal.result(&text)
}

fn choose<'a>(projects: &'a [Project], name: Option<&str>) -> Result<&'a Project> {
    let found = match name {
        Some(name) => [name, name.rsplit('/').next().unwrap_or(name)]
            .iter()
            .find_map(|name| projects.iter().find(|project| slug(&project.name) == slug(name))),
        None => projects.first().filter(|_| projects.len() == 1),
    };
    found.ok_or_else(|| {
        let names: Vec<&str> = projects.iter().map(|project| project.name.as_str()).collect();
        let message =
            name.map_or("there are several projects".to_owned(), |name| format!("there is no project called `{name}`"));
        Diagnostic::error(message).help(format!("choose one with --project: {}", names.join(", ")))
    })
}

fn release(project: &Project, wanted: &str) -> Result<ReleaseId> {
    project.find_release(wanted).ok_or_else(|| {
        let nearest: Vec<&str> =
            project.nearest_releases(wanted).into_iter().map(|id| project.version(id).as_str()).collect();
        Diagnostic::error(format!("{} has no version `{wanted}`", project.name))
            .help(format!("the nearest are {}", nearest.join(", ")))
    })
}

fn group(project: &Project, name: &str) -> Result<usize> {
    let key = slug(name);
    let find = |key: &str| project.groups.iter().position(|group| group.key == key);
    find(&key).or_else(|| find(key.strip_prefix("sig-")?)).ok_or_else(|| {
        let keys: Vec<&str> = project.groups.iter().map(|group| group.key.as_str()).collect();
        let help =
            if keys.is_empty() { "its notes name none".to_owned() } else { format!("it has {}", keys.join(", ")) };
        Diagnostic::error(format!("{} has no SIG or group `{name}`", project.name)).help(help)
    })
}
