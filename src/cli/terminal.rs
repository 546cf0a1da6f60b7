//! Stderr: progress bars, warnings and errors.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use super::style::{self, paint};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::progress::{Event, Progress};
use crate::base::shown_paths::ShownPaths;

const COUNTED: &str = "{prefix} [{bar:30}] {human_pos}/{human_len}, {eta} left";
const UNCOUNTED: &str = "{prefix} {spinner} {human_pos} in {elapsed}";
const SIDE_TASK: &str = "{prefix} [{bar:30}] {percent}%";

/// The bars draw nothing unless stderr is a terminal.
#[derive(Default)]
pub(super) struct Terminal {
    screen: MultiProgress,
    bars: Mutex<Bars>,
    pub shown_paths: Arc<ShownPaths>,
}

#[derive(Default)]
struct Bars {
    stage: Option<ProgressBar>,
    side_task: Option<ProgressBar>,
}

impl Terminal {
    pub fn above_bars<T>(&self, write: impl FnOnce() -> T) -> T {
        self.screen.suspend(write)
    }

    /// A line on stderr, which may be styled.
    pub fn note(&self, line: impl std::fmt::Display) {
        // If stderr is closed, the error cannot be reported anywhere.
        let _ = self.above_bars(|| writeln!(anstream::stderr().lock(), "{line}"));
    }

    pub fn warn(&self, warning: &str) {
        let warning = self.shown_paths.in_text(warning);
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
        let Bars { stage, side_task } = std::mem::take(&mut *self.bars());
        self.remove(stage);
        self.remove(side_task);
    }

    fn bars(&self) -> MutexGuard<'_, Bars> {
        self.bars.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, template: &str, label: &str, total: u64) -> ProgressBar {
        let bar_style = ProgressStyle::with_template(template)
            .expect("the templates are constants")
            .progress_chars("=> ");
        let bar = ProgressBar::new(total)
            .with_style(bar_style)
            .with_prefix(printable::line(label.as_bytes()));
        let bar = self.screen.add(bar);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }

    fn remove(&self, bar: Option<ProgressBar>) {
        if let Some(bar) = bar {
            bar.finish_and_clear();
            self.screen.remove(&bar);
        }
    }
}

impl Progress for Terminal {
    fn send(&self, event: Event<'_>) {
        match event {
            Event::Stage { label, total } => {
                self.clear();
                let template = if total == 0 { UNCOUNTED } else { COUNTED };
                self.bars().stage = Some(self.add(template, label, total));
            }
            Event::Advance(steps) => {
                if let Some(bar) = &self.bars().stage {
                    bar.inc(steps);
                }
            }
            Event::SideTask { done, total, .. } if done >= total => {
                self.remove(self.bars().side_task.take());
            }
            Event::SideTask { label, done, total } => {
                let mut bars = self.bars();
                let bar = bars
                    .side_task
                    .get_or_insert_with(|| self.add(SIDE_TASK, label, total));
                bar.set_prefix(label.to_owned());
                bar.set_length(total);
                bar.set_position(done);
            }
            Event::Warning(warning) => self.warn(warning),
            Event::Idle => self.clear(),
        }
    }
}

/// The message, the line with its caret, and the suggested fix.
pub(super) fn render(mistake: &Diagnostic) -> String {
    let message = &mistake.message;
    let (title, details) = message.split_once('\n').unwrap_or((message, ""));
    let mut lines = vec![format!(
        "{}: {}",
        paint(style::BAD, "error"),
        paint(style::BOLD, title)
    )];
    if let Some(location) = &mistake.location {
        lines.extend(render_location(location));
    }
    let details = style::indent(details, 2);
    if !details.is_empty() {
        lines.push(details);
    }
    if let Some(help) = &mistake.help {
        let help = printable::text(help.as_bytes());
        lines.push(format!("{}: {help}", paint(style::BOLD, "help")));
    }
    lines.join("\n")
}

fn render_location(location: &Location) -> [String; 3] {
    let Location {
        file,
        line,
        column,
        excerpt,
        mark,
    } = location;
    let gutter = " ".repeat(line.to_string().len());
    let file = paint(style::PLAIN, file);
    let line_number = paint(style::DIM, format_args!("{line} |"));
    let bar = paint(style::DIM, "|");
    let padding = " ".repeat(excerpt[..mark.start].width());
    let carets = paint(style::BAD, "^".repeat(excerpt[mark.clone()].width().max(1)));
    [
        format!("{gutter}--> {file}:{line}:{column}"),
        format!("{line_number} {excerpt}"),
        format!("{gutter} {bar} {padding}{carets}"),
    ]
}
