//! Lists of numbers as text, which hosts compress: five bits to a character, and a sixth for "more".

use smallvec::SmallVec;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

#[derive(Default)]
struct Numbers(SmallVec<[u8; 16]>);

impl Numbers {
    fn push(&mut self, mut number: usize) {
        while number >= 32 {
            self.0.push(DIGITS[32 | (number & 31)]);
            number >>= 5;
        }
        self.0.push(DIGITS[number]);
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.0).expect("the digits are ASCII")
    }
}

/// Ascending documents, each as its distance from the last.
#[derive(Default)]
pub struct Documents {
    numbers: Numbers,
    last: usize,
}

impl Documents {
    pub fn text(&self) -> &str {
        self.numbers.text()
    }

    pub fn push(&mut self, document: usize) {
        if self.numbers.0.is_empty() || document != self.last {
            self.numbers.push(document - self.last);
            self.last = document;
        }
    }
}

/// Where a term stands. An even number is twice the distance to a new document, and a position follows
/// it. An odd number is twice the distance to the next position in the same document, and one.
#[derive(Default)]
pub struct Places {
    numbers: Numbers,
    document: usize,
    position: usize,
}

impl Places {
    pub fn text(&self) -> &str {
        self.numbers.text()
    }

    pub fn push(&mut self, document: usize, position: usize) {
        if self.numbers.0.is_empty() || document != self.document {
            self.numbers.push(2 * (document - self.document));
            self.numbers.push(position);
        } else if position > self.position {
            self.numbers.push(2 * (position - self.position) + 1);
        } else {
            return;
        }
        (self.document, self.position) = (document, position);
    }
}
