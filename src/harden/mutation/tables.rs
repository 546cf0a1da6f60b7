//! What each operator, type and function is replaced with.

use super::MutationKind;

pub(super) const OPERATORS: [(MutationKind, &[(&str, &str)]); 3] = [
    (
        MutationKind::Comparison,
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
        MutationKind::Arithmetic,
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
        MutationKind::Logic,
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

pub(super) const C_TYPES: [(&str, &str); 13] = [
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

pub(super) const RUST_TYPES: [(&str, &str); 7] = [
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

pub(super) fn look_up(table: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(from, _)| *from == text)
        .map(|(_, to)| *to)
}

/// Returns `max` for `min`, the reverse, and so on for the functions like them.
pub(super) fn opposite_extreme(name: &str) -> Option<&'static str> {
    EXTREMES
        .iter()
        .find_map(|&(low, high)| look_up(&[(low, high), (high, low)], name))
}
