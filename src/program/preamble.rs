//! The directives with which a C++ source opens, which many sources share.

use std::path::Path;

use super::layout::Layout;
use super::references;

pub(super) const HEADER: &str = "shared-preamble.h";
pub(super) const PRAGMAS_HEADER: &str = "shared-preamble.h.pragmas";
/// `#pragma GCC optimize` may change these, and `pop_options` does not restore them all.
const OPTIMISATION_MACROS: &str = "OPTIMIZE OPTIMIZE_SIZE NO_INLINE FAST_MATH SUPPORT_SNAN \
    NO_MATH_ERRNO FINITE_MATH_ONLY RECIPROCAL_MATH NO_SIGNED_ZEROS NO_TRAPPING_MATH \
    ASSOCIATIVE_MATH ROUNDING_MATH";
const CATCH_ALL: &str = "#include <bits/stdc++.h>";
/// Most sources that list their headers have this one, and it takes the longest.
const COMMONEST: &str = "#include <iostream>";
const MOST_DIRECTIVES: usize = 200;
/// These would mean something else in another file.
const PLACE_WORDS: [&str; 5] = [
    "__has_include",
    "__LINE__",
    "__FILE__",
    "__COUNTER__",
    "__INCLUDE_LEVEL__",
];

/// A run of directives from the start of a source to one of its `#include`s.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Preamble {
    /// One directive on each line, with no comments.
    pub text: String,
    /// How many lines of the source it covers.
    line_count: usize,
}

impl Preamble {
    /// The unit that has one, and its preambles from the longest to the shortest.
    pub fn all_of<'a>(layout: &'a Layout<'_>) -> Option<(&'a str, Vec<Self>)> {
        let mut headers = layout
            .files
            .keys()
            .filter(|name| !layout.units.contains(name));
        if headers.any(|name| may_replace_system_header(name)) {
            return None;
        }
        let is_own = |header: &str| {
            let file_name = header.rsplit('/').next().unwrap_or(header);
            layout
                .files
                .keys()
                .any(|name| Path::new(name).ends_with(file_name))
        };
        let of_units = layout.units.iter().map(|unit| {
            (
                unit.as_str(),
                read(&String::from_utf8_lossy(&layout.files[unit]), is_own),
            )
        });
        let with_preambles = of_units.filter(|(_, preambles)| !preambles.is_empty());
        with_preambles.min_by_key(|(_, preambles)| !preambles[0].text.contains(CATCH_ALL))
    }

    /// `source` with the header in place of the preamble. Every other line keeps its number.
    pub fn replaced_in(&self, source: &[u8]) -> Vec<u8> {
        let mut start = vec![format!("#include <{HEADER}>")];
        if pragmas(&self.text).next().is_some() {
            start.push(format!("#include <{PRAGMAS_HEADER}>"));
        }
        start.resize(self.line_count, String::new());
        let rest = source
            .splitn(self.line_count + 1, |&byte| byte == b'\n')
            .nth(self.line_count);
        [start.join("\n").as_bytes(), b"\n", rest.unwrap_or_default()].concat()
    }
}

fn pragmas(preamble: &str) -> impl Iterator<Item = &str> {
    preamble.lines().filter(|line| line.starts_with("#pragma"))
}

/// The texts of [`HEADER`] and [`PRAGMAS_HEADER`].
///
/// A precompiled header loses the options that a pragma sets, but keeps the macros, which the rest
/// of a source would not otherwise see. So the first undoes the pragmas, and the second repeats
/// them.
pub(super) fn header_texts(preamble: &str) -> [String; 2] {
    if pragmas(preamble).next().is_none() {
        return [preamble.to_owned(), String::new()];
    }
    let for_each_macro = |action: &str| -> String {
        let names = OPTIMISATION_MACROS.split(' ');
        names
            .map(|name| format!("#pragma {action}(\"__{name}__\")\n"))
            .collect()
    };
    let header = format!("#pragma GCC push_options\n{preamble}#pragma GCC pop_options\n");
    let repeated: Vec<&str> = pragmas(preamble).collect();
    [
        for_each_macro("push_macro") + &header,
        for_each_macro("pop_macro") + &repeated.join("\n"),
    ]
}

fn may_replace_system_header(name: &str) -> bool {
    let path = Path::new(name);
    let file_name = path.file_name().unwrap_or_default();
    let is_like_standard = path.extension().is_none() && name == name.to_lowercase();
    is_like_standard || name.contains("bits/") || Path::new("/usr/include").join(file_name).exists()
}

fn read(source: &str, is_own: impl Fn(&str) -> bool) -> Vec<Preamble> {
    let mut text = String::new();
    let mut commonest = None;
    let mut longest = None;
    let mut depth = 0_usize;
    let mut has_new_header = false;
    for (line_count, code) in code_lines(source).take(MOST_DIRECTIVES) {
        let Some(directive) = plain_directive(&code, &mut depth, &is_own) else {
            break;
        };
        text += &format!("{directive}\n");
        has_new_header |= directive.starts_with("#include");
        if depth > 0 || !std::mem::take(&mut has_new_header) {
            continue;
        }
        longest = Some(Preamble {
            text: text.clone(),
            line_count,
        });
        if text.contains(CATCH_ALL) {
            return longest.into_iter().collect();
        }
        if directive == COMMONEST {
            commonest.clone_from(&longest);
        }
    }
    let mut preambles: Vec<Preamble> = longest.into_iter().chain(commonest).collect();
    preambles.dedup();
    preambles
}

/// The lines that have more than comments, each with its number. They end before the first line
/// whose end may not be the end of its code or its comment.
fn code_lines(source: &str) -> impl Iterator<Item = (usize, String)> {
    let mut is_in_comment = false;
    let lines = source.trim_start_matches('\u{FEFF}').lines();
    let plain_lines = lines.take_while(|line| {
        !line.trim_end().ends_with('\\') && !line.contains('\r') && !line.contains("??/")
    });
    let codes = plain_lines.map_while(move |mut line| {
        loop {
            if is_in_comment {
                let Some((_, rest)) = line.split_once("*/") else {
                    return Some(String::new());
                };
                line = rest;
            }
            line = line.trim();
            is_in_comment = line.starts_with("/*");
            if !is_in_comment {
                break;
            }
            line = &line[2..];
        }
        let code = if line.starts_with("//") { "" } else { line };
        (!code.contains("/*")).then(|| code.to_owned())
    });
    (1..).zip(codes).filter(|(_, code)| !code.is_empty())
}

/// Returns `code` in a standard form, if it means the same in a header. `depth` counts the
/// conditions that are open.
fn plain_directive(code: &str, depth: &mut usize, is_own: impl Fn(&str) -> bool) -> Option<String> {
    if code.contains(char::REPLACEMENT_CHARACTER) && !code.contains("//")
        || PLACE_WORDS.iter().any(|word| code.contains(word))
    {
        return None;
    }
    if let Some(operand) = references::include_operand(code) {
        let (header, rest) = match operand.strip_prefix('<') {
            Some(angled) => angled.split_once('>')?,
            None => operand.strip_prefix('"')?.split_once('"')?,
        };
        let is_plain = rest.is_empty() || rest.trim_start().starts_with("//");
        return (is_plain && !is_own(header)).then(|| format!("#include <{header}>"));
    }
    let directive = code.strip_prefix('#')?.trim_start();
    let words: Vec<&str> = directive
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        ["define" | "undef", ..] if code.is_ascii() => {}
        ["if" | "ifdef" | "ifndef", ..] => *depth += 1,
        ["else" | "elif", ..] if *depth > 0 => {}
        ["endif", ..] => *depth = depth.checked_sub(1)?,
        ["pragma", "GCC", "optimize" | "target", ..] | ["pragma", "comment" | "warning", ..]
            if *depth == 0 => {}
        _ => return None,
    }
    Some(format!("#{directive}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<String> {
        let preambles = read(source, |header| header == "own.h");
        preambles
            .iter()
            .map(|preamble| preamble.text.trim_end().replace('\n', "|"))
            .collect()
    }

    #[test]
    fn a_preamble_ends_at_its_last_system_header() {
        let source = "// a\r\n/* b\n*/ # include\"bits/stdc++.h\" // c\n#include <set>\n";
        assert_eq!(texts(source), [CATCH_ALL]);
        let source = "#include <iostream>\n#include <set>\n#define \
             int long\n#include \"own.h\"\n#include <map>";
        assert_eq!(
            texts(source),
            ["#include <iostream>|#include <set>", COMMONEST]
        );
        let source =
            "#ifdef LOCAL\n#define _GLIBCXX_DEBUG\n#endif\n#include <set>\nint x;\n#include <map>";
        assert_eq!(
            texts(source),
            ["#ifdef LOCAL|#define _GLIBCXX_DEBUG|#endif|#include <set>"]
        );
    }

    #[test]
    fn nothing_is_shared_whose_meaning_could_change() {
        for before in [
            "int x;\n",
            "// a \\\n",
            "/* ",
            "#pragma pack(1)\n",
            "#if 0\n",
            "#define A /*\n",
            "// a\rint x;\n",
            "#if __LINE__\n#endif\n",
        ] {
            assert!(
                texts(&format!("{before}#include <set>")).is_empty(),
                "{before}"
            );
        }
    }

    #[test]
    fn pragmas_and_line_numbers_are_kept() {
        let source = "// a\n#pragma GCC target(\"avx2\")\n#include <set>\nint x;";
        let replaced = read(source, |_| false)[0].replaced_in(source.as_bytes());
        assert_eq!(
            replaced,
            b"#include <shared-preamble.h>\n#include <shared-preamble.h.pragmas>\n\nint x;"
        );
    }
}
