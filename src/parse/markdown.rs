//! Renders a piece of Markdown to safe HTML and to plain text, in one pass over pulldown-cmark's events.

use std::ops::Range;

use pulldown_cmark::{
    Alignment, BrokenLink, CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd,
    TextMergeStream,
};

use super::address::Address;
use super::autolink::{self, Found};
use super::raw_html::{self, OpenTags};
use super::{Context, credits};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::{Html, MostlyOne, PullRequest, Slot};
use crate::text::{printable, push_escaped};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A lone paragraph loses its `<p>`.
    Note,
    Prose,
    /// Versions in the text link to their releases.
    ProseWithReleases,
    /// Headings stay headings. Elsewhere they would break the outline of the page around them.
    Page,
    /// A heading's content.
    Inline {
        with_releases: bool,
    },
}

#[derive(Default)]
pub struct Rendered {
    pub html: Html,
    pub text: String,
    pub first_link: Option<String>,
    pub linked_prs: MostlyOne<PullRequest>,
    /// Nothing but a heading or a bold line, as when a PR template was left unfilled.
    pub is_lone_heading: bool,
}

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

pub fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("this is nested more than {} levels deep", limits::NESTING))
}

pub fn from_plain(text: &str) -> Html {
    let mut markup = String::new();
    push_escaped(&mut markup, text);
    Html::new(&markup)
}

/// Renders one line as a heading's content, so that `1. x` and `- x` start no list.
pub fn inline(line: &str, with_releases: bool, span: Range<usize>, context: &Context) -> Rendered {
    let style = Style::Inline { with_releases };
    if is_plain(line) {
        without_parser(line, style)
    } else {
        render(&["# ", line, " #"].concat(), style, span, context)
    }
}

/// `span` is where to report a fault.
pub fn render(source: &str, style: Style, span: Range<usize>, context: &Context) -> Rendered {
    let defined = |link: BrokenLink| context.definition(&link.reference).map(|url| (url.to_owned().into(), "".into()));
    // A note comes without its bullet, so its task marker is not in a list any more.
    let task = ["[ ] ", "[x] ", "[X] "].iter().position(|marker| style == Style::Note && source.starts_with(marker));
    let source = &source[task.map_or(0, |_| 4)..];
    if style == Style::Note && task.is_none() && is_plain(source) {
        return without_parser(source, style);
    }
    let events = TextMergeStream::new(Parser::new_with_broken_link_callback(source, OPTIONS, Some(defined)));
    let mut writer = Writer::new(source, style);
    let mut marker = task.map(|sort| Event::TaskListMarker(sort > 0));
    let mut nesting = 0;
    for event in events {
        match event {
            // A list and its item are one level.
            Event::Start(Tag::Item) | Event::End(TagEnd::Item) => {}
            Event::Start(_) => nesting += 1,
            Event::End(_) => nesting -= 1,
            _ => {}
        }
        writer.event(event);
        marker.take().into_iter().for_each(|marker| writer.event(marker));
        if nesting > limits::NESTING {
            context.report(too_deep(), span);
            return Rendered::default();
        }
    }
    if !writer.local_images.is_empty() {
        context.images().extend(writer.local_images.drain(..));
    }
    writer.finish()
}

/// The stretches between code spans.
pub fn outside_code(source: &str) -> impl Iterator<Item = &str> {
    source.split('`').step_by(2)
}

/// Whether Markdown surely finds no markup in a text. That holds for half of all notes, which so need no parser.
fn is_plain(source: &str) -> bool {
    let is_markup = |b| matches!(b, b'\n' | b'\t' | b'\\' | b'`' | b'*' | b'_' | b'~' | b'[' | b'<' | b'&');
    source.starts_with(|c: char| c.is_ascii_alphabetic())
        && !source.ends_with(char::is_whitespace)
        && !source.bytes().fold(false, |found, b| found | is_markup(b))
}

fn without_parser(plain: &str, style: Style) -> Rendered {
    let mut writer = Writer::new(plain, style);
    writer.text(plain.into());
    writer.finish()
}

/// Filters events into ones that are safe to hand to pulldown-cmark's HTML writer.
pub struct Writer<'a> {
    events: Vec<Event<'a>>,
    rendered: Rendered,
    style: Style,
    pub depth: usize,
    pub open_tags: OpenTags<'a>,
    /// What closes each link that is open. Only the outermost writes anything.
    link_ends: Vec<&'static str>,
    /// The address and alternative text of an open image, and how many images are open.
    image: Option<(String, String, usize)>,
    local_images: Vec<String>,
    pub code_depth: usize,
    html_block: String,
    emphasis_depth: usize,
    has_plain_text: bool,
}

impl<'a> Writer<'a> {
    fn new(source: &'a str, style: Style) -> Self {
        Self {
            events: Vec::with_capacity(16),
            rendered: Rendered { text: String::with_capacity(source.len()), ..Rendered::default() },
            style,
            depth: 0,
            open_tags: OpenTags::new(source),
            link_ends: Vec::new(),
            image: None,
            local_images: Vec::new(),
            code_depth: 0,
            html_block: String::new(),
            emphasis_depth: 0,
            has_plain_text: false,
        }
    }

    pub fn event(&mut self, event: Event<'a>) {
        match event {
            Event::Start(Tag::HtmlBlock) => {}
            Event::Html(html) => self.html_block.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => raw_html::block(&std::mem::take(&mut self.html_block), self),
            Event::InlineHtml(html) => raw_html::tag(&html, self),
            Event::Start(tag) => {
                self.depth += 1;
                self.start(tag);
            }
            Event::End(tag) => {
                raw_html::close_all(self);
                self.depth -= 1;
                self.end(tag);
            }
            Event::Text(text) => self.text(text),
            Event::Code(code) if self.image.is_some() => self.text(code),
            Event::Code(code) => {
                self.plain(&code);
                self.events.push(Event::Code(code));
            }
            Event::TaskListMarker(true) => {
                self.markup(r#"<input type="checkbox" checked disabled aria-label="Done"> "#)
            }
            Event::TaskListMarker(false) => self.markup(r#"<input type="checkbox" disabled aria-label="To do"> "#),
            other => {
                self.space();
                self.events.push(other);
            }
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        self.emphasis_depth += usize::from(matches!(tag, Tag::Heading { .. } | Tag::Strong));
        self.code_depth += usize::from(matches!(tag, Tag::CodeBlock(_)));
        let tag = match tag {
            Tag::Image { dest_url, .. } => return self.open_image(&dest_url),
            _ if self.image.is_some() => return,
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                return self.open_link(&format!("mailto:{dest_url}"));
            }
            Tag::Link { link_type: LinkType::Autolink, dest_url, .. } if Address::of(&dest_url) == Address::Unsafe => {
                // `<host:port>` is a placeholder.
                self.text("<".into());
                return self.link_ends.push("&gt;");
            }
            Tag::Link { dest_url, .. } => return self.open_link(&dest_url),
            Tag::Heading { .. } if matches!(self.style, Style::Inline { .. }) => return,
            Tag::Heading { .. } if self.style != Style::Page => {
                self.space();
                return self.markup("<p class=\"subheading\">");
            }
            Tag::Heading { level, .. } => {
                Tag::Heading { level: level.max(HeadingLevel::H2), id: None, classes: Vec::new(), attrs: Vec::new() }
            }
            // The language becomes a class, and its character references could spell anything.
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Tag::CodeBlock(CodeBlockKind::Fenced(printable(&info).into_owned().into()))
            }
            // Alignment is written as an inline style, which the content security policy forbids.
            Tag::Table(columns) => Tag::Table(vec![Alignment::None; columns.len()]),
            tag => tag,
        };
        if !matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough) {
            self.space();
        }
        self.events.push(Event::Start(tag));
    }

    fn end(&mut self, tag: TagEnd) {
        self.emphasis_depth -= usize::from(matches!(tag, TagEnd::Heading(_) | TagEnd::Strong));
        self.code_depth -= usize::from(tag == TagEnd::CodeBlock);
        match tag {
            TagEnd::Image => self.close_image(),
            _ if self.image.is_some() => {}
            TagEnd::Link => self.close_link(),
            TagEnd::Heading(_) if matches!(self.style, Style::Inline { .. }) => {}
            TagEnd::Heading(_) if self.style != Style::Page => {
                self.space();
                self.markup("</p>");
            }
            TagEnd::Heading(level) => self.events.push(Event::End(TagEnd::Heading(level.max(HeadingLevel::H2)))),
            tag => self.events.push(Event::End(tag)),
        }
    }

    pub fn markup(&mut self, markup: impl Into<CowStr<'a>>) {
        if self.image.is_none() {
            self.events.push(Event::InlineHtml(markup.into()));
        }
    }

    pub fn space(&mut self) {
        if !self.rendered.text.is_empty() && !self.rendered.text.ends_with(' ') {
            self.rendered.text.push(' ');
        }
    }

    /// Adds to the plain text, with each run of white space as one space.
    fn plain(&mut self, text: &str) {
        self.has_plain_text |= self.emphasis_depth == 0 && text.contains(char::is_alphanumeric);
        let bytes = text.as_bytes();
        let is_irregular = bytes
            .iter()
            .zip(&bytes[1.min(bytes.len())..])
            .fold(false, |found, (&a, &b)| found | (a < b' ') | (b < b' ') | ((a == b' ') & (b == b' ')));
        if is_irregular || text.len() == 1 {
            for (index, word) in text.split([' ', '\n', '\t']).enumerate() {
                if index > 0 {
                    self.space();
                }
                self.rendered.text.push_str(word);
            }
        } else {
            let follows_space = self.rendered.text.is_empty() || self.rendered.text.ends_with(' ');
            self.rendered.text.push_str(if follows_space { text.trim_start_matches(' ') } else { text });
        }
    }

    pub fn text(&mut self, text: CowStr<'a>) {
        // A character reference such as `&#27;` brings control characters back.
        let text = match printable(&text) {
            std::borrow::Cow::Owned(clean) => clean.into(),
            std::borrow::Cow::Borrowed(_) => text,
        };
        self.plain(&text);
        if let Some((_, alternative, _)) = &mut self.image {
            return alternative.push_str(&text);
        }
        let may_link = self.link_ends.is_empty() && self.code_depth == 0;
        let linked = if may_link { self.autolinked(&text) } else { None };
        self.events.push(linked.map_or(Event::Text(text), |markup| Event::InlineHtml(markup.into())));
    }

    /// Shows a tag as text, with its quotes escaped too, so that no tool takes its attributes for real.
    pub fn inert(&mut self, tag: &str) {
        self.plain(tag);
        let mut markup = String::new();
        push_escaped(&mut markup, tag);
        self.markup(markup);
    }

    fn autolinked(&self, text: &str) -> Option<String> {
        let with_releases = matches!(self.style, Style::ProseWithReleases | Style::Inline { with_releases: true });
        let (mut markup, mut done) = (String::new(), 0);
        for (found, span) in autolink::find(text, with_releases) {
            push_escaped(&mut markup, &text[done..span.start]);
            done = span.end;
            let word = &text[span];
            let end = match found {
                Found::Url => Address::open(word, &mut markup),
                Found::Slot(slot, skip) => slot.open(&mut markup, &word[skip..]),
            };
            push_escaped(&mut markup, word);
            markup.push_str(end);
        }
        (done > 0).then(|| {
            push_escaped(&mut markup, &text[done..]);
            markup
        })
    }

    pub fn open_link(&mut self, url: &str) {
        if !self.link_ends.is_empty() || self.image.is_some() {
            return self.link_ends.push("");
        }
        let url = printable(url);
        if Address::of(&url) == Address::Web {
            self.rendered.first_link.get_or_insert_with(|| url.to_string());
            credits::extend_with_new(&mut self.rendered.linked_prs, credits::linked_pr(&url), |a, b| {
                a.number == b.number
            });
        }
        let mut markup = String::new();
        self.link_ends.push(Address::open(&url, &mut markup));
        self.markup(markup);
    }

    pub fn close_link(&mut self) {
        let end = self.link_ends.pop().unwrap_or_default();
        if end == "&gt;" {
            self.plain(">");
        }
        self.markup(end);
    }

    pub fn open_image(&mut self, url: &str) {
        self.image.get_or_insert_with(|| (printable(url).into_owned(), String::new(), 0)).2 += 1;
    }

    pub fn close_image(&mut self) {
        let Some((url, alternative, _)) = self.image.take_if(|(_, _, open)| {
            *open -= 1;
            *open == 0
        }) else {
            return;
        };
        let mut markup = String::new();
        // Slots do not nest.
        let end = match self.link_ends.first() {
            _ if Address::of(&url) == Address::Unsafe => "",
            None => Slot::Image.open(&mut markup, &url),
            Some(&Slot::END) => "",
            Some(_) => Slot::LinkedImage.open(&mut markup, &url),
        };
        self.local_images.extend((Address::of(&url) == Address::Relative).then_some(url));
        push_escaped(&mut markup, &alternative);
        markup.push_str(end);
        self.markup(markup);
    }

    fn finish(mut self) -> Rendered {
        raw_html::close_all(&mut self);
        let paragraphs = self.events.iter().filter(|event| matches!(event, Event::Start(Tag::Paragraph))).count();
        if let ([Event::Start(Tag::Paragraph), .., Event::End(TagEnd::Paragraph)], Style::Note, 1) =
            (&self.events[..], self.style, paragraphs)
        {
            self.events.pop();
            self.events.remove(0);
        }
        let mut markup = String::with_capacity(self.rendered.text.len() * 5 / 4 + 32);
        pulldown_cmark::html::push_html(&mut markup, self.events.into_iter());
        self.rendered.text.truncate(self.rendered.text.trim_end().len());
        Rendered { html: Html::new(markup.trim()), is_lone_heading: !self.has_plain_text, ..self.rendered }
    }
}
