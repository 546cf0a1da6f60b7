//! An `array` of reals, strings or words.
//!
//! It is held as rows that share one line and have one field, `a[i]`. So each element has all the
//! options of its type, and whatever works on rows works on it.

use super::block::{Form, Item};
use super::kind::Kind;
use super::model::Format;
use super::rows::{Rows, Total};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::options::{
    Declared, Handler, Schema, Setting, TypeOption, no_setter, option_table,
};
use crate::input::expr::ast::{Expr, Op, VarId};
use crate::input::expr::source::Source;
use crate::yaml::{Node, Shape};

/// What the name of the field adds to the name of the array.
pub(crate) const ELEMENT: &str = "[i]";
/// The types that an element may have.
pub(crate) const ELEMENT_TYPES: [&str; 3] = ["real", "string", "word"];

/// The options of such an array that rows do not have.
#[derive(Debug, Clone, Default)]
pub(crate) struct List {
    /// Each is at least the one before. Text is compared byte by byte.
    pub sorted: bool,
}

impl Declared for List {
    const NAME: &str = "array";
    const EXAMPLE: &str = "{ array: n, of: { string: 1..10, of: a-z } }";

    /// [`set`] and the parser apply them, since most belong to the rows.
    fn options() -> Vec<TypeOption<Self>> {
        let mut options = vec![
            TypeOption::fixed("array", Schema::LENGTH, no_setter),
            TypeOption::narrowable("of", Schema::Element, no_setter)
                .required()
                .handled_by(Handler::Element),
            TypeOption::narrowable("distinct", Schema::DISTINCT, no_setter),
            TypeOption::narrowable(
                "total",
                Schema::Scalar("The most that the lengths of the strings may sum to"),
                no_setter,
            )
            .handled_by(Handler::Total),
        ];
        options.extend(option_table!(List {
            sorted: [TypeOption::narrowable("sorted", Schema::SORTED, no_setter)],
        }));
        options
    }
}

/// Whether `domain` is an array whose `of` is a type.
pub(super) fn is_list(domain: &Node) -> bool {
    let of = domain.get("of");
    domain.get(List::NAME).is_some() && of.is_some_and(|of| matches!(of.shape(), Shape::Map(_)))
}

/// Applies an option that has no handler of its own.
pub(super) fn set(rows: &mut Rows, setting: &Setting) -> Result<(), Diagnostic> {
    match setting.key {
        List::NAME => setting.set_count(&mut rows.count),
        "distinct" => setting.set_restriction(&mut rows.distinct),
        _ => setting.set_restriction(&mut rows.list.get_or_insert_default().sorted),
    }
}

/// The field of the array `id`.
pub(crate) fn element(format: &Format, id: VarId) -> VarId {
    format.block(Some(id)).vars[0]
}

/// Applies `total`, which limits the sum of the lengths of the strings.
pub(super) fn add_total(format: &mut Format, id: VarId, most: &Node) -> Result<(), Diagnostic> {
    let Some(length) = format.vars[element(format, id)].kind.length() else {
        return Err(most.error("`total` is for an array of strings"));
    };
    let text = most.text()?.trim();
    let total = Total {
        of: length.expr.clone(),
        most: format.scope(format.vars[id].parent).expr(text, most)?,
        source: Source::written("total", text, most),
    };
    if let Kind::Rows(rows) = &mut format.vars[id].kind {
        rows.totals.push(total);
    }
    Ok(())
}

/// Gives the array `id` its one form, once its field is defined.
pub(super) fn lay_out(format: &mut Format, id: VarId) {
    let field = element(format, id);
    let measures = format.block(Some(id)).vars.get(1).copied();
    if measures.is_some()
        && let Some(count) = format.vars[field].kind.length_mut()
    {
        count.measured = true;
    }
    let block = format.block_mut(Some(id));
    block.shares_line = true;
    block.forms = vec![Form {
        lines: vec![vec![Item::Var {
            id: field,
            measures,
        }]],
        vars: measures.into_iter().chain([field]).collect(),
        ..Form::default()
    }];
}

/// Refuses an element that can be an empty string, since a line would not show it.
pub(super) fn check_element(
    format: &Format,
    id: VarId,
    known: &[Interval],
) -> Result<(), Diagnostic> {
    let var = &format.vars[id];
    if format.is_element(id)
        && let Some(length) = var.kind.length()
        && length.expr.span(known).lo < 1
    {
        let refusal = var.error("can be empty, and a line cannot show an empty word");
        return Err(refusal.help("give it a length of at least 1"));
    }
    Ok(())
}

/// How many values an element of the array `id` can have, if that is easy to tell.
pub(super) fn count_of_values(format: &Format, id: VarId) -> Option<Expr> {
    let kind = &format.vars[element(format, id)].kind;
    if let Kind::Word(choice) = kind {
        return Some(Expr::Number(choice.words.len() as i128));
    }
    let Kind::String(text) = kind else {
        return Some(kind.range()?.count());
    };
    let [shortest, longest] = match text.length.expr.as_var() {
        Some(length) if text.length.measured => format.vars[length].kind.range()?.ends(),
        _ => [text.length.expr.clone(), text.length.expr.clone()],
    };
    let letters = text.letters.alphabet.len() as i128;
    let lengths = shortest.constant()?..=longest.constant()?;
    if letters == 1 {
        return Some(Expr::Number(lengths.end() - lengths.start() + 1));
    }
    let mut count = 0i128;
    for length in lengths {
        count = count.checked_add(Op::Power.apply(letters, length)?)?;
    }
    Some(Expr::Number(count))
}
