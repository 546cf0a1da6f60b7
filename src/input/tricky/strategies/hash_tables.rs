//! Keys that collide in the hash tables of C++ and Python, whose hash of an integer is itself.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

/// The numbers of buckets that libstdc++'s `unordered_map` grows through. It moves to the next
/// when it has more keys than buckets.
const BUCKETS: [i128; 10] = [
    1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697,
];
/// The numbers that older versions grow through, for tables of about 10^5 keys.
const OLD_BUCKETS: [i128; 2] = [107_897, 126_271];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let lists = survey.lists(Role::Value);
    let top = lists.iter().map(|&id| survey.hulls[id].hi).max();
    let top = top.unwrap_or(0);
    let mut ideas = Vec::new();
    if !survey.can_be_huge() {
        return ideas;
    }
    if top >= 10_000_000 {
        ideas.push(Idea::large("against-unordered-map").numbers(against_unordered_map));
    }
    if top >= 100_000 {
        ideas.push(Idea::large("against-python-dict").numbers(against_python_dict));
    }
    if top >= 10_000_000_000 {
        ideas.push(Idea::large("against-old-unordered-map").numbers(against_old_unordered_map));
    }
    ideas.into_iter().map(Idea::with_any_answer).collect()
}

/// First come enough small keys to grow the table to some number of buckets, then its multiples.
fn against_unordered_map(scene: &mut Scene, place: Place) -> i128 {
    let count = place.count as i128;
    let mut most_work = 0;
    let mut best = None;
    for pair in BUCKETS.windows(2) {
        let buckets = pair[1];
        let colliding = (place.allowed.hi / buckets).min(buckets).min(count);
        let fillers = (pair[0] + 1 - colliding).max(0);
        let work = (count - fillers - colliding / 2) * colliding;
        if fillers + colliding <= count && work > most_work {
            most_work = work;
            best = Some((buckets, fillers, colliding));
        }
    }
    let Some((buckets, fillers, colliding)) = best else {
        return scene.anywhere(place);
    };
    let index = place.index as i128;
    if index < fillers {
        index + 1
    } else {
        buckets * (1 + (index - fillers) % colliding)
    }
}

fn against_old_unordered_map(scene: &mut Scene, place: Place) -> i128 {
    let buckets = OLD_BUCKETS[place.index % 2];
    let key = buckets * (1 + place.index as i128 / 2);
    if place.count > 1 && place.allowed.contains(key) {
        key
    } else {
        scene.anywhere(place)
    }
}

/// CPython looks for the key 1 in slot 1, and after a slot `i` in `5i + 1`. The first keys fill
/// those slots, and the others are all 1.
fn against_python_dict(scene: &mut Scene, place: Place) -> i128 {
    let half = place.count as i128 / 2;
    let most_slots = (2 * half).min(place.allowed.hi - 1);
    if most_slots < 64 {
        return scene.anywhere(place);
    }
    // A dict has this many slots while it is between one third and two thirds full.
    let slots = 1 << most_slots.ilog2();
    let chain = half.min(2 * slots / 3 - 2);
    match (place.index as i128, scene.last(place.id)) {
        (0, _) | (_, None) => slots + 1,
        (index, Some(last)) if index < chain => (5 * last + 1) % slots,
        _ => 1,
    }
}
