//! Luogu's test data: a flat folder of numbered tests, with `config.yml`.

use serde_json::{Map, json};

use super::super::{bundle, standalone};
use super::adapter::{self, Role};
use super::{Export, folder};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{KIB, MIB};
use crate::checker::{Comparison, Protocol};
use crate::package::read::luogu::{CHECKER, CONFIG, LIBRARY, note};
use crate::problem::{Compare, Scoring};
use crate::yaml;

/// What Luogu takes, unpacked.
const LARGEST: u64 = 100 * MIB;

pub(super) fn write(export: &mut Export<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    export.refuse_if(
        problem.task.is_output_only() || problem.task.passes() > 1,
        "an output-only or multi-pass task",
        "export it as kattis",
    )?;
    export.refuse_named_files()?;
    add_programs(export)?;
    let mut sets = export.scored_sets();
    export.inline_needs(&mut sets)?;
    export.warn_of_min_for_all(&sets);
    let count = sets.iter().map(|set| set.tests.len()).sum();
    let totals = export.whole_points(
        &sets
            .iter()
            .map(|set| set.points.clone())
            .collect::<Vec<_>>(),
    );
    let (mut notes, mut config, mut by_hand, mut size) = (String::new(), Map::new(), Vec::new(), 0);
    for (id, (set, total)) in sets.iter().zip(totals).enumerate() {
        let scoring = if set.scoring == Scoring::All {
            Scoring::Min
        } else {
            set.scoring
        };
        notes += &note(id, &set.name, scoring);
        let scores = if scoring == Scoring::Sum {
            export.whole_points(&vec![
                &Score::whole(total) / set.tests.len().max(1);
                set.tests.len()
            ])
        } else {
            by_hand.push(format!("{id} to {}", scoring.name()));
            vec![total; set.tests.len()]
        };
        for (test, score) in set.tests.iter().zip(scores) {
            // A name may have only one run of digits.
            let stem = bundle::padded(config.len(), count);
            export.add_test(&stem, "out", test);
            size += test
                .answer
                .iter()
                .chain([&test.input])
                .flat_map(|path| path.metadata())
                .map(|file| file.len())
                .sum::<u64>();
            let limits = problem.limits_of(test.group);
            let (time, memory) = (
                limits.time.as_micros().div_ceil(1000) as u64,
                limits.memory.div_ceil(KIB),
            );
            config.insert(
                format!("{stem}.in"),
                json!({"timeLimit": time, "memoryLimit": memory, "score": score, "subtaskId": id}),
            );
        }
    }
    export
        .bundle
        .add(CONFIG, notes + &yaml::write(&config.into()));
    if !by_hand.is_empty() {
        export.warn(format!(
            "on Luogu's page for the problem, set the scoring of subtask {}",
            by_hand.join(", ")
        ));
    }
    if size > LARGEST {
        export.warn("the tests hold more than 100 MiB, which is the most that Luogu takes");
    }
    export.warn_of_the_rest()
}

fn add_programs(export: &mut Export<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    match &problem.extra[..] {
        [] if problem.task.is_interactive() => export.bundle.add(LIBRARY, ""),
        [] => {}
        [library] if adapter::is_cpp(&folder::name(library)) => {
            crate::package::bundle::copy(&mut export.bundle, LIBRARY, library, false)
        }
        _ => {
            return Err(export
                .refusal("these compiled-in files")
                .help("merge them into one C++ file"));
        }
    }
    let (judge, role) = match (export.lone_interactor()?, export.one_compare()?) {
        (Some(interactor), _) => (interactor, Role::Interactor),
        (None, Compare::Builtin(Comparison::Lines)) => {
            if !problem.extra.is_empty() {
                export.warn("on Luogu's page for the problem, add the tag 交互题");
            }
            return Ok(());
        }
        // Beside the library, Luogu takes the checker for an interactor.
        _ if !problem.extra.is_empty() => {
            return Err(export
                .refusal("compiled-in files together with a checker")
                .help("export it as kattis"));
        }
        (None, Compare::Builtin(comparison)) => {
            export
                .bundle
                .add(CHECKER, standalone::checker(comparison, Protocol::Testlib));
            export.warn("on Luogu's page for the problem, add the tag Special Judge");
            return Ok(());
        }
        (None, Compare::Program(checker)) => (checker, Role::Checker),
    };
    let mut source = export.speaking(judge, role, Protocol::Testlib)?;
    // Luogu has its own.
    source.files.remove("testlib.h");
    let is_one_file =
        source.files.len() == 1 && adapter::is_cpp(&source.main) && judge.args.is_empty();
    export.refuse_if(
        !is_one_file,
        &problem.relative(&judge.program),
        "make it one C++ file that takes no arguments of its own",
    )?;
    source
        .files
        .into_values()
        .for_each(|code| export.bundle.add(CHECKER, code));
    let tags = if role == Role::Interactor {
        "tags 交互题 and Special Judge"
    } else {
        "tag Special Judge"
    };
    export.warn(format!("on Luogu's page for the problem, add the {tags}"));
    Ok(())
}
