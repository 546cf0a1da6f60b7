//! Reads a round: a YAML file that lists problems, with a title and a date.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::civil::Date;
use serde_json::{Value, json};

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::base::locale::{self, Translated};
use crate::base::{time, units};
use crate::config::Config;
use crate::yaml::{Node, Shape};

const FORMAT: u32 = 1;
const KEYS: [&str; 6] = ["format", "title", "date", "start", "duration", "problems"];
const MOST_PROBLEMS: usize = 500;
const LONGEST_LABEL: usize = 8;

pub(crate) struct Round {
    /// The file's name without its extension.
    pub name: String,
    pub title: Translated,
    pub date: Option<Date>,
    pub start: Option<jiff::ZonedDateTime>,
    pub duration: Option<Duration>,
    pub problems: Vec<RoundProblem>,
}

pub(crate) struct RoundProblem {
    pub label: String,
    /// A name in the workspace or a path, as a command would be given it.
    pub argument: PathBuf,
}

impl Round {
    /// `path` is a file in YAML that is not some problem's settings.
    pub(super) fn read(config: &Config, path: &Path) -> Result<Self, Diagnostic> {
        let root = Node::read(path)?;
        root.check_format(FORMAT)?;
        if root.get("problems").is_none() {
            let help = "a round has `problems: [NAME, NAME]`; a problem's own file is problem.yaml";
            return Err(root.error("this is not a round").help(help));
        }
        let fields = root.fields(&KEYS)?;
        let name = folder::stem(path);
        let untitled = Translated(vec![(locale::DEFAULT_CODE.to_owned(), name.clone())]);
        let date = fields.optional("date", |node| node.parsed(time::parse_date))?;
        Ok(Self {
            title: fields
                .optional("title", Node::translated)?
                .unwrap_or(untitled),
            start: fields.optional("start", |node| start(node, date))?,
            duration: fields.optional("duration", |node| node.parsed(units::parse_time))?,
            problems: problems(fields.require("problems")?, config, &folder::parent(path))?,
            name,
            date,
        })
    }
}

fn start(node: &Node, date: Option<Date>) -> Result<jiff::ZonedDateTime, Diagnostic> {
    let Some(date) = date else {
        return Err(node
            .error("a start needs a date")
            .help("add one such as `date: 2027-03-14`"));
    };
    node.parsed(|text| {
        let moment = time::parse_moment(&format!("{date} {text}"));
        moment.map_err(|_| format!("`{text}` is not a time of day; write 10:00, or 10:00+08:00"))
    })
}

fn problems(node: &Node, config: &Config, dir: &Path) -> Result<Vec<RoundProblem>, Diagnostic> {
    let items = node.list()?;
    if items.is_empty() || items.len() > MOST_PROBLEMS {
        return Err(node
            .error(format!("a round has 1 to {MOST_PROBLEMS} problems"))
            .help("list them by name, as in `[max-subarray, guess-number]`"));
    }
    let mut labels = HashSet::new();
    let mut problems: Vec<RoundProblem> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let mut named = item;
        let mut label = letters(index);
        if matches!(item.shape(), Shape::Map(_)) {
            let fields = item.fields(&["problem", "label"])?;
            named = fields.require("problem")?;
            label = fields
                .optional("label", |node| node.parsed(parse_label))?
                .unwrap_or(label);
        }
        if !labels.insert(label.to_lowercase()) {
            let taken = item.error(format!("another problem has the label {label}"));
            return Err(taken.help("give this one its own: `{problem: NAME, label: X}`"));
        }
        let argument = find(named, config, dir)?;
        if problems.iter().any(|earlier| earlier.argument == argument) {
            return Err(item
                .error("this problem is listed twice")
                .help("remove one"));
        }
        problems.push(RoundProblem { label, argument });
    }
    Ok(problems)
}

/// A to Z, and then AA, AB and so on.
fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rounds => format!("{}{last}", letters(rounds - 1)),
    }
}

fn parse_label(text: &str) -> Result<String, String> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain && (1..=LONGEST_LABEL).contains(&text.len()) {
        return Ok(text.to_owned());
    }
    Err(format!(
        "`{text}` cannot be a label; use up to {LONGEST_LABEL} letters and digits"
    ))
}

/// A problem that lies with the round's file comes before one of the current workspace.
fn find(node: &Node, config: &Config, dir: &Path) -> Result<PathBuf, Diagnostic> {
    let name = node.text()?.trim();
    let is_in_workspace = config.has_problem(name);
    let is_workspaces_round = config
        .root
        .as_ref()
        .is_some_and(|root| folder::real_path(root).ok() == folder::real_path(dir).ok());
    if is_in_workspace && is_workspaces_round {
        return Ok(name.into());
    }
    if !name.is_empty() {
        for path in [dir.join(name), dir.join("problems").join(name)] {
            if path.exists() {
                return Ok(Path::new(".").join(path));
            }
        }
    }
    if is_in_workspace {
        return Ok(name.into());
    }
    Err(node
        .error(format!("there is no problem `{name}`"))
        .help("give a name in the workspace, or a path from this file's folder")
        .suggest(name, &config.problem_names().unwrap_or_default()))
}

/// The JSON Schema of a round, for editors.
pub(crate) fn schema() -> Value {
    let name =
        json!({"description": "A name in the workspace, or a path", "type": ["string", "number"]});
    let labelled = json!({
        "type": "object",
        "properties": {"problem": name, "label": {"type": ["string", "number"]}},
        "required": ["problem"],
        "additionalProperties": false,
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "description": "A gridjudge round",
        "type": "object",
        "properties": {
            "format": {"description": "The version of this format", "const": FORMAT},
            "title": crate::problem::schema::translated("The round's title"),
            "date": {"description": "Its day, such as 2027-03-14", "type": "string"},
            "start": {"description": "Its time of day, such as 10:00+08:00", "type": "string"},
            "duration": {"description": "Its length, such as 5h", "type": "string"},
            "problems": {"type": "array", "minItems": 1, "items": {"anyOf": [name, labelled]}},
        },
        "required": ["problems"],
        "additionalProperties": false,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_has_the_keys_that_are_read() {
        let schema = super::schema();
        let keys: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(keys, super::KEYS);
    }

    #[test]
    fn labels_go_on_after_z() {
        assert_eq!([0, 25, 26, 53].map(super::letters), ["A", "Z", "AA", "BB"]);
    }
}
