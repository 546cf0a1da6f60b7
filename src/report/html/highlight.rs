//! Marks comments, strings, numbers and keywords in one pass. A wrong guess costs only a colour.

/// A run of text within one line. `class` is empty for plain text.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub class: &'static str,
    pub text: String,
}

struct Syntax {
    line_comment: &'static str,
    block_comments: &'static [(&'static str, &'static str)],
    /// Quotes whose strings run over lines.
    long_quotes: &'static [&'static str],
    /// `'` opens a string of any length, and not just one character.
    apostrophe_strings: bool,
    keywords: &'static str,
}

const BRACES: Syntax = Syntax {
    line_comment: "//",
    block_comments: &[("/*", "*/")],
    long_quotes: &[],
    apostrophe_strings: false,
    keywords: "#define #else #endif #if #ifdef #ifndef #include #pragma auto bool boolean break case catch char class \
        const constexpr continue default delete do double else enum extends extern false final float for goto if \
        implements import inline int interface long namespace new null nullptr operator package private protected \
        public return short signed sizeof static struct switch template this throw throws true try typedef typename \
        union unsigned using virtual void while",
};

fn syntax(language: &str) -> Syntax {
    match language {
        _ if language.starts_with("py") => Syntax {
            line_comment: "#",
            block_comments: &[],
            long_quotes: &["\"\"\"", "'''"],
            apostrophe_strings: true,
            keywords: "False None True and as assert break class continue def del elif else except finally for from \
                global if import in is lambda nonlocal not or pass raise return try while with yield",
        },
        "rust" => Syntax {
            long_quotes: &["\""],
            keywords: "Self as break const continue dyn else enum false fn for if impl in let loop match mod move mut \
                pub ref return self static struct trait true type unsafe use where while",
            ..BRACES
        },
        "go" => Syntax {
            long_quotes: &["`"],
            keywords: "break case chan const continue default defer else false for func go if import interface map nil \
                package range return select struct switch true type var",
            ..BRACES
        },
        "javascript" => Syntax {
            long_quotes: &["`"],
            apostrophe_strings: true,
            keywords: "async await break case catch class const continue default do else false for function if import \
                in let new null of return switch this throw true try typeof var while yield",
            ..BRACES
        },
        "pascal" => Syntax {
            block_comments: &[("{", "}"), ("(*", "*)")],
            apostrophe_strings: true,
            keywords: "and array begin case const div do downto else end for function if mod not of or procedure \
                program record repeat then to type until uses var while",
            ..BRACES
        },
        _ => BRACES,
    }
}

/// The lines of `source`, which together hold all of it but its line feeds.
pub(super) fn lines(source: &str, language: &str) -> Vec<Vec<Span>> {
    let syntax = syntax(language);
    let keywords: std::collections::HashSet<_> = syntax.keywords.split(' ').collect();
    let mut lines: Vec<Vec<Span>> = Vec::new();
    let mut line: Vec<Span> = Vec::new();
    let mut rest = source.strip_suffix('\n').unwrap_or(source);
    while !rest.is_empty() {
        let (class, length) = syntax.token(rest);
        let (token, after) = rest.split_at(length);
        let class = if class.is_empty() && keywords.contains(token) {
            "keyword"
        } else {
            class
        };
        for (index, piece) in token.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            match line.last_mut() {
                Some(last) if last.class == class => last.text.push_str(piece),
                _ if piece.is_empty() => {}
                _ => line.push(Span {
                    class,
                    text: piece.to_owned(),
                }),
            }
        }
        rest = after;
    }
    lines.push(line);
    lines
}

impl Syntax {
    /// The class and the length of what `text` starts with.
    fn token(&self, text: &str) -> (&'static str, usize) {
        let first = text.chars().next().unwrap_or_default();
        let run = |goes_on: fn(char) -> bool| {
            let from = first.len_utf8();
            text[from..]
                .find(|c| !goes_on(c))
                .map_or(text.len(), |length| from + length)
        };
        if text.starts_with(self.line_comment) {
            return ("comment", run(|c| c != '\n'));
        }
        if let Some((open, close)) = self
            .block_comments
            .iter()
            .find(|(open, _)| text.starts_with(open))
        {
            return (
                "comment",
                text[open.len()..]
                    .find(close)
                    .map_or(text.len(), |at| open.len() + at + close.len()),
            );
        }
        if let Some(quote) = self
            .long_quotes
            .iter()
            .find(|quote| text.starts_with(**quote))
        {
            return ("string", quoted(text, quote, true));
        }
        let is_character = || text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'');
        match first {
            '"' => ("string", quoted(text, "\"", false)),
            '\'' if self.apostrophe_strings || is_character() => {
                ("string", quoted(text, "'", false))
            }
            '0'..='9' => (
                "number",
                run(|c| c.is_ascii_alphanumeric() || c == '.' || c == '_'),
            ),
            _ if first.is_alphabetic() || first == '_' || first == '#' => {
                ("", run(|c| c.is_alphanumeric() || c == '_'))
            }
            _ => ("", first.len_utf8()),
        }
    }
}

fn quoted(text: &str, quote: &str, over_lines: bool) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '\n' if !over_lines => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(source: &str, language: &str) -> String {
        let span = |span: &Span| {
            if span.class.is_empty() {
                span.text.clone()
            } else {
                format!("{}<{}>", &span.class[..1], span.text)
            }
        };
        lines(source, language)
            .iter()
            .map(|line| line.iter().map(span).collect::<String>())
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn each_language_has_its_own_marks() {
        assert_eq!(
            marked("int x1=0x1F; /* if\n*/ f(\"\\\"//\",'\"');\n", "cpp"),
            r#"k<int> x1=n<0x1F>; c</* if>|c<*/> f(s<"\"//">,s<'"'>);"#
        );
        assert_eq!(
            marked("if a//2: '''x\ny''' # 注", "python"),
            "k<if> a//n<2>: s<'''x>|s<y'''> c<# 注>"
        );
        assert_eq!(
            marked("fn f<'a>(x: &'a str)", "rust"),
            "k<fn> f<'a>(x: &'a str)"
        );
        assert_eq!(marked("\"open\nint", "c"), "s<\"open>|k<int>");
    }

    #[test]
    fn no_text_is_lost_or_added() {
        let pieces = [
            "\"", "'", "\\", "/*", "*/", "//", "#", "\n", "九", "if", "1", "`", "{", "}", "'''",
            " ",
        ];
        let mut bytes = blake3::Hasher::new().finalize_xof();
        for language in ["cpp", "python", "rust", "go", "javascript", "pascal"].repeat(200) {
            let mut picks = [0; 12];
            bytes.fill(&mut picks);
            let source = picks
                .map(|pick| pieces[usize::from(pick) % pieces.len()])
                .concat()
                + "\n";
            let line =
                |line: Vec<Span>| line.into_iter().map(|span| span.text).collect::<String>() + "\n";
            assert_eq!(
                lines(&source, language)
                    .into_iter()
                    .map(line)
                    .collect::<String>(),
                source
            );
        }
    }
}
