//! One size at a half, a tenth or the root of its maximum, while the others are at theirs.

use super::strings;
use crate::input::tricky::idea::{Idea, Share};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    // A number such as `k: 1..n` often acts as a size: the width of a window, or a count to take.
    let mut parts = survey.with_role(Role::Position);
    parts.retain(|&id| survey.is_single(id) && !survey.has_graph());
    parts.extend(survey.with_role(Role::Size).into_iter().rev());
    if parts.len() < 2 {
        return Vec::new();
    }
    let mut ideas = Vec::new();
    if survey.has_strings() {
        for &id in parts.iter().take(2) {
            let idea = Idea::large(&format!("{}-half-one-letter", survey.name(id)));
            ideas.push(idea.part(id, Share::Half).texts(strings::one_letter));
        }
    }
    let shares = [
        ("half", Share::Half),
        ("few", Share::Few),
        ("root", Share::Root),
        ("tenth", Share::Tenth),
    ];
    // Each size starts with a different share, so that a small budget still has every share.
    for turn in 0..shares.len() {
        for (index, &id) in parts.iter().enumerate() {
            let (name, share) = shares[(turn + index) % shares.len()];
            ideas.push(Idea::large(&format!("{}-{name}", survey.name(id))).part(id, share));
        }
    }
    ideas
}
