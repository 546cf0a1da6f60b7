//! The samples as a reader sees them: with their answers and boards, or as dialogues.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::dialogue::Dialogue;
use crate::base::error::Failure;
use crate::base::verdict::Verdict;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::grader::{CaseJudge, TestCase};
use crate::input::{Drawing, Reading};
use crate::problem::{Problem, RecipeKind, Solution};
use crate::sandbox::Data;

const MAX_SHOWN_BYTES: usize = 20_000;
const MAX_BOARDS: usize = 8;
const MAX_BOARD_CELLS: usize = 100;

pub(crate) struct Sample {
    /// Its index among the tests of the samples' group. A dialogue that was typed alone has none.
    pub test: Option<usize>,
    pub shown: Shown,
}

pub(crate) enum Shown {
    Files {
        input: String,
        answer: String,
        boards: Vec<DrawnBoard>,
    },
    Dialogue(Dialogue),
}

pub(crate) struct DrawnBoard {
    pub caption: String,
    /// The blank cell has an empty label.
    pub rows: Vec<Vec<String>>,
}

/// A sample as the setter wrote it.
struct GivenSample<'a> {
    /// The name of its recipe, which for a typed sample is its position.
    recipe: &'a str,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// Reads the samples from their recipes, so that no other test has to be generated.
pub(crate) fn collect(
    tools: &Tools<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Sample>, Failure> {
    let problem = tools.problem;
    let given = given_samples(problem)?;
    let mut positioned = Vec::new();
    for (index, sample) in given.iter().enumerate() {
        let name = format!("sample {}", index + 1);
        let shown = match problem.publication.dialogue_of(sample.recipe) {
            Some(typed) => Ok(Shown::Dialogue(typed.clone())),
            None if problem.task.is_interactive() => {
                record(tools, sample, &name)?.map(Shown::Dialogue)
            }
            None => Ok(with_answer(tools, sample, &name, warnings)?),
        };
        let position = sample.recipe.parse().unwrap_or(0);
        match shown {
            Ok(shown) => positioned.push((
                position,
                Sample {
                    test: Some(index),
                    shown,
                },
            )),
            Err(why) => warnings.push(format!(
                "{}: {name} is left out, since its input is for the interactor alone and {why}; \
                 type the dialogue under `interaction`, or declare a solution AC",
                problem.name
            )),
        }
    }
    for (position, dialogue) in &problem.publication.dialogues {
        if !given
            .iter()
            .any(|sample| sample.recipe == position.to_string())
        {
            let shown = Shown::Dialogue(dialogue.clone());
            positioned.push((*position, Sample { test: None, shown }));
        }
    }
    positioned.sort_by_key(|(position, _)| *position);
    Ok(positioned.into_iter().map(|(_, sample)| sample).collect())
}

fn given_samples(problem: &Problem) -> Result<Vec<GivenSample<'_>>, Diagnostic> {
    let mut samples = Vec::new();
    let sample_groups = problem.groups.iter().filter(|group| group.is_samples());
    for recipe in sample_groups.flat_map(|group| &group.recipes) {
        match &recipe.kind {
            RecipeKind::Input { input, answer } => samples.push(GivenSample {
                recipe: &recipe.name,
                input: input.clone().into_bytes(),
                answer: answer.clone().map(String::into_bytes),
            }),
            RecipeKind::Files(tests) => {
                for test in tests {
                    samples.push(GivenSample {
                        recipe: &recipe.name,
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
fn complete(
    tools: &Tools<'_>,
    given: &GivenSample<'_>,
    name: &str,
) -> Result<([Vec<u8>; 2], Vec<Drawing>), Failure> {
    let mut input = given.input.clone();
    let mut drawings = Vec::new();
    if let Some(format) = &tools.problem.format {
        let values = format.read(&input, name, Reading::Lenient)?;
        input = format.write(&values);
        drawings = format.drawings(&values);
    }
    let answer = match &given.answer {
        Some(answer) => answer.clone(),
        None => tools.answer(&input, name)?.unwrap_or_default(),
    };
    Ok(([input, answer], drawings))
}

fn with_answer(
    tools: &Tools<'_>,
    given: &GivenSample<'_>,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Shown, Failure> {
    let (files, mut drawings) = complete(tools, given, name)?;
    if files
        .iter()
        .any(|bytes| bytes.trim_ascii_end().len() > MAX_SHOWN_BYTES)
    {
        warnings.push(format!(
            "{}: {name} is cut after {MAX_SHOWN_BYTES} bytes; hand it out under `attachments` too",
            tools.problem.name
        ));
    }
    drawings.retain(|drawing| drawing.board.size().cells() <= MAX_BOARD_CELLS);
    drawings.truncate(MAX_BOARDS);
    let [input, answer] =
        files.map(|bytes| printable::head(bytes.trim_ascii_end(), MAX_SHOWN_BYTES));
    let mut boards = Vec::new();
    for drawing in &drawings {
        // A caption only tells one variable from another.
        let has_others = drawings
            .iter()
            .any(|other| other.variable != drawing.variable);
        boards.push(draw(
            drawing,
            if has_others { &drawing.variable } else { "" },
        ));
    }
    Ok(Shown::Files {
        input,
        answer,
        boards,
    })
}

/// Plays the sample with the first accepted solution that can be built. The inner error says why
/// there is no dialogue.
fn record(
    tools: &Tools<'_>,
    given: &GivenSample<'_>,
    name: &str,
) -> Result<Result<Dialogue, String>, Failure> {
    let Tools {
        context, problem, ..
    } = *tools;
    let mut accepted = problem.solutions_and_reference();
    accepted.retain(|solution| solution.expected.is_accepted());
    let mut why = "there is no solution to record".to_owned();
    for Solution { path, .. } in &accepted {
        let judge = CaseJudge::new(context, problem);
        let solution = problem.relative(path);
        let Ok(program) = judge.build(&context.setter_source(path)?) else {
            why = format!("{solution} cannot be built");
            continue;
        };
        let ([input, answer], _) = complete(tools, given, name)?;
        let case = TestCase {
            group: 0,
            worth: &problem.groups[0].points,
            input: Data::Bytes(&input),
            answer: Data::Bytes(&answer),
        };
        why = match judge.record_dialogue(&program, case) {
            Ok((_, dialogue)) if dialogue.is_cut => "its dialogue is too long to show".to_owned(),
            Ok((result, dialogue)) if result.verdict == Verdict::Ac => return Ok(Ok(dialogue)),
            Ok((result, _)) => format!("{solution} gets {} on it", result.verdict),
            Err(error) => error.to_string(),
        };
    }
    Ok(Err(why))
}

fn draw(drawing: &Drawing, name: &str) -> DrawnBoard {
    let board = &drawing.board;
    let mut rows = Vec::new();
    for tiles in board.tiles().chunks(board.size().cols()) {
        rows.push(tiles.iter().map(|&tile| label(drawing, tile)).collect());
    }
    DrawnBoard {
        caption: name.to_owned(),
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
