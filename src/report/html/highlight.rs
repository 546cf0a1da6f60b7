//! Marks comments, strings, numbers and keywords in one pass. A wrong guess costs only a colour.

use std::collections::HashSet;

const C_FAMILY_KEYWORDS: &str = "\
    #define #else #endif #if #ifdef #ifndef #include #pragma auto bool boolean break case catch \
    char class const constexpr continue default delete do double else enum extends extern false \
    final float for goto if implements import inline int interface long namespace new null \
    nullptr operator package private protected public return short signed sizeof static struct \
    switch template this throw throws true try typedef typename union unsigned using virtual \
    void while";
const PYTHON_KEYWORDS: &str = "\
    False None True and as assert break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield";
const RUST_KEYWORDS: &str = "\
    Self as break const continue dyn else enum false fn for if impl in let loop match mod move \
    mut pub ref return self static struct trait true type unsafe use where while";
const GO_KEYWORDS: &str = "\
    break case chan const continue default defer else false for func go if import interface map \
    nil package range return select struct switch true type var";
const JAVASCRIPT_KEYWORDS: &str = "\
    async await break case catch class const continue default do else false for function if \
    import in let new null of return switch this throw true try typeof var while yield";
const PASCAL_KEYWORDS: &str = "\
    and array begin case const div do downto else end for function if mod not of or procedure \
    program record repeat then to type until uses var while";

/// A run of text of one kind, within one line.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub kind: TokenKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
}

impl TokenKind {
    pub fn css_class(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Comment => Some("comment"),
            Self::String => Some("string"),
            Self::Number => Some("number"),
            Self::Keyword => Some("keyword"),
        }
    }
}

struct Syntax {
    line_comment: &'static str,
    block_comments: &'static [(&'static str, &'static str)],
    multiline_quotes: &'static [&'static str],
    /// Whether `'` opens a string of any length, and not only one character.
    apostrophe_strings: bool,
    /// These are separated by spaces.
    keywords: &'static str,
}

const C_FAMILY: Syntax = Syntax {
    line_comment: "//",
    block_comments: &[("/*", "*/")],
    multiline_quotes: &[],
    apostrophe_strings: false,
    keywords: C_FAMILY_KEYWORDS,
};

/// Splits `source` into lines of spans, which together hold all of it except its line feeds.
pub(super) fn lines(source: &str, language: &str) -> Vec<Vec<Span>> {
    let syntax = Syntax::of(language);
    let keywords: HashSet<&str> = syntax.keywords.split(' ').collect();
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut rest = source.strip_suffix('\n').unwrap_or(source);
    while !rest.is_empty() {
        let (mut kind, length) = syntax.first_token(rest);
        let (token, after) = rest.split_at(length);
        if kind == TokenKind::Plain && keywords.contains(token) {
            kind = TokenKind::Keyword;
        }
        for (index, piece) in token.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            append(&mut line, kind, piece);
        }
        rest = after;
    }
    lines.push(line);
    lines
}

/// Neighbouring tokens of one kind share a span.
fn append(line: &mut Vec<Span>, kind: TokenKind, text: &str) {
    if let Some(last) = line.last_mut()
        && last.kind == kind
    {
        last.text.push_str(text);
    } else if !text.is_empty() {
        let text = text.to_owned();
        line.push(Span { kind, text });
    }
}

impl Syntax {
    fn of(language: &str) -> Self {
        match language {
            _ if language.starts_with("py") => Self {
                line_comment: "#",
                block_comments: &[],
                multiline_quotes: &["\"\"\"", "'''"],
                apostrophe_strings: true,
                keywords: PYTHON_KEYWORDS,
            },
            "rust" => Self {
                multiline_quotes: &["\""],
                keywords: RUST_KEYWORDS,
                ..C_FAMILY
            },
            "go" => Self {
                multiline_quotes: &["`"],
                keywords: GO_KEYWORDS,
                ..C_FAMILY
            },
            "javascript" => Self {
                multiline_quotes: &["`"],
                apostrophe_strings: true,
                keywords: JAVASCRIPT_KEYWORDS,
                ..C_FAMILY
            },
            "pascal" => Self {
                block_comments: &[("{", "}"), ("(*", "*)")],
                apostrophe_strings: true,
                keywords: PASCAL_KEYWORDS,
                ..C_FAMILY
            },
            _ => C_FAMILY,
        }
    }

    /// Returns the kind and the length in bytes of the token that `text` starts with.
    fn first_token(&self, text: &str) -> (TokenKind, usize) {
        if let Some(length) = self.comment_length(text) {
            return (TokenKind::Comment, length);
        }
        if let Some(length) = self.string_length(text) {
            return (TokenKind::String, length);
        }
        let first = text.chars().next().unwrap_or_default();
        if first.is_ascii_digit() {
            let length = run_length(text, |c| c.is_ascii_alphanumeric() || c == '.' || c == '_');
            return (TokenKind::Number, length);
        }
        if first.is_alphabetic() || first == '_' || first == '#' {
            let length = run_length(text, |c| c.is_alphanumeric() || c == '_');
            return (TokenKind::Plain, length);
        }
        (TokenKind::Plain, first.len_utf8())
    }

    fn comment_length(&self, text: &str) -> Option<usize> {
        if text.starts_with(self.line_comment) {
            return Some(run_length(text, |c| c != '\n'));
        }
        for (open, close) in self.block_comments {
            if let Some(body) = text.strip_prefix(open) {
                return match body.find(close) {
                    Some(body_length) => Some(open.len() + body_length + close.len()),
                    None => Some(text.len()),
                };
            }
        }
        None
    }

    fn string_length(&self, text: &str) -> Option<usize> {
        for quote in self.multiline_quotes {
            if text.starts_with(quote) {
                return Some(quoted_length(text, quote, true));
            }
        }
        if text.starts_with('"') {
            return Some(quoted_length(text, "\"", false));
        }
        if text.starts_with('\'') && (self.apostrophe_strings || is_character_literal(text)) {
            return Some(quoted_length(text, "'", false));
        }
        None
    }
}

/// `text` starts with an apostrophe, which in Rust may also start a lifetime.
fn is_character_literal(text: &str) -> bool {
    text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'')
}

/// The length of the first character and of all that follow it while `continues` holds.
fn run_length(text: &str, continues: impl Fn(char) -> bool) -> usize {
    for (offset, character) in text.char_indices().skip(1) {
        if !continues(character) {
            return offset;
        }
    }
    text.len()
}

fn quoted_length(text: &str, quote: &str, is_multiline: bool) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == '\n' && !is_multiline {
            return offset;
        } else if text[offset..].starts_with(quote) {
            return offset + quote.len();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes each marked span as `k<text>`, with its class's initial, and joins lines with `|`.
    fn marked(source: &str, language: &str) -> String {
        let mut marked_lines = Vec::new();
        for line in lines(source, language) {
            let mut marked = String::new();
            for span in line {
                marked += &match span.kind.css_class() {
                    Some(class) => format!("{}<{}>", &class[..1], span.text),
                    None => span.text,
                };
            }
            marked_lines.push(marked);
        }
        marked_lines.join("|")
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
            let mut source = String::new();
            for pick in picks {
                source += pieces[usize::from(pick) % pieces.len()];
            }
            source.push('\n');
            let mut joined = String::new();
            for line in lines(&source, language) {
                joined.extend(line.into_iter().map(|span| span.text));
                joined.push('\n');
            }
            assert_eq!(joined, source);
        }
    }
}
