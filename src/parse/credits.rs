//! Reads single credits: a PR, a commit, an author or a list of SIGs. `trailer` says where they stand.

use smallvec::{Array, SmallVec};

use super::{Context, autolink};
use crate::model::{Commit, Credits, Few, Name, PullRequest, Quoted};
use crate::text::{after_web_scheme, is_one_of, split_at_byte, strip_prefix_ignore_case};

/// Words that may stand between credits.
const CONNECTIVES: &[&str] = &[
    "and",
    "both",
    "by",
    "in",
    "via",
    "pr",
    "prs",
    "mr",
    "pull",
    "request",
    "thanks",
    "thank",
    "you",
    "to",
    "contributed",
    "commit",
];

/// A PR that the text links to, as in `[Add X](…/pull/12)`.
pub fn linked_pr(url: &str) -> Option<PullRequest> {
    let (number, is_merge_request) = number_in_url(url).filter(|_| !url.contains("/issues/"))?;
    Some(PullRequest { number, disputed: None, url: Some(url.into()), is_merge_request })
}

/// Only the nearest are compared, so that an absurdly long list stays linear.
pub fn extend_with_new<A: Array>(
    to: &mut SmallVec<A>,
    more: impl IntoIterator<Item = A::Item>,
    same: impl Fn(&A::Item, &A::Item) -> bool,
) {
    for one in more {
        if !to.iter().rev().take(64).any(|kept| same(kept, &one)) {
            to.push(one);
        }
    }
}

pub fn join(mut first: Credits, second: Credits) -> Credits {
    fn add<A: Array>(to: &mut SmallVec<A>, more: SmallVec<A>, same: impl Fn(&A::Item, &A::Item) -> bool) {
        if to.is_empty() {
            return *to = more;
        }
        extend_with_new(to, more, same);
    }
    add(&mut first.prs, second.prs, |a, b| a.number == b.number);
    add(&mut first.commits, second.commits, |a, b| a.hash == b.hash);
    add(&mut first.authors, second.authors, |a, b| a.eq_ignore_ascii_case(b));
    add(&mut first.sigs, second.sigs, |a, b| a == b);
    first
}

pub fn sig_names(list: &str) -> Few<Name> {
    let mut names = Few::new();
    for part in list.split(',') {
        let mut name = Name::default();
        for word in part.split(' ').map(|word| word.trim_end_matches('.')).chain(["and"]) {
            match word {
                "and" => {
                    names.extend(Some(std::mem::take(&mut name)).filter(|name| name.contains(char::is_alphanumeric)))
                }
                // Whatever stands before a repeated "SIG" is a slip.
                "SIG" => name.clear(),
                "" => {}
                _ if name.is_empty() => name.push_str(word),
                _ => name.extend([" ", word]),
            }
        }
    }
    names
}

/// The number at the end of a PR's or issue's address, and whether it is a merge request's.
pub fn number_in_url(url: &str) -> Option<(u64, bool)> {
    let path = url.strip_prefix("http")?;
    let path = path[..memchr::memchr2(b'#', b'?', path.as_bytes()).unwrap_or(path.len())].trim_end_matches('/');
    let path = ["/files", "/commits"].iter().find_map(|tab| path.strip_suffix(tab)).unwrap_or(path);
    let mut slashes = memchr::memrchr_iter(b'/', path.as_bytes());
    let (last, before) = (slashes.next()?, slashes.next()?);
    let (section, number) = (&path[before + 1..last], &path[last + 1..]);
    ["pull", "pulls", "issues", "merge_requests", "pull-requests"].contains(&section).then_some(())?;
    Some((number.parse().ok()?, section == "merge_requests"))
}

/// Reads credits forwards.
pub struct Cursor<'a> {
    pub rest: &'a str,
    pub credits: Credits,
    /// A PR stands just before the text, so that a link to a profile is an author even without its `@`.
    pub follows_pr: bool,
    context: Option<&'a Context<'a>>,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str, context: Option<&'a Context<'a>>) -> Self {
        Self { rest, credits: Credits::default(), follows_pr: false, context }
    }

    pub fn has_reference(&self) -> bool {
        !self.credits.prs.is_empty() || !self.credits.commits.is_empty()
    }

    /// Reads credits and what joins them for as long as there are any.
    pub fn credits_run(&mut self) {
        for _ in 0..256 {
            self.rest = self.rest.trim_start_matches([' ', ',', ';', '&', '，', '、']);
            if self.rest.is_empty() {
                return;
            }
            if self.credit() {
                continue;
            }
            let (word, after) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphabetic).count());
            self.rest = match self.rest.strip_prefix('!') {
                Some(after) => after,
                None if is_one_of(word, CONNECTIVES) => after,
                None => return,
            };
        }
    }

    /// The label, address and following text of a link, or of a bare word.
    fn token(&self) -> Option<(&'a str, Option<&'a str>, &'a str)> {
        let Some(inner) = self.rest.strip_prefix('[') else {
            let end = self.rest.find([' ', ',', ';', ')', '，', '、']).unwrap_or(self.rest.len());
            let word = self.rest[..end].trim_end_matches(['!', ':', '.']);
            let bare = word.trim_matches(['<', '>']);
            return Some((bare, bare.starts_with("http").then_some(bare), &self.rest[word.len()..]));
        };
        let close = inner.bytes().position(|b| b == b']')?;
        let close = if inner[..close].ends_with("[bot") { close + inner[close + 1..].find(']')? + 1 } else { close };
        let (label, after) = (&inner[..close], &inner[close + 1..]);
        if let Some(address) = after.strip_prefix('(') {
            let (url, after) = split_at_byte(address, b')')?;
            let url = url.trim_ascii_start();
            return Some((label, Some(split_at_byte(url, b' ').map_or(url, |(url, _title)| url)), after));
        }
        let (reference, after) = after.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", after));
        let reference = if reference.is_empty() { label } else { reference };
        Some((label, self.context.and_then(|context| context.definition(reference)), after))
    }

    pub fn credit(&mut self) -> bool {
        let Some((label, url, after)) = self.token() else { return false };
        let label = label.trim_matches([' ', '*', '\\']);
        let url = url.filter(|url| after_web_scheme(url).is_some());
        let code = label.trim_matches('`');
        let number = match url {
            // Without an author, `acme/wick#12` is a reference to another repository, and stays in the text.
            Some(url) if !code.starts_with('#') && after.starts_with(", [@") && url.contains("/pull/") => {
                code.find('#').map_or(code, |at| &code[at..])
            }
            Some(_) => code,
            None => label,
        };
        let keep = |text: &str| self.context.map_or_else(|| text.into(), |context| context.file.share(text));
        let credits = &mut self.credits;
        if let Some(pr) = pull_request(number, url, keep) {
            if credits.prs.iter().all(|known| known.number != pr.number) {
                credits.prs.push(pr);
            }
        } else if let Some(handle) = author(label, url, self.follows_pr || !credits.prs.is_empty()) {
            if !credits.authors.iter().any(|known| known.eq_ignore_ascii_case(handle)) {
                credits.authors.push(handle.into());
            }
        } else if autolink::is_commit_hash(code)
            || (code.len() >= 6
                && code.bytes().all(|b| b.is_ascii_hexdigit())
                && url.is_some_and(|url| url.contains("/commit")))
        {
            credits.commits.push(Commit { hash: keep(code), url: url.map(keep) });
        } else if let Some(list) = label.strip_prefix("SIG ").filter(|_| url.is_none()) {
            credits.sigs.extend(sig_names(list));
        } else {
            return false;
        }
        self.rest = after;
        true
    }
}

fn pull_request(label: &str, url: Option<&str>, keep: impl Fn(&str) -> Quoted) -> Option<PullRequest> {
    let digits = |text: &str| text.bytes().all(|b| b.is_ascii_digit()).then(|| text.parse::<u64>().ok())?;
    let linked = url.filter(|_| !label.starts_with('@')).and_then(number_in_url);
    let short = strip_prefix_ignore_case(label, "PR").map_or(label, |rest| rest.trim_start_matches([' ', '-']));
    let written = short
        .strip_prefix(['#', '!'])
        .or(strip_prefix_ignore_case(short, "GH-"))
        .or(linked.map(|_| short))
        .and_then(digits);
    let number = match (written, linked) {
        (_, Some((number, _))) if written.is_some() || url == Some(label) => number,
        (written, _) => written?,
    };
    let is_merge_request = linked.map_or(short.starts_with('!'), |(_, is_merge_request)| is_merge_request);
    Some(PullRequest {
        number,
        disputed: written.filter(|&written| written != number),
        url: url.map(keep),
        is_merge_request,
    })
}

/// The link's handle counts over the label's, which is typed by hand.
fn author<'a>(label: &'a str, url: Option<&'a str>, follows_pr: bool) -> Option<&'a str> {
    let profile =
        url.and_then(|url| split_at_byte(after_web_scheme(url)?, b'/')).filter(|(host, _)| host.starts_with("git"));
    let linked = profile.map(|(_, path)| path.trim_end_matches('/')).filter(|path| autolink::is_handle(path));
    match label.strip_prefix('@') {
        Some(handle) => linked.or_else(|| {
            // A team has a slash, as a package does, but only a team is linked.
            let is_team = url.is_some() && follows_pr && handle.split('/').all(autolink::is_handle);
            (autolink::is_handle(handle) || is_team).then_some(handle)
        }),
        None => linked.filter(|handle| follows_pr && handle.eq_ignore_ascii_case(label)),
    }
}
