//! Draws the puzzle boards of a failing input, each with a shortest solution.

use crate::base::units::counted;
use crate::cli::drawing;
use crate::cli::style::{self, paint};
use crate::context::Context;
use crate::input::{Drawing, Format, Reading};
use crate::problem::Problem;

/// Nothing is drawn for an input with more boards than this, or with a larger board.
const MOST_BOARDS: usize = 4;
const MOST_CELLS: usize = 100;

pub(super) fn draw_all(context: &Context, problem: &Problem, input: &[u8]) -> Vec<String> {
    let Some(format) = &problem.format else {
        return Vec::new();
    };
    let Ok(input) = format.read(input, "", Reading::Strict) else {
        return Vec::new();
    };
    let mut drawings = format.drawings(&input);
    drawings.retain(|drawing| !is_goal(format, &drawing.variable));
    let has_large_board = drawings
        .iter()
        .any(|drawing| drawing.board.size().cells() > MOST_CELLS);
    if drawings.len() > MOST_BOARDS || has_large_board {
        return Vec::new();
    }
    let columns = terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0));
    let width = columns.saturating_sub(4);
    drawings
        .iter()
        .map(|drawing| draw(context, drawing, width))
        .collect()
}

fn is_goal(format: &Format, variable: &str) -> bool {
    let mut variables = format.vars.iter().enumerate();
    variables.any(|(id, var)| var.name == variable && format.is_goal(id))
}

fn draw(context: &Context, drawing: &Drawing, width: usize) -> String {
    let board = &drawing.board;
    let solution = context.solver.moves(board, &drawing.goal);
    let about = match &solution {
        Ok(Some(moves)) if moves.is_empty() => "is at its goal:".to_owned(),
        Ok(Some(moves)) => {
            let letters: String = moves.iter().map(|direction| direction.letter()).collect();
            format!(
                "is {} from its goal: {letters}",
                counted(moves.len(), "move")
            )
        }
        Ok(None) => "cannot reach its goal:".to_owned(),
        Err(_) => "is:".to_owned(),
    };
    let label = |tile: u32| drawing.labels[tile as usize].clone();
    let picture = match &solution {
        Ok(Some(moves)) if !moves.is_empty() => drawing::steps(board, moves, &label, width),
        _ => drawing::board(board, &label),
    };
    let heading = paint(style::DIM, format_args!("{} {about}", drawing.variable));
    let lines: String = picture
        .lines()
        .map(|line| format!("\n    {line}"))
        .collect();
    format!("  {heading}{lines}")
}
