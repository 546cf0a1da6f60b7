//! What an adapter must know about the program in it and about the judge that calls it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checker::Protocol;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::package::export) enum Role {
    Checker,
    Interactor,
    Validator,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::package::export) enum Convention {
    Testlib,
    Kattis,
    /// Of a validator: it may accept with either exit code. Of a caller: it follows testlib, unless
    /// the package was converted and a feedback folder is passed.
    Either,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::package::export) struct Settings {
    pub role: Role,
    pub own: Convention,
    pub caller: Convention,
    pub has_testlib_h: bool,
    /// The score files of a Kattis program count.
    pub reads_scores: bool,
    /// Otherwise a partial score becomes a rejection.
    pub keeps_scores: bool,
    /// The program's points for a right output. If 0, testlib's points are a share up to 1 and a
    /// percentage above, and Kattis's are an error.
    pub full_points: f64,
    /// What a testlib caller takes as the points of a right output.
    pub reported_full_points: f64,
    /// The program gets the caller's arguments, in place of those below.
    pub forwards_arguments: bool,
    /// By the name that follows `--group`. Those under the empty name apply to any other group.
    pub arguments_by_group: BTreeMap<String, Vec<String>>,
    /// A validator accepts the inputs of a group that has no arguments above.
    pub skips_other_groups: bool,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
        }
    }
}

impl Convention {
    pub fn protocol(self) -> Protocol {
        match self {
            Self::Kattis => Protocol::Kattis,
            Self::Testlib | Self::Either => Protocol::Testlib,
        }
    }
}

impl Settings {
    /// For a program with no arguments and no scores.
    pub fn new(role: Role, own: Convention, caller: Convention) -> Self {
        Self {
            role,
            own,
            caller,
            has_testlib_h: false,
            reads_scores: false,
            keeps_scores: false,
            full_points: 0.0,
            reported_full_points: 1.0,
            forwards_arguments: false,
            arguments_by_group: BTreeMap::new(),
            skips_other_groups: false,
        }
    }

    /// What the program gets if the adapter is `given` these arguments. `None` if it is not run.
    pub fn arguments_for(&self, given: &[String]) -> Option<Vec<String>> {
        if self.forwards_arguments {
            return Some(given.to_vec());
        }
        if let Some(pair) = given.windows(2).find(|pair| pair[0] == "--group") {
            let own = self.arguments_by_group.get(&pair[1]);
            if own.is_some() || self.skips_other_groups {
                return own.cloned();
            }
        }
        Some(self.arguments_by_group.get("").cloned().unwrap_or_default())
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    pub(super) fn to_cpp(&self) -> String {
        let Self {
            role,
            own,
            caller,
            has_testlib_h,
            reads_scores,
            keeps_scores,
            full_points,
            reported_full_points,
            forwards_arguments,
            arguments_by_group,
            skips_other_groups,
        } = self;
        let role = role.name().to_uppercase();
        let own = format!("{own:?}").to_uppercase();
        let caller = format!("{caller:?}").to_uppercase();
        let mut code = format!(
            "const Role ROLE = {role};\n\
             const Protocol OWN = {own}, CALLER = {caller};\n\
             const bool HAS_TESTLIB_H = {has_testlib_h};\n\
             const bool READS_SCORES = {reads_scores}, KEEPS_SCORES = {keeps_scores};\n\
             const double FULL_POINTS = {full_points:?};\n\
             const double REPORTED_FULL_POINTS = {reported_full_points:?};\n\
             const bool FORWARDS_ARGUMENTS = {forwards_arguments};\n\
             const bool SKIPS_OTHER_GROUPS = {skips_other_groups};\n\
             static std::map<string, Words> arguments_by_group() {{\n    \
             std::map<string, Words> all;\n"
        );
        for (group, arguments) in arguments_by_group {
            let words: Vec<String> = arguments.iter().map(|word| cpp_string(word)).collect();
            let group = cpp_string(group);
            code += &format!("    all[{group}] = Words{{{}}};\n", words.join(", "));
        }
        code + "    return all;\n}\n"
    }
}

fn cpp_string(text: &str) -> String {
    let mut literal = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b" -_.=".contains(&byte) {
            literal.push(char::from(byte));
        } else {
            literal += &format!("\\{byte:03o}");
        }
    }
    format!("string(\"{literal}\")")
}
