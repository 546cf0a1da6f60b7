//! The teacher's list of students, which comes back with the scores filled in.

mod delimited;
mod edit;
mod layout;
mod workbook;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::download::Platform;
use super::folder::ContestantFolder;
use super::person_index::PersonIndex;
use super::roster::Roster;
use super::standings::Standings;
use crate::base::diagnostic::Diagnostic;
use crate::base::locale::Locale;
use crate::base::score::Score;
use crate::base::units::MIB;
use crate::base::{printable, text};
use delimited::Delimited;
use edit::Edit;
use layout::{Layout, Wanted, cell};

const LARGEST_FILE: u64 = 64 * MIB;
/// Excel's files before 2007 start with this.
const OLD_EXCEL: &[u8] = b"\xD0\xCF\x11\xE0";

pub(crate) struct Gradebook {
    pub path: PathBuf,
    storage: Storage,
    rows: Vec<Vec<String>>,
    layout: Layout,
}

enum Storage {
    Text(Delimited),
    Workbook(Vec<u8>),
}

pub(crate) struct GradebookRequest<'a> {
    pub path: &'a Path,
    /// The heading of the column to fill.
    pub column: Option<&'a str>,
    /// What else the assignment may be called.
    pub names: Vec<String>,
    pub encoding: Option<&'static Encoding>,
}

impl Gradebook {
    /// Reads the sheet, and gives each contestant of the `roster` their rows and their real name.
    /// Students who handed in nothing are added to it.
    pub fn open(
        mut request: GradebookRequest<'_>,
        roster: &mut Roster,
    ) -> Result<Self, Diagnostic> {
        let path = request.path;
        let bytes = text::read_bytes(path, LARGEST_FILE)?;
        let (storage, rows) = if bytes.starts_with(b"PK") || bytes.starts_with(OLD_EXCEL) {
            let rows = workbook::read_rows(&bytes).map_err(|error| bad_workbook(path, &error))?;
            (Storage::Workbook(bytes), rows)
        } else {
            let (sheet, rows) = Delimited::read(path, &bytes, request.encoding)?;
            (Storage::Text(sheet), rows)
        };
        let assignment = roster
            .folders
            .iter()
            .find_map(|folder| folder.identity.assignment.clone());
        request.names.splice(0..0, assignment);
        let wanted = Wanted {
            column: request.column,
            names: &request.names,
            is_moodle: roster.platforms().contains(&Platform::Moodle),
        };
        let layout =
            Layout::of(&rows, &wanted).map_err(|mistake| mistake.within(path.display()))?;
        let gradebook = Self {
            path: path.to_owned(),
            storage,
            rows,
            layout,
        };
        if gradebook.student_rows().is_empty() {
            let empty = Diagnostic::new(format!("{} lists no students", path.display()));
            return Err(
                empty.help("give a name or an id on each line, or the platform's gradebook")
            );
        }
        gradebook.enrol(roster);
        Ok(gradebook)
    }

    fn student_rows(&self) -> Vec<usize> {
        let rows = self.layout.first_student..self.rows.len();
        rows.filter(|&row| !self.name(row).is_empty()).collect()
    }

    fn id(&self, row: usize) -> &str {
        let id = self
            .layout
            .id_column
            .map_or("", |column| cell(&self.rows, row, column));
        match self.layout.platform {
            Some(Platform::Moodle) => id.trim_start_matches(|c: char| !c.is_ascii_digit()),
            _ => id,
        }
    }

    /// A student who has no name in the sheet goes by their id.
    fn name(&self, row: usize) -> String {
        let parts: Vec<&str> = self
            .layout
            .name_columns
            .iter()
            .map(|&column| cell(&self.rows, row, column))
            .collect();
        let name = parts.join(" ");
        let name = if name.trim().is_empty() {
            self.id(row)
        } else {
            name.trim()
        };
        printable::line(name.as_bytes())
    }

    /// Every text of the row by which a folder could be named.
    fn keys(&self, row: usize) -> Vec<String> {
        let mut keys = vec![self.name(row), self.id(row).to_owned()];
        for (column, text) in self.rows[row].iter().enumerate() {
            let is_mark = Some(column) == self.layout.score_column
                || (text.len() <= 3 && layout::points(text).is_some());
            if !is_mark {
                keys.push(text.clone());
                keys.extend(text.split_once('@').map(|(user, _)| user.to_owned()));
            }
        }
        keys
    }

    fn enrol(&self, roster: &mut Roster) {
        let students = self.student_rows();
        let by_id = PersonIndex::new(students.iter().map(|&row| vec![self.id(row).to_owned()]));
        let by_any = PersonIndex::new(students.iter().map(|&row| self.keys(row)));
        let mut claims: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, folder) in roster.folders.iter().enumerate() {
            for student in self.find(folder, &students, &by_id, &by_any) {
                claims.entry(students[student]).or_default().push(index);
            }
        }
        for row in students {
            match claims.get(&row).map_or(&[][..], Vec::as_slice) {
                [] => {
                    roster.folders.push(ContestantFolder::absent(
                        self.name(row),
                        row,
                        self.id(row),
                    ));
                }
                [only] => roster.folders[*only].gradebook_rows.push(row),
                several => {
                    let names: Vec<&str> = several
                        .iter()
                        .map(|&index| &*roster.folders[index].name)
                        .collect();
                    roster.notes.push(format!(
                        "{} on the roster could be {}; keep one",
                        self.name(row),
                        names.join(" or ")
                    ));
                }
            }
        }
        for folder in &mut roster.folders {
            self.describe(folder);
        }
        roster.sort_and_tell_apart();
    }

    /// The indices of the `students` whose work the folder is. A team's folder has several.
    fn find(
        &self,
        folder: &ContestantFolder,
        students: &[usize],
        by_id: &PersonIndex,
        by_any: &PersonIndex,
    ) -> Vec<usize> {
        let identity = &folder.identity;
        if let Some(id) = &identity.id
            && identity.platform == self.layout.platform
        {
            // Moodle names a team's folder after its group, with the group's id.
            let mut members = by_any.find(&folder.name).to_vec();
            members.retain(|&member| self.has_group(students[member], &folder.name));
            let is_team = identity.platform == Some(Platform::Moodle) && !members.is_empty();
            return if is_team {
                members
            } else {
                by_id.find(id).to_vec()
            };
        }
        let mut keys = folder.keys();
        // A platform's own number is not the school's.
        if matches!(identity.platform, Some(Platform::Moodle | Platform::Canvas))
            && self.layout.platform.is_some()
        {
            keys.retain(|key| Some(key) != identity.id.as_ref());
        }
        let found = keys
            .iter()
            .map(|key| by_any.find(key))
            .find(|found| found.len() == 1);
        found.unwrap_or_default().to_vec()
    }

    fn has_group(&self, row: usize, name: &str) -> bool {
        self.rows[row]
            .iter()
            .skip(2)
            .any(|text| text.trim() == name)
    }

    /// Gives the folder what the sheet knows of its student.
    fn describe(&self, folder: &mut ContestantFolder) {
        let Some(&row) = folder.gradebook_rows.first() else {
            folder
                .notes
                .push("matches nobody on the roster, so the sheet lacks this score".to_owned());
            return;
        };
        let identity = &mut folder.identity;
        let written_time = self
            .layout
            .time_column
            .map_or("", |column| cell(&self.rows, row, column));
        identity.time = identity.time.or(layout::moment(written_time));
        if folder.gradebook_rows.len() > 1 {
            return;
        }
        if !self.id(row).is_empty() {
            identity
                .id
                .get_or_insert_with(|| printable::line(self.id(row).as_bytes()));
        }
        if !self.layout.name_columns.is_empty() {
            folder.former_name = Some(std::mem::replace(&mut folder.name, self.name(row)));
        }
    }

    /// The sheet with the scores, and a sentence on what was done. An unknown score is left out.
    pub fn filled(
        &self,
        standings: &Standings<'_>,
        locale: Locale,
    ) -> Result<(Vec<u8>, String), Diagnostic> {
        let layout = &self.layout;
        let column = layout
            .score_column
            .unwrap_or(self.rows.iter().map(Vec::len).max().unwrap_or(0));
        let mut edits = Vec::new();
        if let (Some(row), None) = (layout.heading_row, layout.score_column) {
            let text = locale.pick("Score", "成绩").to_owned();
            edits.push(Edit {
                row,
                column,
                text,
                number: None,
            });
        }
        let max_score = standings.max_score();
        let full_score = layout.full_score.as_deref().and_then(layout::points);
        let full_score =
            full_score.filter(|full| !full.is_zero() && !max_score.is_zero() && *full != max_score);
        let factor = full_score
            .as_ref()
            .map_or(Score::one(), |full| Score(&full.0 / &max_score.0));
        let has_comma = layout
            .full_score
            .as_ref()
            .is_some_and(|text| text.contains(','));
        let mut filled = 0;
        for standing in standings
            .rows
            .iter()
            .filter(|standing| standing.is_complete())
        {
            let score = &standing.points * &factor;
            let text = if has_comma {
                score.to_string().replace('.', ",")
            } else {
                score.to_string()
            };
            for &row in &standing.gradebook_rows {
                // Someone who handed in nothing may have been excused, or marked in another way.
                if standing.has_handed_in()
                    || standing.is_overridden()
                    || cell(&self.rows, row, column).is_empty()
                {
                    edits.push(Edit {
                        row,
                        column,
                        text: text.clone(),
                        number: Some(score.rounded(2)),
                    });
                    filled += 1;
                }
            }
        }
        let bytes = match &self.storage {
            Storage::Text(sheet) => sheet.edited(&edits),
            Storage::Workbook(bytes) => {
                workbook::edited(bytes, &edits).map_err(|error| bad_workbook(&self.path, &error))?
            }
        };
        let mut summary = format!("{filled} of {} scores filled in", self.student_rows().len());
        if let Some(full) = full_score {
            summary += &format!(", scaled from {max_score} to the sheet's {full} points");
        }
        Ok((bytes, summary))
    }
}

fn bad_workbook(path: &Path, error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!(
        "cannot use {} as a workbook: {error}",
        path.display()
    ))
    .help("save it again as .xlsx or as CSV, with no password")
}
