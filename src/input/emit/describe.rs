//! The constraints, for the statement.

use crate::input::domain::latex::{Latex, code, each_limit};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::{Rows, Total};

/// A line of Markdown with `$maths$` for each constraint.
pub(crate) fn constraints(format: &Format) -> Vec<String> {
    let latex = Latex::new(format.vars.iter().map(|var| var.name.as_str()));
    describe_block(format, &format.root, &latex)
}

/// The lines of [`constraints`] that `where` has added.
pub(crate) fn added_constraints(format: &Format) -> Vec<String> {
    let Some(unnarrowed) = &format.unnarrowed else {
        return Vec::new();
    };
    let before = constraints(unnarrowed);
    let mut lines = constraints(format);
    lines.retain(|line| !before.contains(line));
    lines
}

fn describe_block(format: &Format, block: &Block, latex: &Latex) -> Vec<String> {
    let mut lines = Vec::new();
    let mut described = Vec::new();
    for &id in block.forms.iter().flat_map(|form| &form.vars) {
        if described.contains(&id) {
            continue;
        }
        described.push(id);
        let var = &format.vars[id];
        let symbol = latex.symbol(id);
        match var.kind.class() {
            // The first limit of a summary is only its 64 bits.
            Class::Integer(range) if var.summary.is_some() => {
                let limits = range.limits[1..].chunks(1);
                lines
                    .extend(limits.map(|limit| each_limit(limit, &symbol, &|end| latex.expr(end))));
            }
            Class::Integer(range) => lines.push(latex.between(range, &symbol)),
            Class::Rows(rows) => lines.extend(describe_rows(format, id, rows, latex)),
            Class::Leaf(domain) => lines.extend(domain.describe(&symbol, latex)),
        }
        if let Some(promise) = var.shape.and_then(Shape::promise) {
            lines.push(format!("${symbol}$ {promise}"));
        }
    }
    for rule in &block.require {
        lines.push(latex.condition(&rule.condition));
    }
    for rule in block.element_rules.iter().chain(&block.row_rules) {
        lines.push(latex.element_rule(rule));
    }
    for rule in &block.differences {
        let [first, second] = rule.vars.map(|id| latex.symbol(id));
        lines.push(format!(r"${first} \ne {second}$"));
    }
    lines
}

fn describe_rows(format: &Format, id: VarId, rows: &Rows, latex: &Latex) -> Vec<String> {
    // The weights say what is generated, and not what is allowed.
    let Rows {
        count: _,
        block,
        totals,
        distinct,
        unique,
        keys,
        includes,
        only,
        weights: _,
        list,
    } = rows;
    let mut lines = describe_block(format, block, latex);
    let all = if format.cases == Some(id) {
        "cases".to_owned()
    } else if list.is_some() {
        format!("elements of ${}$", latex.symbol(id))
    } else {
        format!("rows of ${}$", latex.symbol(id))
    };
    for total in totals {
        if !totals.iter().any(|other| is_tighter(other, total)) {
            let of = latex.expr(&total.of);
            let most = latex.expr(&total.most);
            lines.push(format!(
                "The sum of ${of}$ over all {all} is at most ${most}$"
            ));
        }
    }
    if *distinct {
        lines.push(format!("The {all} are distinct"));
    }
    if rows.is_sorted() {
        lines.push(format!("The {all} are sorted in ascending order"));
    }
    for rule in unique {
        let symbols = rule
            .slots
            .iter()
            .map(|&slot| latex.symbol(block.vars[slot]));
        let fields: Vec<_> = symbols.map(|symbol| format!("${symbol}$")).collect();
        lines.push(format!(
            "No value of {} occurs twice in the {all}",
            fields.join(" or ")
        ));
    }
    for key in keys {
        let symbols: Vec<_> = key
            .slots
            .iter()
            .map(|&slot| latex.symbol(block.vars[slot]))
            .collect();
        lines.push(format!(
            "No two {all} have the same $({})$",
            symbols.join(", ")
        ));
    }
    for tag in includes.iter().filter_map(|&form| block.forms[form].tag()) {
        lines.push(format!(
            "At least one of the {all} starts with {}",
            code(tag)
        ));
    }
    if only.is_some() {
        let forms = rows.allowed_forms();
        let tags = forms.iter().filter_map(|&form| block.forms[form].tag());
        let tags: Vec<_> = tags.map(code).collect();
        lines.push(format!("All {all} start with {}", tags.join(" or ")));
    }
    lines
}

/// Whether `total` limits the same sum as `other`, and to a smaller constant.
fn is_tighter(total: &Total, other: &Total) -> bool {
    match (total.most.constant(), other.most.constant()) {
        (Some(most), Some(other_most)) => total.of == other.of && most < other_most,
        _ => false,
    }
}
