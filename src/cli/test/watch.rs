//! `judge test --watch`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::Args;
use crate::cli::Shell;
use crate::cli::style::{self, paint};
use crate::context::Context;
use crate::package;
use crate::problem::FILE_NAME;

const PAUSE: Duration = Duration::from_millis(150);

/// The hash of the source with its headers, and the time of each file that decides the tests.
type State = (Option<blake3::Hash>, Vec<(PathBuf, Option<SystemTime>)>);

pub(super) fn run(args: &Args, shell: &Shell, context: &Context) -> ! {
    loop {
        let tested = state(args, context);
        let subject = args.subject(context);
        if let Err(failure) =
            subject.and_then(|subject| super::test(args, shell, context, &subject))
        {
            shell.terminal.error(&failure);
        }
        shell.say(paint(style::DIM, "waiting for a change; Ctrl-C ends") + "\n");
        // An editor may save in several steps, so the state must hold still first.
        let mut last = tested.clone();
        loop {
            std::thread::sleep(PAUSE);
            let now = state(args, context);
            if now != tested && now == last {
                break;
            }
            last = now;
        }
    }
}

fn state(args: &Args, context: &Context) -> State {
    let problem = args.problem_path();
    let home = args
        .problem
        .clone()
        .unwrap_or_else(|| args.source.with_file_name("."));
    let mut files: Vec<PathBuf> = problem
        .into_iter()
        .map(|folder| folder.join(FILE_NAME))
        .collect();
    for test in package::samples_for(context, &home, Some(&args.source)).unwrap_or_default() {
        files.push(test.input);
        files.extend(test.answer);
    }
    let with_time = |path: PathBuf| {
        let time = path
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok();
        (path, time)
    };
    let source = context.setter_source(&args.source).ok();
    (
        source.map(|source| source.hash()),
        files.into_iter().map(with_time).collect(),
    )
}
