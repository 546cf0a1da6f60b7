//! Reads a word of `lines` that joins variables with fixed text, such as `a/b`.

use super::block::{Item, Separator};
use super::kind::Kind;
use super::model::{Format, Var};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::expr::syntax;
use crate::yaml::Node;

/// Splits `word` into names or numbers, and the text between them.
fn pieces(word: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let starts_name = rest.starts_with(syntax::is_name_letter);
        let end = rest.find(|letter| syntax::is_name_letter(letter) != starts_name);
        let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// Whether `word` has the name of a field of `parent` in it.
pub(super) fn names_field(format: &Format, parent: Option<VarId>, word: &str) -> bool {
    let mut pieces = pieces(word).into_iter();
    pieces.any(|piece| format.field(parent, piece).is_some())
}

/// Whether some variable is written only inside a longer one of `words`. If none is, a word such as
/// `n:` is fixed text, as any word is that cannot be a name.
pub(super) fn are_needed(format: &Format, parent: Option<VarId>, words: &[&str]) -> bool {
    let mut names = words.iter().flat_map(|word| pieces(word));
    names.any(|name| match format.field(parent, name) {
        Some(id) => !words.contains(&name) && !can_be_unwritten(format, id),
        None => false,
    })
}

fn can_be_unwritten(format: &Format, id: VarId) -> bool {
    let mut lengths = format.vars.iter().filter_map(|var| var.kind.length());
    lengths.any(|length| length.expr.as_var() == Some(id))
}

/// The variables and the separators of `word`, which is on `line`.
pub(super) fn split(
    format: &Format,
    parent: Option<VarId>,
    word: &str,
    line: &Node,
) -> Result<Vec<Item>, Diagnostic> {
    let mut items = Vec::new();
    for piece in pieces(word) {
        if let Some(id) = format.field(parent, piece) {
            if let Some(Item::Separator(separator)) = items.last_mut() {
                separator.joins_next = true;
            }
            items.push(Item::Var { id, measures: None });
        } else if syntax::is_name(piece) {
            let refusal = line.error(format!("`{piece}` in `{word}` is not in `vars`"));
            return Err(refusal.help("a separator has no letters; quote a word of fixed text"));
        } else if let Some(Item::Separator(separator)) = items.last_mut() {
            separator.text += piece;
        } else {
            items.push(Item::Separator(Separator {
                text: piece.to_owned(),
                joins_previous: !items.is_empty(),
                joins_next: false,
            }));
        }
    }
    Ok(items)
}

/// Refuses a variable that touches a separator, unless it is clear where its value ends.
pub(super) fn check_joined(
    format: &Format,
    id: VarId,
    known: &[Interval],
) -> Result<(), Diagnostic> {
    let var = &format.vars[id];
    let forms = &format.block(var.parent).forms;
    for line in forms.iter().flat_map(|form| &form.lines) {
        for (index, item) in line.iter().enumerate() {
            if !matches!(item, Item::Var { id: other, .. } if *other == id) {
                continue;
            }
            let stop = Item::stop_after(line, index);
            let follows_separator = line[..index]
                .last()
                .is_some_and(|before| matches!(before, Item::Separator(text) if text.joins_next));
            if stop.is_some() || follows_separator {
                check_has_end(var, stop, known)?;
            }
        }
    }
    Ok(())
}

/// `stop` is the first byte of the separator after `var`.
fn check_has_end(var: &Var, stop: Option<u8>, known: &[Interval]) -> Result<(), Diagnostic> {
    let letters = match &var.kind {
        Kind::Integer(_) => Vec::new(),
        Kind::Real(_) => vec![b'.'],
        Kind::Word(choice) => choice.words.concat().into_bytes(),
        Kind::String(text) if text.length.expr.span(known).lo < 1 => {
            let refusal = var.error("can be empty, so it cannot touch a separator");
            return Err(refusal.help("give it a length of at least 1"));
        }
        Kind::String(text) => text.letters.alphabet.clone(),
        Kind::Array(_)
        | Kind::Permutation(_)
        | Kind::Grid(_)
        | Kind::Tree(_)
        | Kind::Graph(_)
        | Kind::Convex(_)
        | Kind::Board(_)
        | Kind::Rows(_) => {
            let help = "only an integer, a real, a string and a word can; put a space around it";
            return Err(var.error("cannot touch a separator").help(help));
        }
    };
    if stop.is_some_and(|stop| letters.contains(&stop)) {
        let refusal = var.error("can hold the first character of the separator after it");
        return Err(refusal.help("use a separator that cannot be part of the value"));
    }
    Ok(())
}
