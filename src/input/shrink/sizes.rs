//! Steps that drop items: for each size in the input, runs of what it counts.

use super::Shrinker;
use super::cut::{self, Cut, Manner};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};

/// One value of a size variable, and the rows that lead to it, from the outside in.
#[derive(Clone)]
pub(super) struct Site {
    pub path: Vec<(VarId, usize)>,
    pub size: VarId,
}

/// Outer sizes come before those in their rows, so dropping rows leaves the earlier sites where they are.
fn collect_sites(
    format: &Format,
    block: &Block,
    form: usize,
    values: &[Value],
    path: &mut Vec<(VarId, usize)>,
    sites: &mut Vec<Site>,
) {
    let vars = &block.forms[form].vars;
    sites.extend(
        vars.iter()
            .filter(|&&id| format.is_size(id))
            .map(|&size| Site {
                path: path.clone(),
                size,
            }),
    );
    for (id, rows) in vars.iter().filter_map(|&id| Some((id, format.rows(id)?))) {
        if rows
            .block
            .vars
            .iter()
            .any(|&field| format.is_size(field) || format.rows(field).is_some())
        {
            for (at, (form, row)) in values[format.vars[id].slot].table().rows().enumerate() {
                path.push((id, at));
                collect_sites(format, &rows.block, form, row, path, sites);
                path.pop();
            }
        }
    }
}

fn size_at(format: &Format, input: &Input, site: &Site) -> usize {
    let enter = |values, &(rows, at): &(VarId, usize)| {
        <[Value]>::get(values, format.vars[rows].slot)?
            .table()
            .rows()
            .nth(at)
            .map(|(_, row)| row)
    };
    match site
        .path
        .iter()
        .try_fold(&input.values[..], enter)
        .map(|values| &values[format.vars[site.size].slot])
    {
        Some(Value::Int(size)) => usize::try_from(*size).unwrap_or(0),
        _ => 0,
    }
}

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_sizes(&mut self) -> Result<(), E> {
        let format = self.format;
        for next in 0.. {
            let mut sites = Vec::new();
            collect_sites(
                format,
                &format.root,
                0,
                &self.input.values,
                &mut Vec::new(),
                &mut sites,
            );
            let Some(site) = sites.get(next) else { break };
            let size = |this: &Self| size_at(format, &this.input, site);
            self.in_runs(size, |this, run| {
                let mut tried = None;
                for manner in [Manner::Merge, Manner::Plain, Manner::Leave] {
                    let candidate = cut::cut(
                        format,
                        &this.input,
                        &site.path,
                        Cut::new(site.size, size(this), run.clone(), manner),
                    );
                    if tried.as_ref() != Some(&candidate) && this.offer(&candidate)? {
                        return Ok(true);
                    }
                    tried = Some(candidate);
                }
                Ok(false)
            })?;
        }
        Ok(())
    }
}
