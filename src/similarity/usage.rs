//! Decides which definitions a program uses. The rest is a personal library, or padding.

use std::collections::{HashMap, HashSet};

use super::token::Definition;

const MAIN: &[u8] = b"main";
/// A runtime or a library calls these.
const CALLED_FROM_OUTSIDE: [&str; 11] = [
    "run",
    "compareTo",
    "compare",
    "toString",
    "equals",
    "hashCode",
    "cmp",
    "fmt",
    "next",
    "__init__",
    "__lt__",
];
/// With less code in use, it is the setter's grader that calls the program.
const FEWEST_USED_TOKENS: usize = 20;

pub(super) fn keep_used(definitions: &mut Vec<Definition>) {
    let is_used = find_used(definitions);
    let used = definitions
        .iter()
        .zip(&is_used)
        .filter(|(_, is_used)| **is_used);
    if used
        .map(|(definition, _)| definition.tokens.len())
        .sum::<usize>()
        >= FEWEST_USED_TOKENS
    {
        let mut flags = is_used.into_iter();
        definitions.retain(|_| flags.next() == Some(true));
    }
}

/// A definition is used if its parent is, and if some used code mentions its name.
fn find_used(definitions: &[Definition]) -> Vec<bool> {
    let mut by_name: HashMap<&[u8], Vec<usize>> = HashMap::new();
    let mut children = vec![Vec::new(); definitions.len()];
    let mut pending = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        for name in &definition.names {
            by_name.entry(name).or_default().push(index);
        }
        match definition.parent {
            Some(parent) => children[parent].push(index),
            None => pending.push(index),
        }
    }
    for &main in by_name.get(MAIN).into_iter().flatten() {
        pending.extend(std::iter::successors(Some(main), |&index| {
            definitions[index].parent
        }));
    }
    let mut mentioned: HashSet<&[u8]> = CALLED_FROM_OUTSIDE.map(str::as_bytes).into();
    let mut is_used = vec![false; definitions.len()];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        let definition = &definitions[index];
        let mut candidates = children[index].clone();
        for name in definition
            .mentions
            .iter()
            .filter(|name| !definition.names.contains(name))
        {
            if mentioned.insert(name) {
                candidates.extend(by_name.get(&name[..]).into_iter().flatten());
            }
        }
        for candidate in candidates {
            let Definition { names, parent, .. } = &definitions[candidate];
            let is_named =
                names.is_empty() || names.iter().any(|name| mentioned.contains(&name[..]));
            if is_named && parent.is_none_or(|parent| is_used[parent]) {
                pending.push(candidate);
            }
        }
    }
    is_used
}
