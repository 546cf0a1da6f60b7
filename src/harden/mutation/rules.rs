//! Which nodes of a syntax tree are changed, and into what.

use std::ops::Range;

use tree_sitter::Node;

use super::{Grammar, Kind, Mutation};

const OPERATORS: [(Kind, &[(&str, &str)]); 3] = [
    (
        Kind::Comparison,
        &[
            ("<", "<="),
            ("<=", "<"),
            (">", ">="),
            (">=", ">"),
            ("==", "!="),
            ("!=", "=="),
            ("..", "..="),
            ("..=", ".."),
        ],
    ),
    (
        Kind::Arithmetic,
        &[
            ("+", "-"),
            ("-", "+"),
            ("*", "+"),
            ("/", "*"),
            ("//", "*"),
            ("%", "/"),
            ("+=", "-="),
            ("-=", "+="),
            ("*=", "+="),
            ("/=", "*="),
            ("//=", "*="),
        ],
    ),
    (
        Kind::Logic,
        &[
            ("&&", "||"),
            ("||", "&&"),
            ("and", "or"),
            ("or", "and"),
            ("|", "&"),
            ("^", "|"),
            ("|=", "&="),
            ("^=", "|="),
        ],
    ),
];

const C_TYPES: [(&str, &str); 13] = [
    ("long long", "int"),
    ("long long int", "int"),
    ("long", "int"),
    ("long int", "int"),
    ("unsigned long long", "unsigned"),
    ("unsigned long", "unsigned"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("__int128", "long long"),
    ("long double", "double"),
    ("double", "float"),
    ("int", "short"),
    ("unsigned", "unsigned short"),
];

const RUST_TYPES: [(&str, &str); 7] = [
    ("i128", "i64"),
    ("u128", "u64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i32", "i16"),
    ("u32", "u16"),
    ("f64", "f32"),
];

const EXTREMES: [(&str, &str); 4] = [
    ("min", "max"),
    ("min_element", "max_element"),
    ("fmin", "fmax"),
    ("min_by_key", "max_by_key"),
];

pub(super) struct Rules<'a> {
    pub grammar: Grammar,
    pub source: &'a [u8],
    pub found: Vec<Mutation>,
}

impl<'a> Rules<'a> {
    /// Whether changes within `node` could say nothing about the tests.
    pub fn is_inert(&self, node: Node<'_>) -> bool {
        let text = self.text(node);
        match node.kind() {
            // A Python annotation is a `type`.
            "type"
            | "assert_statement"
            | "static_assert_declaration"
            | "attribute_item"
            | "use_declaration" => true,
            "expression_statement" => ["assert(", "assert!", "assert_eq!", "debug_assert"]
                .iter()
                .any(|call| text.starts_with(call)),
            "return_statement" => self.is_exit_status(node),
            _ => false,
        }
    }

    fn is_exit_status(&self, statement: Node<'_>) -> bool {
        let function = std::iter::successors(statement.parent(), Node::parent)
            .find(|outer| ["function_definition", "lambda_expression"].contains(&outer.kind()));
        let name = function.and_then(|function| {
            function
                .child_by_field_name("declarator")?
                .child_by_field_name("declarator")
        });
        name.is_some_and(|name| self.text(name) == "main")
            && statement
                .named_child(0)
                .is_some_and(|value| value.kind() == "number_literal")
    }

    pub fn visit(&mut self, node: Node<'_>) {
        match node.kind() {
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "range_expression"
            | "assignment_expression"
            | "augmented_assignment"
            | "compound_assignment_expr" => {
                node.children(&mut node.walk())
                    .filter(|child| !child.is_named())
                    .for_each(|operator| self.operator(operator));
                self.repeated_list(node);
            }
            "number_literal" | "integer_literal" | "integer" => self.constant(node.byte_range()),
            "primitive_type" if self.grammar == Grammar::Rust => self.rust_type(node),
            "primitive_type" | "sized_type_specifier" | "type_identifier" => self.c_type(node),
            "preproc_arg" => self.macro_value(node),
            "array_declarator" => self.smaller(
                node.child_by_field_name("size")
                    .map(|size| size.byte_range()),
            ),
            "array_expression" => self.smaller(
                node.child_by_field_name("length")
                    .map(|size| size.byte_range()),
            ),
            "macro_invocation" => self.smaller(self.vec_length(node)),
            "identifier" | "field_identifier" => {
                self.extreme(node);
                self.rust_type(node);
            }
            "expression_statement" | "break_statement" | "continue_statement" | "if_statement" => {
                self.dropped(node)
            }
            _ => {}
        }
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.text_at(node.byte_range())
    }

    fn text_at(&self, place: Range<usize>) -> &'a str {
        str::from_utf8(&self.source[place]).unwrap_or_default()
    }

    fn add(&mut self, kind: Kind, place: Range<usize>, replacement: impl Into<String>) {
        self.found.push(Mutation {
            kind,
            places: vec![place],
            replacement: replacement.into(),
        });
    }

    fn operator(&mut self, operator: Node<'_>) {
        for (kind, table) in OPERATORS {
            match look_up(table, self.text(operator)) {
                Some("/") if self.grammar == Grammar::Python => {
                    self.add(kind, operator.byte_range(), "//")
                }
                Some("..=") if operator.next_sibling().is_none() => {}
                Some(other) => self.add(kind, operator.byte_range(), other),
                None => {}
            }
        }
    }

    fn constant(&mut self, place: Range<usize>) {
        let text = self.text_at(place.clone());
        let digits_end = text
            .char_indices()
            .find(|&(at, c)| !(c.is_ascii_digit() || "_'".contains(c) || (at, c) == (0, '-')));
        let (digits, suffix) = text.split_at(digits_end.map_or(text.len(), |(at, _)| at));
        let is_whole = suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']);
        let Some(value) = digits
            .replace(['_', '\''], "")
            .parse::<i128>()
            .ok()
            .filter(|_| is_whole)
        else {
            return;
        };
        for other in [value.saturating_add(1), value.saturating_sub(1)] {
            // Most of Rust's zeros are unsigned, and a minus after another would make `--`.
            if value != 0
                || other > 0
                || self.grammar != Grammar::Rust && !self.source[..place.start].ends_with(b"-")
            {
                self.add(Kind::Constant, place.clone(), format!("{other}{suffix}"));
            }
        }
        if suffix.to_lowercase().contains("ll") {
            self.add(Kind::NarrowerType, place, digits);
        }
    }

    fn c_type(&mut self, node: Node<'_>) {
        let Some(parent) = node
            .parent()
            .filter(|parent| parent.kind() != "sized_type_specifier")
        else {
            return;
        };
        let name = self
            .text(node)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        // Counters and parameters would give many mutants that say the same as the variables they are compared with.
        let holds_data = ["declaration", "field_declaration", "type_descriptor"]
            .contains(&parent.kind())
            && parent
                .parent()
                .is_some_and(|outer| outer.kind() != "for_statement");
        if let Some(narrower) =
            look_up(&C_TYPES, &name).filter(|narrower| holds_data || !narrower.ends_with("short"))
        {
            self.add(Kind::NarrowerType, node.byte_range(), narrower);
        }
    }

    fn rust_type(&mut self, node: Node<'_>) {
        let Some(narrower) =
            look_up(&RUST_TYPES, self.text(node)).filter(|_| self.grammar == Grammar::Rust)
        else {
            return;
        };
        match self
            .found
            .iter_mut()
            .find(|earlier| earlier.kind == Kind::NarrowerType && earlier.replacement == narrower)
        {
            Some(earlier) => earlier.places.push(node.byte_range()),
            None => self.add(Kind::NarrowerType, node.byte_range(), narrower),
        }
    }

    /// The parser leaves the value of a `#define` as plain text.
    fn macro_value(&mut self, node: Node<'_>) {
        let value = self
            .text(node)
            .split("//")
            .next()
            .unwrap_or_default()
            .trim_end();
        let place = node.start_byte()..node.start_byte() + value.len();
        match look_up(&C_TYPES, value) {
            Some(narrower) => self.add(Kind::NarrowerType, place, narrower),
            None => self.constant(place),
        }
    }

    fn smaller(&mut self, size: Option<Range<usize>>) {
        let Some(place) = size else { return };
        let (size, divide) = (
            self.text_at(place.clone()),
            if self.grammar == Grammar::Python {
                "//"
            } else {
                "/"
            },
        );
        if let Ok(number) = size.parse::<u64>() {
            // One less is already among the constants.
            return self.add(Kind::SmallerArray, place, number.div_ceil(2).to_string());
        }
        let is_word = size.chars().all(|c| c.is_alphanumeric() || c == '_');
        let operand = if is_word {
            size.to_owned()
        } else {
            format!("({size})")
        };
        self.add(
            Kind::SmallerArray,
            place.clone(),
            format!("({operand} {divide} 2)"),
        );
        self.add(Kind::SmallerArray, place, format!("({operand} - 1)"));
    }

    /// Python's `[value] * size`.
    fn repeated_list(&mut self, node: Node<'_>) {
        let part = |name| node.child_by_field_name(name);
        if part("left").is_some_and(|left| left.kind() == "list")
            && part("operator").is_some_and(|sign| sign.kind() == "*")
        {
            self.smaller(part("right").map(|size| size.byte_range()));
        }
    }

    /// Rust's `vec![value; size]`.
    fn vec_length(&self, node: Node<'_>) -> Option<Range<usize>> {
        node.child_by_field_name("macro")
            .filter(|name| self.text(*name) == "vec")?;
        let tokens = node.named_child(1)?;
        let semicolon = tokens
            .children(&mut tokens.walk())
            .find(|token| token.kind() == ";")?;
        Some(semicolon.next_sibling()?.start_byte()..tokens.end_byte() - 1)
    }

    fn extreme(&mut self, node: Node<'_>) {
        let name = self.text(node);
        let Some(other) = EXTREMES
            .iter()
            .find_map(|&(low, high)| look_up(&[(low, high), (high, low)], name))
        else {
            return;
        };
        let is_called = self.source[node.end_byte()..]
            .trim_ascii_start()
            .first()
            .is_some_and(|next| b"(<".contains(next));
        let is_passed = self.grammar == Grammar::Python
            && node
                .parent()
                .is_some_and(|list| list.kind() == "argument_list");
        if is_called || is_passed {
            self.add(Kind::MinMax, node.byte_range(), other);
        }
    }

    fn dropped(&mut self, node: Node<'_>) {
        let first = node.named_child(0);
        let is_small = match (node.kind(), first.map(|first| first.kind())) {
            ("if_statement", _) => node.child_by_field_name("alternative").is_none(),
            ("expression_statement", Some("if_expression")) => first
                .and_then(|it| it.child_by_field_name("alternative"))
                .is_none(),
            (
                "expression_statement",
                Some("string" | "for_expression" | "while_expression" | "loop_expression") | None,
            ) => false,
            _ => true,
        };
        if is_small {
            self.add(
                Kind::DroppedStatement,
                node.byte_range(),
                if self.grammar == Grammar::Python {
                    "pass"
                } else {
                    ";"
                },
            );
        }
    }
}

fn look_up(table: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(from, _)| *from == text)
        .map(|(_, to)| *to)
}
