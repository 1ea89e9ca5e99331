//! Templates and assets. The site's own override its theme's, which override the built-in ones, file by file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use tera::{Context, Tera, Value};

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Customisation, File};
use crate::text::{short_hash, stable_hash};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static THEMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/themes");

const ASSETS: &str = "assets/";

pub struct Theme {
    tera: Tera,
    /// Each template's name with the prefix of the layer that wins, which spares Tera a search for every note.
    winners: HashMap<String, String>,
    /// Named by the hash of all assets, so that none is ever stale in a cache.
    folder: String,
    assets: Vec<(String, Cow<'static, [u8]>)>,
    logo: Option<String>,
}

#[derive(Default)]
struct Layers {
    templates: BTreeMap<String, Cow<'static, str>>,
    assets: BTreeMap<String, Cow<'static, [u8]>>,
}

impl Layers {
    fn add_embedded(&mut self, prefix: &str, folder: &'static Dir, top: &Dir) {
        for file in folder.files() {
            let name = file.path().strip_prefix(top.path()).unwrap_or(file.path()).to_string_lossy().replace('\\', "/");
            match name.strip_prefix(ASSETS) {
                Some(asset) => drop(self.assets.insert(asset.to_owned(), file.contents().into())),
                None => drop(
                    self.templates
                        .insert([prefix, &name].concat(), file.contents_utf8().expect("ours are text").into()),
                ),
            }
        }
        folder.dirs().for_each(|inner| self.add_embedded(prefix, inner, top));
    }

    fn add_files(&mut self, prefix: &str, files: &[File]) -> Result<()> {
        for file in files {
            if let Some(asset) = file.name.strip_prefix(ASSETS) {
                self.assets.insert(asset.to_owned(), file.bytes()?.into());
            } else if file.name.ends_with(".html") || file.name.ends_with(".xml") {
                self.templates.insert([prefix, &file.name].concat(), file.text()?.text.clone().into());
            }
        }
        Ok(())
    }

    /// Joins the style sheets into one: the base, the theme, the accent colour, then any others by name.
    fn join_styles(&mut self, accent: Option<&str>) {
        let mut sheets: Vec<_> =
            self.assets.extract_if(.., |name, _| name.ends_with(".css") && !name.contains('/')).collect();
        sheets.extend(
            accent.map(|colour| ("accent".to_owned(), format!(":root {{ --brand: {colour}; }}\n").into_bytes().into())),
        );
        sheets.sort_by_key(|(name, _)| {
            ["base.css", "theme.css", "accent"].iter().position(|first| first == name).unwrap_or(usize::MAX)
        });
        self.assets.insert(
            "style.css".to_owned(),
            sheets.iter().map(|(_, text)| &**text).collect::<Vec<_>>().join(&b'\n').into(),
        );
    }
}

impl Theme {
    pub fn load(config: &Config, own: &Customisation) -> Result<Self> {
        let mut layers = Layers::default();
        layers.add_embedded("builtin/", &TEMPLATES, &TEMPLATES);
        let chosen = config
            .theme
            .as_ref()
            .and_then(|theme| THEMES.dirs().find(|folder| folder.path().as_os_str() == &*theme.value));
        if let (Some(theme), None, []) = (&config.theme, chosen, &own.theme[..]) {
            let names: Vec<_> = THEMES.dirs().map(|folder| folder.path().to_string_lossy()).collect();
            let help = format!("use one of {}, or put its files in themes/{}/", names.join(", "), theme.value);
            return Err(Diagnostic::error("there is no such theme").at(theme.origin.clone()).help(help));
        }
        let embedded = chosen.or(THEMES.get_dir("default")).expect("the default theme is embedded");
        layers.add_embedded("theme/", embedded, embedded);
        layers.add_files("theme/", &own.theme)?;
        layers.add_files("", &own.templates)?;
        layers.join_styles(config.accent.as_deref());
        if let Some(logo) = &own.logo {
            layers.assets.insert(logo.name.clone(), logo.bytes()?.into());
        }

        ahash::random_state::set_random_source(SameSeed).ok();
        let mut tera = Tera::new();
        tera.set_fallback_prefixes(["theme/", "builtin/"])
            .and_then(|()| tera.add_raw_templates(&layers.templates))
            .map_err(fault)?;
        let names = &layers.templates;
        let of_layer = |prefix: &'static str| {
            names.keys().filter_map(move |name| Some((name.strip_prefix(prefix)?.to_owned(), name.clone())))
        };
        let winners = ["builtin/", "theme/", ""].into_iter().flat_map(of_layer).collect();
        let hashes =
            layers.assets.iter().flat_map(|(name, bytes)| (stable_hash(name) ^ stable_hash(bytes)).to_le_bytes());
        let folder = format!("{ASSETS}{}/", short_hash(hashes.collect::<Vec<u8>>()));
        Ok(Self {
            tera,
            winners,
            folder,
            assets: layers.assets.into_iter().collect(),
            logo: own.logo.as_ref().map(|logo| logo.name.clone()),
        })
    }

    pub(super) fn set_global(&mut self, name: &'static str, value: Value) {
        self.tera.global_context().insert_value(name, value);
    }

    pub(super) fn render(&self, template: &str, context: &Context, out: &mut Vec<u8>) -> Result<()> {
        self.tera.render_to(&self.winners[template], context, out).map_err(fault)
    }

    /// Renders HTML that other templates will print.
    pub(super) fn fragment(&self, template: &str, context: &Context) -> Result<Value> {
        let mut html = Vec::with_capacity(1024);
        self.render(template, context, &mut html)?;
        let html =
            str::from_utf8(&html).map_err(|cause| Diagnostic::error(format!("{template} gives no text: {cause}")))?;
        Ok(Value::safe_string(html.trim_end()))
    }

    pub(super) fn folder(&self) -> &str {
        &self.folder
    }

    pub(super) fn logo(&self) -> Option<&str> {
        self.logo.as_deref()
    }

    pub(super) fn asset_paths(&self) -> impl Iterator<Item = String> {
        self.assets.iter().map(|(name, _)| format!("{}{name}", self.folder))
    }

    pub(super) fn asset(&self, index: usize) -> &[u8] {
        &self.assets[index].1
    }
}

/// By default each of Tera's many small maps takes a new seed from one counter, for which all cores then queue.
struct SameSeed;

impl ahash::random_state::RandomSource for SameSeed {
    fn gen_hasher_seed(&self) -> usize {
        0
    }
}

/// Tera's own report already shows the file, the line and its text.
fn fault(error: tera::Error) -> Diagnostic {
    Diagnostic::error(format!("in a template: {}", error.to_string().trim_start_matches("error: ")))
}
