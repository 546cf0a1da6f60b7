//! Tokens for a language that has no grammar here.

use super::token::{Definition, NAME, TEXT, is_in_name};

/// These words give most languages their structure. Any other is taken for a name.
const KEYWORDS: &str = "and begin break case class const continue def div do downto else elsif end \
                        for func function if in let mod new not of or procedure range repeat return \
                        switch then to until var while";

pub(super) fn tokens(text: &[u8], extension: &str, file: usize) -> Definition {
    let comments: &[(&str, &str)] = match extension {
        "pas" | "pp" | "dpr" => &[("//", "\n"), ("{", "}"), ("(*", "*)")],
        "rb" | "sh" | "pl" | "r" | "jl" => &[("#", "\n")],
        "hs" | "lua" => &[("--", "\n")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let mut definition = Definition::default();
    let mut line = 0;
    let mut rest = text;
    while let Some(&first) = rest.first() {
        let comment = comments
            .iter()
            .find(|(start, _)| rest.starts_with(start.as_bytes()));
        let length = match comment {
            Some((_, end)) => {
                memchr::memmem::find(rest, end.as_bytes()).map_or(rest.len(), |at| at + end.len())
            }
            None => token_length(rest),
        };
        let (token, after) = rest.split_at(length);
        if comment.is_none() && !first.is_ascii_whitespace() {
            definition.add(class_of(token), (file, line));
        }
        line += memchr::memchr_iter(b'\n', token).count();
        rest = after;
    }
    definition
}

fn token_length(text: &[u8]) -> usize {
    match text[0] {
        quote @ (b'"' | b'\'') => {
            memchr::memchr2(quote, b'\n', &text[1..]).map_or(text.len(), |at| at + 2)
        }
        _ => text
            .iter()
            .take_while(|&&byte| is_in_name(byte))
            .count()
            .max(1),
    }
}

fn class_of(token: &[u8]) -> &[u8] {
    match token[0] {
        b'"' | b'\'' => TEXT,
        first if is_in_name(first) && !first.is_ascii_digit() => {
            let mut keywords = KEYWORDS.split(' ').map(str::as_bytes);
            keywords
                .find(|keyword| keyword.eq_ignore_ascii_case(token))
                .unwrap_or(NAME)
        }
        _ => token,
    }
}
