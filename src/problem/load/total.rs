//! Reads `total`, which says how the scores of the groups combine.

use super::{groups, values};
use crate::base::diagnostic::Diagnostic;
use crate::problem::{Accept, Group, Part, Scoring, Total};
use crate::yaml::{Node, Shape};

const KEYS: [&str; 5] = ["scoring", "stop", "accept", "points", "of"];
const SCORINGS: [Scoring; 4] = [Scoring::Sum, Scoring::Min, Scoring::Max, Scoring::Average];

pub(super) fn read(node: &Node, groups: &[Group]) -> Result<Total, Diagnostic> {
    let mut reader = TotalReader {
        groups,
        next_group: 0,
    };
    // As with no `total`, a failed test does not cost a submission its other points.
    let total = reader.total(node, Accept::Always)?;
    if total.has_stop()
        && let Some(group) = groups.iter().find(|group| !group.needs.is_empty())
    {
        let message = format!("`total` has a `stop`, and `{}` has `needs`", group.name);
        return Err(node.error(message).help("use only one of the two"));
    }
    Ok(total)
}

struct TotalReader<'a> {
    groups: &'a [Group],
    /// The first group that may still be listed.
    next_group: usize,
}

impl TotalReader<'_> {
    fn total(&mut self, node: &Node, default_accept: Accept) -> Result<Total, Diagnostic> {
        let fields = node.fields(&KEYS)?;
        let listed = fields.require("of")?;
        let mut parts = Vec::new();
        for item in listed.items() {
            parts.push(self.part(item)?);
        }
        if parts.is_empty() {
            return Err(listed
                .error("nothing is listed")
                .help("name the groups that count"));
        }
        let scoring = fields.optional("scoring", |node| {
            values::choice(node, "scoring", &SCORINGS, Scoring::name)
        })?;
        Ok(Total {
            scoring: scoring.unwrap_or(Scoring::Sum),
            stop: fields.optional("stop", Node::flag)?.unwrap_or(false),
            accept: fields
                .optional("accept", groups::accept)?
                .unwrap_or(default_accept),
            points: fields.optional("points", |node| node.parsed(groups::points))?,
            parts,
        })
    }

    fn part(&mut self, node: &Node) -> Result<Part, Diagnostic> {
        if matches!(node.shape(), Shape::Map(_)) {
            return self.total(node, Accept::All).map(Part::Nested);
        }
        let name = node.text()?;
        let Some(index) = self.groups.iter().position(|group| group.name == name) else {
            let names: Vec<_> = self.groups.iter().map(|group| &group.name).collect();
            return Err(node
                .error(format!("no group is called `{name}`"))
                .suggest(name, &names));
        };
        if index < self.next_group {
            return Err(node
                .error(format!("`{name}` is listed twice or out of order"))
                .help("list each group once, in the order of `groups`"));
        }
        self.next_group = index + 1;
        Ok(Part::Group(index))
    }
}
