//! A Kattis package, in the version `2025-09` or `legacy`.

mod data;
mod latex;
mod statements;
mod submissions;
mod validators;

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::sets::Set;
use super::{Export, Target, folder};
use crate::base::error::{Doing, Failure};
use crate::base::score::Score;
use crate::base::units::{MIB, counted};
use crate::problem::{self, Scoring};
use crate::{testdata, yaml};

pub(super) fn write(export: &mut Export<'_>) -> Result<(), Failure> {
    let problem = export.problem;
    export.refuse_named_files()?;
    let limits = problem.limits_of(0);
    let limits_differ = (1..problem.groups.len()).any(|group| problem.limits_of(group) != limits);
    export.refuse_if(
        limits_differ,
        "groups with limits of their own",
        "set one with --time-limit and --memory-limit",
    )?;
    let is_new_kind = problem.task.is_output_only() || problem.task.passes() > 1;
    export.refuse_if(
        is_new_kind && export.is_legacy(),
        "an output-only or multi-pass task",
        "export it as kattis",
    )?;
    let mut sets = export.sets();
    if export.pass_fail {
        drop_repeats(export, &mut sets)?;
    }
    export.pass_fail |= is_won_whole(&sets);

    let validators = validators::add(export)?;
    let folders = data::add(export, sets, &validators)?;
    let names = statements::add(export)?;
    submissions::add(export, &folders)?;
    add_included(export);

    let mut metadata = metadata(export, names, validators.is_custom);
    if ![limits.memory, limits.output]
        .iter()
        .all(|size| size.is_multiple_of(MIB))
    {
        export.warn("the limits on memory and output were rounded up to whole MiB");
    }
    metadata["limits"] =
        json!({"memory": limits.memory.div_ceil(MIB), "output": limits.output.div_ceil(MIB)});
    let seconds = limits.time.as_secs_f64();
    if export.is_legacy() {
        export
            .bundle
            .add("domjudge-problem.ini", format!("timelimit='{seconds}'\n"));
        export.warn(
            "the legacy format has no time limit: DOMjudge reads it from domjudge-problem.ini, Kattis derives its own",
        );
    } else {
        metadata["limits"]["time_limit"] = seconds.into();
        if seconds.fract() != 0.0 {
            metadata["limits"]["time_resolution"] = seconds.into();
        }
        if problem.task.passes() > 1 {
            metadata["limits"]["validation_passes"] = problem.task.passes().into();
        }
    }
    export
        .bundle
        .add(problem::FILE_NAME, yaml::write(&metadata));
    Ok(())
}

/// One group of 100 that is won whole, and needs any others, is what Kattis calls pass-fail.
fn is_won_whole(sets: &[Set<'_>]) -> bool {
    let Some((last, others)) = sets.split_last() else {
        return false;
    };
    let is_gate = |(place, set): (usize, &Set<'_>)| {
        set.points.is_zero() && (set.is_samples() || last.needs.contains(&place))
    };
    last.scoring == Scoring::All
        && last.points == Score::whole(100)
        && others.iter().enumerate().all(is_gate)
}

/// Without points a repeated test decides nothing, and BAPCtools objects to it.
fn drop_repeats(export: &mut Export<'_>, sets: &mut [Set<'_>]) -> Result<(), Failure> {
    let (mut seen, mut dropped) = (HashMap::new(), 0);
    for (place, set) in sets.iter_mut().enumerate() {
        let mut kept = Vec::new();
        for &test in &set.tests {
            let hash = |path: &PathBuf| {
                testdata::hash_file(path).doing(|| format!("read {}", path.display()))
            };
            let content = (
                hash(&test.input)?,
                test.answer.as_ref().map(hash).transpose()?,
            );
            let compare = export.problem.compare_of(place);
            kept.extend((seen.insert(content, compare) != Some(compare)).then_some(test));
        }
        if !kept.is_empty() {
            dropped += set.tests.len() - kept.len();
            set.tests = kept;
        }
    }
    if dropped > 0 {
        export.warn(format!(
            "left out {} for repeating an earlier one",
            counted(dropped, "test")
        ));
    }
    Ok(())
}

impl Export<'_> {
    fn is_legacy(&self) -> bool {
        self.target == Target::KattisLegacy
    }
}

/// `names` is the title in each language that has a statement.
fn metadata(export: &Export<'_>, names: Value, is_custom: bool) -> Value {
    let problem = export.problem;
    let scoring = if export.pass_fail {
        "pass-fail"
    } else {
        "scoring"
    };
    if export.is_legacy() {
        let validation = match () {
            () if problem.task.is_interactive() => "custom interactive",
            () if is_custom => "custom",
            () => "default",
        };
        let mut metadata = json!({"name": problem.title, "uuid": uuid(&problem.name), "type": scoring, "validation": validation});
        if !export.pass_fail {
            metadata["grading"] = json!({"show_test_data_groups": true});
        }
        return metadata;
    }
    let kinds = [
        (scoring, true),
        ("interactive", problem.task.is_interactive()),
        ("multi-pass", problem.task.passes() > 1),
        ("submit-answer", problem.task.is_output_only()),
    ];
    let kinds: Vec<&str> = kinds
        .into_iter()
        .filter_map(|(kind, applies)| applies.then_some(kind))
        .collect();
    let kinds = if kinds.len() == 1 {
        json!(scoring)
    } else {
        json!(kinds)
    };
    json!({"problem_format_version": "2025-09", "type": kinds, "name": names, "uuid": uuid(&problem.name)})
}

/// Made from the name, so that an archive takes a later export for the same problem.
fn uuid(name: &str) -> String {
    let hex = blake3::hash(format!("gridjudge problem {name}").as_bytes()).to_hex();
    format!(
        "{}-{}-8{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..32]
    )
}

fn add_included(export: &mut Export<'_>) {
    let extra = &export.problem.extra;
    let language = |path: &PathBuf| match export
        .context
        .languages
        .by_path(path)
        .map(|language| language.name.as_str())
    {
        Some("python") => Some("python3"),
        Some("node" | "javascript") => Some("javascript"),
        other => other.filter(|_| !folder::has_ending(path, &["h", "hpp"])),
    };
    let mut languages: Vec<&str> = extra.iter().filter_map(language).collect();
    if languages.is_empty() {
        languages = if export.is_legacy() {
            vec!["c", "cpp"]
        } else {
            vec!["default"]
        };
    }
    for path in extra {
        // A header or a data file goes with every language.
        for own in language(path).map_or(languages.clone(), |own| vec![own]) {
            crate::package::bundle::copy(
                &mut export.bundle,
                format!("include/{own}/{}", folder::name(path)),
                path,
                false,
            );
        }
    }
}
