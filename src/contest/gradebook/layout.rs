//! Recognises whose gradebook a sheet is, and finds its students and its column of scores.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::time;
use crate::contest::download::Platform;

const NAME_HEADINGS: [&str; 8] = [
    "name",
    "full name",
    "student",
    "student name",
    "姓名",
    "名字",
    "学生",
    "选手",
];
const ID_HEADINGS: [&str; 11] = [
    "id",
    "student id",
    "id number",
    "student number",
    "number",
    "username",
    "login",
    "email",
    "学号",
    "考号",
    "编号",
];
const SCORE_HEADINGS: [&str; 7] = ["score", "grade", "points", "mark", "成绩", "分数", "得分"];
/// A list may have a few lines of title above its headings.
const MOST_TITLE_ROWS: usize = 10;

type Rows = [Vec<String>];

#[derive(Default)]
pub(super) struct Layout {
    pub platform: Option<Platform>,
    pub heading_row: Option<usize>,
    pub first_student: usize,
    /// Together these give a student's name.
    pub name_columns: Vec<usize>,
    pub id_column: Option<usize>,
    pub time_column: Option<usize>,
    /// With `None`, a new column is added.
    pub score_column: Option<usize>,
    /// The platform's points for a full score, as the sheet has them.
    pub full_score: Option<String>,
}

/// What the teacher and the download call the assignment.
pub(super) struct Wanted<'a> {
    pub column: Option<&'a str>,
    pub names: &'a [String],
    pub is_moodle: bool,
}

pub(super) fn cell(rows: &Rows, row: usize, column: usize) -> &str {
    rows.get(row)
        .and_then(|cells| cells.get(column))
        .map_or("", |text| text.trim())
}

/// Reads `100`, `100.00` or `100,00`.
pub(super) fn points(text: &str) -> Option<Score> {
    text.replace(',', ".").parse().ok()
}

/// Moodle writes `Monday, 2 March 2026, 9:14 PM` in English, and GitHub `2026-03-02 21:14:07 UTC`.
pub(super) fn moment(text: &str) -> Option<Timestamp> {
    if let Ok(moment) = time::parse_moment(text) {
        return Some(moment.timestamp());
    }
    let patterns = [
        "%A, %d %B %Y, %I:%M %p",
        "%A, %B %d, %Y, %I:%M %p",
        "%A, %d %B %Y, %H:%M",
    ];
    let local = patterns
        .iter()
        .find_map(|pattern| DateTime::strptime(pattern, text).ok())?;
    TimeZone::system().to_timestamp(local).ok()
}

fn column(headings: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| {
        headings
            .iter()
            .position(|heading| heading.trim().to_lowercase() == *name)
    })
}

impl Layout {
    pub fn of(rows: &Rows, wanted: &Wanted<'_>) -> Result<Self, Diagnostic> {
        let headings = rows.first().map_or(&[][..], Vec::as_slice);
        let has = |name: &str| column(headings, &[name]).is_some();
        let mut layout = if has("github_username") {
            github_classroom(rows)
        } else if let Some(layout) = moodle(rows, wanted.is_moodle) {
            layout
        } else if has("student") && has("id") && (has("section") || has("sis login id")) {
            canvas(rows, wanted)?
        } else if has("username") && headings.iter().any(|heading| heading.contains('|')) {
            blackboard(rows, wanted)?
        } else {
            plain(rows)
        };
        if let Some(name) = wanted.column
            && !matches!(
                layout.platform,
                Some(Platform::Canvas | Platform::Blackboard)
            )
        {
            let headings = layout.heading_row.map_or(&[][..], |row| &rows[row]);
            let all: Vec<usize> = (0..headings.len()).collect();
            layout.score_column = Some(named_column(headings, &all, name)?);
        }
        Ok(layout)
    }

    fn of_platform(platform: Platform) -> Self {
        Self {
            platform: Some(platform),
            heading_row: Some(0),
            first_student: 1,
            ..Self::default()
        }
    }
}

fn github_classroom(rows: &Rows) -> Layout {
    let headings = &rows[0];
    let name = column(headings, &["identifier", "roster_identifier", "name"]);
    let full_score =
        column(headings, &["points_available"]).map(|column| cell(rows, 1, column).to_owned());
    Layout {
        name_columns: name.into_iter().collect(),
        id_column: column(headings, &["github_username"]),
        time_column: column(headings, &["submission_timestamp"]),
        score_column: column(headings, &["points_awarded"]),
        full_score,
        ..Layout::of_platform(Platform::GitHubClassroom)
    }
}

/// Moodle translates its headings. Its first column has a word and a number, as in `Participant 9`,
/// and the grade comes just before the maximum grade, which is the same in every row.
fn moodle(rows: &Rows, is_expected: bool) -> Option<Layout> {
    let headings = rows.first()?;
    let word = cell(rows, 1, 0).trim_end_matches(|c: char| c.is_ascii_digit());
    let has_word = !word.is_empty() && word.len() < cell(rows, 1, 0).len();
    if !has_word || !(is_expected || column(headings, &["identifier"]) == Some(0)) {
        return None;
    }
    let is_maximum = |column: usize| {
        let first = cell(rows, 1, column);
        let is_constant = (1..rows.len())
            .all(|row| cell(rows, row, 0).is_empty() || cell(rows, row, column) == first);
        is_constant && points(first).is_some() && first.contains(['.', ','])
    };
    let maximum = column(headings, &["maximum grade"])
        .or((2..headings.len()).rfind(|&column| is_maximum(column)));
    let grade = column(headings, &["grade"]).or(maximum.map(|column| column - 1))?;
    let is_blind = column(headings, &["status"]) == Some(1);
    Some(Layout {
        name_columns: vec![usize::from(!is_blind)],
        id_column: Some(0),
        time_column: column(headings, &["last modified (submission)"])
            .or(maximum.map(|column| column + 2)),
        score_column: Some(grade),
        full_score: maximum.map(|column| cell(rows, 1, column).to_owned()),
        ..Layout::of_platform(Platform::Moodle)
    })
}

/// An assignment's heading is `Week 3 (78)`. Rows with no id, such as `Points Possible`, follow.
fn canvas(rows: &Rows, wanted: &Wanted<'_>) -> Result<Layout, Diagnostic> {
    let headings = &rows[0];
    let is_assignment = |heading: &str| {
        let id = heading
            .trim()
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
    };
    let score_column = assignment_column(headings, is_assignment, wanted)?;
    let id_column = column(headings, &["id"]).unwrap_or(1);
    let first_student = (1..rows.len())
        .find(|&row| !cell(rows, row, id_column).is_empty())
        .unwrap_or(rows.len());
    let mut above = (1..first_student).map(|row| cell(rows, row, score_column));
    Ok(Layout {
        first_student,
        name_columns: vec![0],
        id_column: Some(id_column),
        score_column: Some(score_column),
        full_score: above
            .rfind(|text| points(text).is_some())
            .map(str::to_owned),
        ..Layout::of_platform(Platform::Canvas)
    })
}

/// An assignment's heading is `Week 3 [Total Pts: 100 Score] |12345`.
fn blackboard(rows: &Rows, wanted: &Wanted<'_>) -> Result<Layout, Diagnostic> {
    let headings = &rows[0];
    let is_assignment = |heading: &str| {
        heading.contains('|')
            && !["Total", "Weighted Total", "Overall Grade"].contains(&title_of(heading))
    };
    let score_column = assignment_column(headings, is_assignment, wanted)?;
    let details = headings[score_column]
        .split_once('[')
        .map_or("", |(_, details)| details);
    let mut words = details.split([' ', ']']);
    Ok(Layout {
        name_columns: ["first name", "last name"]
            .iter()
            .filter_map(|name| column(headings, &[name]))
            .collect(),
        id_column: column(headings, &["username"]),
        score_column: Some(score_column),
        full_score: words.find(|word| points(word).is_some()).map(str::to_owned),
        ..Layout::of_platform(Platform::Blackboard)
    })
}

/// A heading without the points and the id that a platform adds.
fn title_of(heading: &str) -> &str {
    let title = heading.split(['[', '|']).next().unwrap_or(heading).trim();
    title
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        .map_or(title, |(title, _)| title.trim())
}

fn assignment_column(
    headings: &[String],
    is_assignment: impl Fn(&str) -> bool,
    wanted: &Wanted<'_>,
) -> Result<usize, Diagnostic> {
    let columns: Vec<usize> = (0..headings.len())
        .filter(|&column| is_assignment(&headings[column]))
        .collect();
    if let Some(name) = wanted.column {
        return named_column(headings, &columns, name);
    }
    if let [only] = columns[..] {
        return Ok(only);
    }
    let found = wanted
        .names
        .iter()
        .find_map(|name| named_column(headings, &columns, name).ok());
    found.ok_or_else(|| {
        let titles: Vec<&str> = columns
            .iter()
            .map(|&column| title_of(&headings[column]))
            .collect();
        let help = format!(
            "choose it with --column; the sheet has: {}",
            titles.join(", ")
        );
        Diagnostic::new("cannot tell which column is this assignment's").help(help)
    })
}

fn named_column(headings: &[String], columns: &[usize], name: &str) -> Result<usize, Diagnostic> {
    let name = name.trim().to_lowercase();
    let mut found = columns.to_vec();
    found.retain(|&column| {
        [title_of(&headings[column]), headings[column].trim()]
            .iter()
            .any(|own| own.to_lowercase() == name)
    });
    match found[..] {
        [only] => Ok(only),
        [] => {
            let titles: Vec<&str> = columns
                .iter()
                .map(|&column| title_of(&headings[column]))
                .collect();
            Err(Diagnostic::new(format!("there is no column `{name}`")).suggest(&name, &titles))
        }
        _ => Err(
            Diagnostic::new(format!("several columns are called `{name}`"))
                .help("give the whole heading"),
        ),
    }
}

fn plain(rows: &Rows) -> Layout {
    let known = [&NAME_HEADINGS[..], &ID_HEADINGS, &["last name"]].concat();
    let heading_row = rows
        .iter()
        .take(MOST_TITLE_ROWS)
        .position(|cells| column(cells, &known).is_some());
    let Some(row) = heading_row else {
        let first = rows
            .iter()
            .find(|cells| !cells.is_empty())
            .map_or(&[][..], Vec::as_slice);
        let is_id =
            |column: &usize| first[*column].contains(|c: char| c.is_ascii_digit() || c == '@');
        let (ids, names): (Vec<usize>, Vec<usize>) = (0..first.len()).partition(is_id);
        return Layout {
            name_columns: names,
            id_column: ids.first().copied(),
            ..Layout::default()
        };
    };
    let headings = &rows[row];
    let parts = ["first name", "last name"]
        .iter()
        .filter_map(|name| column(headings, &[name]));
    Layout {
        heading_row,
        first_student: row + 1,
        name_columns: column(headings, &NAME_HEADINGS).map_or(parts.collect(), |name| vec![name]),
        id_column: column(headings, &ID_HEADINGS),
        score_column: column(headings, &SCORE_HEADINGS),
        ..Layout::default()
    }
}
