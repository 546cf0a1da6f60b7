//! Builds the text of an input, word by word.

#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// Whether this line has a word.
    begun: bool,
}

impl Writer {
    /// An empty word leaves no trace.
    #[inline]
    pub fn word(&mut self, word: &[u8]) {
        if !word.is_empty() {
            if std::mem::replace(&mut self.begun, true) {
                self.bytes.push(b' ');
            }
            self.bytes.extend_from_slice(word);
        }
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        self.word(itoa::Buffer::new().format(number).as_bytes());
    }

    pub fn numbers(&mut self, numbers: &[i64]) {
        numbers.iter().for_each(|&number| self.number(number));
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.begun = false;
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
