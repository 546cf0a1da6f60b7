//! Grids with one long corridor, few obstacles, a rectangle or a symmetry.
//!
//! Nothing says which letter is a wall, so the corridor is made both ways round.

use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_kind(|kind| matches!(kind, Kind::Grid(_))) {
        return Vec::new();
    }
    vec![
        Idea::small("rectangles").grids(rectangles),
        Idea::small("scattered-cells").grids(scattered),
        Idea::small("symmetric-grid").grids(symmetric),
        Idea::large("large-corridor").grids(corridor),
        Idea::large("large-corridor-inverted").grids(inverted_corridor),
        Idea::large("large-scattered-cells").grids(scattered),
        Idea::large("large-rectangles").grids(rectangles),
    ]
}

/// The unmarked cells wind from the top left corner to the bottom right one.
fn corridor(_: &mut Scene, height: usize, width: usize) -> Vec<bool> {
    let mut marks = Vec::with_capacity(height * width);
    for row in 0..height {
        let door = if row % 4 == 1 {
            width.saturating_sub(1)
        } else {
            0
        };
        let is_wall = row % 2 == 1 && row + 1 < height;
        marks.extend((0..width).map(|column| is_wall && column != door));
    }
    marks
}

fn inverted_corridor(scene: &mut Scene, height: usize, width: usize) -> Vec<bool> {
    let marks = corridor(scene, height, width);
    marks.into_iter().map(|mark| !mark).collect()
}

/// A few cells differ from the rest, but never the first or the last.
fn scattered(scene: &mut Scene, height: usize, width: usize) -> Vec<bool> {
    let count = height * width;
    let background = scene.style("background", 2) == 0;
    let odds = scene.styled("odds", &[4, 10, 1 + count as u64 / 2]);
    let mut marks = vec![background; count];
    for mark in marks.iter_mut().take(count.saturating_sub(1)).skip(1) {
        *mark ^= scene.rng.one_in(odds);
    }
    marks
}

fn rectangles(scene: &mut Scene, height: usize, width: usize) -> Vec<bool> {
    let background = scene.style("background", 2) == 0;
    let mut marks = vec![background; height * width];
    if marks.is_empty() {
        return marks;
    }
    for _ in 0..scene.any(&[1, 1, 2, 3]) {
        let [top, bottom] = span(scene, height);
        let [left, right] = span(scene, width);
        for row in top..=bottom {
            marks[row * width..][left..=right].fill(!background);
        }
    }
    if scene.rng.one_in(2) {
        marks[scene.rng.index(height * width)] ^= true;
    }
    marks
}

fn span(scene: &mut Scene, length: usize) -> [usize; 2] {
    let mut ends = [scene.rng.index(length), scene.rng.index(length)];
    ends.sort_unstable();
    ends
}

fn symmetric(scene: &mut Scene, height: usize, width: usize) -> Vec<bool> {
    let mut marks: Vec<_> = (0..height * width).map(|_| scene.rng.one_in(2)).collect();
    let symmetry = scene.style("symmetry", 4);
    for row in 0..height {
        for column in 0..width {
            let image = match symmetry {
                0 => row * width + (width - 1 - column),
                1 => (height - 1 - row) * width + column,
                2 if height == width => column * width + row,
                _ => marks.len() - 1 - (row * width + column),
            };
            marks[image] = marks[row * width + column];
        }
    }
    marks
}
