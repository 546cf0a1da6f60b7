//! An endless numbered sequence of valid inputs, small ones first. Each depends only on the seed and its number.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Referee, Trial};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::generator::program_seed;
use crate::input::{Format, Scale};
use crate::problem::RecipeKind;

/// Each tier is drawn half as often as the one before it, since large inputs cost more and mostly find the same
/// faults. After the last come sizes up to the maximum.
const TIERS: [&[u64]; 5] = [
    &[2, 3, 4, 6],
    &[8, 12, 20],
    &[30, 60],
    &[100, 300],
    &[1000, 5000],
];
/// After every so many inputs one more tier opens.
const WARM_UP: u64 = 8;
/// The edge cases include the largest inputs, so they wait for this many others.
const BEFORE_EDGES: u64 = 32;
/// The most bytes of input that a [`Supply::shared`] remembers.
const REMEMBERED: usize = 256 << 20;

const PACKED: &str = "an exhaustive input";

/// Why a number has no input, such as a `require` that a tiny size cannot meet.
pub(crate) type Gap = Diagnostic;
pub(crate) type Made = Result<Arc<Trial>, Gap>;

#[derive(Clone, Copy)]
enum Maker<'a> {
    Format(&'a Format),
    Program(&'a Path, &'a [String]),
}

type Makers<'a> = Vec<(usize, Maker<'a>)>;

/// How much of a domain a listing holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// All the inputs with at most one row or case.
    SingleRows,
}

/// Every input of a small domain, smallest first.
pub(crate) struct Listed {
    pub trials: Vec<Arc<Trial>>,
    pub extent: Extent,
}

#[derive(Default)]
struct Memory {
    /// By the arguments of [`Supply::get`].
    known: HashMap<(u64, bool), Made>,
    bytes: usize,
}

pub(crate) struct Supply<'a> {
    referee: &'a Referee<'a>,
    pub groups: Vec<usize>,
    seed: u64,
    /// The groups' own formats, which make inputs of any size that is asked for.
    scalable: Makers<'a>,
    /// Recipes with a `where` or a program, which choose their own size.
    special: Makers<'a>,
    /// Generators that take no seed.
    constant: Makers<'a>,
    listed: OnceLock<Option<Listed>>,
    edges: OnceLock<Result<Vec<Arc<Trial>>, Failure>>,
    memory: Option<Mutex<Memory>>,
}

impl<'a> Supply<'a> {
    pub fn new(referee: &'a Referee<'a>, groups: Vec<usize>, seed: u64) -> Self {
        let (mut scalable, mut special, mut constant) = (Vec::new(), Vec::new(), Vec::new());
        for &place in &groups {
            let group = &referee.tools.problem.groups[place];
            scalable.extend(
                group
                    .format
                    .iter()
                    .map(|format| (place, Maker::Format(format))),
            );
            for recipe in &group.recipes {
                match (&recipe.kind, &recipe.format) {
                    (RecipeKind::Program { program, args, .. }, _) => {
                        let is_seeded = args.iter().any(|arg| arg.contains("{seed}"));
                        if is_seeded {
                            &mut special
                        } else {
                            &mut constant
                        }
                        .push((place, Maker::Program(program, args)));
                    }
                    (_, Some(format)) => special.push((place, Maker::Format(format))),
                    _ => {}
                }
            }
        }
        Self {
            referee,
            groups,
            seed,
            scalable,
            special,
            constant,
            listed: OnceLock::new(),
            edges: OnceLock::new(),
            memory: None,
        }
    }

    /// Remembers inputs and their answers, for when many programs are to meet them.
    pub fn shared(self) -> Self {
        Self {
            memory: Some(Mutex::default()),
            ..self
        }
    }

    /// The format that every input fits.
    pub fn format(&self) -> Option<&'a Format> {
        self.referee.tools.format(
            self.groups
                .first()
                .copied()
                .filter(|_| self.groups.len() == 1),
        )
    }

    pub fn check(&self) -> Result<(), Diagnostic> {
        if self.end() != Some(0) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("{} has no way to make fresh inputs", self.referee.tools.problem.name))
            .help("describe them under `input` in problem.yaml, or add a recipe `{program: FILE, args: [\"{seed}\"]}`"))
    }

    /// The number from which nothing is new, if there is one.
    pub fn end(&self) -> Option<u64> {
        if self.scalable.is_empty() && self.special.is_empty() {
            return Some(self.constant.len() as u64);
        }
        self.listed()
            .filter(|listed| listed.extent == Extent::Whole)
            .map(Listed::end)
    }

    pub fn listed(&self) -> Option<&Listed> {
        let list = || {
            let (mut inputs, mut extent) = (Vec::new(), Extent::Whole);
            for &group in &self.groups {
                let format = self.referee.tools.format(Some(group))?;
                let listing = format.listing()?;
                extent = if listing.is_whole {
                    extent
                } else {
                    Extent::SingleRows
                };
                inputs.extend(
                    listing
                        .inputs
                        .iter()
                        .map(|input| (format.weight(input), group, format.write(input))),
                );
            }
            inputs.sort();
            inputs.dedup_by(|later, earlier| {
                later.2 == earlier.2 && self.judged_alike(later.1, earlier.1)
            });
            let trials = inputs
                .into_iter()
                .map(|(_, group, input)| Arc::new(Trial::new(group, input, "a listed input")));
            Some(Listed {
                trials: trials.collect(),
                extent,
            })
        };
        self.listed.get_or_init(list).as_ref()
    }

    /// The listing, if the numbers below `reached` hold all of it, whether one input each or packed.
    pub fn covered(&self, reached: u64) -> Option<&Listed> {
        let problem = self.referee.tools.problem;
        let is_packed = |edges: &Vec<Arc<Trial>>| {
            // A validator may refuse a packed input and none of its rows.
            let holds_all = |&group: &usize| {
                problem.groups[group].validators.is_empty()
                    && edges
                        .iter()
                        .any(|edge| edge.group == group && edge.origin == PACKED)
            };
            problem.validators.is_empty()
                && self.groups.iter().all(holds_all)
                && reached >= BEFORE_EDGES + 4 * edges.len() as u64
        };
        let edges = self.edges.get().and_then(|edges| edges.as_ref().ok());
        self.listed()
            .filter(|listed| reached >= listed.end() || edges.is_some_and(is_packed))
    }

    fn judged_alike(&self, one: usize, other: usize) -> bool {
        let groups = &self.referee.tools.problem.groups;
        let rules = |group: usize| {
            (
                groups[group].limits,
                &groups[group].compare,
                &groups[group].validators,
            )
        };
        rules(one) == rules(other)
    }

    /// With `large`, the sequence leaves out what is too small to exhaust time or memory.
    pub fn get(&self, number: u64, large: bool) -> Result<Made, Failure> {
        let Some(memory) = &self.memory else {
            return self.make(number, large);
        };
        let memory = || memory.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(made) = memory().known.get(&(number, large)) {
            return Ok(made.clone());
        }
        let made = self.make(number, large)?;
        let Memory { known, bytes } = &mut *memory();
        if *bytes < REMEMBERED {
            *bytes += made.as_ref().map_or(0, |trial| trial.input.len()) + size_of::<Trial>();
            known.insert((number, large), made.clone());
        }
        Ok(made)
    }

    fn make(&self, number: u64, large: bool) -> Result<Made, Failure> {
        let mut rng = Rng::new(self.seed, &["stress", &number.to_string()]);
        let ready = if self.scalable.is_empty() && self.special.is_empty() {
            self.edges()?.get(number as usize)
        } else if let (0, Some(listed)) = (number % 2, self.listed()) {
            listed.trials.get(number as usize / 2)
        } else if large && number % 2 == 1 {
            self.edges()?.iter().rev().nth(number as usize / 2)
        } else if number % 4 == 3 && number >= BEFORE_EDGES {
            self.edges()?.get((number - BEFORE_EDGES) as usize / 4)
        } else {
            None
        };
        let trial = match ready {
            Some(trial) => trial.clone(),
            None => {
                let drawn = rng.below(1 << TIERS.len()).trailing_zeros() as usize;
                let tier = if large {
                    TIERS.len()
                } else {
                    drawn.min((number / WARM_UP) as usize)
                };
                match self.draw(&mut rng, TIERS.get(tier).copied())? {
                    Ok(trial) => Arc::new(trial),
                    Err(gap) => return Ok(Err(gap)),
                }
            }
        };
        match self
            .referee
            .tools
            .admit(Some(trial.group), &trial.input, &trial.origin)
        {
            Ok(()) => Ok(Ok(trial)),
            Err(Failure::Author(rejection)) => Ok(Err(rejection)),
            Err(failure) => Err(failure),
        }
    }

    fn draw(&self, rng: &mut Rng, sizes: Option<&[u64]>) -> Result<Result<Trial, Gap>, Failure> {
        // A validator may ask for more than the description says, and then only the generators know how to please it.
        let favours_special = sizes.is_none() || !self.referee.tools.problem.validators.is_empty();
        let is_special = self.scalable.is_empty()
            || (favours_special && !self.special.is_empty() && rng.below(2) == 0);
        let (group, maker) = pick(
            rng,
            if is_special {
                &self.special
            } else {
                &self.scalable
            },
        );
        match maker {
            Maker::Program(path, args) => {
                self.generate(group, path, args, program_seed(rng)).map(Ok)
            }
            Maker::Format(format) => {
                let scale = match sizes {
                    Some(sizes) => Scale::Upto(pick(rng, sizes)),
                    None => Scale::Mixed(rng.below(1 << 16)),
                };
                Ok(format
                    .sample(rng, scale)
                    .map(|input| Trial::new(group, format.write(&input), "a random input")))
            }
        }
    }

    fn generate(
        &self,
        group: usize,
        path: &Path,
        args: &[String],
        seed: u64,
    ) -> Result<Trial, Failure> {
        let tools = &self.referee.tools;
        let call = format!(
            "{} {}",
            tools.problem.relative(path),
            args.join(" ").replace("{seed}", &seed.to_string())
        );
        Ok(Trial::new(
            group,
            tools.run_generator(path, args, seed)?,
            format!("the output of `{}`", call.trim_end()),
        ))
    }

    /// The inputs that do not come from drawing, shortest first.
    fn edges(&self) -> Result<&[Arc<Trial>], Failure> {
        let gather = || {
            let mut trials = Vec::new();
            for &(group, maker) in self.scalable.iter().chain(&self.constant) {
                let format = match maker {
                    Maker::Format(format) => format,
                    Maker::Program(path, args) => {
                        trials.push(self.generate(group, path, args, 0)?);
                        continue;
                    }
                };
                // A format whose edges cannot be met still has its random inputs.
                for (label, input) in format
                    .edges(&mut Rng::new(self.seed, &["stress", "edge"]))
                    .unwrap_or_default()
                {
                    trials.push(Trial::new(
                        group,
                        format.write(&input),
                        format!("the edge case {label}"),
                    ));
                }
                // Packed together, the listed rows take a few runs in place of one each.
                let packed = self
                    .listed()
                    .filter(|listed| listed.extent != Extent::Whole)
                    .and_then(|_| format.exhaustive().ok());
                trials.extend(
                    packed
                        .iter()
                        .flatten()
                        .map(|input| Trial::new(group, format.write(input), PACKED)),
                );
            }
            let mut seen = HashSet::new();
            trials.retain(|trial| seen.insert(blake3::hash(&trial.input)));
            trials.sort_by_key(|trial| trial.input.len());
            Ok(trials.into_iter().map(Arc::new).collect())
        };
        self.edges
            .get_or_init(gather)
            .as_deref()
            .map_err(Failure::clone)
    }
}

impl Listed {
    /// The listed inputs have the even numbers below this.
    fn end(&self) -> u64 {
        2 * self.trials.len() as u64
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len() as u64) as usize]
}
