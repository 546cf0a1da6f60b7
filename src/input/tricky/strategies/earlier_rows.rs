//! Rows that build on earlier rows: they use what those have added, or name one as their version.
//!
//! Random rows remove as much as they add, and make a tree of versions with logarithmic depth. A
//! solution that goes through the whole structure for every row is then quick.

use crate::input::expr::ast::{Term, VarId};
use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::{Idea, NumberMaker};
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ids = 0..survey.roles.len();
    if ids.any(|id| names_earlier_row(survey, id)) {
        // The field counts as a position if its bound is a size, and otherwise as a value.
        let naming = |idea: Idea, maker: NumberMaker| idea.numbers(maker).positions(maker);
        return vec![
            naming(Idea::small("chain-of-rows"), one_chain),
            naming(Idea::large("two-chains-of-rows"), two_chains).forms(first_form_then_others),
            naming(Idea::large("large-chain-of-rows"), one_chain).forms(first_form_then_others),
        ];
    }
    // With two forms, `large-forms-in-phases` is this test already.
    let has_many_forms =
        survey.has_kind(|kind| matches!(kind, Kind::Rows(rows) if rows.block.forms.len() > 2));
    if has_many_forms && survey.can_be_huge() {
        let idea = Idea::large("large-first-form-first").with_any_answer();
        return vec![idea.forms(first_form_then_others)];
    }
    Vec::new()
}

/// Whether a condition such as `p < i` ties the field `id` to the number of its row.
fn names_earlier_row(survey: &Survey, id: VarId) -> bool {
    let format = survey.format;
    let block = format.block(format.vars[id].parent);
    let mut rules = block.row_rules.iter();
    survey.is_field(id)
        && rules
            .any(|rule| rule.elements == [(id, 0)] && rule.condition.terms().contains(&Term::Index))
}

/// The first form usually adds to a structure, and the others take from it or ask about it.
fn first_form_then_others(scene: &mut Scene, index: usize, count: usize, forms: usize) -> usize {
    if index < count / 2 {
        0
    } else {
        1 + scene.rng.index(forms - 1)
    }
}

/// Each row names the latest row that it can.
fn one_chain(scene: &mut Scene, place: Place) -> i128 {
    if !names_earlier_row(scene.survey, place.id) {
        return scene.anywhere(place);
    }
    place.allowed.hi
}

/// The first half of the rows extends two chains in turn, and the second half names their ends in
/// turn. That repeats a step that is cheap only on average, and moves between distant versions.
fn two_chains(scene: &mut Scene, place: Place) -> i128 {
    if !names_earlier_row(scene.survey, place.id) {
        return scene.anywhere(place);
    }
    let past_half = place.index.saturating_sub(place.count / 2);
    let rows_skipped = 1 + past_half - past_half % 2;
    place.allowed.hi - rows_skipped as i128
}
