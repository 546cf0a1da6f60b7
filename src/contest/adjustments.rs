//! The teacher's changes to the scores: extensions, overrides, comments and late penalties.

use std::collections::HashMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::folder::ContestantFolder;
use super::lateness::{self, Extension, Lateness, Penalty};
use super::person_index::PersonIndex;
use super::roster::Roster;
use super::standings::{Remark, Row};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::{time, units};
use crate::problem::Problem;
use crate::yaml::{Node, Shape};

const FORMAT: u32 = 1;

pub(crate) struct Adjustments {
    deadline: Option<Timestamp>,
    penalty: Option<Penalty>,
    /// By the contestant's name in the standings.
    by_name: HashMap<String, Adjustment>,
}

#[derive(Default)]
struct Adjustment {
    /// With the text in which the teacher wrote it.
    extension: Option<(Extension, String)>,
    total: Option<Score>,
    /// Each with the index of its problem.
    scores: Vec<(usize, Score)>,
    comment: Option<String>,
}

impl Adjustments {
    pub fn new(deadline: Option<Timestamp>, penalty: Option<Penalty>) -> Self {
        Self {
            deadline,
            penalty,
            by_name: HashMap::new(),
        }
    }

    pub fn read_file(
        &mut self,
        path: &Path,
        roster: &Roster,
        problems: &[Problem],
    ) -> Result<(), Diagnostic> {
        let folders = &roster.folders;
        let root = Node::read(path)?;
        root.check_format(FORMAT)?;
        let students = root.fields(&["format", "students"])?.require("students")?;
        let index = PersonIndex::new(folders.iter().map(ContestantFolder::keys));
        for (key, node) in students.entries()? {
            let written = key.text()?;
            let folder = match index.find(written) {
                [only] => &folders[*only],
                [] => {
                    let names: Vec<_> = folders.iter().map(|folder| &folder.name).collect();
                    return Err(key
                        .error(format!("nobody is called `{written}`"))
                        .suggest(written, &names));
                }
                _ => {
                    return Err(key
                        .error(format!("several students are called `{written}`"))
                        .help("write the id"));
                }
            };
            if self
                .by_name
                .insert(folder.name.clone(), adjustment(node, problems)?)
                .is_some()
            {
                return Err(key
                    .error(format!("{} is listed twice", folder.name))
                    .help("join the two entries"));
            }
        }
        Ok(())
    }

    /// Changes the rows' scores, and returns notes for the teacher.
    pub(super) fn apply(&self, rows: &mut [Row]) -> Vec<String> {
        let none = Adjustment::default();
        let mut unknown_times = 0;
        let mut unknown_delays = 0;
        for row in rows {
            let own = self.by_name.get(&row.contestant).unwrap_or(&none);
            for (problem, score) in &own.scores {
                row.override_score(*problem, score.clone());
            }
            let extension = own.extension.as_ref();
            row.remarks
                .extend(extension.map(|(_, text)| Remark::Extension(text.clone())));
            match lateness::of(
                &row.identity,
                self.deadline,
                extension.map(|(extension, _)| *extension),
            ) {
                _ if !row.has_handed_in() => {}
                Lateness::Late(delay) => {
                    unknown_delays += usize::from(delay.is_none());
                    let percent = self
                        .penalty
                        .as_ref()
                        .map(|penalty| penalty.percent_for(delay));
                    row.penalise(delay, percent.unwrap_or_default());
                }
                Lateness::Unknown => unknown_times += 1,
                Lateness::OnTime => {}
            }
            if let Some(total) = &own.total {
                row.override_total(total.clone());
            }
            row.remarks.extend(own.comment.clone().map(Remark::Comment));
        }
        self.notes(unknown_times, unknown_delays)
    }

    fn notes(&self, unknown_times: usize, unknown_delays: usize) -> Vec<String> {
        let mut notes = Vec::new();
        if unknown_times > 0 && (self.deadline.is_some() || self.penalty.is_some()) {
            let cure = match self.deadline {
                Some(_) => {
                    "Moodle's worksheet and GitHub Classroom's grades have the times, \
                     so give one with --roster"
                }
                None => "give --deadline",
            };
            let students = units::counted(unknown_times, "student");
            notes.push(format!(
                "no late penalty applies to {students}, whose lateness is not known; {cure}"
            ));
        }
        if unknown_delays > 0 && self.penalty.as_ref().is_some_and(Penalty::has_period) {
            let students = units::counted(unknown_delays, "late student");
            notes.push(format!(
                "the download does not say how late anyone is, \
                 so the penalty applies once to {students}"
            ));
        }
        notes
    }
}

fn adjustment(node: &Node, problems: &[Problem]) -> Result<Adjustment, Diagnostic> {
    let fields = node.fields(&["extension", "score", "comment"])?;
    let mut adjustment = Adjustment {
        extension: fields.optional("extension", |node| node.parsed(extension))?,
        comment: fields
            .optional("comment", Node::text)?
            .map(|text| text.trim().to_owned()),
        ..Adjustment::default()
    };
    let Some(score) = fields.get("score") else {
        return Ok(adjustment);
    };
    if !matches!(score.shape(), Shape::Map(_)) {
        adjustment.total = Some(score.parsed(str::parse)?);
        return Ok(adjustment);
    }
    let names: Vec<&str> = problems
        .iter()
        .map(|problem| problem.name.as_str())
        .collect();
    let scores = score.fields(&names)?;
    for (index, name) in names.iter().enumerate() {
        let own = scores.optional(name, |node| node.parsed(str::parse))?;
        adjustment.scores.extend(own.map(|own| (index, own)));
    }
    Ok(adjustment)
}

fn extension(text: &str) -> Result<(Extension, String), String> {
    let (number, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let extension = match (number.parse::<u16>().map(i64::from), unit.trim()) {
        (Ok(days), "d" | "day" | "days") => Extension::By(SignedDuration::from_hours(24 * days)),
        (Ok(hours), "h" | "hour" | "hours") => Extension::By(SignedDuration::from_hours(hours)),
        _ => Extension::Until(
            time::parse_moment(text)
                .map_err(|mistake| format!("{mistake}, or 2d or 12h"))?
                .timestamp(),
        ),
    };
    Ok((extension, text.to_owned()))
}
