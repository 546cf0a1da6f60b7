//! The constraints and the subtasks in one language, with the setter's changes to them.

use std::collections::HashSet;

use pulldown_cmark::Event;

use super::markdown;
use super::wording::{self, Wording};
use crate::base::locale::Locale;
use crate::base::units;
use crate::checker::Comparison;
use crate::input::{Constraint, Format, Naming};
use crate::problem::{Compare, Group, Problem};

/// How LaTeX writes the signs of a condition in `require`.
const SIGNS: [(&str, &str); 5] = [
    (r"\ne", "!="),
    (r"\le", "<="),
    (r"\cdot", "*"),
    (r"\mathit", ""),
    ("==", "="),
];

/// Each text is a line of Markdown with `$maths$`.
pub(crate) struct Constraints {
    /// Says how close a real number must be.
    pub tolerance: Option<String>,
    pub lines: Vec<String>,
    /// It is empty if it would tell the reader nothing.
    pub subtasks: Vec<Subtask>,
}

pub(crate) struct Subtask {
    pub number: usize,
    pub points: String,
    pub lines: Vec<String>,
}

struct Editor<'a> {
    problem: &'a Problem,
    language: &'a str,
    words: &'static Wording,
    naming: Naming,
}

/// A constraint, and its text in the form in which the setter's edits are matched.
struct Line {
    constraint: Constraint,
    plain: String,
}

impl Constraints {
    /// `statement` is the Markdown beside which they will stand.
    pub fn new(
        problem: &Problem,
        statement: &str,
        language: &str,
        warnings: &mut Vec<String>,
    ) -> Self {
        let names = problem.publication.constraints.names.iter();
        let names = names.map(|(variable, name)| (variable.clone(), name.get(language).to_owned()));
        let editor = Editor {
            problem,
            language,
            words: wording::of(language),
            naming: Naming {
                locale: Locale::of_code(language),
                names: names.collect(),
                used: used_names(statement),
            },
        };
        let described = editor.lines(problem.format.as_ref(), Format::constraints);
        warnings.extend(editor.unmatched_edits(&described));
        warnings.extend(editor.unexplained_symbols(&described));
        let mut lines = editor.edited(&described, true);
        lines.extend(editor.additions(None));
        Self {
            tolerance: tolerance(problem, editor.naming.locale),
            lines,
            subtasks: editor.subtasks(),
        }
    }
}

impl Editor<'_> {
    fn lines(
        &self,
        format: Option<&Format>,
        list: fn(&Format, &Naming) -> Vec<Constraint>,
    ) -> Vec<Line> {
        let Some(format) = format else {
            return Vec::new();
        };
        // Edits are matched in English, with the same words for the variables as that page has.
        let english = Naming {
            used: self.naming.used.clone(),
            ..Naming::default()
        };
        let pairs = list(format, &self.naming)
            .into_iter()
            .zip(list(format, &english));
        let lines = pairs.map(|(constraint, english)| Line {
            constraint,
            plain: plain(&english.text),
        });
        lines.collect()
    }

    fn chooses(&self, key: &str, line: &Line) -> bool {
        let variables = self.problem.format.as_ref().map(Format::variable_names);
        if variables.is_some_and(|names| names.contains(&key)) {
            return line.constraint.variable.as_deref() == Some(key);
        }
        line.plain.contains(&plain(key))
    }

    fn is_hidden(&self, line: &Line) -> bool {
        let hidden = &self.problem.publication.constraints.hidden;
        hidden.iter().any(|key| self.chooses(key, line))
    }

    fn rewording(&self, line: &Line) -> Option<&str> {
        let mut rewordings = self.problem.publication.constraints.rewordings.iter();
        let (_, text) = rewordings.find(|(key, _)| self.chooses(key, line))?;
        Some(text.get(self.language))
    }

    /// A subtask's lines are narrower than the one that the setter reworded, so they are kept.
    fn edited(&self, lines: &[Line], rewords: bool) -> Vec<String> {
        let mut texts: Vec<String> = Vec::new();
        for line in lines.iter().filter(|line| !self.is_hidden(line)) {
            let reworded = if rewords { self.rewording(line) } else { None };
            let text = reworded.unwrap_or(&line.constraint.text).to_owned();
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts
    }

    fn additions(&self, group: Option<&str>) -> Vec<String> {
        let all = self.problem.publication.constraints.additions.iter();
        let own = all.filter(|added| added.group.as_deref() == group);
        own.map(|added| added.text.get(self.language).to_owned())
            .collect()
    }

    fn unmatched_edits(&self, described: &[Line]) -> Vec<String> {
        let edits = &self.problem.publication.constraints;
        let formats = self
            .problem
            .groups
            .iter()
            .map(|group| group.format.as_ref());
        let of_groups: Vec<Line> = formats
            .flat_map(|format| self.lines(format, Format::narrowing))
            .collect();
        let reworded = edits.rewordings.iter().map(|(key, _)| (key, &[][..]));
        let hidden = edits.hidden.iter().map(|key| (key, &of_groups[..]));
        let mut warnings = Vec::new();
        for (key, more_lines) in reworded.chain(hidden) {
            if !described
                .iter()
                .chain(more_lines)
                .any(|line| self.chooses(key, line))
            {
                warnings.push(format!(
                    "{}: `{key}` under `constraints` matches no line; \
                     give a variable's name, or some words of the line in English",
                    self.problem.name
                ));
            }
        }
        warnings
    }

    fn unexplained_symbols(&self, described: &[Line]) -> Option<String> {
        let mut names = Vec::new();
        for line in described {
            let is_shown = !self.is_hidden(line) && self.rewording(line).is_none();
            if is_shown && line.constraint.lacks_name {
                names.extend(
                    line.constraint
                        .variable
                        .as_ref()
                        .map(|name| format!("`{name}`")),
                );
            }
        }
        names.dedup();
        if names.is_empty() {
            return None;
        }
        Some(format!(
            "{}: the constraints speak of {}, which the statement in `{}` never mentions; \
             use `names`, `reword` or `hide` under `constraints`",
            self.problem.name,
            names.join(", "),
            self.language
        ))
    }

    fn subtasks(&self) -> Vec<Subtask> {
        let mut subtasks = Vec::new();
        for (index, group) in self.problem.groups.iter().enumerate() {
            if group.is_samples() {
                continue;
            }
            let narrowing = self.lines(group.format.as_ref(), Format::narrowing);
            let mut lines = self.edited(&narrowing, false);
            let range = group.answer_range.as_ref();
            lines.extend(range.map(|range| range.constraint(self.words.answer)));
            lines.extend(self.additions(Some(&group.name)));
            lines.extend(self.remarks(group));
            subtasks.push(Subtask {
                number: self.number_of(index),
                points: group.points.to_string(),
                lines,
            });
        }
        if matches!(&subtasks[..], [only] if only.lines.is_empty()) {
            return Vec::new();
        }
        subtasks
    }

    /// The samples have the number 0.
    fn number_of(&self, group: usize) -> usize {
        group + usize::from(!self.problem.groups[0].is_samples())
    }

    fn remarks(&self, group: &Group) -> Vec<String> {
        let mut remarks = Vec::new();
        let mut needed = Vec::new();
        for &index in &group.needs {
            needed.push(match self.number_of(index) {
                0 => self.words.the_samples.to_owned(),
                number => format!("{} {number}", self.words.subtask.to_lowercase()),
            });
        }
        if !needed.is_empty() {
            remarks.push(format!(
                "{}{}",
                self.words.needs,
                self.naming.locale.list(&needed)
            ));
        }
        if let Some(limits) = group.limits {
            let time = units::show_time(limits.time);
            remarks.push(format!("{time}, {}", units::show_size(limits.memory)));
        }
        remarks.extend(self.words.scoring(group.scoring).map(str::to_owned));
        remarks
    }
}

/// `text` without its markup, blanks and capitals.
fn plain(text: &str) -> String {
    let mut plain = text.to_lowercase();
    for (latex, typed) in SIGNS {
        plain = plain.replace(latex, typed);
    }
    plain.retain(|c| !c.is_whitespace() && !r"$`{}\".contains(c));
    plain
}

/// The names in the statement's formulas and code. `None` if there is no statement.
fn used_names(statement: &str) -> Option<HashSet<String>> {
    let mut names = HashSet::new();
    for (event, _) in markdown::parse(statement) {
        let (Event::InlineMath(text) | Event::DisplayMath(text) | Event::Code(text)) = event else {
            continue;
        };
        let text = text.replace(r"\_", "_");
        for word in text
            .replace('\\', r" \")
            .split(|c: char| !c.is_alphanumeric() && !r"_\".contains(c))
        {
            if word.starts_with('\\') {
                continue;
            }
            // `x_1` is the variable `x1` or an element of `x`, and `rc` is a product.
            names.extend([word.to_owned(), word.replace('_', "")]);
            for part in word.split('_') {
                names.insert(part.to_owned());
                if part.len() <= 3 {
                    names.extend(part.chars().map(String::from));
                }
            }
        }
    }
    (!statement.trim().is_empty()).then_some(names)
}

fn tolerance(problem: &Problem, locale: Locale) -> Option<String> {
    let last_group = problem.groups.len().checked_sub(1);
    let compare = last_group.map_or(&problem.compare, |group| problem.compare_of(group));
    let (absolute, relative) = match compare {
        Compare::Builtin(Comparison::Float(error)) => (Some(*error), Some(*error)),
        Compare::Builtin(Comparison::Kattis(flags)) => {
            (flags.absolute_tolerance, flags.relative_tolerance)
        }
        Compare::Builtin(_) | Compare::Program(_) => return None,
    };
    let mut errors = Vec::new();
    if absolute == relative {
        errors.push((locale.pick("absolute or relative", "绝对或相对"), absolute?));
    } else {
        errors.extend(absolute.map(|error| (locale.pick("absolute", "绝对"), error)));
        errors.extend(relative.map(|error| (locale.pick("relative", "相对"), error)));
    }
    let mut conditions = Vec::new();
    for (kind, error) in errors {
        let error = power_of_ten(error);
        conditions.push(locale.pick(
            format!("its {kind} error is at most ${error}$"),
            format!("{kind}误差不超过 ${error}$"),
        ));
    }
    Some(locale.pick(
        format!("A real number is accepted if {}.", conditions.join(", or ")),
        format!("实数答案的{} 即视为正确。", conditions.join(" 或")),
    ))
}

fn power_of_ten(number: f64) -> String {
    let text = format!("{number:e}");
    match text.split_once('e') {
        Some(("1", exponent)) if number < 0.01 => format!("10^{{{exponent}}}"),
        Some((digits, exponent)) if number < 0.01 && number > 0.0 => {
            format!(r"{digits} \cdot 10^{{{exponent}}}")
        }
        _ => number.to_string(),
    }
}
