//! The flags of `judge contest` that connect it to a course: its roster, deadline and adjustments.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use super::class::Class;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::time;
use crate::contest::{Adjustments, Gradebook, GradebookRequest, Penalty, Standings};
use crate::fs::atomic;
use crate::report::Style;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for a course")]
pub(super) struct CourseArgs {
    /// A list of students or a gradebook, in CSV or XLSX, which comes back with the scores
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for the scores [default: the assignment's]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    column: Option<String>,
    /// Such as 2027-03-14T23:59
    #[arg(long, value_name = "TIME", value_parser = time::parse_moment)]
    deadline: Option<ZonedDateTime>,
    /// The part of a late student's score that is lost, such as 10% or 10%/day
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Penalty>,
    /// A YAML file of extensions, overrides and comments
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
}

/// The teacher's sheet, and where its filled copy goes.
pub(super) struct SheetToFill {
    gradebook: Gradebook,
    target: PathBuf,
}

impl CourseArgs {
    /// Also gives the class's contestants their real names, and adds those who handed in nothing.
    pub fn open_roster(
        &self,
        class: &mut Class,
        out: &Path,
        style: Style,
    ) -> Result<Option<SheetToFill>, Diagnostic> {
        let Some(path) = &self.roster else {
            return Ok(None);
        };
        let mut name = path.file_name().unwrap_or_default().to_owned();
        // The copy must replace neither the teacher's own file nor one of the reports.
        let is_original = out
            .join(&name)
            .canonicalize()
            .is_ok_and(|copy| path.canonicalize().is_ok_and(|own| own == copy));
        if is_original || path.file_stem().is_some_and(|stem| stem == "results") {
            name = format!("graded-{}", name.to_string_lossy()).into();
        }
        let mut names = vec![class.title.clone()];
        if let [only] = &class.problems[..] {
            names.extend([only.title.clone(), only.name.clone()]);
        }
        let request = GradebookRequest {
            path,
            column: self.column.as_deref(),
            names,
            encoding: style.encoding,
        };
        Ok(Some(SheetToFill {
            gradebook: Gradebook::open(request, &mut class.roster)?,
            target: out.join(name),
        }))
    }

    pub fn adjustments(&self, class: &Class) -> Result<Adjustments, Diagnostic> {
        let deadline = self.deadline.as_ref().map(ZonedDateTime::timestamp);
        let mut adjustments = Adjustments::new(deadline, self.late_penalty.clone());
        if let Some(path) = &self.adjustments {
            adjustments.read_file(path, &class.roster, &class.problems)?;
        }
        Ok(adjustments)
    }
}

impl SheetToFill {
    /// Returns a line that says what was written.
    pub fn write(&self, standings: &Standings<'_>, style: Style) -> Result<String, Failure> {
        let (bytes, summary) = self.gradebook.filled(standings, style.locale)?;
        atomic::write(&self.target, &bytes)
            .map_err(|error| Diagnostic::io("write", &self.target, &error))?;
        Ok(format!("wrote {}: {summary}", self.target.display()))
    }
}
