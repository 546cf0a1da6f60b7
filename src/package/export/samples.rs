//! The samples of an interactive task, which are dialogues because its inputs are secret.

use super::exporter::Exporter;
use crate::base::dialogue::Dialogue;
use crate::base::error::Failure;
use crate::generator::Tools;
use crate::report::statement::samples::{self, Shown};

pub(super) struct SampleDialogue {
    /// Its index among the tests of the samples' group. One that was typed alone has none.
    pub test: Option<usize>,
    pub dialogue: Dialogue,
}

pub(super) fn dialogues(export: &mut Exporter<'_>) -> Result<Vec<SampleDialogue>, Failure> {
    let problem = export.problem;
    if !problem.task.is_interactive() && problem.publication.dialogues.is_empty() {
        return Ok(Vec::new());
    }
    let tools = Tools::new(export.context, problem)?;
    let mut warnings = Vec::new();
    let mut dialogues = Vec::new();
    for sample in samples::collect(&tools, &mut warnings)? {
        if let Shown::Dialogue(dialogue) = sample.shown {
            dialogues.push(SampleDialogue {
                test: sample.test,
                dialogue,
            });
        }
    }
    for warning in warnings {
        export.warn(warning);
    }
    Ok(dialogues)
}

pub(super) fn interaction_file(dialogue: &Dialogue) -> String {
    dialogue.lines().join("\n") + "\n"
}
