//! Stderr: progress bars, warnings and errors.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::style::{self, paint};
use crate::diagnostic::Diagnostic;
use crate::error::Failure;
use crate::printable;
use crate::progress::{Event, Progress};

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
        self.note(format_args!("{}: {}", paint(style::WARNING, "warning"), printable::text(warning.as_bytes())));
    }

    pub fn error(&self, failure: &Failure) {
        self.note(match failure {
            Failure::Author(mistake) => render(mistake),
            Failure::Judge(error) => render(&Diagnostic::new(error.to_string())),
        });
    }

    pub fn clear(&self) {
        let Bars { stage, aside } = std::mem::take(&mut *self.bars());
        stage.into_iter().chain(aside).for_each(|bar| self.remove(bar));
    }

    fn bars(&self) -> MutexGuard<'_, Bars> {
        self.bars.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, template: &str, label: &str, total: u64) -> ProgressBar {
        let look = ProgressStyle::with_template(template).expect("the templates are constants").progress_chars("=> ");
        let bar =
            self.screen.add(ProgressBar::new(total).with_style(look).with_prefix(printable::line(label.as_bytes())));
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
                self.bars().stage = Some(self.add(if total == 0 { ENDLESS } else { COUNTED }, label, total));
            }
            Event::Advance(steps) => self.bars().stage.iter().for_each(|bar| bar.inc(steps)),
            Event::Aside { done, total, .. } if done >= total => {
                self.bars().aside.take().into_iter().for_each(|bar| self.remove(bar))
            }
            Event::Aside { label, done, total } => {
                let mut bars = self.bars();
                let bar = bars.aside.get_or_insert_with(|| self.add(ASIDE, label, total));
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
    let message = printable::text(mistake.message.as_bytes());
    let (title, rest) = message.split_once('\n').unwrap_or((&message, ""));
    let mut report = Group::with_title(Level::ERROR.primary_title(title));
    if let Some(place) = &mistake.place {
        let origin = Origin::path(printable::line(place.file.as_bytes())).line(place.line).char_column(place.column);
        let line = Snippet::source(&place.excerpt).line_start(place.line);
        report = report.element(origin).element(line.annotation(AnnotationKind::Primary.span(place.mark.clone())));
    }
    if let Some(help) = &mistake.help {
        report = report.element(Level::HELP.message(printable::text(help.as_bytes())));
    }
    format!("{}\n{rest}", Renderer::styled().render(&[report])).trim_end().to_owned()
}
