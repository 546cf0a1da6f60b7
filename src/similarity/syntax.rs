//! Divides a parsed source into definitions and tokens.

use tree_sitter::{Node, Tree};

use super::token::{self, Definition, NAME, TEXT, TYPE};

/// These say nothing about who wrote the program.
const SKIPPED: [&str; 13] = [
    "import_declaration",
    "package_declaration",
    "modifiers",
    "throws",
    "preproc_include",
    "preproc_call",
    "using_declaration",
    "template_parameter_list",
    "type_qualifier",
    "storage_class_specifier",
    "import_statement",
    "import_from_statement",
    "use_declaration",
];
const TYPES: [&str; 7] = [
    "integral_type",
    "floating_point_type",
    "boolean_type",
    "void_type",
    "primitive_type",
    "sized_type_specifier",
    "type_identifier",
];
const TEXTS: [&str; 3] = ["string_literal", "raw_string_literal", "string"];
const DEFINITIONS: [&str; 20] = [
    "method_declaration",
    "constructor_declaration",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "field_declaration",
    "function_definition",
    "class_definition",
    "class_specifier",
    "struct_specifier",
    "type_definition",
    "alias_declaration",
    "preproc_def",
    "preproc_function_def",
    "function_item",
    "struct_item",
    "const_item",
    "static_item",
    "macro_definition",
];

/// Adds the definitions of the file at index `file`.
pub(super) fn add(tree: &Tree, text: &[u8], file: usize, definitions: &mut Vec<Definition>) {
    // Each open definition, with the depth of its node.
    let mut open = vec![(definitions.len(), 0)];
    definitions.push(Definition::default());
    let mut cursor = tree.walk();
    let mut depth = 0;
    while cursor.goto_first_child() {
        depth += 1;
        loop {
            let node = cursor.node();
            while open
                .last()
                .is_some_and(|(_, own_depth)| *own_depth >= depth)
            {
                open.pop();
            }
            if is_definition(node, depth) {
                let parent = open.last().map(|(index, _)| *index);
                open.push((definitions.len(), depth));
                definitions.push(Definition {
                    names: declared_names(node, text),
                    parent,
                    ..Definition::default()
                });
            }
            let (current, _) = open[open.len() - 1];
            if !add_as_token(node, text, file, &mut definitions[current]) {
                break;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                depth -= 1;
            }
        }
    }
}

fn is_definition(node: Node<'_>, depth: usize) -> bool {
    match node.kind() {
        // In C these also name a type that is defined elsewhere.
        "class_specifier" | "struct_specifier" => {
            node.child_by_field_name("body").is_some() && depth == 1
        }
        "declaration" => depth == 1,
        kind => DEFINITIONS.contains(&kind),
    }
}

fn declared_names(node: Node<'_>, text: &[u8]) -> Vec<Vec<u8>> {
    let mut declarators: Vec<Node<'_>> = node
        .children_by_field_name("declarator", &mut node.walk())
        .collect();
    declarators.extend(node.child_by_field_name("name"));
    let mut names = Vec::new();
    for mut inner in declarators {
        while let Some(next) = inner
            .child_by_field_name("declarator")
            .or(inner.child_by_field_name("name"))
        {
            inner = next;
        }
        // An operator or a destructor is called without its name.
        if inner.kind().ends_with("identifier") {
            names.push(text[inner.byte_range()].to_vec());
        }
    }
    names
}

/// Returns false if the node's children are its tokens.
fn add_as_token(node: Node<'_>, text: &[u8], file: usize, definition: &mut Definition) -> bool {
    let kind = node.kind();
    if kind.ends_with("comment") || SKIPPED.contains(&kind) {
        return true;
    }
    let is_type = TYPES.contains(&kind);
    let is_text = TEXTS.contains(&kind);
    if node.child_count() > 0 && !is_type && !is_text {
        return false;
    }
    let own = &text[node.byte_range()];
    let is_name = kind.ends_with("identifier");
    // A macro's body and a formatted string have names inside one token.
    if is_name || is_text || kind == "preproc_arg" {
        let words = own.split(|&byte| !token::is_in_name(byte));
        definition
            .mentions
            .extend(words.filter(|word| !word.is_empty()).map(<[u8]>::to_vec));
    }
    let class = match kind {
        _ if is_type => TYPE,
        _ if is_name => NAME,
        _ if is_text || kind == "preproc_arg" => TEXT,
        _ => own,
    };
    definition.add(class, (file, node.start_position().row));
    true
}
