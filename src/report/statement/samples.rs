//! The samples of a statement, with their answers and drawings of their boards.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::input::{Drawing, Reading};
use crate::problem::{Problem, RecipeKind};

const MAX_SHOWN_BYTES: usize = 20_000;
const MAX_BOARDS: usize = 8;
const MAX_BOARD_CELLS: usize = 100;

pub(super) struct Sample {
    pub input: String,
    pub answer: String,
    pub boards: Vec<DrawnBoard>,
}

pub(super) struct DrawnBoard {
    pub caption: String,
    /// The blank cell has an empty label.
    pub rows: Vec<Vec<String>>,
}

/// A sample as the setter wrote it.
struct GivenSample {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// Reads the samples from their recipes, so that no other test has to be generated.
pub(super) fn collect(tools: &Tools<'_>) -> Result<Vec<Sample>, Failure> {
    let mut samples = Vec::new();
    for (index, given) in given_samples(tools.problem)?.into_iter().enumerate() {
        let name = format!("sample {}", index + 1);
        samples.push(complete(tools, given, &name)?);
    }
    Ok(samples)
}

fn given_samples(problem: &Problem) -> Result<Vec<GivenSample>, Diagnostic> {
    let mut samples = Vec::new();
    let sample_groups = problem.groups.iter().filter(|group| group.is_samples());
    for recipe in sample_groups.flat_map(|group| &group.recipes) {
        match &recipe.kind {
            RecipeKind::Input { input, answer } => samples.push(GivenSample {
                input: input.clone().into_bytes(),
                answer: answer.clone().map(String::into_bytes),
            }),
            RecipeKind::Files(tests) => {
                for test in tests {
                    samples.push(GivenSample {
                        input: read_test_file(&test.input)?,
                        answer: test.answer.as_deref().map(read_test_file).transpose()?,
                    });
                }
            }
            RecipeKind::Edge
            | RecipeKind::Exhaustive
            | RecipeKind::Tricky(_)
            | RecipeKind::Random(_)
            | RecipeKind::Program { .. } => {}
        }
    }
    Ok(samples)
}

fn read_test_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = text::read_bytes(path, LARGEST_TEST)?;
    Ok(text::normalise(&bytes).into_owned())
}

/// Lays the input out as the generated test will have it, and computes a missing answer.
fn complete(tools: &Tools<'_>, given: GivenSample, name: &str) -> Result<Sample, Failure> {
    let GivenSample { mut input, answer } = given;
    let mut drawings = Vec::new();
    if let Some(format) = &tools.problem.format {
        let values = format.read(&input, name, Reading::Lenient)?;
        input = format.write(&values);
        drawings = format.drawings(&values);
    }
    let answer = match answer {
        Some(answer) => answer,
        None => tools.answer(&input, name)?.unwrap_or_default(),
    };
    drawings.retain(|drawing| drawing.board.size().cells() <= MAX_BOARD_CELLS);
    drawings.truncate(MAX_BOARDS);
    Ok(Sample {
        input: shown_text(&input),
        answer: shown_text(&answer),
        boards: drawings.iter().map(draw).collect(),
    })
}

fn shown_text(bytes: &[u8]) -> String {
    printable::head(bytes.trim_ascii_end(), MAX_SHOWN_BYTES)
}

fn draw(drawing: &Drawing) -> DrawnBoard {
    let board = &drawing.board;
    let mut rows = Vec::new();
    for tiles in board.tiles().chunks(board.size().cols()) {
        rows.push(tiles.iter().map(|&tile| label(drawing, tile)).collect());
    }
    DrawnBoard {
        caption: drawing.variable.clone(),
        rows,
    }
}

fn label(drawing: &Drawing, tile: u32) -> String {
    if tile == 0 {
        String::new()
    } else {
        drawing.labels[tile as usize].clone()
    }
}
