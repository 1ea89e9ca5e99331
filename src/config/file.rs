//! The format of `relsite.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::{Config, ProjectConfig, Setting, Source};
use crate::diagnostic::{Diagnostic, Origin, Result};
use crate::model::{Date, Kind, Repository, Version};
use crate::text::{SourceFile, slug};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RawConfig {
    title: Option<String>,
    description: Option<String>,
    language: Option<String>,
    logo: Option<Spanned<PathBuf>>,
    accent: Option<Spanned<String>>,
    theme: Option<Spanned<String>>,
    base_url: Option<Spanned<String>>,
    #[serde(default)]
    remote_images: bool,
    output: Option<PathBuf>,
    #[serde(default)]
    project: Vec<Spanned<RawProject>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawProject {
    name: Option<String>,
    sources: Vec<String>,
    repository: Option<Spanned<String>>,
    dates: BTreeMap<Spanned<String>, toml::Value>,
    end_of_life: BTreeMap<Spanned<String>, toml::Value>,
    group_aliases: BTreeMap<String, String>,
    kind_aliases: BTreeMap<String, Kind>,
}

pub fn defaults() -> Config {
    Config {
        root: None,
        title: None,
        description: None,
        language: "en".to_owned(),
        logo: None,
        accent: None,
        theme: None,
        base_url: None,
        remote_images: false,
        output: "public".into(),
        projects: vec![ProjectConfig::default()],
    }
}

pub fn read(path: &Path) -> Result<Config> {
    let file = SourceFile::read(path, path.display().to_string())?;
    let raw: RawConfig = toml::from_str(&file.text)
        .map_err(|fault| Diagnostic::error(fault.message()).at(Origin::new(&file, fault.span().unwrap_or_default())))?;
    let root = path.parent().unwrap_or(Path::new(""));
    let reader = Reader { file: &file, root };
    let is_colour = |text: &str| {
        text.strip_prefix('#')
            .is_some_and(|hex| matches!(hex.len(), 3 | 6) && hex.bytes().all(|b| b.is_ascii_hexdigit()))
    };
    let colour = |text: &str| is_colour(text).then(|| text.to_owned()).ok_or("write it like \"#326ce5\"".to_owned());
    if let Some(unsourced) =
        raw.project.iter().find(|project| raw.project.len() > 1 && project.get_ref().sources.is_empty())
    {
        let error =
            Diagnostic::error("this project has no `sources`").help("with several projects, each must name its own");
        return Err(error.at(Origin::new(&file, unsourced.span())));
    }
    let projects: Vec<_> =
        raw.project.into_iter().map(|project| reader.project(project.into_inner())).collect::<Result<_>>()?;
    let defaults = defaults();
    Ok(Config {
        root: Some(root.to_owned()),
        title: raw.title.as_deref().map(clean),
        description: raw.description.as_deref().map(clean),
        language: raw.language.as_deref().map_or(defaults.language, clean),
        logo: raw
            .logo
            .map(|logo| Setting { origin: Origin::new(&file, logo.span()), value: root.join(logo.into_inner()) }),
        accent: raw.accent.map(|accent| reader.check(&accent, "a colour", colour)).transpose()?,
        theme: raw.theme.map(|theme| Setting { origin: Origin::new(&file, theme.span()), value: theme.into_inner() }),
        base_url: raw.base_url.map(|url| reader.check(&url, "a base URL", str::parse)).transpose()?,
        remote_images: raw.remote_images,
        output: root.join(raw.output.unwrap_or(defaults.output)),
        projects: if projects.is_empty() { defaults.projects } else { projects },
    })
}

/// TOML escapes can spell any control character.
fn clean(text: &str) -> String {
    crate::text::printable(text).into_owned()
}

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    root: &'a Path,
}

impl Reader<'_> {
    /// `read` fails with a hint.
    fn check<T>(
        &self,
        text: &Spanned<String>,
        what: &str,
        read: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<T> {
        read(text.get_ref()).map_err(|help| {
            Diagnostic::error(format!("this is not {what}")).help(help).at(Origin::new(self.file, text.span()))
        })
    }

    fn dates(&self, table: &BTreeMap<Spanned<String>, toml::Value>) -> Result<Vec<(Version, Setting<Date>)>> {
        let entry = |key: &str, value: &toml::Value| {
            let date = match value {
                toml::Value::String(text) => text.parse().ok(),
                toml::Value::Datetime(moment) => moment.date.and_then(|day| day.to_string().parse().ok()),
                _ => None,
            };
            Version::parse(key).zip(date).ok_or("write it like \"1.2\" = 2025-06-30, with the quotes".to_owned())
        };
        let setting = |(key, value): (&Spanned<String>, _)| {
            let (version, value) = self.check(key, "a version with a date", |key| entry(key, value))?;
            Ok((version, Setting { value, origin: Origin::new(self.file, key.span()) }))
        };
        table.iter().map(setting).collect()
    }

    fn project(&self, raw: RawProject) -> Result<ProjectConfig> {
        let repository =
            |text: &str| Repository::parse(text).ok_or("write it like \"https://github.com/owner/name\"".to_owned());
        Ok(ProjectConfig {
            name: raw.name.as_deref().map(clean),
            sources: raw.sources.iter().map(|text| Source::parse(text, self.root)).collect(),
            repository: raw.repository.map(|text| self.check(&text, "a repository", repository)).transpose()?,
            dates: self.dates(&raw.dates)?.into_iter().collect(),
            end_of_life: self
                .dates(&raw.end_of_life)?
                .into_iter()
                .map(|(line, date)| (line.line_key(), date))
                .collect(),
            group_aliases: raw.group_aliases.iter().map(|(name, meant)| (slug(name), clean(meant))).collect(),
            kind_aliases: raw.kind_aliases.into_iter().map(|(heading, kind)| (slug(&heading), kind)).collect(),
        })
    }
}
