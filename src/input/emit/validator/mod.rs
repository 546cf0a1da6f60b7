//! An input validator in C++, made from the input's description, that needs nothing of gridjudge.

mod blocks;
#[cfg(test)]
mod tests;
mod values;

use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::values::value::LARGEST_INPUT;

pub(crate) struct Standalone {
    pub source: String,
    /// The arguments for each group's tests.
    pub args: Vec<Vec<String>>,
}

/// A group of tests, with its description if `where` narrows it.
pub(crate) struct Group<'a> {
    pub name: &'a str,
    pub narrowed: Option<&'a Format>,
}

pub(crate) fn write(format: &Format, groups: &[Group<'_>]) -> Standalone {
    let has = |wanted: fn(&Kind) -> bool| format.vars.iter().any(|var| wanted(&var.kind));
    let mut source = library(
        has(|kind| matches!(kind, Kind::Tree(_) | Kind::Graph(_))),
        has(|kind| matches!(kind, Kind::Board(_))),
    );
    source += &blocks::function("check_any", format);
    let (mut args, mut choices) = (Vec::new(), String::new());
    for (place, group) in groups.iter().enumerate() {
        let narrowed = group.narrowed;
        args.push(Vec::from_iter(narrowed.map(|_| group.name.to_owned())));
        if let Some(narrowed) = narrowed {
            source += &blocks::function(&format!("check_group_{place}"), narrowed);
            choices += &format!(
                "    else if (group == {}) check_group_{place}();\n",
                literal(group.name.as_bytes())
            );
        }
    }
    source += &format!(
        "\nint main(int argc, char **argv) {{\n    std::string group = argc > 1 ? argv[1] : \"\";\n    load_input();\n    \
         if (group.empty()) check_any();\n{choices}    else require(false, \"the name of a group as the argument\");\n    \
         word_start = at, subject = \"the input\";\n    require(at == text.size(), \"the end of the file\");\n    return 42;\n}}\n"
    );
    Standalone { source, args }
}

/// What the checks are made of.
fn library(with_graphs: bool, with_boards: bool) -> String {
    format!(
        "// An input validator written by gridjudge from problem.yaml. It reads an input on stdin, and exits with 42\n\
         // if that is valid and 43 if not. An argument names a group, whose own constraints then apply too.\n\n\
         const long long LARGEST_SIZE = {LARGEST_INPUT};\n\n{}{}{}",
        include_str!("reading.cpp"),
        if with_graphs {
            concat!("\n", include_str!("graphs.cpp"))
        } else {
            ""
        },
        if with_boards {
            concat!("\n", include_str!("boards.cpp"))
        } else {
            ""
        },
    )
}

/// A C++ string. `?` is escaped since it can start a trigraph.
fn literal(text: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(escape).collect::<String>())
}
