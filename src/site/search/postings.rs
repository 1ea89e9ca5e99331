//! Lists of numbers as text, which hosts compress: five bits to a character, and a sixth for "more".

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

pub fn push_number(out: &mut String, mut number: usize) {
    while number >= 32 {
        out.push(char::from(DIGITS[32 | (number & 31)]));
        number >>= 5;
    }
    out.push(char::from(DIGITS[number]));
}

/// Ascending documents, each as its distance from the last.
#[derive(Default)]
pub struct Documents {
    pub text: String,
    last: usize,
}

impl Documents {
    pub fn push(&mut self, document: usize) {
        if self.text.is_empty() || document != self.last {
            push_number(&mut self.text, document - self.last);
            self.last = document;
        }
    }
}

/// Where a term stands. An even number is twice the distance to a new document, and a position follows
/// it. An odd number is twice the distance to the next position in the same document, and one.
#[derive(Default)]
pub struct Places {
    pub text: String,
    document: usize,
    position: usize,
}

impl Places {
    pub fn push(&mut self, document: usize, position: usize) {
        if self.text.is_empty() || document != self.document {
            push_number(&mut self.text, 2 * (document - self.document));
            push_number(&mut self.text, position);
        } else if position > self.position {
            push_number(&mut self.text, 2 * (position - self.position) + 1);
        } else {
            return;
        }
        (self.document, self.position) = (document, position);
    }
}
