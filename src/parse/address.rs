//! Sorts the addresses of links and images, and lets only safe ones into HTML.

use super::vocabulary;
use crate::model::Slot;
use crate::text::{push_href, strip_prefix_ignore_case};

#[derive(PartialEq, Eq)]
pub enum Address {
    Web,
    Mail,
    Relative,
    /// `javascript:` and every other scheme, and what is no address at all.
    Unsafe,
}

impl Address {
    pub fn of(url: &str) -> Self {
        let has = |scheme| strip_prefix_ignore_case(url, scheme).is_some();
        if has("https://") || has("http://") {
            Self::Web
        } else if has("mailto:") {
            Self::Mail
        } else if url.is_empty()
            || url.starts_with("//")
            || url.contains('\\')
            || url.split(['/', '?', '#']).next().is_some_and(|head| head.contains(':'))
        {
            Self::Unsafe
        } else {
            Self::Relative
        }
    }

    /// Writes the start of a link and returns its end.
    pub(super) fn open(url: &str, markup: &mut String) -> &'static str {
        let into_changelog = || {
            url.split_once('#')
                .is_some_and(|(path, _)| path.rsplit('/').next().is_some_and(vocabulary::is_changelog_name))
        };
        match Self::of(url) {
            Self::Unsafe => "",
            Self::Relative => Slot::Link.open(markup, url),
            Self::Web if into_changelog() => Slot::Link.open(markup, url),
            Self::Web | Self::Mail => {
                markup.push_str("<a href=\"");
                push_href(markup, url);
                markup.push_str("\">");
                "</a>"
            }
        }
    }
}
