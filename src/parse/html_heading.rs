//! Headings that are one line of HTML, such as `<h2>1.2.0</h2>` and `<h3>Fixed</h3>`.

use super::lines::{Line, Shape};
use super::raw_html::name_of;
use super::versions_in;
use crate::text::{is_one_of, strip_prefix_ignore_case, strip_suffix_ignore_case};

/// A heading in one of these belongs to it, as in the quoted release notes of a dependency.
const CONTAINERS: &[&str] = &["details", "summary", "blockquote", "pre", "table", "ul", "ol"];
const WITHIN_A_TITLE: &[&str] = &["a", "b", "strong", "i", "em", "code", "span", "small", "sub", "sup", "time"];

/// Follows a file line by line.
#[derive(Default)]
pub struct HtmlHeadings {
    open_containers: usize,
    is_past_first: bool,
}

impl HtmlHeadings {
    /// The line as a heading, if it is one. A banner stays prose, as a title would be left out.
    pub fn read<'a>(&mut self, line: &Line<'a>) -> Option<Line<'a>> {
        if matches!(line.shape, Shape::Heading(_)) {
            *self = Self { open_containers: 0, is_past_first: true };
            return None;
        }
        line.content().starts_with('<').then_some(())?;
        for (_, is_closing) in tags(line.text).filter(|(name, _)| is_one_of(name, CONTAINERS)) {
            self.open_containers = self.open_containers.saturating_add_signed(if is_closing { -1 } else { 1 });
        }
        let (level, title) = whole_heading(line.text).filter(|_| self.open_containers == 0 && line.indent < 2)?;
        let may_be_banner = !std::mem::replace(&mut self.is_past_first, true) || level == 1;
        let is_title = tags(title).all(|(name, _)| is_one_of(name, WITHIN_A_TITLE))
            && (!may_be_banner || versions_in(title).next().is_some());
        let start = line.start + line.text.rfind(title)?;
        is_title.then_some(Line { text: title, start, shape: Shape::Heading(level), ..*line })
    }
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
