//! Makes file names from the names of people and problems.
//! They must be valid on every system that the reports may be copied to.

use std::collections::HashSet;

use crate::cache::key;

/// This leaves room for a hash and an extension within the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 150;
const FORBIDDEN_CHARACTERS: &str = r#"/\:*?"<>|"#;

/// Returns one stem for each of `names`. The stems differ even if letter case is ignored.
///
/// A name that has to be changed gets its own hash as a suffix. With a counter instead, a file
/// could pass from one person to another when the class or its order changes.
pub(super) fn file_stems(names: &[&str]) -> Vec<String> {
    let duplicates = lowercase_duplicates(names);
    let mut stems = Vec::new();
    for &name in names {
        let stem = sanitise(name);
        let is_valid = stem == name && !name.is_empty() && !is_device(name);
        if is_valid && !duplicates.contains(&name.to_lowercase()) {
            stems.push(stem);
        } else {
            let hash = key::digest(&[name]);
            stems.push(format!("{}~{}", stem.replace('.', "_"), &hash[..8]));
        }
    }
    stems
}

fn lowercase_duplicates(names: &[&str]) -> HashSet<String> {
    let mut seen = HashSet::new();
    let mut duplicates = HashSet::new();
    for name in names {
        if !seen.insert(name.to_lowercase()) {
            duplicates.insert(name.to_lowercase());
        }
    }
    duplicates
}

fn sanitise(name: &str) -> String {
    let mut stem = String::new();
    for (offset, character) in name.char_indices() {
        if offset >= MAX_STEM_BYTES {
            break;
        }
        if character.is_control() || FORBIDDEN_CHARACTERS.contains(character) {
            stem.push('_');
        } else {
            stem.push(character);
        }
    }
    stem.trim_matches(['.', ' ']).to_owned()
}

/// Windows reserves these names for devices, with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    match stem.strip_suffix(|c: char| c.is_ascii_digit()) {
        Some(without_digit) => ["com", "lpt"].contains(&without_digit),
        None => ["con", "prn", "aux", "nul"].contains(&stem.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_are_kept_and_all_others_stay_apart() {
        let long = "九".repeat(85);
        let names = [
            "张 三", "it's #1", "Bob", "bob", "a/b", "a?b", "..", "CON", &long,
        ];
        let stems = file_stems(&names);
        assert_eq!(stems[..2], names[..2]);
        for stem in &stems[2..] {
            assert!(stem.contains('~'), "{stem}");
            assert!(!stem.contains(['/', '?', '.']), "{stem}");
            assert!(stem.len() < 200, "{stem}");
        }
        let distinct: HashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        assert_eq!(distinct.len(), names.len());
    }
}
