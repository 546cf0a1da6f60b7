//! The one list of the files that a problem names.

use std::path::Path;

use super::{Answer, Compare, Group, Problem, RecipeKind, Validator};

impl Problem {
    /// Lists every program, stored test and extra file that the problem names, sorted and each
    /// once. A program may be a folder, and any of them may lie outside the problem's folder.
    pub fn files(&self) -> Vec<&Path> {
        // Every field is named, so that a new one cannot be left out unnoticed.
        let Self {
            validators,
            answer,
            compare,
            task,
            extra,
            included,
            groups,
            solutions,
            publication,
            examples: _,
            settings: _,
            rules: _,
            total: _,
            lenient: _,
            name: _,
            title: _,
            dir: _,
            origin: _,
            seed: _,
            limits: _,
            format: _,
            description: _,
            warnings: _,
            unpacked: _,
        } = self;
        let mut files: Vec<&Path> = Vec::new();
        add_validators(validators, &mut files);
        match answer {
            Some(Answer::Program(reference)) => files.push(reference),
            Some(Answer::Solver { .. }) | None => {}
        }
        add_checker(compare, &mut files);
        if let Some(interactor) = task.interactor() {
            files.push(&interactor.program);
        }
        for file in extra {
            files.push(file);
        }
        for file in included {
            files.push(&file.path);
        }
        for group in groups {
            add_group(group, &mut files);
        }
        for solution in solutions {
            files.push(&solution.path);
        }
        for file in &publication.attachments {
            files.push(file);
        }
        files.sort();
        files.dedup();
        files
    }
}

fn add_group<'a>(group: &'a Group, files: &mut Vec<&'a Path>) {
    let Group {
        validators,
        repair,
        answer_range: _,
        compare,
        recipes,
        name: _,
        points: _,
        scoring: _,
        needs: _,
        rules: _,
        format: _,
        narrowing: _,
        limits: _,
    } = group;
    add_validators(validators, files);
    files.extend(repair.as_deref());
    if let Some(compare) = compare {
        add_checker(compare, files);
    }
    for recipe in recipes {
        add_recipe(&recipe.kind, files);
    }
}

fn add_recipe<'a>(recipe: &'a RecipeKind, files: &mut Vec<&'a Path>) {
    match recipe {
        RecipeKind::Files(tests) => {
            for test in tests {
                files.push(&test.input);
                files.extend(test.answer.as_deref());
            }
        }
        RecipeKind::Program { program, .. } => files.push(program),
        RecipeKind::Edge
        | RecipeKind::Exhaustive
        | RecipeKind::Tricky(_)
        | RecipeKind::Random(_)
        | RecipeKind::Input { .. } => {}
    }
}

fn add_validators<'a>(validators: &'a [Validator], files: &mut Vec<&'a Path>) {
    for validator in validators {
        files.push(&validator.program);
    }
}

fn add_checker<'a>(compare: &'a Compare, files: &mut Vec<&'a Path>) {
    match compare {
        Compare::Program(checker) => files.push(&checker.program),
        Compare::Builtin(_) => {}
    }
}
