//! Headings that are one line of HTML, such as `<h2>1.2.0</h2>`. Before the first release, any other is a banner.

use super::lines::{Line, Shape};
use super::raw_html::name_of;
use super::{numbered, versions_in};
use crate::limits;
use crate::text::{first_bytes, is_one_of, strip_prefix_ignore_case, strip_suffix_ignore_case, words};

/// A heading in one of these belongs to it, as in the quoted release notes of a dependency.
const CONTAINERS: &[&str] = &["details", "summary", "blockquote", "pre", "table", "ul", "ol"];
const WITHIN_A_TITLE: &[&str] = &["a", "b", "strong", "i", "em", "code", "span", "small", "sub", "sup", "time"];

/// Follows a file line by line.
pub struct HtmlHeadings {
    open_containers: usize,
    is_in_release: bool,
}

impl HtmlHeadings {
    pub fn new(file_stem: &str) -> Self {
        Self { open_containers: 0, is_in_release: may_start_release(file_stem) }
    }

    /// The line as a heading, if it is one that starts a release or stands in one.
    pub fn read<'a>(&mut self, line: &Line<'a>) -> Option<Line<'a>> {
        if matches!(line.shape, Shape::Heading(_)) {
            self.open_containers = 0;
            self.is_in_release = self.is_in_release || may_start_release(line.text);
            return None;
        }
        line.content().starts_with('<').then_some(())?;
        for (_, is_closing) in tags(line.text).filter(|(name, _)| is_one_of(name, CONTAINERS)) {
            self.open_containers = self.open_containers.saturating_add_signed(if is_closing { -1 } else { 1 });
        }
        let (level, title) = whole_heading(line.text).filter(|_| self.open_containers == 0 && line.indent < 2)?;
        tags(title).all(|(name, _)| is_one_of(name, WITHIN_A_TITLE)).then_some(())?;
        self.is_in_release = self.is_in_release || may_start_release(title);
        let start = line.start + line.text.rfind(title)?;
        self.is_in_release.then_some(Line { text: title, start, shape: Shape::Heading(level), ..*line })
    }
}

fn may_start_release(title: &str) -> bool {
    let text: String = title.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    versions_in(title).next().is_some()
        || words(&text).any(|word| word.eq_ignore_ascii_case("unreleased"))
        || numbered::read(first_bytes(&text, limits::HEADING_BYTES), None).is_some()
}

/// Each tag's name, and whether it closes.
fn tags(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split('<').skip(1).map(|tag| {
        let name = tag.strip_prefix('/').unwrap_or(tag);
        (name_of(name), name.len() < tag.len())
    })
}

fn whole_heading(text: &str) -> Option<(u8, &str)> {
    let (digit, rest) = strip_prefix_ignore_case(text, "<h")?.split_at_checked(1)?;
    let level = digit.parse().ok().filter(|level| (1..=6).contains(level) && rest.starts_with(['>', ' ']))?;
    let title = rest.split_once('>')?.1.strip_suffix('>')?.strip_suffix(digit)?;
    Some((level, strip_suffix_ignore_case(title, "</h")?.trim()))
}
