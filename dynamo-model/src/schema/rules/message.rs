//! The text of a broken rule, joined without allocating.

const CAPACITY: usize = 2048;

/// What a rule gives. Rules do not panic themselves, so that one can ask whether another is broken.
pub(super) type Verdict = Result<(), Message>;

pub(super) struct Message {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Message {
    /// `text`, with each `{}` replaced by the next of `values`. Other braces are ordinary characters.
    pub(super) const fn new(text: &str, mut values: &[&str]) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], length: 0 };
        let mut text = text.as_bytes();
        while let [byte, rest @ ..] = text {
            if let ([b'{', b'}', rest @ ..], [value, others @ ..]) = (text, values) {
                message.push(value.as_bytes());
                (text, values) = (rest, others);
            } else {
                message.push(&[*byte]);
                text = rest;
            }
        }
        message
    }

    pub(super) const fn number(value: usize) -> Self {
        let mut message = if value < 10 { Self::new("", &[]) } else { Self::number(value / 10) };
        message.push(&[b'0' + (value % 10) as u8]);
        message
    }

    pub(super) const fn character(ascii: u8) -> Self {
        Self { bytes: [ascii; CAPACITY], length: 1 }
    }

    /// Adds `name` to a list of names.
    pub(super) const fn list(&mut self, name: &str) {
        self.push(if self.length == 0 { b"`" } else { b", `" });
        self.push(name.as_bytes());
        self.push(b"`");
    }

    /// The text of a list.
    pub(super) const fn or_none(&self) -> &str {
        if self.length == 0 { "none" } else { self.as_str() }
    }

    const fn push(&mut self, text: &[u8]) {
        each!(byte in text => {
            if self.length < CAPACITY {
                self.bytes[self.length] = *byte;
                self.length += 1;
            }
        });
    }

    pub(super) const fn as_str(&self) -> &str {
        let mut length = self.length;
        loop {
            match str::from_utf8(self.bytes.split_at(length).0) {
                Ok(text) => return text,
                // A full buffer can end inside a character.
                Err(error) => length = error.valid_up_to(),
            }
        }
    }

    /// Fails the build. With `track_caller` the compiler points at the user's item and shows no frames of ours.
    #[track_caller]
    pub(super) const fn raise(&self) -> ! {
        panic!("{}", self.as_str())
    }
}
