//! The rules of an exam: what a submission must obey, apart from giving the right output.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, KIB};
use crate::program::Languages;
use crate::yaml::{Node, Shape};

const KEYS: [&str; 4] = ["languages", "source_size", "static_memory", "subfolder"];

/// The default has no rules. Stored keys and bundles hold this as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ExamRules {
    /// The only languages that are allowed, the preferred first. `None` allows all, as configured.
    pub languages: Option<Vec<ExamLanguage>>,
    /// The most bytes in a submission's own files.
    pub source_size: Option<u64>,
    /// Whether a program exceeds the memory limit by declaring more, even if it uses less.
    pub static_memory: bool,
    /// Whether a contestant's file must be in a folder named after the problem, or must not be.
    pub subfolder: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ExamLanguage {
    pub name: String,
    /// These replace the language's standard, its optimisation and `ONLINE_JUDGE`.
    pub flags: Vec<String>,
}

impl ExamRules {
    /// The rules on the cover of a CSP, NOIP or NOI paper.
    fn noi() -> Self {
        let cpp = ExamLanguage {
            name: "cpp".to_owned(),
            flags: vec!["-std=c++14".to_owned(), "-O2".to_owned()],
        };
        Self {
            languages: Some(vec![cpp]),
            source_size: Some(100 * KIB),
            static_memory: true,
            subfolder: Some(true),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "noi" => Some(Self::noi()),
            "none" => Some(Self::default()),
            _ => None,
        }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    /// The position of `language` among those allowed, and its entry.
    pub fn entry_of(&self, known: &Languages, language: &str) -> Option<(usize, &ExamLanguage)> {
        let mut allowed = self.languages.iter().flatten().enumerate();
        allowed.find(|(_, entry)| {
            let named = known.by_name(&entry.name);
            named.is_some_and(|named| named.name == language)
        })
    }

    /// A misspelt language would refuse every submission in it.
    pub fn check_languages(&self, known: &Languages) -> Result<(), Diagnostic> {
        for ExamLanguage { name, .. } in self.languages.iter().flatten() {
            if known.by_name(name).is_none() {
                let names: Vec<_> = known.iter().map(|language| &language.name).collect();
                let unknown = format!("the exam rules name the unknown language `{name}`");
                return Err(Diagnostic::new(unknown).suggest(name, &names));
            }
        }
        Ok(())
    }

    /// Why a source in `language` of `size` bytes is not judged, if it is not.
    pub fn refusal(&self, known: &Languages, language: &str, size: u64) -> Option<String> {
        if let Some(allowed) = &self.languages
            && self.entry_of(known, language).is_none()
        {
            let names: Vec<&str> = allowed.iter().map(|entry| entry.name.as_str()).collect();
            let allowed = if names.is_empty() {
                "no language".to_owned()
            } else {
                names.join(", ")
            };
            return Some(format!(
                "the exam rules do not allow {language}; they allow {allowed}"
            ));
        }
        let limit = self.source_size.filter(|&limit| size > limit)?;
        Some(format!(
            "the source has {size} bytes, but the exam rules allow at most {}",
            units::show_size(limit)
        ))
    }

    /// Reads the value of `rules`: a name, or a map of the rules.
    pub fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !matches!(node.shape(), Shape::Map(_)) {
            let name = node.text()?;
            return Self::named(name).ok_or_else(|| {
                let help = format!("use noi, none, or a map of {}", KEYS.join(", "));
                node.error(format!("there are no rules called `{name}`"))
                    .help(help)
            });
        }
        let fields = node.fields(&KEYS)?;
        let static_memory = fields.optional("static_memory", Node::flag)?;
        Ok(Self {
            languages: fields.optional("languages", read_languages)?,
            source_size: fields.optional("source_size", |node| node.parsed(units::parse_size))?,
            static_memory: static_memory.unwrap_or(false),
            subfolder: fields.optional("subfolder", Node::flag)?,
        })
    }

    /// The value that [`Self::read`] turns back into these rules.
    pub fn to_yaml(&self) -> Value {
        let Self {
            languages,
            source_size,
            static_memory,
            subfolder,
        } = self;
        let mut rules = json!({});
        if let Some(languages) = languages {
            rules["languages"] = json!({});
            for ExamLanguage { name, flags } in languages {
                rules["languages"][name] = flags.join(" ").into();
            }
        }
        if let Some(size) = source_size {
            rules["source_size"] = units::show_size(*size).into();
        }
        if *static_memory {
            rules["static_memory"] = true.into();
        }
        if let Some(subfolder) = subfolder {
            rules["subfolder"] = (*subfolder).into();
        }
        rules
    }

    pub(super) fn schema() -> Value {
        json!({"description": "The rules of an exam", "anyOf": [
            {"enum": ["noi", "none"]},
            {"type": "object", "additionalProperties": false, "properties": {
                "languages": {
                    "description": "The only languages that are allowed, with their compiler flags",
                    "type": "object",
                    "additionalProperties": {"type": ["string", "null"]},
                },
                "source_size": {"description": "The largest source, as 100KiB", "type": "string"},
                "static_memory": {
                    "description": "Declaring more than the memory limit is MLE",
                    "type": "boolean",
                },
                "subfolder": {
                    "description": "Whether a contestant's file is PROBLEM/PROBLEM.ext",
                    "type": "boolean",
                },
            }},
        ]})
    }
}

fn read_languages(node: &Node) -> Result<Vec<ExamLanguage>, Diagnostic> {
    let mut languages = Vec::new();
    for (name, flags) in node.entries()? {
        let flags = match flags.shape() {
            Shape::Null => Vec::new(),
            _ => flags.parsed(parse_flags)?,
        };
        let name = name.text()?.trim().to_owned();
        languages.push(ExamLanguage { name, flags });
    }
    Ok(languages)
}

fn parse_flags(text: &str) -> Result<Vec<String>, String> {
    let flags: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
    let starts_with_flag = flags.first().is_none_or(|first| first.starts_with('-'));
    if !starts_with_flag || text.contains(['{', '\0']) {
        return Err(format!(
            "`{text}` are not compiler flags; write them as in -std=c++14 -O2"
        ));
    }
    Ok(flags)
}
