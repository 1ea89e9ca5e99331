//! The tags that a note opens with: `[BUGFIX]`, `feat(cli)!:`, `**scope:**`.

use super::action;
use super::vocabulary::{self, Topic};
use crate::model::{Kind, Name};
use crate::text::{first_bytes, is_one_of, split_at_byte, words};

#[derive(Default)]
pub struct Tags {
    pub kind: Option<Kind>,
    pub scopes: Vec<Name>,
    pub is_breaking: bool,
}

impl Tags {
    pub fn or(self, outer: Self) -> Self {
        Self {
            kind: self.kind.or(outer.kind),
            scopes: if self.scopes.is_empty() { outer.scopes } else { self.scopes },
            is_breaking: self.is_breaking || outer.is_breaking,
        }
    }

    /// Takes in a word that is a kind or says "breaking". Returns whether it was.
    fn take(&mut self, tag: &str) -> bool {
        let tag = tag.trim_matches(['*', '_', ':', ' ', '!']);
        let is_breaking = is_one_of(
            tag,
            &[
                "breaking",
                "breaking change",
                "breaking changes",
                "breaking-change",
                "bc break",
                "backwards incompatible",
                "backward incompatible",
            ],
        );
        // Of `CHANGE/BUGFIX`, the first counts.
        let mut kinds = tag.split('/').map(|one| vocabulary::kind_of_tag(one.trim()));
        let kind = kinds.next().flatten().filter(|_| kinds.all(|other| other.is_some()));
        self.is_breaking |= is_breaking;
        self.kind = self.kind.or(kind);
        is_breaking || kind.is_some()
    }

    fn take_scopes(&mut self, list: &str) {
        let is_scope = |name: &&str| {
            name.contains(char::is_alphabetic)
                && name.split(' ').count() <= 3
                && !name.contains(['[', '<', '#'])
                && !is_one_of(
                    name,
                    &["note", "notes", "warning", "important", "attention", "caution", "full changelog"],
                )
                && !action::is_required(name)
        };
        self.scopes.extend(list.split(',').map(|name| name.trim_matches([' ', '`'])).filter(is_scope).map(Name::from));
    }
}

const LONGEST_TAG: usize = 48;

/// Reads the tags at the start of a note's Markdown.
pub fn read(source: &str) -> Tags {
    let source = unquoted(source);
    let mut tags = Tags {
        kind: vocabulary::kind_of_emoji(source),
        is_breaking: source.starts_with(['💥', '❗']) || source.starts_with(":boom:"),
        scopes: Vec::new(),
    };
    let mut rest = vocabulary::without_shortcode(source);
    for _ in 0..4 {
        rest = rest.trim_start_matches(|c: char| c == ' ' || (!c.is_ascii() && !c.is_alphanumeric() && c != '【'));
        let head = first_bytes(rest, 2 * LONGEST_TAG);
        let Some(taken) = one_tag(head, &mut tags) else { break };
        rest = &rest[taken..];
    }
    tags
}

/// From the first word of a quote, or of one of GitHub's alerts.
pub fn unquoted(source: &str) -> &str {
    let Some(quoted) = source.strip_prefix('>').map(str::trim_start) else { return source };
    let alert = quoted.strip_prefix("[!").and_then(|marker| marker.split_once(']'));
    alert.map_or(quoted, |(_, text)| text.trim_start_matches(['>', ' ', '\n']))
}

/// Returns the tag's length.
fn one_tag(text: &str, tags: &mut Tags) -> Option<usize> {
    let between = |open: &str, close: &str| {
        let (inner, after) = text.strip_prefix(open)?.split_once(close)?;
        (inner.len() <= LONGEST_TAG).then_some((inner, after))
    };
    let after = if let Some((scope, after)) = between("*(", ")*").or_else(|| between("_(", ")_")) {
        tags.take_scopes(scope);
        after
    } else if let Some((inner, after)) = between("**", "**").or_else(|| between("__", "__")) {
        let has_colon = inner.ends_with(':') || after.starts_with(':');
        let is_scoped =
            has_colon || (inner.starts_with('(') && inner.ends_with(')') && !inner.contains(char::is_uppercase));
        let inner = inner.trim_matches([':', '[', ']', '(', ')']);
        // In `**docs:** …` under a kind's heading the word is a scope, so lower case makes it both.
        let is_tag = tags.take(inner);
        if is_scoped
            && (!is_tag
                || (inner.starts_with(char::is_lowercase)
                    && !tags.is_breaking
                    && !is_one_of(inner, &["fix", "feat", "fixed", "added"])))
        {
            tags.take_scopes(inner);
        }
        after.trim_start_matches(':')
    } else if let Some((inner, after)) = between("[", "]")
        .or_else(|| between("\\[", "\\]"))
        .or_else(|| between("【", "】"))
        .or_else(|| between("(", ")"))
    {
        (!after.starts_with('(') && tags.take(inner)).then_some(after)?
    } else if let Some((inner, after)) = between("`", "`") {
        // `Fix` and `fix(core)` are tags, but `add` and `remove()` are code.
        let is_tag = (inner.starts_with(char::is_uppercase) || inner.contains('(')) && !inner.ends_with("()");
        is_tag.then(|| conventional(inner, tags))?.map(|()| after)?
    } else {
        let (inner, after) = split_at_colon(text).filter(|(inner, _)| inner.len() <= LONGEST_TAG)?;
        conventional(inner, tags).map(|()| after)?
    };
    Some(text.len() - after.len())
}

fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    if text.is_ascii() { split_at_byte(text, b':') } else { text.split_once([':', '：']) }
}

/// `feat`, `feat(scope)` or `feat(scope)!`.
fn conventional(tag: &str, tags: &mut Tags) -> Option<()> {
    let plain = tag.trim_end_matches('!');
    let (kind, scope) = plain.strip_suffix(')').and_then(|plain| plain.split_once('(')).unwrap_or((plain, ""));
    tags.take(kind).then(|| {
        tags.is_breaking |= plain.len() < tag.len();
        tags.take_scopes(scope);
    })
}

/// Reads the bullet that notes are nested under.
pub fn read_label(label: &str) -> Tags {
    let own = Tags {
        kind: vocabulary::kind_of_heading(label),
        is_breaking: is_bare_label(label) && vocabulary::topic_of_heading(label) == Some(Topic::Action),
        scopes: Vec::new(),
    };
    if is_bare_label(label) {
        own.or(read(label))
    } else {
        Tags { is_breaking: action::is_required(label), ..Tags::default() }
    }
}

/// Whether a bullet only sorts the bullets under it: `Bug fixes:` or `**parser:**`.
pub fn is_bare_label(text: &str) -> bool {
    let is_scope = text.strip_prefix("**").is_some_and(|rest| {
        rest.strip_suffix(":**").or(rest.strip_suffix("**:")).is_some_and(|name| !name.contains(['*', ' ']))
    });
    let is_category = |word: &str| {
        vocabulary::kind_of_tag(word).is_some() || is_one_of(word, &["breaking", "changes", "and", "minor", "major"])
    };
    is_scope || (text.len() <= LONGEST_TAG && words(text).next().is_some() && words(text).all(is_category))
}
