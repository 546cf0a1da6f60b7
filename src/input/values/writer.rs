//! Builds the text of an input, word by word.

#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,

    line_has_word: bool,
}

impl Writer {
    /// An empty word writes nothing, not even a space.
    #[inline]
    pub fn word(&mut self, word: &[u8]) {
        if word.is_empty() {
            return;
        }
        if self.line_has_word {
            self.bytes.push(b' ');
        }
        self.line_has_word = true;
        self.bytes.extend_from_slice(word);
    }

    /// The next word follows with no space before it.
    pub fn join(&mut self) {
        self.line_has_word = false;
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        self.word(itoa::Buffer::new().format(number).as_bytes());
    }

    pub fn numbers(&mut self, numbers: &[i64]) {
        for &number in numbers {
            self.number(number);
        }
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.line_has_word = false;
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
