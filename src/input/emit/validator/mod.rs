//! An input validator in C++, made from the input's description, that needs nothing of gridjudge.

mod blocks;
mod checks;
mod elements;
#[cfg(test)]
mod tests;
mod translator;

use self::translator::literal;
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
    let with_graphs = format
        .vars
        .iter()
        .any(|var| matches!(var.kind, Kind::Tree(_) | Kind::Graph(_)));
    let with_boards = format.vars.iter().any(|var| var.kind.board().is_some());
    let with_polygons = format
        .vars
        .iter()
        .any(|var| matches!(var.kind, Kind::Convex(_)));
    let mut source = library(with_graphs, with_boards, with_polygons);
    source += &blocks::function("check_any", format);
    let mut args = Vec::new();
    let mut choices = String::new();
    for (index, group) in groups.iter().enumerate() {
        let Some(narrowed) = group.narrowed else {
            args.push(Vec::new());
            continue;
        };
        args.push(vec![group.name.to_owned()]);
        source += &blocks::function(&format!("check_group_{index}"), narrowed);
        let name = literal(group.name.as_bytes());
        choices += &format!("    else if (group == {name}) check_group_{index}();\n");
    }
    source += &main_function(&choices);
    Standalone { source, args }
}

/// `choices` holds an `else if` line for each group that has a function of its own.
fn main_function(choices: &str) -> String {
    format!(
        r#"
int main(int argc, char **argv) {{
    std::string group = argc > 1 ? argv[1] : "";
    load_input();
    if (group.empty()) check_any();
{choices}    else require(false, "the name of a group as the argument");
    word_start = at, subject = "the input";
    require(at == text.size(), "the end of the file");
    return 42;
}}
"#
    )
}

/// The C++ functions that the checks call.
fn library(with_graphs: bool, with_boards: bool, with_polygons: bool) -> String {
    let mut source = format!(
        "// An input validator written by gridjudge from problem.yaml. \
         It reads an input on stdin, and exits with 42\n\
         // if that is valid and 43 if not. \
         An argument names a group, whose own constraints then apply too.\n\n\
         const long long LARGEST_SIZE = {LARGEST_INPUT};\n\n"
    );
    source += concat!(
        include_str!("reading.cpp"),
        "\n",
        include_str!("numbers.cpp")
    );
    if with_polygons {
        source += concat!("\n", include_str!("polygons.cpp"));
    }
    if with_graphs {
        source += concat!("\n", include_str!("graphs.cpp"));
    }
    if with_boards {
        source += concat!("\n", include_str!("boards.cpp"));
    }
    source
}
