//! Reads one heading as a possible start of a release. `boundaries` has the last word.

use std::ops::Range;

use super::date::{self, Reading};
use crate::model::Version;
use crate::text::{is_one_of, slug, strip_prefix_ignore_case, words};

pub struct ReleaseHeading {
    pub version: Version,
    /// The words before the version that are not stock words: perhaps the project's name.
    pub name: Option<String>,
    /// Nothing at all stands before the version.
    pub is_bare: bool,
    /// Name and version are one word, as in the git tags `cli@1.0.0` and `cli/v1.0.0`.
    pub is_tag: bool,
    /// A sentence seems to go on after the version, as in "3.10 support".
    pub runs_on: bool,
    /// A date with no version, which names the release in a file that has no versions.
    pub is_date_only: bool,
    /// The reading, and the text that it was read from.
    pub date: Option<(Reading, String)>,
    pub remark: Option<String>,
    pub link: Option<String>,
    pub yanked: bool,
    pub upcoming: bool,
}

#[rustfmt::skip]
const STOCK_WORDS: &[&str] = &[
    "version", "ver", "v", "release", "releases", "released", "notes", "note", "for", "changelog", "change", "changes", "log",
    "in", "of", "what", "s", "is", "new", "news", "tag", "patch", "hotfix", "minor", "major", "noteworthy", "overview", "date",
    "published", "the", "on", "versión", "versão", "versione", "versie", "wersja", "Версия", "версия", "版本", "发布", "バージョン", "버전",
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "mon", "tue", "wed", "thu", "fri", "sat", "sun",
];
/// A heading with one of these before its version speaks about a release without starting it.
#[rustfmt::skip]
const REFERRING_WORDS: &[&str] = &[
    "since", "to", "from", "before", "after", "with", "until", "than", "and", "or", "via", "using", "included", "upgrade",
    "upgrading", "migrating", "migration", "install", "installing", "download", "downloads", "deprecated", "removed", "added",
    "support", "requires", "drop", "see", "known", "issues", "contributors", "introduction", "highlights", "breaking", "bump", "update",
];
#[rustfmt::skip]
const UNRELEASED: &[&str] = &[
    "unreleased", "un-released", "not-released", "not-yet-released", "not-released-yet", "upcoming", "next", "vnext", "head",
    "master", "main", "trunk", "development", "dev", "develop", "in-progress", "pending", "unpublished", "tbd", "tba", "tbc", "wip",
    "unveröffentlicht", "non-publié", "sin-publicar", "no-publicado", "não-lançado", "未发布", "未發布", "未リリース", "не-выпущено",
    "latest-changes", "niet-uitgebracht", "non-rilasciato", "não-publicado", "nieopublikowane", "неизданное", "미출시", "待发布",
];
/// Besides stock words, these may lead up to a date on the line under a heading.
#[rustfmt::skip]
const DATING_WORDS: &[&str] = &[
    "this", "was", "at", "datum", "veröffentlicht", "am", "de", "sortie", "publié", "le", "fecha", "publicado", "el", "data", "em",
    "Дата", "дата", "выпуска", "релиза", "日期", "发布日期", "发布时间", "更新时间", "发布于", "發布日期", "リリース日", "公開日", "출시일",
];
const YANKED: &[&str] = &["yanked", "withdrawn", "retracted"];

pub fn is_stock(text: &str) -> bool {
    words(text).all(|word| is_one_of(word, STOCK_WORDS))
}

/// Whether `text` says no more than "Released on".
pub fn introduces_date(text: &str) -> bool {
    words(text).all(|word| is_one_of(word, STOCK_WORDS) || is_one_of(word, DATING_WORDS))
}

fn own_words(text: &str) -> Vec<&str> {
    words(text).filter(|word| !is_one_of(word, STOCK_WORDS)).collect()
}

/// Whether `text` is "Unreleased" in one of its spellings, or several, as in `master / unreleased`.
fn says_unreleased(text: &str) -> bool {
    let phrase = slug(text);
    let own: Vec<String> = own_words(text).iter().map(|word| word.to_lowercase()).collect();
    // "Main changes" is an ordinary section.
    let is_section =
        phrase.ends_with("-changes") && ["main", "development", "dev"].iter().any(|word| phrase.starts_with(word));
    UNRELEASED.contains(&phrase.as_str())
        || (!own.is_empty() && !is_section && own.iter().all(|word| UNRELEASED.contains(&word.as_str())))
}

/// The stretches that have a digit, and only such characters as versions have.
pub fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !".+_-".contains(c)).filter_map(move |piece| {
        let start = end;
        end += piece.len();
        let run = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        run.contains(|c: char| c.is_ascii_digit()).then_some(start..start + run.len())
    })
}

/// Every version in `text`, also as the tail of `name-1.2.0`.
pub fn versions_in(text: &str) -> impl Iterator<Item = (Version, Range<usize>)> {
    runs(text).filter_map(|span| {
        let run = &text[span.clone()];
        let starts = [0].into_iter().chain(run.match_indices(['-', '_']).map(|(at, _)| at + 1));
        let with_epoch = text[..span.start]
            .strip_suffix('!')
            .map(|before| before.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['v', 'V']).len());
        let mut starts = with_epoch.into_iter().chain(starts.map(|at| span.start + at));
        starts.find_map(|start| Some((Version::parse(&text[start..span.end])?, start..span.end)))
    })
}

pub fn is_date(version: &Version) -> bool {
    version.numbers().iter().any(|&number| number >= 1000)
        && date::find(version.as_str()).is_some_and(|(reading, span)| {
            span == (0..version.as_str().len()) && !matches!(reading, Reading::Partial | Reading::Impossible)
        })
}

/// Takes in a stage written apart, as in `2.0 beta 1`.
fn with_spaced_stage(text: &str, version: Version, span: Range<usize>) -> (Version, Range<usize>) {
    let joined = || {
        let rest = text[span.end..].strip_prefix(' ')?;
        let (stage, after) = strip_prefix_ignore_case(rest, "release candidate").map_or_else(
            || rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count()),
            |after| ("rc", after),
        );
        is_one_of(stage, &["alpha", "beta", "rc", "preview"]).then_some(())?;
        let digits = after.strip_prefix([' ', '.']).unwrap_or(after);
        let number = &digits[..digits.bytes().take_while(u8::is_ascii_digit).count()];
        let is_count = (1..=2).contains(&number.len());
        let left = if is_count { digits.len() - number.len() } else { after.len() };
        let written = format!("{version}-{stage}{}", if is_count { number } else { "" });
        Some((Version::of_any_length(&written)?, span.start..text.len() - left))
    };
    joined().unwrap_or((version, span))
}

fn without(text: &str, span: Range<usize>) -> String {
    [&text[..span.start], &text[span.end..]].concat()
}

/// Whether the slug before a heading's first version is like "Major changes between Lantern".
fn opens_range(lead: &str) -> bool {
    let around = lead.split_once("changes-between").or_else(|| lead.split_once("changes-from"));
    around.is_some_and(|(before, name)| is_stock(before) && words(name).count() <= 1)
}

/// `text` is the heading without markup.
pub fn read(text: &str, link: Option<String>) -> Option<ReleaseHeading> {
    let mut found: Vec<_> = versions_in(text).take(3).collect();
    let lead = slug(&text[..found.first().map_or(0, |(_, span)| span.start)]);
    let names_both_ends = found.len() > 1 && opens_range(&lead);
    let chosen = found.iter().position(|(version, _)| !is_date(version)).unwrap_or(0) + usize::from(names_both_ends);
    if chosen >= found.len() {
        return unreleased(text, link);
    }
    let (version, span) = found.swap_remove(chosen);
    let start = if names_both_ends { span.start } else { 0 };
    around(&text[start..], version, span.start - start..span.end - start, link)
}

/// Reads what stands around a heading's version.
pub fn around(text: &str, version: Version, span: Range<usize>, link: Option<String>) -> Option<ReleaseHeading> {
    let (version, span) = with_spaced_stage(text, version, span);
    let is_date_only = is_date(&version) && version.bare().as_bytes()[4] == b'-';
    // Generators stamp unreleased work with the day on which they ran.
    if is_date_only && says_unreleased(&without(text, span.clone())) {
        return unreleased(&without(text, span), link);
    }

    let before = &text[..span.start];
    let mut before = strip_prefix_ignore_case(before, "changes with ").unwrap_or(before).to_owned();
    // Inside a name such as `path-to-regexp`, a word refers to nothing.
    if before.split_whitespace().any(|word| is_one_of(word.trim_matches(':'), REFERRING_WORDS)) {
        return None;
    }
    let mut after = text[span.end..].to_owned();
    let take_date = |side: &mut String| {
        let (reading, span) = date::find(side)?;
        let written = side[span.clone()].to_owned();
        *side = without(side, span);
        Some((reading, written))
    };
    let own_date = is_date_only.then(|| take_date(&mut version.to_string())).flatten();
    let date = own_date.or_else(|| take_date(&mut after)).or_else(|| take_date(&mut before));

    let name = own_words(&before);
    let is_step = name.first().is_some_and(|word| word.bytes().all(|b| b.is_ascii_digit()));
    if before.split_whitespace().count() > 8 || name.len() > 5 || is_step {
        return None;
    }
    let is_marked_before = says_unreleased(&before);
    let yanked = words(&after).any(|word| is_one_of(word, YANKED));
    let upcoming = is_marked_before || says_unreleased(&after);
    let says_more = !upcoming && own_words(&after).iter().any(|word| !is_one_of(word, YANKED));
    Some(ReleaseHeading {
        name: (!name.is_empty() && !is_marked_before).then(|| slug(&name.join(" "))),
        is_bare: words(&before).next().is_none(),
        is_tag: before.ends_with(['@', '/']) && !before.contains(' ') && version.number_count() > 2,
        runs_on: says_more && after.trim_start_matches([' ', ']']).starts_with(char::is_alphanumeric),
        remark: says_more.then(|| tidy(&after)),
        is_date_only,
        version,
        date,
        link,
        yanked,
        upcoming,
    })
}

fn unreleased(text: &str, link: Option<String>) -> Option<ReleaseHeading> {
    // Templates leave placeholders: `[Unreleased] - ReleaseDate`, `x.y.z (unreleased)`.
    let leads = words(text).next().is_some_and(|word| word.eq_ignore_ascii_case("unreleased"));
    let closes = text
        .to_ascii_lowercase()
        .trim_end_matches([')', ']'])
        .strip_suffix("unreleased")
        .is_some_and(|rest| rest.trim_end().ends_with(['(', '[', '-']));
    let is_plain = says_unreleased(text);
    (is_plain || leads || closes).then(|| ReleaseHeading {
        version: Version::unreleased(),
        name: None,
        // "Development" or "Next" may also be an ordinary section, which its level will show.
        is_bare: text.to_ascii_lowercase().contains("released"),
        is_tag: false,
        runs_on: false,
        is_date_only: false,
        date: None,
        remark: (!is_plain).then(|| text.to_owned()),
        link,
        yanked: false,
        upcoming: false,
    })
}

/// Removes what held the version and date in place.
fn tidy(remark: &str) -> String {
    let remark = remark.replace("()", "").replace("[]", "").replace("(, ", "(").replace(", )", ")");
    let is_filler = |c: char| c.is_whitespace() || "-–—:/|,".contains(c);
    remark.trim_start_matches(|c| is_filler(c) || c == ']' || c == ')').trim_end_matches(is_filler).to_owned()
}

/// The version that a "Changelog since v1.2.0" line names.
pub fn since(text: &str) -> Option<Version> {
    let (version, span) = versions_in(text).next()?;
    let lead = slug(&text[..span.start]);
    let is_since = ["changelog-since", "changes-since", "change-log-since"].contains(&lead.as_str());
    (is_since && words(&text[span.end..]).next().is_none()).then_some(version)
}

/// The older end of a link to `…/compare/v1.0.0...v1.1.0`.
pub fn compared_from(url: &str) -> Option<Version> {
    let (older, _) = url.split_once("/compare/")?.1.split_once("..")?;
    versions_in(older).last().map(|(version, _)| version)
}
