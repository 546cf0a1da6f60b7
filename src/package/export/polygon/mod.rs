//! A full Polygon package: `problem.xml`, with every test and the sources of the programs.

mod checker;
mod files;
mod sections;
mod solutions;
mod statements;
mod testset;
mod validators;
mod xml;

use super::exporter::{Exporter, USE_KATTIS};
use super::{groups, scores};
use crate::base::error::Failure;
use crate::package::names;
use crate::package::read::polygon::DESCRIPTOR;
use files::Files;
use xml::Element;

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Failure> {
    let problem = export.problem;
    if problem.task.is_output_only() || problem.task.passes() > 1 {
        return Err(export
            .refusal("an output-only or multi-pass task", USE_KATTIS)
            .into());
    }
    let groups = groups::all(export);
    export.pass_fail |= scores::is_won_whole(&groups);
    let testset = testset::add(export, &groups)?;
    let keeps_scores = checker::keeps_partial_scores(export)?;
    let mut files = Files::default();
    files.add_graders(export)?;
    let assets = Element::new("assets")
        .children(checker::add(export, &mut files, keeps_scores)?)
        .list("validators", validators::add(export, &mut files, &groups)?)
        .list("solutions", solutions::add(export)?);
    let statements = statements::add(export, &groups)?;
    let short_name = names::ascii(&problem.name, "problem").to_lowercase();
    let root = Element::new("problem")
        .attribute("revision", 1)
        .attribute("short-name", short_name.replace('_', "-"))
        .list("names", statements.names)
        .list("statements", statements.files)
        .child(judging(export, keeps_scores).child(testset))
        .child(files.into_element())
        .child(assets);
    if !problem.publication.attachments.is_empty() {
        export.add_attachments("attachments");
        export.warn("Polygon does not read the folder `attachments`; upload its files by hand");
    }
    export.tree.add(DESCRIPTOR, root.document());
    export.warn("left out, because the polygon format does not support it: the output limit");
    Ok(())
}

fn judging(export: &Exporter<'_>, keeps_scores: bool) -> Element {
    let named = export.problem.task.submission_files();
    let judging = Element::new("judging")
        .attribute("input-file", named.input.as_deref().unwrap_or_default())
        .attribute("output-file", named.output.as_deref().unwrap_or_default());
    if keeps_scores {
        return judging.attribute("treat-points-from-checker-as-percent", true);
    }
    judging
}
