//! Every input of a domain that is small enough to try whole.

use crate::input::codec::value::Input;
use crate::input::spec::model::{Format, Requirement, Source};

const MOST_LISTED: usize = 20_000;

pub(crate) struct Listing {
    /// In no order: [`Format::weight`] gives one.
    pub inputs: Vec<Input>,
    /// If not, these are all the inputs with at most one row or case.
    pub is_whole: bool,
}

impl Format {
    pub fn listing(&self) -> Option<Listing> {
        let last_rows = self.root.forms[0]
            .vars
            .iter()
            .rev()
            .find_map(|&id| Some((&self.vars[id], self.rows(id)?)));
        let Some((var, rows)) = last_rows else {
            return self.singles(MOST_LISTED).map(|inputs| Listing {
                inputs,
                is_whole: true,
            });
        };
        // Rows are listed one at a time only if nothing else hangs on their number, so this rule lists every number.
        let mut unpacked = self.clone();
        unpacked.root.require.push(Requirement {
            condition: rows.count.expr.at_least(0),
            source: Source::new("", &var.node),
        });
        if let Some(inputs) = unpacked.singles(MOST_LISTED) {
            return Some(Listing {
                inputs,
                is_whole: true,
            });
        }
        let may_be_alone = rows.count.expr.span(&self.intervals().ok()?).contains(1);
        may_be_alone
            .then(|| self.singles(MOST_LISTED))?
            .map(|inputs| Listing {
                inputs,
                is_whole: false,
            })
    }
}
