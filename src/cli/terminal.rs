//! Stderr: progress bars, warnings and errors.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use super::style::{self, paint};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::progress::{Event, Progress};

const COUNTED: &str = "{prefix} [{bar:30}] {human_pos}/{human_len}, {eta} left";
const ENDLESS: &str = "{prefix} {spinner} {human_pos} in {elapsed}";
const ASIDE: &str = "{prefix} [{bar:30}] {percent}%";

/// The bars draw nothing unless stderr is a terminal.
#[derive(Default)]
pub(super) struct Terminal {
    screen: MultiProgress,
    bars: Mutex<Bars>,
}

#[derive(Default)]
struct Bars {
    stage: Option<ProgressBar>,
    aside: Option<ProgressBar>,
}

impl Terminal {
    pub fn above_bars<T>(&self, write: impl FnOnce() -> T) -> T {
        self.screen.suspend(write)
    }

    /// A line on stderr, which may be styled.
    pub fn note(&self, line: impl std::fmt::Display) {
        // With stderr gone there is nowhere left to complain.
        let _ = self.above_bars(|| writeln!(anstream::stderr().lock(), "{line}"));
    }

    pub fn warn(&self, warning: &str) {
        self.note(format_args!(
            "{}: {}",
            paint(style::WARNING, "warning"),
            printable::text(warning.as_bytes())
        ));
    }

    pub fn error(&self, failure: &Failure) {
        self.note(match failure {
            Failure::Author(mistake) => render(mistake),
            Failure::Judge(error) => render(&Diagnostic::new(error.to_string())),
        });
    }

    pub fn clear(&self) {
        let Bars { stage, aside } = std::mem::take(&mut *self.bars());
        stage
            .into_iter()
            .chain(aside)
            .for_each(|bar| self.remove(bar));
    }

    fn bars(&self) -> MutexGuard<'_, Bars> {
        self.bars.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, template: &str, label: &str, total: u64) -> ProgressBar {
        let look = ProgressStyle::with_template(template)
            .expect("the templates are constants")
            .progress_chars("=> ");
        let bar = self.screen.add(
            ProgressBar::new(total)
                .with_style(look)
                .with_prefix(printable::line(label.as_bytes())),
        );
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }

    fn remove(&self, bar: ProgressBar) {
        bar.finish_and_clear();
        self.screen.remove(&bar);
    }
}

impl Progress for Terminal {
    fn send(&self, event: Event<'_>) {
        match event {
            Event::Stage { label, total } => {
                self.clear();
                self.bars().stage =
                    Some(self.add(if total == 0 { ENDLESS } else { COUNTED }, label, total));
            }
            Event::Advance(steps) => self.bars().stage.iter().for_each(|bar| bar.inc(steps)),
            Event::SideTask { done, total, .. } if done >= total => self
                .bars()
                .aside
                .take()
                .into_iter()
                .for_each(|bar| self.remove(bar)),
            Event::SideTask { label, done, total } => {
                let mut bars = self.bars();
                let bar = bars
                    .aside
                    .get_or_insert_with(|| self.add(ASIDE, label, total));
                bar.set_prefix(label.to_owned());
                bar.set_length(total);
                bar.set_position(done);
            }
            Event::Warning(warning) => self.warn(warning),
            Event::Idle => self.clear(),
        }
    }
}

/// The message, the line with its caret, and the cure.
pub(super) fn render(mistake: &Diagnostic) -> String {
    let (title, rest) = mistake
        .message
        .split_once('\n')
        .unwrap_or((&mistake.message, ""));
    let mut lines = vec![format!(
        "{}: {}",
        paint(style::BAD, "error"),
        paint(style::BOLD, title)
    )];
    if let Some(Location {
        file,
        line,
        column,
        excerpt,
        mark,
    }) = mistake.location.as_deref()
    {
        let gutter = " ".repeat(line.to_string().len());
        let (before, carets) = (
            " ".repeat(excerpt[..mark.start].width()),
            "^".repeat(excerpt[mark.clone()].width().max(1)),
        );
        lines.push(format!(
            "{gutter}--> {}:{line}:{column}",
            paint(style::PLAIN, file)
        ));
        lines.push(format!(
            "{} {excerpt}",
            paint(style::DIM, format_args!("{line} |"))
        ));
        lines.push(format!(
            "{gutter} {} {before}{}",
            paint(style::DIM, "|"),
            paint(style::BAD, carets)
        ));
    }
    lines.extend(Some(style::indent(rest, 2)).filter(|rest| !rest.is_empty()));
    lines.extend(mistake.help.iter().map(|help| {
        format!(
            "{}: {}",
            paint(style::BOLD, "help"),
            printable::text(help.as_bytes())
        )
    }));
    lines.join("\n")
}
