//! The lines, variables and conditions of a description or of its rows, and their YAML.

use std::collections::HashSet;

/// Every variable of a description gets a name of its own.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

#[derive(Default)]
pub(super) struct Scope {
    pub lines: Vec<String>,
    /// Each name with its type.
    pub vars: Vec<(String, String)>,
    pub require: Vec<String>,
}

impl Names {
    /// The first of the `wanted` names that is free, with a number once they are all taken.
    pub fn take(&mut self, wanted: &str) -> String {
        let mut suffix = String::new();
        let mut round = 1;
        loop {
            for name in wanted.split(' ').map(|name| format!("{name}{suffix}")) {
                if self.0.insert(name.clone()) {
                    return name;
                }
            }
            round += 1;
            suffix = round.to_string();
        }
    }
}

impl Scope {
    /// Adds a variable that has its own line.
    pub fn add_line(&mut self, name: String, spec: String) {
        self.lines.push(name.clone());
        self.vars.push((name, spec));
    }

    /// `lines_key` is `lines` or `forms`.
    pub fn as_rows(&self, count: &str, lines_key: &str) -> String {
        let vars: Vec<String> = self
            .vars
            .iter()
            .map(|(name, spec)| format!("{name}: {spec}"))
            .collect();
        let mut spec = format!(
            "{{ rows: {count}, {lines_key}: [{}], vars: {{ {} }}",
            self.lines.join(", "),
            vars.join(", ")
        );
        if !self.require.is_empty() {
            spec += &format!(", require: [{}]", self.require.join(", "));
        }
        spec + " }"
    }

    /// The lines under `input`. `mark` ends each one that has a guess.
    pub fn as_input(&self, mark: &str) -> String {
        let mut text = format!("  lines: [{}]\n  vars:\n", self.lines.join(", "));
        for (name, spec) in &self.vars {
            text += &format!("    {name}: {spec}{mark}\n");
        }
        if !self.require.is_empty() {
            text += &format!("  require: [{}]{mark}\n", self.require.join(", "));
        }
        text
    }
}
