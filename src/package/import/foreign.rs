//! Writes the `problem.yaml` of a problem that was read from another judge's package.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::layout::Layout;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units;
use crate::base::verdict::Verdict;
use crate::checker::Protocol;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::package::{folder, names};
use crate::problem::{
    self, Accept, CheckerProgram, Compare, Dependency, Expectation, Group, Limits, Part, Problem,
    SAMPLES, ScoreRules, Scores, Scoring, Total, Validator, Worth,
};
use crate::yaml;

/// The `samples` key takes no rules or points, so samples that have them become a group like any
/// other, under this name.
const SAMPLES_AS_GROUP: &str = "samples";

pub(super) fn convert(
    context: &Context,
    problem: &Problem,
    warnings: &mut Vec<String>,
) -> Result<FileTree, Diagnostic> {
    let mut writer = SettingsWriter {
        problem,
        group_names: group_names(problem),
        layout: Layout::new(context),
    };
    let settings = writer.settings()?;
    let mut layout = writer.layout;
    layout.tree.add(problem::FILE_NAME, yaml::write(&settings));
    layout.add_statements(problem, warnings)?;
    layout.add_unused_files(&problem.dir, warnings)?;
    Ok(layout.tree)
}

/// A name for each group that `problem.yaml` allows.
fn group_names(problem: &Problem) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut group_names = Vec::new();
    for group in &problem.groups {
        let tidied = names::tidy(&group.name, char::is_alphanumeric);
        let name = if group.is_samples() && !fits_samples_key(problem, group) {
            SAMPLES_AS_GROUP
        } else if tidied.is_empty() {
            "group"
        } else {
            &tidied
        };
        group_names.push(names::unique(name, &mut taken));
    }
    group_names
}

fn fits_samples_key(problem: &Problem, samples: &Group) -> bool {
    let has_own_rules = samples.limits.is_some()
        || samples.compare.is_some()
        || samples.rules != ScoreRules::default();
    !has_own_rules && samples.points.is_zero() && problem.groups.len() > 1
}

/// Copies each file as it writes the setting that names it.
struct SettingsWriter<'a> {
    problem: &'a Problem,
    group_names: Vec<String>,
    layout: Layout<'a>,
}

impl SettingsWriter<'_> {
    fn settings(&mut self) -> Result<Value, Diagnostic> {
        let problem = self.problem;
        let mut root = json!({
            "format": 1,
            "title": problem.title,
            "limits": limits(problem.limits),
        });
        if !problem.validators.is_empty() {
            root["input"] = json!({"validator": self.validators(&problem.validators)?});
        }
        self.add_task(&mut root)?;
        if !problem.rules.is_none() {
            root["rules"] = problem.rules.to_yaml();
        }
        self.add_groups(&mut root)?;
        if let Some(total) = &problem.total {
            root["total"] = self.total(total);
        }
        for solution in &problem.solutions {
            let name = self.layout.add_program("solutions", &solution.path)?;
            root["solutions"][name] = self.expectation(&solution.expected);
        }
        if problem.lenient {
            root["lenient"] = true.into();
        }
        Ok(root)
    }

    fn add_task(&mut self, root: &mut Value) -> Result<(), Diagnostic> {
        let problem = self.problem;
        let task = &problem.task;
        if let Some(interactor) = task.interactor() {
            root["interactor"] = self.checker("interactor", interactor)?;
        }
        if !task.is_interactive() || matches!(problem.compare, Compare::Program(_)) {
            root["compare"] = self.compare(&problem.compare)?;
        }
        if task.passes() > 1 {
            root["passes"] = task.passes().into();
        }
        if let Some(name) = &task.named_files().input {
            root["files"]["input"] = json!(name);
        }
        if let Some(name) = &task.named_files().output {
            root["files"]["output"] = json!(name);
        }
        let mut extra = Vec::new();
        for path in &problem.extra {
            let name = format!("extra/{}", folder::name(path));
            self.layout.add_file(&name, path);
            extra.push(name);
        }
        if !extra.is_empty() {
            root["extra"] = extra.into();
        }
        for file in &problem.included {
            let dir = format!("include/{}", file.language);
            self.layout
                .add_file(&format!("{dir}/{}", file.name), &file.path);
            root["include"][&file.language] = dir.into();
        }
        if task.is_output_only() {
            root["output_only"] = true.into();
        }
        Ok(())
    }

    fn add_groups(&mut self, root: &mut Value) -> Result<(), Diagnostic> {
        let mut groups = Vec::new();
        for (index, group) in self.problem.groups.iter().enumerate() {
            let name = self.group_names[index].clone();
            let tests = json!([{"files": self.layout.add_tests(&name, group)}]);
            if name == SAMPLES {
                root["samples"] = tests;
                continue;
            }
            let mut settings = self.group(&name, group)?;
            settings["tests"] = tests;
            groups.push(settings);
        }
        root["groups"] = groups.into();
        Ok(())
    }

    fn total(&self, total: &Total) -> Value {
        let mut settings = json!({"accept": total.accept.name()});
        if total.scoring != Scoring::Sum {
            settings["scoring"] = total.scoring.name().into();
        }
        if total.stop {
            settings["stop"] = true.into();
        }
        if let Some(most) = &total.points {
            settings["points"] = points(most);
        }
        let parts = total.parts.iter().map(|part| match part {
            Part::Group(index) => json!(self.group_names[*index]),
            Part::Nested(nested) => self.total(nested),
        });
        settings["of"] = parts.collect();
        settings
    }

    fn group(&mut self, name: &str, group: &Group) -> Result<Value, Diagnostic> {
        let mut settings = json!({
            "name": name,
            "points": points(&group.points),
            "scoring": group.scoring.name(),
        });
        let mut needs = Vec::new();
        for &index in &group.needs {
            needs.push(self.group_names[index].as_str());
        }
        if !needs.is_empty() {
            settings["needs"] = needs.into();
        }
        add_score_rules(&group.rules, &mut settings);
        if let Some(own_limits) = group.limits {
            settings["limits"] = limits(own_limits);
        }
        if let Some(compare) = &group.compare {
            settings["compare"] = self.compare(compare)?;
        }
        if !group.validators.is_empty() {
            settings["validator"] = self.validators(&group.validators)?;
        }
        Ok(settings)
    }

    fn expectation(&self, expected: &Expectation) -> Value {
        let by_group = match expected {
            Expectation::Overall(choice) => return verdicts(choice),
            Expectation::PerGroup(by_group) => by_group,
            Expectation::Score { low, high } => {
                return format!("{}..{}", low.exact(), high.exact()).into();
            }
        };
        let groups = &self.problem.groups;
        let mut renamed = Map::new();
        for (old_name, choice) in by_group {
            if let Some(index) = groups.iter().position(|group| group.name == *old_name) {
                renamed.insert(self.group_names[index].clone(), verdicts(choice));
            }
        }
        renamed.into()
    }

    fn compare(&mut self, compare: &Compare) -> Result<Value, Diagnostic> {
        match compare {
            Compare::Builtin(comparison) => Ok(comparison.to_string().into()),
            Compare::Program(checker) => self.checker("checker", checker),
        }
    }

    fn checker(&mut self, folder: &str, checker: &CheckerProgram) -> Result<Value, Diagnostic> {
        let CheckerProgram {
            program,
            protocol,
            args,
            scores,
            accepts_partial,
            as_in,
            time,
            memory,
        } = checker;
        let mut settings = self.program(folder, program, Some(*protocol), args)?;
        match scores {
            Scores::Unstated => {}
            Scores::None => settings["scores"] = false.into(),
            Scores::Usual => settings["scores"] = true.into(),
            Scores::Percent | Scores::Points => settings["scores"] = scores.name().into(),
        }
        if *accepts_partial {
            settings["partial"] = "accepted".into();
        }
        if let Some(judge) = as_in {
            settings["as_in"] = judge.name().into();
        }
        if let Some(time) = time {
            settings["time"] = units::show_time(*time).into();
        }
        if let Some(memory) = memory {
            settings["memory"] = units::show_size(*memory).into();
        }
        Ok(settings)
    }

    fn validators(&mut self, validators: &[Validator]) -> Result<Value, Diagnostic> {
        let mut list = Vec::new();
        for Validator {
            program,
            protocol,
            args,
        } in validators
        {
            list.push(self.program("validators", program, *protocol, args)?);
        }
        Ok(list.into())
    }

    fn program(
        &mut self,
        folder: &str,
        path: &Path,
        protocol: Option<Protocol>,
        args: &[String],
    ) -> Result<Value, Diagnostic> {
        let mut settings = json!({"program": self.layout.add_program(folder, path)?});
        if let Some(protocol) = protocol {
            settings["protocol"] = protocol.to_string().into();
        }
        if !args.is_empty() {
            settings["args"] = args.into();
        }
        Ok(settings)
    }
}

fn add_score_rules(rules: &ScoreRules, settings: &mut Value) {
    let ScoreRules {
        dependency,
        stop,
        accept,
        worth,
    } = rules;
    if *dependency != Dependency::Pass {
        settings["dependency"] = dependency.name().into();
    }
    if *stop {
        settings["stop"] = true.into();
    }
    if *accept != Accept::All {
        settings["accept"] = accept.name().into();
    }
    if let Worth::Checker { default } = worth {
        settings["worth"] = "checker".into();
        if let Some(default) = default {
            settings["default_points"] = points(default);
        }
    }
}

/// A whole number is written as a number, and any other as exact text such as `100/3`.
fn points(points: &Score) -> Value {
    let exact = points.exact();
    match exact.parse::<u64>() {
        Ok(whole) => whole.into(),
        Err(_) => exact.into(),
    }
}

fn limits(limits: Limits) -> Value {
    let Limits {
        time,
        memory,
        output,
    } = limits;
    json!({
        "time": units::show_time(time),
        "memory": units::show_size(memory),
        "output": units::show_size(output),
    })
}

fn verdicts(choice: &[Verdict]) -> Value {
    match choice {
        [only] => json!(only),
        _ => json!(choice),
    }
}
