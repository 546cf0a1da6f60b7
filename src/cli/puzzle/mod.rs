//! `judge puzzle`.

mod notation;

use std::fmt::{self, Write};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Shell, Status, drawing};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::{parallel, printable, text};
use crate::context::Context;
use crate::solver::{self, Board, Move, Size, SolveError, Solver};
use notation::{Notation, Source};

const LARGEST_INPUT: u64 = 256 << 20;

/// Boards that need no search go to the threads in groups of about this many cells.
const GROUP_CELLS: usize = 1 << 12;

/// Answers are printed after this many groups for each thread.
const GROUPS_PER_ROUND: usize = 1 << 10;

/// The solution of a larger board would not fit on a screen.
const MAX_DRAWN_CELLS: usize = 24;

#[derive(clap::Args)]
#[command(after_help = "\
A board is one line: numbers (`1 2 3 4 5 6 7 0 8`) or one word (`1234567.8`, `ABCD*E`). \
Its answer is one line: the fewest moves, or -1. \
The sizes that work are 4x4, any of up to 12 cells, and single rows and columns.

Example: echo 8672543.1 | judge puzzle --size 3x3 --moves")]
pub(super) struct Args {
    /// A file with one board on each line [default: stdin]
    file: Option<PathBuf>,
    /// Rows and columns, such as 3x4
    #[arg(long, value_name = "RxC", value_parser = notation::parse_size)]
    size: Size,
    /// The board to reach [default: the tiles in order, then the blank]
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    goal: Option<String>,
    /// Also print a shortest solution: the blank's moves as U, D, L and R
    #[arg(long)]
    moves: bool,
    /// Print only 1 or 0 for whether the goal can be reached, at any size up to 1000x1000
    #[arg(long, conflicts_with_all = ["moves", "prepare"])]
    reachable: bool,
    /// Build the largest tables now. Boards are read only if FILE is given (`-` for stdin)
    #[arg(long)]
    prepare: bool,
}

#[derive(Serialize)]
struct Answer {
    reachable: bool,
    /// It is -1 if the goal cannot be reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<String>,
}

impl Answer {
    fn of_length(length: Option<u32>) -> Answer {
        Answer {
            reachable: length.is_some(),
            length: Some(length.map_or(-1, i64::from)),
            moves: None,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.length.unwrap_or(self.reachable.into()))?;
        if let Some(moves) = &self.moves
            && !moves.is_empty()
        {
            write!(f, " {moves}")?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct PuzzleJson {
    size: String,
    results: Vec<Answer>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let size = args.size;
    if !args.reachable && !Solver::supports(size) {
        return Err(diagnose(SolveError::Unsupported(size)).into());
    }
    let (notation, goal) = match &args.goal {
        Some(text) => Notation::of_goal(
            size,
            Source {
                name: "--goal",
                text,
            },
        )?,
        None => (Notation::usual(size), Board::ordered(size)),
    };
    let context = &shell.context(&[], &[])?;
    let (name, text) = if args.prepare && args.file.is_none() {
        Default::default()
    } else {
        read(&args, shell)?
    };
    let source = Source {
        name: &name,
        text: &text,
    };

    // A bad board is reported before any time goes into the others.
    let mut tiles = Vec::new();
    for line in source.board_lines() {
        tiles.extend_from_slice(notation.read(line, source)?.tiles());
    }
    if args.prepare {
        prepare(&args, &goal, context, shell)?;
    } else if tiles.is_empty() {
        shell.terminal.warn(&format!("{name} holds no boards"));
    }
    let results = answer_all(&args, &tiles, &goal, context, shell)?;
    shell.json(PuzzleJson {
        size: size.to_string(),
        results,
    });
    let drawable = args.moves && tiles.len() == size.cells() && size.cells() <= MAX_DRAWN_CELLS;
    if drawable
        && std::io::stdout().is_terminal()
        && let Some(line) = source.board_lines().next()
    {
        let start = notation.read(line, source)?;
        let symbols = notation.symbols(line, source)?;
        let picture = draw_solution(&start, &symbols, &goal, &context.solver)?;
        shell.say(picture.trim_end());
    }
    Ok(Status::Passed)
}

/// `symbols` holds the text of each cell of `start`, so that the tiles look as the user wrote them.
fn draw_solution(
    start: &Board,
    symbols: &[&str],
    goal: &Board,
    solver: &Solver,
) -> Result<String, Diagnostic> {
    let mut labels = vec![""; symbols.len()];
    for (&tile, symbol) in start.tiles().iter().zip(symbols) {
        labels[tile as usize] = symbol;
    }
    let label = |tile: u32| labels[tile as usize].to_owned();
    Ok(match solver.moves(start, goal).map_err(diagnose)? {
        Some(moves) => drawing::steps(start, &moves, &label, screen_width()),
        None => format!(
            "{}can never become\n{}",
            drawing::board(start, &label),
            drawing::board(goal, &label)
        ),
    })
}

fn diagnose(error: SolveError) -> Diagnostic {
    Diagnostic::new(error.to_string())
        .help("--reachable tells whether a board can be solved at all, at any size")
}

fn screen_width() -> usize {
    terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into())
}

/// The input's name and its text.
fn read(args: &Args, shell: &Shell) -> Result<(String, String), Diagnostic> {
    if let Some(file) = &args.file
        && file != Path::new("-")
    {
        let bytes = text::read_bytes(file, LARGEST_INPUT)?;
        return Ok((file.display().to_string(), decode(&bytes)));
    }
    if std::io::stdin().is_terminal() {
        shell
            .terminal
            .note("type one board on each line, then press Ctrl-D");
    }
    let bytes = text::read_bounded(std::io::stdin(), Path::new("stdin"), LARGEST_INPUT)?;
    Ok(("stdin".to_owned(), decode(&bytes)))
}

/// Bytes that are not text are replaced, and end up in the error for a bad tile.
fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&text::normalise(bytes)).into_owned()
}

fn prepare(args: &Args, goal: &Board, context: &Context, shell: &Shell) -> Result<(), Diagnostic> {
    context.solver.prepare_for(goal).map_err(diagnose)?;
    let folder = printable::line(context.cache_dir.as_os_str().as_encoded_bytes());
    match context.solver.is_cached(goal) {
        Some(false) => shell.terminal.warn(&format!(
            "the tables could not be saved in {folder}, so the next run starts without them; \
             set JUDGE_CACHE_DIR to a folder that can be written"
        )),
        _ if args.file.is_some() => {}
        Some(true) => shell.terminal.note(format!(
            "the tables for {} are ready in {folder}",
            args.size
        )),
        None => shell
            .terminal
            .note(format!("{} needs no stored tables", args.size)),
    }
    Ok(())
}

fn answer(args: &Args, start: &Board, goal: &Board, solver: &Solver) -> Result<Answer, SolveError> {
    if args.reachable {
        return Ok(Answer {
            reachable: solver::reachable(start, goal),
            length: None,
            moves: None,
        });
    }
    if !args.moves {
        return Ok(Answer::of_length(solver.distance(start, goal)?));
    }
    let Some(moves) = solver.moves(start, goal)? else {
        return Ok(Answer::of_length(None));
    };
    let mut answer = Answer::of_length(Some(moves.len() as u32));
    answer.moves = Some(moves.into_iter().map(Move::letter).collect());
    Ok(answer)
}

/// Answers the boards whose tiles follow each other in `group`.
fn answer_group(
    args: &Args,
    group: &[u32],
    goal: &Board,
    context: &Context,
) -> Result<Vec<Answer>, Diagnostic> {
    let mut answers = Vec::new();
    for tiles in group.chunks(args.size.cells()) {
        let start = Board::new(args.size, tiles.to_vec()).expect("it was a board");
        answers.push(answer(args, &start, goal, &context.solver).map_err(diagnose)?);
    }
    context.progress.send(Event::Advance(answers.len() as u64));
    Ok(answers)
}

/// Prints the answers as they come, or under `--json` returns them.
fn answer_all(
    args: &Args,
    tiles: &[u32],
    goal: &Board,
    context: &Context,
    shell: &Shell,
) -> Result<Vec<Answer>, Failure> {
    let cells = args.size.cells();
    // Boards of 12 and 16 cells need a search, so each is a group of its own.
    let group_cells = if matches!(cells, 12 | 16) {
        cells
    } else {
        GROUP_CELLS.next_multiple_of(cells)
    };

    if tiles.len() > group_cells {
        context.progress.send(Event::Stage {
            label: "Solving",
            total: (tiles.len() / cells) as u64,
        });
    }
    let mut kept = Vec::new();
    for round in tiles.chunks(group_cells * GROUPS_PER_ROUND * context.jobs) {
        let groups: Vec<_> = round.chunks(group_cells).collect();
        let answered = parallel::try_map(&groups, context.jobs, |group| {
            answer_group(args, group, goal, context)
        })?;
        let answers = answered.into_iter().flatten();
        if shell.is_json() {
            kept.extend(answers);
        } else {
            let mut lines = String::new();
            for answer in answers {
                writeln!(lines, "{answer}").expect("a string takes any text");
            }
            shell.write(lines.as_bytes());
        }
    }
    context.progress.send(Event::Idle);
    Ok(kept)
}
