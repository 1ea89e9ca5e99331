//! Safe HTML with slots for the links that only the whole site can resolve.

/// Source text holds no control characters, so it cannot forge these.
const SLOT_EDGE: char = '\u{2}';
const SLOT_MIDDLE: char = '\u{3}';

/// What a slot points at. Its target is plain text; its label is HTML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A link that is relative, or may lead to another release of the same changelog.
    Link,
    Image,
    /// An image that may not become a link, as it already is in one.
    LinkedImage,
    Issue,
    MergeRequest,
    User,
    Commit,
    Cve,
    Release,
}

impl Slot {
    const ALL: [Self; 9] = [
        Self::Link,
        Self::Image,
        Self::LinkedImage,
        Self::Issue,
        Self::MergeRequest,
        Self::User,
        Self::Commit,
        Self::Cve,
        Self::Release,
    ];

    pub const END: &str = "\u{2}";

    /// Writes the start of a slot and returns its end. The label between them may hold no slot.
    pub fn open(self, out: &mut String, target: &str) -> &'static str {
        out.extend([SLOT_EDGE, char::from(b'a' + self as u8)]);
        out.push_str(target);
        out.push(SLOT_MIDDLE);
        Self::END
    }
}

pub enum Piece<'a> {
    Markup(&'a str),
    Slot { slot: Slot, target: &'a str, label: &'a str },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(Box<str>);

impl Html {
    /// `markup` must be safe already.
    pub fn new(markup: &str) -> Self {
        Self(markup.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn prefetch(&self) {
        crate::prefetch::prefetch(&*self.0);
    }

    /// The markup, if it has no slots to fill.
    pub fn without_slots(&self) -> Option<&str> {
        memchr::memchr(SLOT_EDGE as u8, self.0.as_bytes()).is_none().then_some(&self.0)
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.0.split(SLOT_EDGE).enumerate().map(|(index, piece)| {
            match (index % 2 == 1).then(|| piece.split_once(SLOT_MIDDLE)).flatten() {
                Some((head, label)) => {
                    let slot = Slot::ALL[usize::from(head.as_bytes()[0] - b'a')];
                    Piece::Slot { slot, target: &head[1..], label }
                }
                None => Piece::Markup(piece),
            }
        })
    }
}
