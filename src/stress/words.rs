//! Shrinks an input that has no description, as lines of words. Only a validator can say which edits are valid.

type Lines = Vec<Vec<String>>;

/// Counts are looked for among the first few words of a line above.
const COUNT_WORDS: usize = 4;

/// `fails` is given smaller and smaller texts. The last for which it said yes is the result.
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
    let mut shrinker = Shrinker { lines, fails };
    loop {
        let before = shrinker.lines.clone();
        shrinker.drop_chunks(None)?;
        for line in 0..shrinker.lines.len() {
            shrinker.drop_chunks(Some(line))?;
        }
        for line in 0..shrinker.lines.len() {
            (0..shrinker.lines[line].len()).try_for_each(|word| shrinker.lower(line, word))?;
        }
        if shrinker.lines == before {
            return Ok(());
        }
    }
}

struct Shrinker<'a, E> {
    lines: Lines,
    fails: &'a mut dyn FnMut(&[u8]) -> Result<bool, E>,
}

impl<E> Shrinker<'_, E> {
    fn adopt(&mut self, lines: Lines) -> Result<bool, E> {
        let text: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
        Ok((self.fails)(text.as_bytes())?
            .then(|| self.lines = lines)
            .is_some())
    }

    /// Drops runs of lines, or of the words of one `line`.
    fn drop_chunks(&mut self, line: Option<usize>) -> Result<(), E> {
        let length = |lines: &Lines| line.map_or(lines.len(), |line| lines[line].len());
        let mut chunk = length(&self.lines) / 2;
        while chunk > 0 {
            let mut end = length(&self.lines);
            while end >= chunk && length(&self.lines) > chunk {
                let mut shorter = self.lines.clone();
                match line {
                    Some(line) => drop(shorter[line].drain(end - chunk..end)),
                    None => drop(shorter.drain(end - chunk..end)),
                }
                self.adopt_recounted(shorter, line.unwrap_or(end - chunk), chunk)?;
                end -= chunk;
            }
            chunk /= 2;
        }
        Ok(())
    }

    /// Tries `shorter` with each number that may count what was dropped at `line` lowered to match, then as it is.
    fn adopt_recounted(&mut self, shorter: Lines, line: usize, dropped: usize) -> Result<bool, E> {
        let mut above = vec![0, line.saturating_sub(1)];
        above.dedup();
        for line in above {
            for (word, text) in shorter[line].iter().enumerate().take(COUNT_WORDS) {
                if let Some(count) = text
                    .parse::<usize>()
                    .ok()
                    .and_then(|count| count.checked_sub(dropped))
                {
                    let mut recounted = shorter.clone();
                    recounted[line][word] = count.to_string();
                    if self.adopt(recounted)? {
                        return Ok(true);
                    }
                }
            }
        }
        self.adopt(shorter)
    }

    fn lower(&mut self, line: usize, word: usize) -> Result<(), E> {
        let Ok(value) = self.lines[line][word].parse::<i64>() else {
            return Ok(());
        };
        let (mut low, mut high) = (0, value.unsigned_abs());
        while low < high {
            let guess = if low < 2 { low } else { low.midpoint(high) };
            let mut lowered = self.lines.clone();
            lowered[line][word] = (i128::from(guess) * i128::from(value.signum())).to_string();
            (low, high) = if self.adopt(lowered)? {
                (low, guess)
            } else {
                (guess + 1, high)
            };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_follow_what_is_dropped() {
        let mut last = String::new();
        let mut fails = |input: &[u8]| {
            let text = str::from_utf8(input).unwrap();
            let lines: Vec<Vec<i64>> = text
                .lines()
                .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect())
                .collect();
            let valid = lines.len() == 2 && lines[0] == [lines[1].len() as i64];
            Ok::<_, ()>(
                (valid && lines[1].iter().any(|value| *value < -40))
                    .then(|| last = text.to_owned())
                    .is_some(),
            )
        };
        super::shrink(b"7\n5 8 -3 -900 12 0 4\n", &mut fails).unwrap();
        assert_eq!(last, "1\n-41\n");
    }
}
