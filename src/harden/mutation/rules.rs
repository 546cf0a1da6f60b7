//! Which nodes of a syntax tree are changed, and into what.

use std::ops::Range;

use tree_sitter::Node;

use super::tables::{C_TYPES, OPERATORS, RUST_TYPES, look_up, opposite_extreme};
use super::{Grammar, Mutation, MutationKind};

pub(super) struct Rules<'a> {
    pub grammar: Grammar,
    pub source: &'a [u8],
    pub found: Vec<Mutation>,
}

impl<'a> Rules<'a> {
    /// Whether a change within `node` would say nothing about the quality of the tests.
    pub fn is_irrelevant(&self, node: Node<'_>) -> bool {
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

    /// Whether `statement` returns a number from C's `main`.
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
                for child in node.children(&mut node.walk()) {
                    if !child.is_named() {
                        self.operator(child);
                    }
                }
                self.repeated_list(node);
            }
            "number_literal" | "integer_literal" | "integer" => self.constant(node.byte_range()),
            "primitive_type" if self.grammar == Grammar::Rust => self.rust_type(node),
            "primitive_type" | "sized_type_specifier" | "type_identifier" => self.c_type(node),
            "preproc_arg" => self.macro_value(node),
            "array_declarator" => self.array_size_in(node, "size"),
            "array_expression" => self.array_size_in(node, "length"),
            "macro_invocation" => {
                if let Some(length) = self.vec_length(node) {
                    self.array_size(length);
                }
            }
            "identifier" | "field_identifier" => {
                self.extreme(node);
                self.rust_type(node);
            }
            "expression_statement" | "break_statement" | "continue_statement" | "if_statement" => {
                self.drop_statement(node);
            }
            _ => {}
        }
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.text_at(node.byte_range())
    }

    fn text_at(&self, range: Range<usize>) -> &'a str {
        str::from_utf8(&self.source[range]).unwrap_or_default()
    }

    fn add(&mut self, kind: MutationKind, range: Range<usize>, replacement: impl Into<String>) {
        self.found.push(Mutation {
            kind,
            ranges: vec![range],
            replacement: replacement.into(),
        });
    }

    fn operator(&mut self, operator: Node<'_>) {
        for (kind, table) in OPERATORS {
            match look_up(table, self.text(operator)) {
                Some("/") if self.grammar == Grammar::Python => {
                    self.add(kind, operator.byte_range(), "//");
                }
                Some("..=") if operator.next_sibling().is_none() => {}
                Some(other) => self.add(kind, operator.byte_range(), other),
                None => {}
            }
        }
    }

    fn constant(&mut self, range: Range<usize>) {
        let text = self.text_at(range.clone());
        let digits_end = text
            .char_indices()
            .find(|&(at, c)| !(c.is_ascii_digit() || "_'".contains(c) || (at, c) == (0, '-')));
        let (digits, suffix) = text.split_at(digits_end.map_or(text.len(), |(at, _)| at));
        let is_whole = suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']);
        if !is_whole {
            return;
        }
        let Ok(value) = digits.replace(['_', '\''], "").parse::<i128>() else {
            return;
        };
        // Most of Rust's zeros are unsigned, and a minus after another would make `--`.
        let is_after_minus = self.source[..range.start].ends_with(b"-");
        let can_be_negative = value != 0 || (self.grammar != Grammar::Rust && !is_after_minus);
        for other in [value.saturating_add(1), value.saturating_sub(1)] {
            if other > 0 || can_be_negative {
                self.add(
                    MutationKind::Constant,
                    range.clone(),
                    format!("{other}{suffix}"),
                );
            }
        }
        if suffix.to_lowercase().contains("ll") {
            self.add(MutationKind::NarrowerType, range, digits);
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
        // Narrowing counters and parameters would only repeat the mutants of the data's types.
        let holds_data = ["declaration", "field_declaration", "type_descriptor"]
            .contains(&parent.kind())
            && parent
                .parent()
                .is_some_and(|outer| outer.kind() != "for_statement");
        if let Some(narrower) = look_up(&C_TYPES, &name)
            && (holds_data || !narrower.ends_with("short"))
        {
            self.add(MutationKind::NarrowerType, node.byte_range(), narrower);
        }
    }

    fn rust_type(&mut self, node: Node<'_>) {
        if self.grammar != Grammar::Rust {
            return;
        }
        let Some(narrower) = look_up(&RUST_TYPES, self.text(node)) else {
            return;
        };
        let same_change = self.found.iter_mut().find(|earlier| {
            earlier.kind == MutationKind::NarrowerType && earlier.replacement == narrower
        });
        match same_change {
            Some(earlier) => earlier.ranges.push(node.byte_range()),
            None => self.add(MutationKind::NarrowerType, node.byte_range(), narrower),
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
        let range = node.start_byte()..node.start_byte() + value.len();
        match look_up(&C_TYPES, value) {
            Some(narrower) => self.add(MutationKind::NarrowerType, range, narrower),
            None => self.constant(range),
        }
    }

    fn array_size_in(&mut self, node: Node<'_>, field: &str) {
        if let Some(size) = node.child_by_field_name(field) {
            self.array_size(size.byte_range());
        }
    }

    fn array_size(&mut self, range: Range<usize>) {
        let size = self.text_at(range.clone());
        let divide = if self.grammar == Grammar::Python {
            "//"
        } else {
            "/"
        };
        if let Ok(number) = size.parse::<u64>() {
            // The rule for constants already gives the size that is smaller by one.
            self.add(
                MutationKind::SmallerArray,
                range,
                number.div_ceil(2).to_string(),
            );
            return;
        }
        let is_word = size.chars().all(|c| c.is_alphanumeric() || c == '_');
        let operand = if is_word {
            size.to_owned()
        } else {
            format!("({size})")
        };
        self.add(
            MutationKind::SmallerArray,
            range.clone(),
            format!("({operand} {divide} 2)"),
        );
        self.add(
            MutationKind::SmallerArray,
            range,
            format!("({operand} - 1)"),
        );
    }

    /// Handles Python's `[value] * size`.
    fn repeated_list(&mut self, node: Node<'_>) {
        if let Some(left) = node.child_by_field_name("left")
            && let Some(operator) = node.child_by_field_name("operator")
            && left.kind() == "list"
            && operator.kind() == "*"
        {
            self.array_size_in(node, "right");
        }
    }

    /// Finds the size in Rust's `vec![value; size]`.
    fn vec_length(&self, node: Node<'_>) -> Option<Range<usize>> {
        if self.text(node.child_by_field_name("macro")?) != "vec" {
            return None;
        }
        let tokens = node.named_child(1)?;
        let semicolon = tokens
            .children(&mut tokens.walk())
            .find(|token| token.kind() == ";")?;
        Some(semicolon.next_sibling()?.start_byte()..tokens.end_byte() - 1)
    }

    fn extreme(&mut self, node: Node<'_>) {
        let Some(other) = opposite_extreme(self.text(node)) else {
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
            self.add(MutationKind::MinMax, node.byte_range(), other);
        }
    }

    fn drop_statement(&mut self, node: Node<'_>) {
        let first = node.named_child(0);
        let is_small = match (node.kind(), first.map(|first| first.kind())) {
            ("if_statement", _) => node.child_by_field_name("alternative").is_none(),
            ("expression_statement", Some("if_expression")) => first
                .and_then(|branch| branch.child_by_field_name("alternative"))
                .is_none(),
            (
                "expression_statement",
                Some("string" | "for_expression" | "while_expression" | "loop_expression") | None,
            ) => false,
            _ => true,
        };
        if is_small {
            let empty_statement = if self.grammar == Grammar::Python {
                "pass"
            } else {
                ";"
            };
            self.add(
                MutationKind::DroppedStatement,
                node.byte_range(),
                empty_statement,
            );
        }
    }
}
