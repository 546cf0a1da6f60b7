//! File names for people's names, safe on every system that the reports may be copied to.

use std::collections::HashSet;

use crate::cache::key;

/// Leaves room for a hash and an ending within the 255 bytes that file systems allow.
const LONGEST: usize = 150;

/// One for each of `names`, all different even where letter case is ignored. A name that had to be changed gets a
/// hash of itself, so that no file passes from one person to another as the class or its order changes.
pub(super) fn file_stems<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut seen = HashSet::new();
    let shared: HashSet<_> = names
        .clone()
        .map(str::to_lowercase)
        .filter(|name| !seen.insert(name.clone()))
        .collect();
    let stem = |name: &str| {
        let safe = |c: char| {
            if c.is_control() || r#"/\:*?"<>|"#.contains(c) {
                '_'
            } else {
                c
            }
        };
        let fitting = name
            .char_indices()
            .take_while(|(at, _)| *at < LONGEST)
            .map(|(_, c)| safe(c));
        let stem = fitting
            .collect::<String>()
            .trim_matches(['.', ' '])
            .to_owned();
        if stem == name
            && !stem.is_empty()
            && !is_device(name)
            && !shared.contains(&name.to_lowercase())
        {
            stem
        } else {
            format!("{}~{}", stem.replace('.', "_"), &key::digest(&[name])[..8])
        }
    };
    names.map(stem).collect()
}

/// Windows keeps these names for devices, whatever their ending.
fn is_device(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or_default().to_lowercase();
    let numbered = name.strip_suffix(|c: char| c.is_ascii_digit());
    ["con", "prn", "aux", "nul"].contains(&name.as_str())
        || numbered.is_some_and(|name| ["com", "lpt"].contains(&name))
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
        let stems = file_stems(names.into_iter());
        assert_eq!(stems[..2], names[..2]);
        assert!(
            stems[2..].iter().all(|stem| stem.contains('~')
                && !stem.contains(['/', '?', '.'])
                && stem.len() < 200)
        );
        assert_eq!(
            stems
                .iter()
                .map(|stem| stem.to_lowercase())
                .collect::<HashSet<_>>()
                .len(),
            names.len()
        );
    }
}
