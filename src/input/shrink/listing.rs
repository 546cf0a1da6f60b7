//! Every input of a domain that is small enough to try whole.

use crate::input::expr::source::Source;
use crate::input::generate::exhaustive;
use crate::input::spec::block::Requirement;
use crate::input::spec::derive;
use crate::input::spec::model::Format;
use crate::input::values::value::Input;

const MOST_LISTED: usize = 20_000;

pub(crate) struct Listing {
    /// In no order: `weight::weight` gives one.
    pub inputs: Vec<Input>,
    /// If not, these are all the inputs with at most one row or case.
    pub is_whole: bool,
}

pub(crate) fn listing(format: &Format) -> Option<Listing> {
    let last_rows = format.root.forms[0]
        .vars
        .iter()
        .rev()
        .find_map(|&id| Some((&format.vars[id], format.rows(id)?)));
    let Some((var, rows)) = last_rows else {
        return exhaustive::singles(format, MOST_LISTED).map(|inputs| Listing {
            inputs,
            is_whole: true,
        });
    };
    // Rows are listed one at a time only if nothing else hangs on their number, so this rule lists every number.
    let mut unpacked = format.clone();
    unpacked.root.require.push(Requirement {
        condition: rows.count.expr.at_least(0),
        source: Source::new("", &var.node),
    });
    if let Some(inputs) = exhaustive::singles(&unpacked, MOST_LISTED) {
        return Some(Listing {
            inputs,
            is_whole: true,
        });
    }
    let may_be_alone = rows
        .count
        .expr
        .span(&derive::intervals(format).ok()?)
        .contains(1);
    may_be_alone
        .then(|| exhaustive::singles(format, MOST_LISTED))?
        .map(|inputs| Listing {
            inputs,
            is_whole: false,
        })
}
