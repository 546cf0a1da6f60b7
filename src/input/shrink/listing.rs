//! Every input of a domain that is small enough to try whole.

use crate::input::expr::source::Source;
use crate::input::generate::exhaustive;
use crate::input::spec::block::Requirement;
use crate::input::spec::derive;
use crate::input::spec::model::Format;
use crate::input::values::value::Input;

const MAX_LISTED: usize = 20_000;

pub(crate) struct Listing {
    /// They are in no order. Their weights give one.
    pub inputs: Vec<Input>,
    /// If this is false, these are all the inputs with at most one row or case.
    pub is_whole: bool,
}

pub(crate) fn listing(format: &Format) -> Option<Listing> {
    let last_rows = format.root.forms[0]
        .vars
        .iter()
        .rev()
        .filter_map(|&id| Some((&format.vars[id], format.rows(id)?)))
        .find(|(_, rows)| rows.list.is_none());
    let Some((var, rows)) = last_rows else {
        let inputs = exhaustive::singles(format, MAX_LISTED)?;
        return Some(Listing {
            inputs,
            is_whole: true,
        });
    };
    // Rows are listed one at a time only if nothing else depends on their number. This rule does,
    // so every number of rows is listed.
    let mut unpacked = format.clone();
    unpacked.root.require.push(Requirement {
        condition: rows.count.expr.at_least(0),
        source: Source::new("", &var.node),
    });
    if let Some(inputs) = exhaustive::singles(&unpacked, MAX_LISTED) {
        return Some(Listing {
            inputs,
            is_whole: true,
        });
    }
    let counts = rows.count.expr.span(&derive::intervals(format).ok()?);
    if !counts.contains(1) {
        return None;
    }
    let inputs = exhaustive::singles(format, MAX_LISTED)?;
    Some(Listing {
        inputs,
        is_whole: false,
    })
}
