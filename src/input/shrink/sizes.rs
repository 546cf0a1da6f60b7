//! Steps that drop items: for each size in the input, runs of what it counts.

use std::ops::Range;

use super::Shrinker;
use super::cut::{self, Cut, CutMode};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};

/// One value of a size variable, and the rows that lead to it, from the outside in.
#[derive(Clone)]
pub(super) struct SizeLocation {
    pub path: Vec<(VarId, usize)>,
    pub size: VarId,
}

/// Outer sizes come before those in their rows, so dropping rows leaves the earlier locations where
/// they are.
fn find_sizes(
    format: &Format,
    block: &Block,
    form: usize,
    values: &[Value],
    path: &mut Vec<(VarId, usize)>,
    locations: &mut Vec<SizeLocation>,
) {
    let vars = &block.forms[form].vars;
    for &size in vars {
        if format.is_size(size) {
            locations.push(SizeLocation {
                path: path.clone(),
                size,
            });
        }
    }
    for &id in vars {
        let Some(rows) = format.rows(id) else {
            continue;
        };
        let mut fields = rows.block.vars.iter();
        if !fields.any(|&field| format.is_size(field) || format.rows(field).is_some()) {
            continue;
        }
        let table = values[format.vars[id].slot].table();
        for (index, (form, row)) in table.rows().enumerate() {
            path.push((id, index));
            find_sizes(format, &rows.block, form, row, path, locations);
            path.pop();
        }
    }
}

/// It is 0 if the row no longer exists.
fn size_at(format: &Format, input: &Input, location: &SizeLocation) -> usize {
    let mut values = &input.values[..];
    for &(rows, index) in &location.path {
        let Some(value) = values.get(format.vars[rows].slot) else {
            return 0;
        };
        let Some((_, row)) = value.table().rows().nth(index) else {
            return 0;
        };
        values = row;
    }
    let Value::Int(size) = values[format.vars[location.size].slot] else {
        return 0;
    };
    usize::try_from(size).unwrap_or(0)
}

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_sizes(&mut self) -> Result<(), E> {
        let format = self.format;
        for next in 0.. {
            let mut locations = Vec::new();
            find_sizes(
                format,
                &format.root,
                0,
                &self.input.values,
                &mut Vec::new(),
                &mut locations,
            );
            let Some(location) = locations.get(next) else {
                break;
            };
            self.try_runs(
                |this| size_at(format, &this.input, location),
                |this, run| this.remove_run(location, run),
            )?;
        }
        Ok(())
    }

    /// Tries each mode of removing `run`, and says whether one was taken.
    fn remove_run(&mut self, location: &SizeLocation, run: Range<usize>) -> Result<bool, E> {
        let size = size_at(self.format, &self.input, location);
        let mut previous = None;
        for mode in [CutMode::Merge, CutMode::Renumber, CutMode::KeepNumbers] {
            let cut = Cut::new(location.size, size, run.clone(), mode);
            let candidate = cut::cut(self.format, &self.input, &location.path, cut);
            if previous.as_ref() != Some(&candidate) && self.offer(&candidate)? {
                return Ok(true);
            }
            previous = Some(candidate);
        }
        Ok(false)
    }
}
