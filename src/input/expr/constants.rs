//! Named integers, which every expression may use.

use super::syntax::{self, Scope};
use crate::base::diagnostic::Diagnostic;
use crate::yaml::Node;

const MOST_CONSTANTS: usize = 200;

#[derive(Debug, Clone, Default)]
pub(crate) struct Constants {
    /// In the order in which they were written.
    named: Vec<(String, i128)>,
}

impl Constants {
    /// Reads the `constants` node. Each value may use the constants before it.
    pub fn parse(node: &Node) -> Result<Self, Diagnostic> {
        let entries = node.entries()?;
        if entries.len() > MOST_CONSTANTS {
            let message = format!("this is over the limit of {MOST_CONSTANTS} constants");
            return Err(node.error(message));
        }
        let mut constants = Self::default();
        for (key, value) in entries {
            let name = key.text()?;
            if !syntax::is_name(name) || is_reserved(name) {
                let refusal = key.error(format!("`{name}` cannot be a constant's name"));
                return Err(refusal.help(
                    "use letters, digits and `_`, as in `MAX_N`, \
                     and none of `min`, `max`, `and`, `or` and `i`",
                ));
            }
            let number = constants.eval(value.text()?, value).map_err(|refusal| {
                if refusal.help.is_some() {
                    return refusal;
                }
                refusal.help("a constant is one integer, and may use only the constants above it")
            })?;
            constants.named.push((name.to_owned(), number));
        }
        Ok(constants)
    }

    pub fn get(&self, name: &str) -> Option<i128> {
        let (_, number) = self.named.iter().find(|(known, _)| known == name)?;
        Some(*number)
    }

    pub fn names(&self) -> Vec<&str> {
        self.named.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The value of `text`, which is all or part of `node` and may name no variable.
    pub fn eval(&self, text: &str, node: &Node) -> Result<i128, Diagnostic> {
        let scope = Scope {
            constants: self.clone(),
            ..Scope::default()
        };
        let number = scope.expr(text, node)?.constant();
        Ok(number.expect("an expression without variables has a value, or is refused"))
    }

    /// The value or the range `LO..HI` at `node`, with a number for each end that names a
    /// constant. Any other text stays as it is.
    pub fn resolve(&self, node: &Node) -> Result<String, Diagnostic> {
        let mut ends = Vec::new();
        for end in node.text()?.trim().splitn(2, "..") {
            let mut words = end.split(|c| !syntax::is_name_letter(c));
            if words.any(|word| self.get(word).is_some()) {
                ends.push(self.eval(end, node)?.to_string());
            } else {
                ends.push(end.to_owned());
            }
        }
        Ok(ends.join(".."))
    }
}

/// A range reads `min` and `max` in any letter case.
fn is_reserved(name: &str) -> bool {
    let is_end = ["min", "max"].contains(&name.to_ascii_lowercase().as_str());
    is_end || ["and", "or", "i"].contains(&name)
}
