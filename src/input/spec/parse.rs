//! Builds a [`Format`] from the `input` node.

use std::sync::Arc;

use super::block::{Block, Form, Item};
use super::declare::{declare, declare_summaries, place_summaries};
use super::kind::Kind;
use super::list::{self, List};
use super::model::{Format, Var};
use super::rows::Rows;
use super::{derive, layout, options, require};
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::options::{Handler, Setting};
use crate::input::domain::range::{Count, Range};
use crate::input::expr::ast::{Expr, VarId};
use crate::input::expr::constants::Constants;
use crate::input::expr::syntax;
use crate::solver::Solver;
use crate::yaml::{self, Node};

const DEEPEST_ROWS: usize = 4;
const INPUT_KEYS: [&str; 7] = [
    "constants",
    "lines",
    "vars",
    "cases",
    "require",
    "validator",
    "repair",
];
const RESERVED_NAMES: [&str; 6] = ["min", "max", "and", "or", "answer", "require"];

/// Reads the `input` node, and ignores its `validator` and `repair` keys.
pub(crate) fn parse(input: &Node, solver: Arc<Solver>) -> Result<Format, Diagnostic> {
    let fields = input.fields(&INPUT_KEYS)?;
    let constants = fields.optional("constants", Constants::parse)?;
    let mut format = Format {
        vars: Vec::new(),
        constants: constants.unwrap_or_default(),
        root: Block::default(),
        cases: None,
        solver,
        unnarrowed: None,
        depends_on_key_order: false,
    };
    match fields.get("cases") {
        Some(cases) => parse_cases(&mut format, cases, input)?,
        None => parse_block(&mut format, input, None)?,
    }
    derive::derive(&mut format)?;
    for id in 0..format.vars.len() {
        derive::check_feasible(&format, id)?;
    }
    Ok(format)
}

fn parse_cases(format: &mut Format, cases: &Node, input: &Node) -> Result<(), Diagnostic> {
    let counts: Vec<_> = cases
        .entries()?
        .iter()
        .filter(|(key, _)| key.text().ok() != Some("total"))
        .collect();
    let [(name, range)] = counts[..] else {
        let help = "write `cases: { t: 1..100 }`, and optionally `total: { n: 10^5 }` inside it";
        return Err(cases
            .error("`cases` needs exactly one variable, which is the number of cases")
            .help(help));
    };
    let count = declare_named(format, name, Kind::Integer(Range::default()), range, None)?;
    define(format, count, name.text()?)?;
    let rows = Rows {
        count: Count {
            expr: Expr::Var(count),
            measured: false,
        },
        ..Rows::default()
    };
    let id = declare(format, "cases".to_owned(), Kind::Rows(rows), cases, None)?;
    format.cases = Some(id);
    let lines = [count, id].map(|id| vec![Item::Var { id, measures: None }]);
    format.root.forms = vec![Form {
        lines: lines.to_vec(),
        vars: vec![count, id],
        ..Form::default()
    }];
    parse_block(format, input, Some(id))?;
    if let Some(totals) = cases.get("total") {
        options::add_totals(format, id, totals)?;
    }
    Ok(())
}

fn parse_block(format: &mut Format, node: &Node, parent: Option<VarId>) -> Result<(), Diagnostic> {
    let Some(vars) = node.get("vars") else {
        let help = "add `vars`, and give a range or a type for each name in `lines`";
        return Err(node.error("`vars` is missing").help(help));
    };
    // Each variable, with the key that its domain is written under.
    let mut declared = Vec::new();
    for (key, domain) in vars.entries()? {
        let id = declare_named(format, key, kind_of(domain)?, domain, parent)?;
        declared.push((id, key.text()?));
        declared.extend(declare_length(format, id)?);
    }
    let fields = format.block(parent).vars.clone();
    for &id in &fields {
        declare_summaries(format, id, node)?;
    }
    for (id, key) in declared {
        define(format, id, key)?;
    }
    if let Some(rules) = node.get("require") {
        require::add_requirements(format, parent, rules)?;
    }
    layout::lay_out(format, node, parent)?;
    for id in fields {
        place_summaries(format, id);
    }
    Ok(())
}

/// Declares `len(id)` if the length of `id` is given as a range. Returns it with its key.
fn declare_length(
    format: &mut Format,
    id: VarId,
) -> Result<Option<(VarId, &'static str)>, Diagnostic> {
    let Some((key, length)) = ranged_length(&format.vars[id]) else {
        return Ok(None);
    };
    let name = format!("len({})", format.vars[id].name);
    let kind = Kind::Integer(Range::default());
    let measured = declare(format, name, kind, &length, format.vars[id].parent)?;
    if let Some(count) = format.vars[id].kind.length_mut() {
        count.expr = Expr::Var(measured);
    }
    Ok(Some((measured, key)))
}

/// Declares and defines the element of the array `id`, whose type is `of`.
fn parse_element(format: &mut Format, id: VarId, of: &Node) -> Result<(), Diagnostic> {
    let kind = kind_of(of)?;
    if !kind
        .info()
        .is_some_and(|info| list::ELEMENT_TYPES.contains(&info.name))
    {
        let message = "an array holds integers, or values of the type `real`, `string` or `word`";
        return Err(of.error(message).help("for other values, use `rows`"));
    }
    let name = format!("{}{}", format.vars[id].name, list::ELEMENT);
    let element = declare(format, name, kind, of, Some(id))?;
    if let Some((length, key)) = declare_length(format, element)? {
        define(format, length, key)?;
    }
    define(format, element, "of")?;
    list::lay_out(format, id);
    Ok(())
}

/// The key and the value of the variable's length, if that is given as a range.
fn ranged_length(var: &Var) -> Option<(&'static str, Node)> {
    var.kind.length()?;
    let key = var.kind.info()?.name;
    let length = var.node.get(key)?;
    let is_list = matches!(length.shape(), yaml::Shape::List(_));
    if is_list || length.text().ok()?.contains("..") {
        Some((key, length.clone()))
    } else {
        None
    }
}

fn declare_named(
    format: &mut Format,
    key: &Node,
    kind: Kind,
    node: &Node,
    parent: Option<VarId>,
) -> Result<VarId, Diagnostic> {
    let name = key.text()?;
    if !syntax::is_name(name) || RESERVED_NAMES.contains(&name) {
        let help = "use letters, digits and `_`, \
                    and none of `min`, `max`, `and`, `or`, `answer` and `require`";
        return Err(key
            .error(format!("`{name}` cannot be a variable's name"))
            .help(help));
    }
    if format.constants.get(name).is_some() {
        return Err(key
            .error(format!("`{name}` is already a constant"))
            .help("rename one of them"));
    }
    let scope = format.scope(parent);
    let mut visible = scope.integers.iter().chain(&scope.others);
    if visible.any(|(known, _)| known == name) {
        return Err(key
            .error(format!("`{name}` is already a variable outside these rows"))
            .help("rename one of them"));
    }
    declare(format, name.to_owned(), kind, node, parent)
}

/// Fills in the domain of `id`, once every name that it may use is declared. Messages quote the
/// range of an integer as the value of `key`.
fn define(format: &mut Format, id: VarId, key: &str) -> Result<(), Diagnostic> {
    let scope = format.scope(format.vars[id].parent);
    let var = &mut format.vars[id];
    let node = var.node.clone();
    let Some(info) = var.kind.info() else {
        return var.kind.set(&Setting {
            key,
            value: &node,
            scope: &scope,
            narrowed: None,
        });
    };
    let has_ranged_length = ranged_length(var).is_some();
    node.fields(&info.keys())?;
    if list::is_list(&node)
        && let Some(of) = node.get("of")
    {
        parse_element(format, id, of)?;
    } else if format.rows(id).is_some() {
        if format.ancestors(id).count() >= DEEPEST_ROWS {
            return Err(node.error(format!(
                "rows and cases are nested beyond the limit of {DEEPEST_ROWS}"
            )));
        }
        parse_block(format, &node, Some(id))?;
    }
    for option in &info.options {
        let key = option.key;
        let Some(value) = node.get(key) else {
            if option.is_required {
                let missing = node.error(format!("this `{}` needs `{key}`", info.name));
                return Err(missing.help(format!("for example: `{}`", info.example)));
            }
            continue;
        };
        // `parse_block` has read these already.
        if option.handler == Handler::Require || (key == info.name && has_ranged_length) {
            continue;
        }
        let setting = Setting {
            key,
            value,
            scope: &scope,
            narrowed: None,
        };
        options::apply(format, id, option.handler, &setting)?;
    }
    Ok(())
}

/// The type that `domain` chooses, with no option given yet. Only an integer is not a map.
fn kind_of(domain: &Node) -> Result<Kind, Diagnostic> {
    let yaml::Shape::Map(entries) = domain.shape() else {
        return Ok(Kind::Integer(Range::default()));
    };
    if list::is_list(domain) {
        return Ok(Kind::Rows(Rows {
            list: Some(List::default()),
            ..Rows::default()
        }));
    }
    let mut names = Vec::new();
    for kind in Kind::defaults() {
        if let Some(info) = kind.info() {
            if domain.get(info.name).is_some() {
                return Ok(kind);
            }
            names.push(info.name);
        }
    }
    let first = entries.first().map_or(domain, |(key, _)| key);
    Err(first
        .error("this variable has no type")
        .suggest(first.text().unwrap_or_default(), &names))
}
