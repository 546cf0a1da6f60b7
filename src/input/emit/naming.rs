//! Decides what the constraints call each variable.

use std::collections::HashSet;

use crate::base::locale::Locale;
use crate::input::domain::latex::{Latex, code};
use crate::input::spec::kind::Kind;
use crate::input::spec::model::{Format, Var};
use crate::input::types::GridContent;

/// What the constraints know of the statement in which they will stand.
#[derive(Default)]
pub(crate) struct Naming {
    pub locale: Locale,
    /// Each variable that the setter named, with `$SYMBOL$` or with words.
    pub names: Vec<(String, String)>,
    /// The names that the statement's formulas and code use. With `None`, any name counts as used.
    pub used: Option<HashSet<String>>,
}

impl Naming {
    fn given(&self, var: &Var) -> Option<&str> {
        let (_, name) = self.names.iter().find(|(own, _)| *own == var.name)?;
        Some(name)
    }

    fn is_unexplained(&self, var: &Var) -> bool {
        let is_unused = self
            .used
            .as_ref()
            .is_some_and(|used| !used.contains(&var.name));
        is_unused && self.given(var).is_none()
    }

    pub(super) fn latex(&self, format: &Format) -> Latex {
        let names = format.vars.iter().map(|var| var.name.as_str());
        let mut latex = Latex::new(names, &self.names, self.locale);
        for (id, var) in format.vars.iter().enumerate() {
            if let Some(words) = self.words_for(format, var) {
                latex.call(id, words);
            }
        }
        latex
    }

    /// Words for a variable whose symbol the reader would not know.
    fn words_for(&self, format: &Format, var: &Var) -> Option<String> {
        if let Some(given) = self.given(var) {
            return (!given.starts_with('$')).then(|| given.to_owned());
        }
        if !self.is_unexplained(var) {
            return None;
        }
        let [english, chinese] = noun(&var.kind)?;
        let mut alike = format.vars.iter();
        let has_twin = alike
            .any(|other| other.name != var.name && noun(&other.kind) == Some([english, chinese]));
        if has_twin && var.name.len() < 3 {
            return None;
        }
        let is_repeated = var.parent.is_some() && var.parent != format.cases;
        Some(match self.locale {
            Locale::English if has_twin => format!("the {}", var.name.replace('_', " ")),
            Locale::Chinese if has_twin => format!("{chinese} {}", code(&var.name)),
            Locale::English if is_repeated => format!("each {english}"),
            Locale::Chinese if is_repeated => format!("每个{chinese}"),
            Locale::English => format!("the {english}"),
            Locale::Chinese => chinese.to_owned(),
        })
    }

    /// Whether the constraints on `var` must show a symbol that the statement does not have.
    pub(super) fn lacks_name(&self, format: &Format, var: &Var) -> bool {
        let is_declared = !var.name.contains(['(', '[']);
        is_declared && self.is_unexplained(var) && self.words_for(format, var).is_none()
    }
}

/// `None` if the constraints on this kind are formulas, which need a symbol.
fn noun(kind: &Kind) -> Option<[&'static str; 2]> {
    match kind {
        Kind::Graph(_) => Some(["graph", "图"]),
        Kind::Tree(_) => Some(["tree", "树"]),
        Kind::Board(_) => Some(["board", "棋盘"]),
        Kind::Convex(_) => Some(["polygon", "多边形"]),
        Kind::Rows(rows) if rows.list.is_none() => Some(["list", "列表"]),
        Kind::Grid(grid) if matches!(grid.of, GridContent::Letters(_)) => Some(["grid", "网格"]),
        Kind::Integer(_)
        | Kind::Real(_)
        | Kind::Array(_)
        | Kind::Grid(_)
        | Kind::String(_)
        | Kind::Word(_)
        | Kind::Permutation(_)
        | Kind::Rows(_) => None,
    }
}
