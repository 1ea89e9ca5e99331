//! HTML in a changelog. A short list of harmless tags passes, without attributes and always balanced.
//! All else is shown as text, so that `<node-name>` stays visible and `<script>` does nothing.

use std::cell::OnceCell;

use foldhash::HashSet;
use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use super::address::Address;
use super::markdown::Writer;
use crate::limits;

#[rustfmt::skip]
const PASSING: &[&str] = &[
    "b", "strong", "i", "em", "code", "kbd", "sub", "sup", "del", "ins", "s", "mark", "small", "p", "pre", "blockquote", "details",
    "summary", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td",
];
/// Their content passes without them.
const TRANSPARENT: &[&str] =
    &["span", "div", "center", "font", "picture", "samp", "u", "tt", "h1", "h2", "h3", "h4", "h5", "h6"];

/// The tags that are open, each with the depth of the Markdown around it and how it was written.
pub struct OpenTags<'a> {
    stack: Vec<(&'static str, usize, Treatment)>,
    source: &'a str,
    closed_names: OnceCell<HashSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    Passed,
    Dropped,
    Link,
}

impl<'a> OpenTags<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { stack: Vec::new(), source, closed_names: OnceCell::new() }
    }

    /// Without its closing tag, `<table>` or `<code>` is a placeholder.
    fn is_ever_closed(&self, name: &str) -> bool {
        let names = || self.source.split("</").skip(1).map(|rest| name_of(rest).to_ascii_lowercase()).collect();
        self.closed_names.get_or_init(names).contains(name)
    }

    fn is_in(&self, names: &[&str]) -> bool {
        self.stack.last().is_some_and(|(name, ..)| names.contains(name))
    }
}

pub fn name_of(text: &str) -> &str {
    &text[..text.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"-_:".contains(b)).count()]
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    let lower = tag.to_ascii_lowercase();
    let (at, _) = lower
        .match_indices(name)
        .find(|&(at, _)| lower[..at].ends_with(char::is_whitespace) && lower[at + name.len()..].starts_with('='))?;
    let value = &tag[at + name.len() + 1..];
    let value = match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(&value[..1]).next(),
        None => value.split([' ', '>']).next(),
    };
    value.map(|value| value.trim().replace("&amp;", "&"))
}

/// A run of HTML lines.
pub fn block(html: &str, writer: &mut Writer) {
    writer.space();
    let mut rest = html;
    let last_comment_end = html.rfind("-->").map_or(0, |at| html.len() - at);
    while let Some(open) = rest.find('<') {
        between_tags(&rest[..open], writer);
        rest = &rest[open..];
        let length = if rest.starts_with("<!--") {
            (last_comment_end > 0 && rest.len() >= last_comment_end)
                .then(|| rest.find("-->"))
                .flatten()
                .map(|end| end + 3)
        } else {
            rest[1..].find(['<', '>']).map(|end| end + 2).filter(|&end| rest[..end].ends_with('>'))
        };
        let (whole, after) = rest.split_at(length.unwrap_or(1));
        tag(whole, writer);
        rest = after;
    }
    between_tags(rest, writer);
}

/// Text in an HTML block still has character references, and often inline Markdown.
fn between_tags(text: &str, writer: &mut Writer) {
    if writer.code_depth > 0 {
        let plain = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
        return writer.text(plain.into());
    }
    if text.starts_with(char::is_whitespace) {
        writer.text(" ".into());
    }
    let line = format!("# {} #", text.replace('\n', " "));
    for event in TextMergeStream::new(Parser::new(&line)) {
        if !matches!(event, Event::Start(Tag::Heading { .. }) | Event::End(TagEnd::Heading(_))) {
            writer.event(event.into_static());
        }
    }
    if text.ends_with(char::is_whitespace) && !text.trim().is_empty() {
        writer.text(" ".into());
    }
}

/// One tag or comment.
pub fn tag(text: &str, writer: &mut Writer) {
    let is_understood = match text.strip_prefix("</") {
        _ if text.starts_with("<!--") && text.ends_with("-->") => true,
        Some(rest) => close(&name_of(rest).to_ascii_lowercase(), writer),
        None => open(&name_of(&text[1..]).to_ascii_lowercase(), text, writer),
    };
    if !is_understood {
        writer.inert(text);
    }
}

fn open(name: &str, text: &str, writer: &mut Writer) -> bool {
    let has_handler = text
        .to_ascii_lowercase()
        .split([' ', '/', '\n', '\t', '"', '\''])
        .any(|part| part.starts_with("on") && part.contains('='));
    let address = |key| attribute(text, key).filter(|url| Address::of(url) != Address::Unsafe);
    let tags = &writer.open_tags;
    let is_placed_well = match name {
        "li" => tags.is_in(&["ul", "ol"]),
        "thead" | "tbody" => tags.is_in(&["table"]),
        "tr" => tags.is_in(&["table", "thead", "tbody"]),
        "th" | "td" => tags.is_in(&["tr"]),
        _ => true,
    };
    if has_handler || !is_placed_well || tags.stack.len() >= limits::NESTING {
        return false;
    }
    let (name, treatment) = match name {
        "br" | "hr" => {
            writer.space();
            writer.markup(format!("<{name}>"));
            return true;
        }
        "img" => {
            let Some(source) = address("src") else { return false };
            writer.open_image(&source);
            writer.text(attribute(text, "alt").unwrap_or_default().into());
            writer.close_image();
            return true;
        }
        // A fold around whole sections or releases cannot be kept.
        "details" if !tags.is_ever_closed(name) => return writer.depth == 0,
        _ if !tags.is_ever_closed(name) => return writer.depth == 0 && ["div", "center", "p"].contains(&name),
        "summary" if !tags.is_in(&["details"]) => ("summary", Treatment::Dropped),
        "a" => match address("href") {
            Some(url) => {
                writer.open_link(&url);
                ("a", Treatment::Link)
            }
            None if attribute(text, "href").is_some() => return false,
            None => ("a", Treatment::Dropped),
        },
        _ => match PASSING.iter().chain(TRANSPARENT).find(|known| **known == name) {
            Some(known) if PASSING.contains(known) => (*known, Treatment::Passed),
            Some(known) => (*known, Treatment::Dropped),
            None => return false,
        },
    };
    if treatment == Treatment::Passed {
        if ["p", "li", "td", "th", "summary"].contains(&name) {
            writer.space();
        }
        writer.markup(format!("<{name}>"));
    }
    writer.code_depth += usize::from(name == "code" || name == "pre");
    writer.open_tags.stack.push((name, writer.depth, treatment));
    true
}

fn close(name: &str, writer: &mut Writer) -> bool {
    let stack = &writer.open_tags.stack;
    match stack.iter().rposition(|&(open, depth, _)| open == name && depth == writer.depth) {
        Some(keep) => close_down_to(keep, writer),
        None => return writer.depth == 0 && ["details", "div", "center", "p"].contains(&name),
    }
    true
}

/// Closes what was opened inside the Markdown element that is ending.
pub fn close_all(writer: &mut Writer) {
    let keep = writer.open_tags.stack.partition_point(|&(_, depth, _)| depth < writer.depth);
    close_down_to(keep, writer);
}

fn close_down_to(keep: usize, writer: &mut Writer) {
    for (name, _, treatment) in writer.open_tags.stack.split_off(keep).into_iter().rev() {
        writer.code_depth -= usize::from(name == "code" || name == "pre");
        match treatment {
            Treatment::Passed => writer.markup(format!("</{name}>")),
            Treatment::Link => writer.close_link(),
            Treatment::Dropped => {}
        }
    }
}
