//! Sorts answers into kinds, such as "No", "-1" or "a number of about ten bits".

use std::collections::BTreeSet;

/// Only the start of an answer decides its kind.
const MOST_WORDS: usize = 200;
/// A longer word is the result of some work, and not a fixed reply such as `IMPOSSIBLE`.
const LONGEST_REPLY: usize = 12;

#[derive(Clone)]
pub(super) struct AnswerSummary {
    /// The hash of the whole answer.
    pub hash: blake3::Hash,
    pub kind: String,
}

impl AnswerSummary {
    pub fn new(answer: &[u8]) -> Self {
        let words: Vec<_> = answer
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .take(MOST_WORDS)
            .map(String::from_utf8_lossy)
            .collect();
        let kind = match &words[..] {
            [word] => kind_of_only_word(word),
            _ => {
                let kinds: BTreeSet<_> = words.iter().map(|word| kind_of_word(word)).collect();
                let different: BTreeSet<_> = words.iter().collect();
                let variety = different.len().checked_ilog(4).unwrap_or(0);
                let kinds: Vec<_> = kinds.into_iter().take(4).collect();
                format!("{} x{variety}", kinds.join(" "))
            }
        };
        Self {
            hash: blake3::hash(answer.trim_ascii()),
            kind,
        }
    }
}

fn whole_part(word: &str) -> Option<i128> {
    word.split('.').next()?.parse().ok()
}

fn kind_of_only_word(word: &str) -> String {
    match whole_part(word) {
        Some(number @ -1..=3) => number.to_string(),
        Some(number) => {
            let bits = number.unsigned_abs().ilog2();
            let scale = if bits < 8 { bits } else { bits / 8 * 8 };
            format!("{} of {scale} bits", kind_of_word(word))
        }
        None => kind_of_word(word).to_owned(),
    }
}

fn kind_of_word(word: &str) -> &str {
    match whole_part(word) {
        Some(-1) => "-1",
        Some(0) => "0",
        Some(..0) => "negative",
        Some(_) => "positive",
        None if word.len() <= LONGEST_REPLY => word,
        None => "text",
    }
}

#[cfg(test)]
mod tests {
    use super::AnswerSummary;

    fn kind(answer: &str) -> String {
        AnswerSummary::new(answer.as_bytes()).kind
    }

    #[test]
    fn special_answers_have_kinds_of_their_own() {
        let kinds = [
            "Yes\n",
            "No\n",
            "-1\n",
            "0\n",
            "1\n",
            "9\n",
            "-9\n",
            "Yes\n1 2\n",
            "",
        ]
        .map(kind);
        for (index, kind) in kinds.iter().enumerate() {
            assert!(!kinds[..index].contains(kind), "{kind}");
        }
        assert_eq!(kind("70000\n"), kind("90000.5\n"));
        assert_eq!(kind("Yes\n1 2\n"), kind("Yes\n7 5\n"));
    }
}
