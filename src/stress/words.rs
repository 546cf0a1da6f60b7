//! Shrinks an input that has no description, as lines of words.
//!
//! Only a validator can say which edits are valid.

type Lines = Vec<Vec<String>>;

/// A count is looked for among this many words at the start of an earlier line.
const COUNT_WORDS: usize = 4;

/// Calls `fails` with ever smaller texts. The last one for which it returns true is the result.
pub(super) fn shrink<E>(
    input: &[u8],
    fails: &mut dyn FnMut(&[u8]) -> Result<bool, E>,
) -> Result<(), E> {
    let Ok(text) = str::from_utf8(input) else {
        return Ok(());
    };
    let lines = text
        .lines()
        .map(|line| line.split(' ').map(String::from).collect())
        .collect();
    let mut shrinker = WordShrinker { lines, fails };
    loop {
        let before = shrinker.lines.clone();
        shrinker.drop_chunks(None)?;
        for line in 0..shrinker.lines.len() {
            shrinker.drop_chunks(Some(line))?;
        }
        for line in 0..shrinker.lines.len() {
            for word in 0..shrinker.lines[line].len() {
                shrinker.lower(line, word)?;
            }
        }
        if shrinker.lines == before {
            return Ok(());
        }
    }
}

struct WordShrinker<'a, E> {
    lines: Lines,
    fails: &'a mut dyn FnMut(&[u8]) -> Result<bool, E>,
}

impl<E> WordShrinker<'_, E> {
    fn keep_if_failing(&mut self, lines: Lines) -> Result<bool, E> {
        let text: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
        let fails = (self.fails)(text.as_bytes())?;
        if fails {
            self.lines = lines;
        }
        Ok(fails)
    }

    /// Counts the lines, or the words of one `line`.
    fn length(&self, line: Option<usize>) -> usize {
        line.map_or(self.lines.len(), |line| self.lines[line].len())
    }

    /// Drops consecutive lines, or consecutive words of one `line`.
    fn drop_chunks(&mut self, line: Option<usize>) -> Result<(), E> {
        let mut chunk = self.length(line) / 2;
        while chunk > 0 {
            let mut end = self.length(line);
            while end >= chunk && self.length(line) > chunk {
                let mut shorter = self.lines.clone();
                match line {
                    Some(line) => drop(shorter[line].drain(end - chunk..end)),
                    None => drop(shorter.drain(end - chunk..end)),
                }
                self.try_with_lower_counts(shorter, line.unwrap_or(end - chunk), chunk)?;
                end -= chunk;
            }
            chunk /= 2;
        }
        Ok(())
    }

    /// An earlier number may count the items that were dropped at `line`. This tries `shorter` with
    /// each such number lowered, and then as it is.
    fn try_with_lower_counts(
        &mut self,
        shorter: Lines,
        line: usize,
        dropped: usize,
    ) -> Result<bool, E> {
        let mut above = vec![0, line.saturating_sub(1)];
        above.dedup();
        for line in above {
            for (word, text) in shorter[line].iter().enumerate().take(COUNT_WORDS) {
                if let Ok(count) = text.parse::<usize>()
                    && let Some(count) = count.checked_sub(dropped)
                {
                    let mut recounted = shorter.clone();
                    recounted[line][word] = count.to_string();
                    if self.keep_if_failing(recounted)? {
                        return Ok(true);
                    }
                }
            }
        }
        self.keep_if_failing(shorter)
    }

    fn lower(&mut self, line: usize, word: usize) -> Result<(), E> {
        let Ok(value) = self.lines[line][word].parse::<i64>() else {
            return Ok(());
        };
        let mut low = 0;
        let mut high = value.unsigned_abs();
        while low < high {
            let guess = if low < 2 { low } else { low.midpoint(high) };
            let mut lowered = self.lines.clone();
            lowered[line][word] = (i128::from(guess) * i128::from(value.signum())).to_string();
            if self.keep_if_failing(lowered)? {
                high = guess;
            } else {
                low = guess + 1;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    /// The input is a count and that many numbers, and it fails if one is below -40.
    fn fails(text: &str) -> bool {
        let lines: Vec<Vec<i64>> = text
            .lines()
            .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect())
            .collect();
        let valid = lines.len() == 2 && lines[0] == [lines[1].len() as i64];
        valid && lines[1].iter().any(|value| *value < -40)
    }

    #[test]
    fn counts_follow_what_is_dropped() {
        let mut last = String::new();
        let outcome: Result<(), ()> = super::shrink(b"7\n5 8 -3 -900 12 0 4\n", &mut |input| {
            let text = str::from_utf8(input).unwrap();
            if fails(text) {
                last = text.to_owned();
            }
            Ok(fails(text))
        });
        outcome.unwrap();
        assert_eq!(last, "1\n-41\n");
    }
}
