//! What the interactor and a solution said to each other.
//!
//! Its text is that of Kattis's `.interaction` files: `<` starts a line of the judge, `>` starts a
//! line of the solution, and `---` ends a pass.

use std::collections::VecDeque;

use crate::base::printable;

/// Only the end of a longer dialogue is kept.
const MOST_BYTES: usize = 64 << 10;
const PASS_END: &str = "---";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    Judge,
    Solution,
    /// This marks the end of a pass.
    Nobody,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Dialogue {
    /// Two turns in a row never have the same speaker.
    turns: VecDeque<(Speaker, VecDeque<u8>)>,
    size: usize,
    /// The start is missing.
    pub is_cut: bool,
}

impl Dialogue {
    /// An error is the line that has no sign.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut dialogue = Self::default();
        for line in text.lines().map(str::trim_end) {
            let (speaker, said) = match line.split_at_checked(1) {
                _ if line.is_empty() => continue,
                _ if line == PASS_END => (Speaker::Nobody, ""),
                Some(("<", said)) => (Speaker::Judge, said),
                Some((">", said)) => (Speaker::Solution, said),
                _ => return Err(line),
            };
            let said = said.strip_prefix(' ').unwrap_or(said);
            dialogue.add(speaker, format!("{said}\n").as_bytes());
        }
        Ok(dialogue)
    }

    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        match self.turns.back_mut() {
            Some((last, said)) if *last == speaker => said.extend(bytes),
            _ => self.turns.push_back((speaker, bytes.to_vec().into())),
        }
        self.size += bytes.len();
        while self.size > MOST_BYTES
            && let Some((_, first)) = self.turns.front_mut()
        {
            let dropped = first.len().min(self.size - MOST_BYTES);
            first.drain(..dropped);
            self.size -= dropped;
            self.is_cut = true;
            if first.is_empty() {
                self.turns.pop_front();
            }
        }
    }

    pub fn add_pass(&mut self, pass: Self) {
        if !self.turns.is_empty() {
            self.add(Speaker::Nobody, b"\n");
        }
        self.is_cut |= pass.is_cut;
        for (speaker, said) in pass.turns {
            self.add(speaker, &Vec::from(said));
        }
    }

    /// Each turn as printable text, without its last line end.
    pub fn turns(&self) -> Vec<(Speaker, String)> {
        let mut turns = Vec::new();
        for (speaker, said) in &self.turns {
            let text = printable::text(&Vec::from(said.clone()));
            let text = text.strip_suffix('\n').unwrap_or(&text);
            turns.push((*speaker, text.to_owned()));
        }
        turns
    }

    pub fn said_by(&self, speaker: Speaker) -> Vec<u8> {
        let own = self.turns.iter().filter(|(who, _)| *who == speaker);
        own.flat_map(|(_, said)| said).copied().collect()
    }

    /// Each line, with its speaker's sign in front.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (speaker, text) in self.turns() {
            let sign = match speaker {
                Speaker::Judge => "<",
                Speaker::Solution => ">",
                Speaker::Nobody => PASS_END,
            };
            lines.extend(text.split('\n').map(|line| format!("{sign}{line}")));
        }
        lines
    }

    /// The last `count` lines, each cut to `width` bytes.
    pub fn end(&self, count: usize, width: usize) -> String {
        let lines = self.lines();
        let first = lines.len().saturating_sub(count);
        let mut shown = Vec::new();
        if first > 0 || self.is_cut {
            shown.push("…".to_owned());
        }
        for line in &lines[first..] {
            shown.push(printable::head(line.as_bytes(), width));
        }
        shown.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_lines_are_written_back_and_a_long_dialogue_keeps_its_end() {
        let mut dialogue = Dialogue::parse("< 10\n\n>5 \n>6\n---\n<\n").unwrap();
        assert_eq!(dialogue.lines(), ["<10", ">5", ">6", "---", "<"]);
        assert_eq!(dialogue.said_by(Speaker::Solution), b"5\n6\n");
        assert_eq!(Dialogue::parse("<1\n五"), Err("五"));
        for number in 0..MOST_BYTES {
            dialogue.add(Speaker::Solution, format!("{number}\n").as_bytes());
        }
        assert_eq!(dialogue.size, MOST_BYTES);
        assert_eq!(dialogue.end(2, 9), "…\n>65534\n>65535");
    }
}
