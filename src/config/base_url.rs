//! The address at which a site is published.

use std::fmt;
use std::str::FromStr;

use crate::model::Repository;
use crate::text::{after_web_scheme, without_credentials};

/// An `http` or `https` address that ends in a slash and needs no escaping in HTML or XML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseUrl(String);

impl BaseUrl {
    /// Where GitHub Pages serves a repository that has no domain of its own.
    pub fn of_github_pages(repository: &Repository) -> Option<Self> {
        let (owner, name) = repository.on_github()?;
        let host = format!("{}.github.io", owner.to_ascii_lowercase());
        let path = if name.eq_ignore_ascii_case(&host) { "" } else { name };
        format!("https://{host}/{path}").parse().ok()
    }

    /// From the content of a `CNAME` file.
    pub fn of_domain(cname: &str) -> Option<Self> {
        format!("https://{}", cname.trim_start_matches('\u{feff}').split_whitespace().next()?).parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `/`, or `/repo/` for a project site.
    pub fn path(&self) -> &str {
        self.0.match_indices('/').nth(2).map_or("/", |(at, _)| &self.0[at..])
    }
}

impl FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = without_credentials(text.trim());
        let rest = after_web_scheme(&text);
        let is_plain = |rest: &str| rest.chars().all(|c| c.is_alphanumeric() || "-._~/:%+@[]".contains(c));
        match rest.filter(|rest| is_plain(rest) && !rest.is_empty() && !rest.starts_with('/')) {
            Some(_) => Ok(Self(format!("{}/", text.trim_end_matches('/')))),
            None => Err("write a whole address, like https://example.com/notes/".to_owned()),
        }
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
