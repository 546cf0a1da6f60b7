//! Finds pairs of programs that share much code which few others have.
//!
//! A program becomes the set of its fragments: runs of tokens in the code that it uses, with names
//! and types left blank. Renaming, layout, comments and the order of functions change none of them.

mod fragments;
mod plain;
mod syntax;
mod token;
mod usage;

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::base::parallel;
use crate::program::Source;
use fragments::Fingerprints;

/// Pairs with a lower score are not reported. `docs/similarity.md` says how it was chosen.
const LEAST_SCORE: f64 = 0.15;
/// No program weighs less than this, so that two programs of a few lines do not score highly.
const LEAST_WEIGHT: f64 = 20.0;
/// A fragment that more programs have is no evidence, which also keeps the work linear.
const MOST_OWNERS: usize = 64;
/// In a smaller class, most of it may well have copied from each other.
const FEWEST_FOR_MAJORITY: usize = 10;
const MOST_PARTNERS: usize = 20;

/// The indices of two programs, and the share of the smaller one's rare code that both have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub programs: [usize; 2],
    pub score: f64,
}

pub(crate) struct Comparison {
    /// The highest score comes first.
    pub pairs: Vec<Pair>,
    /// The programs that have each fragment which counts.
    owners: HashMap<u64, Vec<u32>>,
}

/// The lines of a program that another program shares, as a file's name and a line counted from 0.
pub(crate) type SharedLines<'a> = BTreeSet<(&'a str, usize)>;

impl Comparison {
    /// What the `templates` have counts for nothing.
    pub fn new(programs: &[&Source], templates: &[Source], jobs: usize) -> Self {
        let starter: HashSet<u64> = templates.iter().flat_map(fragments::of_template).collect();
        let mut fingerprints = parallel::map(programs, jobs, |source| {
            let mut own = fragments::fingerprints(source);
            own.retain(|fragment| !starter.contains(fragment));
            own
        });
        let mut owners: HashMap<u64, Vec<u32>> = HashMap::new();
        for (index, own) in (0..).zip(&fingerprints) {
            for fragment in own {
                owners.entry(*fragment).or_default().push(index);
            }
        }
        let weight_of = |own: &Fingerprints| {
            let total: f64 = own.iter().map(|fragment| weight(&owners[fragment])).sum();
            total.max(LEAST_WEIGHT)
        };
        let weights: Vec<f64> = fingerprints.iter().map(weight_of).collect();
        let most_owners = match programs.len() {
            count if count < FEWEST_FOR_MAJORITY => count,
            count => MOST_OWNERS.min(count * 3 / 4),
        };
        owners.retain(|_, owners| owners.len() <= most_owners);
        for own in &mut fingerprints {
            own.retain(|fragment| owners.contains_key(fragment));
        }
        let mut comparison = Self {
            pairs: Vec::new(),
            owners,
        };
        comparison.pairs = comparison.best_pairs(&fingerprints, &weights, jobs);
        comparison
    }

    fn best_pairs(&self, fingerprints: &[Fingerprints], weights: &[f64], jobs: usize) -> Vec<Pair> {
        let indices: Vec<usize> = (0..fingerprints.len()).collect();
        let by_program = parallel::map(&indices, jobs, |&index| {
            self.partners(index, &fingerprints[index], weights)
        });
        let mut pairs = by_program.concat();
        sort(&mut pairs);
        pairs.dedup_by_key(|pair| pair.programs);
        pairs
    }

    /// The best pairs that the program at `index` is in.
    fn partners(&self, index: usize, own: &Fingerprints, weights: &[f64]) -> Vec<Pair> {
        let mut shared: HashMap<usize, f64> = HashMap::new();
        for fragment in own {
            let owners = &self.owners[fragment];
            let weight = weight(owners);
            for other in owners
                .iter()
                .map(|&other| other as usize)
                .filter(|&other| other != index)
            {
                *shared.entry(other).or_default() += weight;
            }
        }
        let mut pairs = Vec::new();
        for (other, shared_weight) in shared {
            let score = shared_weight / weights[index].min(weights[other]);
            if score >= LEAST_SCORE {
                let programs = [index.min(other), index.max(other)];
                pairs.push(Pair { programs, score });
            }
        }
        sort(&mut pairs);
        pairs.truncate(MOST_PARTNERS);
        pairs
    }

    /// `source` is one of the `pair`'s programs.
    pub fn shared_lines<'a>(&self, pair: Pair, source: &'a Source) -> SharedLines<'a> {
        let is_shared = |fragment: u64| {
            let owners = self.owners.get(&fragment).map_or(&[][..], Vec::as_slice);
            pair.programs
                .iter()
                .all(|&program| owners.contains(&(program as u32)))
        };
        fragments::lines_of(source, is_shared)
    }
}

/// The more programs have a fragment, the less it says about any two of them.
fn weight(owners: &[u32]) -> f64 {
    ((owners.len().max(2) - 1) as f64).powf(-0.75)
}

fn sort(pairs: &mut [Pair]) {
    pairs.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then(a.programs.cmp(&b.programs))
    });
}
