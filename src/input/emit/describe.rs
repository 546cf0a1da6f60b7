//! The constraints, for the statement.

use super::naming::Naming;
use crate::base::locale;
use crate::input::domain::latex::{Latex, code};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::{Rows, Total};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Constraint {
    /// The variable that it is about. A condition between variables has none.
    pub variable: Option<String>,
    /// A line of Markdown with `$maths$`.
    pub text: String,
    /// It shows the variable by a symbol that the statement does not have.
    pub lacks_name: bool,
}

/// Every `naming` gives the same constraints in the same order, and only their words differ.
pub(crate) fn constraints(format: &Format, naming: &Naming) -> Vec<Constraint> {
    let mut writer = Writer {
        format,
        naming,
        latex: &naming.latex(format),
        lines: Vec::new(),
    };
    writer.add_block(&format.root);
    writer.lines
}

/// Those of [`constraints`] that `where` has added.
pub(crate) fn added_constraints(format: &Format, naming: &Naming) -> Vec<Constraint> {
    let Some(unnarrowed) = &format.unnarrowed else {
        return Vec::new();
    };
    let plain = Naming::default();
    let before = constraints(unnarrowed, &plain);
    let after = constraints(format, &plain);
    let mut added = Vec::new();
    for (line, plain_line) in constraints(format, naming).into_iter().zip(after) {
        if !before.iter().any(|old| old.text == plain_line.text) {
            added.push(line);
        }
    }
    added
}

struct Writer<'a> {
    format: &'a Format,
    naming: &'a Naming,
    latex: &'a Latex,
    lines: Vec<Constraint>,
}

impl Writer<'_> {
    fn add(&mut self, about: Option<VarId>, text: String) {
        let var = about.map(|id| &self.format.vars[id]);
        self.lines.push(Constraint {
            variable: var.map(|var| declared_name(&var.name).to_owned()),
            text: as_sentence(&text),
            lacks_name: var.is_some_and(|var| self.naming.lacks_name(self.format, var)),
        });
    }

    fn add_block(&mut self, block: &Block) {
        let latex = self.latex;
        let mut described = Vec::new();
        for &id in block.forms.iter().flat_map(|form| &form.vars) {
            if !described.contains(&id) {
                described.push(id);
                self.add_variable(id);
            }
        }
        for rule in &block.require {
            self.add(None, latex.condition(&rule.condition));
        }
        for rule in block.element_rules.iter().chain(&block.row_rules) {
            self.add(None, latex.element_rule(rule));
        }
        for rule in &block.differences {
            let [first, second] = rule.vars.map(|id| latex.symbol(id));
            self.add(None, format!(r"${first} \ne {second}$"));
        }
    }

    fn add_variable(&mut self, id: VarId) {
        let latex = self.latex;
        let var = &self.format.vars[id];
        let symbol = latex.symbol(id);
        let mut lines = Vec::new();
        match var.kind.class() {
            // The first limit of a summary is only its 64 bits.
            Class::Integer(range) if var.summary.is_some() => {
                for limit in range.limits[1..].chunks(1) {
                    lines.push(latex.each_limit(limit, &symbol, &|end| latex.expr(end)));
                }
            }
            Class::Integer(range) => lines.push(latex.between(range, &symbol)),
            Class::Rows(rows) => self.add_rows(id, rows),
            Class::Leaf(domain) => lines = domain.describe(&symbol, latex),
        }
        if let Some(promise) = var.shape.and_then(|shape| shape.promise(latex.locale)) {
            lines.push(format!("{} {promise}", latex.subject(&symbol)));
        }
        for line in lines {
            self.add(Some(id), line);
        }
    }

    fn add_rows(&mut self, id: VarId, rows: &Rows) {
        let latex = self.latex;
        self.add_block(&rows.block);
        let it = latex.subject(&latex.symbol(id));
        let is_cases = self.format.cases == Some(id);
        let all = if is_cases {
            latex.say("cases".to_owned(), "各组数据".to_owned())
        } else if rows.list.is_some() {
            latex.say(format!("elements of {it}"), format!("{it} 的各个元素"))
        } else {
            latex.say(format!("rows of {it}"), format!("{it} 的各行"))
        };
        for line in describe_rows(rows, &all, latex) {
            self.add((!is_cases).then_some(id), line);
        }
    }
}

/// `all` names the rows.
fn describe_rows(rows: &Rows, all: &str, latex: &Latex) -> Vec<String> {
    // The weights say what is generated, and not what is allowed.
    let Rows {
        count: _,
        block,
        totals,
        distinct,
        unique,
        keys,
        includes,
        only,
        weights: _,
        list: _,
    } = rows;
    let or = latex.locale.pick(" or ", " 或 ");
    let mut lines = Vec::new();
    for total in totals {
        if !totals.iter().any(|other| is_tighter(other, total)) {
            let of = latex.expr(&total.of);
            let most = latex.expr(&total.most);
            lines.push(latex.say(
                format!("The sum of ${of}$ over all {all} is at most ${most}$"),
                format!("{all}的 ${of}$ 之和不超过 ${most}$"),
            ));
        }
    }
    if *distinct {
        lines.push(latex.say(format!("The {all} are distinct"), format!("{all}互不相同")));
    }
    if rows.is_sorted() {
        lines.push(latex.say(
            format!("The {all} are sorted in ascending order"),
            format!("{all}按升序排列"),
        ));
    }
    for rule in unique {
        let fields = symbols(block, &rule.slots, latex).join(&format!("${or}$"));
        lines.push(latex.say(
            format!("No value of ${fields}$ occurs twice in the {all}"),
            format!("在{all}中，${fields}$ 的值互不相同"),
        ));
    }
    for key in keys {
        let fields = symbols(block, &key.slots, latex).join(", ");
        lines.push(latex.say(
            format!("No two {all} have the same $({fields})$"),
            format!("{all}的 $({fields})$ 互不相同"),
        ));
    }
    for tag in includes.iter().filter_map(|&form| block.forms[form].tag()) {
        let tag = code(tag);
        lines.push(latex.say(
            format!("At least one of the {all} starts with {tag}"),
            format!("{all}中至少有一行以 {tag} 开头"),
        ));
    }
    if only.is_some() {
        let forms = rows.allowed_forms();
        let tags = forms.iter().filter_map(|&form| block.forms[form].tag());
        let tags = tags.map(code).collect::<Vec<_>>().join(or);
        lines.push(latex.say(
            format!("All {all} start with {tags}"),
            format!("{all}都以 {tags} 开头"),
        ));
    }
    lines
}

fn symbols(block: &Block, slots: &[usize], latex: &Latex) -> Vec<String> {
    let ids = slots.iter().map(|&slot| block.vars[slot]);
    ids.map(|id| latex.symbol(id)).collect()
}

/// `a` for `a[i]`, `len(a)` and `sum(a)`.
fn declared_name(name: &str) -> &str {
    let inner = name.rsplit('(').next().unwrap_or(name);
    inner.trim_end_matches(')').trim_end_matches("[i]")
}

/// Capitalises the line, and removes the space that sets off a symbol where words took its place.
fn as_sentence(line: &str) -> String {
    let mut sentence = String::new();
    for word in line.split(' ') {
        let is_joined =
            sentence.ends_with(locale::is_unspaced) && word.starts_with(locale::is_unspaced);
        if !sentence.is_empty() && !is_joined {
            sentence.push(' ');
        }
        sentence += word;
    }
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// Whether `total` limits the same sum as `other`, and to a smaller constant.
fn is_tighter(total: &Total, other: &Total) -> bool {
    match (total.most.constant(), other.most.constant()) {
        (Some(most), Some(other_most)) => total.of == other.of && most < other_most,
        _ => false,
    }
}
