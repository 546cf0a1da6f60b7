//! Replaces a total by `needs` where that gives every submission the same score. Such a problem
//! is easier to read once imported, and more formats can carry it.

use crate::problem::{Accept, Group, Part, Problem, Recipe, Scoring, Total, Worth};

pub(super) fn simplify(problem: &mut Problem) {
    let Some(total) = &problem.total else {
        return;
    };
    let root = Part::Nested(total.clone());
    let mut groups = problem.groups.clone();
    if !is_zero_when_rejected(&root, &groups) || !add_needs(&root, &[], &mut groups) {
        return;
    }
    for index in 0..groups.len() {
        if !groups.iter().any(|group| group.needs.contains(&index)) {
            groups[index].rules.accept = Accept::All;
        }
        let group = &mut groups[index];
        let earns_nothing = group.points.is_zero() && group.rules.worth == Worth::Equal;
        if group.rules.accept == Accept::All && (earns_nothing || group.scoring == Scoring::Min) {
            group.rules.stop = false;
        }
    }
    problem.groups = groups;
    problem.total = None;
}

/// Gives the groups in `part` the needs that stand for the stops above and in it. Returns false if
/// it is not a plain sum, or if needs cannot say when it stops.
fn add_needs(part: &Part, needs: &[usize], groups: &mut [Group]) -> bool {
    let total = match part {
        Part::Nested(total) => total,
        Part::Group(index) => {
            groups[*index].needs = needs.to_vec();
            return true;
        }
    };
    if total.scoring != Scoring::Sum || total.points.is_some() {
        return false;
    }
    let mut needs = needs.to_vec();
    for (index, part) in total.parts.iter().enumerate() {
        if !add_needs(part, &needs, groups) {
            return false;
        }
        if !total.stop || index + 1 == total.parts.len() {
            continue;
        }
        match deciding_groups(part, groups) {
            // These groups need the earlier ones in turn.
            Some(deciding) if !deciding.is_empty() => needs = deciding,
            Some(_) => {}
            None => return false,
        }
    }
    true
}

/// The groups such that `part` passes exactly when they all do, if there are such groups.
fn deciding_groups(part: &Part, groups: &[Group]) -> Option<Vec<usize>> {
    match part {
        Part::Group(index) if groups[*index].rules.accept == Accept::Always => Some(Vec::new()),
        Part::Group(index) => Some(vec![*index]),
        Part::Nested(total) => match total.accept {
            Accept::Always => Some(Vec::new()),
            Accept::Any => None,
            Accept::All => {
                let mut deciding = Vec::new();
                for inner in &total.parts {
                    deciding.extend(deciding_groups(inner, groups)?);
                }
                Some(deciding)
            }
        },
    }
}

fn earns_nothing(part: &Part, groups: &[Group]) -> bool {
    let indices = part.groups();
    indices.iter().all(|&index| groups[index].points.is_zero())
}

/// Whether the groups in `part` have earned nothing whenever it is rejected.
fn is_zero_when_rejected(part: &Part, groups: &[Group]) -> bool {
    if earns_nothing(part, groups) {
        return true;
    }
    match part {
        Part::Group(index) => {
            let group = &groups[*index];
            group.rules.accept != Accept::All
                || group.scoring == Scoring::Min
                || has_one_test(group)
        }
        Part::Nested(total) => match total.accept {
            Accept::Always => true,
            Accept::Any => total
                .parts
                .iter()
                .all(|own| is_zero_when_rejected(own, groups)),
            Accept::All => (0..total.parts.len()).all(|index| leaves_zero(total, index, groups)),
        },
    }
}

/// Whether `total` has earned nothing if its part at `index` is rejected.
fn leaves_zero(total: &Total, index: usize, groups: &[Group]) -> bool {
    let part = &total.parts[index];
    if deciding_groups(part, groups).is_some_and(|deciding| deciding.is_empty()) {
        return true;
    }
    let mut others = total.parts[..index].iter().collect::<Vec<_>>();
    if !total.stop {
        others.extend(&total.parts[index + 1..]);
    }
    is_zero_when_rejected(part, groups) && others.iter().all(|own| earns_nothing(own, groups))
}

fn has_one_test(group: &Group) -> bool {
    group.recipes.iter().map(Recipe::count).sum::<usize>() == 1
}
