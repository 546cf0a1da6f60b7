//! The C++ that checks the conditions on the elements of arrays and on neighbouring rows.
//!
//! In it, `place` is the position of the last element that a condition names, counted from 0.

use super::translator::{Translator, literal};
use crate::input::expr::ast::{Term, VarId};
use crate::input::expr::elements::ElementRule;

impl Translator<'_> {
    /// The C++ vector with the elements of an array, or with a field's values in the rows so far.
    pub fn sequence(self, id: VarId) -> String {
        if self.0.is_integer(id) {
            format!("all_{}", self.name(id))
        } else {
            self.name(id)
        }
    }

    /// A loop that checks `rule` at every position of its arrays.
    pub fn element_loop(self, rule: &ElementRule) -> String {
        let mut exist = Vec::new();
        for &(id, offset) in &rule.elements {
            let lag = rule.lag(offset);
            exist.push(format!("place < Int({}.size()) + {lag}", self.sequence(id)));
        }
        format!(
            "for (Int place = {}; {}; ++place) {}",
            rule.depth(),
            exist.join(" && "),
            self.check_at_place(rule)
        )
    }

    /// A statement that checks `rule` for the row whose number is in `counter`.
    pub fn row_check(self, rule: &ElementRule, counter: &str) -> String {
        format!(
            "if ({counter} >= {}) {{ Int place = {counter}; {} }}",
            rule.depth(),
            self.check_at_place(rule)
        )
    }

    fn check_at_place(self, rule: &ElementRule) -> String {
        let mut condition = self.condition_with(&rule.condition, &|term| match term {
            Term::Index => format!("Num(place + {})", rule.index_at(0)),
            Term::Element { var, offset } => {
                format!("Num({}[place - {}])", self.sequence(var), rule.lag(offset))
            }
        });
        if let Some(at) = &rule.at {
            condition = format!("!(Num(place + 1) == {}) || {condition}", self.expr(at));
        }
        let expected = literal(rule.source.text.as_bytes());
        format!("require({condition}, {expected});")
    }
}
