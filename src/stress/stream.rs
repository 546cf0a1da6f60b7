//! A numbered stream of valid inputs, small ones first.
//!
//! Each input depends only on the seed and its number.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::input::{FreshInput, InputOrigin};
use super::listing::{Extent, Listing};
use super::oracle::Oracle;
use super::tricky::TrickySources;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::generator::{Tools, program_seed};
use crate::input::{Format, Scale};
use crate::problem::{Group, RecipeKind};

/// Each tier of sizes is drawn half as often as the one before it, because large inputs cost more
/// and mostly find the same faults. After the last tier come sizes up to the maximum.
const TIERS: [&[u64]; 5] = [
    &[2, 3, 4, 6],
    &[8, 12, 20],
    &[30, 60],
    &[100, 300],
    &[1000, 5000],
];
/// One more tier comes into use after this many inputs.
const INPUTS_PER_TIER: u64 = 8;
/// The edge cases include the largest inputs, so they come only after this many others.
const BEFORE_EDGES: u64 = 32;
/// The most bytes of input that a cached stream keeps.
const CACHE_BYTES: usize = 256 << 20;

/// The error says why a number has no input, such as a `require` that a tiny size cannot meet.
type InputOrReason = Result<Arc<FreshInput>, Diagnostic>;

#[derive(Clone, Copy)]
enum InputSource<'a> {
    Format(&'a Format),
    Program(&'a Path, &'a [String]),
}

/// Each source comes with the index of its group.
type InputSources<'a> = Vec<(usize, InputSource<'a>)>;

#[derive(Default)]
struct InputCache {
    /// The keys are the arguments of [`InputStream::get`].
    inputs: HashMap<(u64, bool), InputOrReason>,
    bytes: usize,
}

pub(crate) struct InputStream<'a> {
    tools: &'a Tools<'a>,
    pub groups: Vec<usize>,
    pub(super) seed: u64,
    /// The groups' own formats, which make inputs of any size that is asked for.
    scalable: InputSources<'a>,
    /// The recipes with a `where` or a seeded program, which choose their own size.
    recipes: InputSources<'a>,
    /// The generators that take no seed.
    constant: InputSources<'a>,
    listing: OnceLock<Option<Listing>>,
    edges: OnceLock<Result<Vec<Arc<FreshInput>>, Failure>>,
    cache: Option<Mutex<InputCache>>,
    pub(super) tricky: TrickySources<'a>,
}

impl<'a> InputStream<'a> {
    pub fn new(oracle: &'a Oracle<'a>, groups: Vec<usize>, seed: u64) -> Self {
        let mut scalable = Vec::new();
        let mut recipes = Vec::new();
        let mut constant = Vec::new();
        for &index in &groups {
            let group = &oracle.tools.problem.groups[index];
            if let Some(format) = &group.format {
                scalable.push((index, InputSource::Format(format)));
            }
            for recipe in &group.recipes {
                if let RecipeKind::Program { program, args, .. } = &recipe.kind {
                    let source = InputSource::Program(program, args);
                    if args.iter().any(|arg| arg.contains("{seed}")) {
                        recipes.push((index, source));
                    } else {
                        constant.push((index, source));
                    }
                } else if let Some(format) = &recipe.format {
                    recipes.push((index, InputSource::Format(format)));
                }
            }
        }
        Self {
            tools: &oracle.tools,
            groups,
            seed,
            scalable,
            recipes,
            constant,
            listing: OnceLock::new(),
            edges: OnceLock::new(),
            cache: None,
            tricky: TrickySources::default(),
        }
    }

    /// Keeps inputs and their answers, for when many programs will run on them.
    pub fn cached(self) -> Self {
        Self {
            cache: Some(Mutex::default()),
            ..self
        }
    }

    /// If there is no other way to get many inputs, finds the generators that seed themselves.
    /// Their inputs do not depend on the stream's seed.
    pub fn with_self_seeding(mut self) -> Self {
        if self.has_random_inputs() {
            return self;
        }
        let varies = |(_, source): &(usize, InputSource<'_>)| {
            let InputSource::Program(path, args) = source else {
                return false;
            };
            let run = || self.tools.run_generator(path, args, 0).ok();
            run() != run()
        };
        (self.recipes, self.constant) = self.constant.iter().copied().partition(varies);
        self
    }

    /// Gives some of the random inputs' numbers to the ideas of the `tricky` recipe.
    pub fn with_tricky(self) -> Self {
        Self {
            tricky: TrickySources::new(self.tools, &self.groups),
            ..self
        }
    }

    /// The format that every input fits.
    pub(super) fn format(&self) -> Option<&'a Format> {
        match self.groups[..] {
            [only] => self.tools.format(Some(only)),
            _ => self.tools.format(None),
        }
    }

    pub fn check_not_empty(&self) -> Result<(), Diagnostic> {
        if self.end() != Some(0) {
            return Ok(());
        }
        let message = format!(
            "{} has no way to generate new inputs",
            self.tools.problem.name
        );
        Err(Diagnostic::new(message).help(
            "describe them under `input` in problem.yaml, \
             or add a recipe `{program: FILE, args: [\"{seed}\"]}`",
        ))
    }

    /// The number from which no input is new, if there is such a number.
    pub fn end(&self) -> Option<u64> {
        if !self.has_random_inputs() {
            return Some(self.constant.len() as u64);
        }
        let listing = self.listing()?;
        match listing.extent {
            Extent::Whole => Some(listing.end()),
            Extent::SingleRows => None,
        }
    }

    fn has_random_inputs(&self) -> bool {
        !self.scalable.is_empty() || !self.recipes.is_empty()
    }

    pub(super) fn listing(&self) -> Option<&Listing> {
        let listing = self
            .listing
            .get_or_init(|| Listing::of_groups(self.tools, &self.groups));
        listing.as_ref()
    }

    /// Returns the listing if the numbers below `reached` cover all of it, singly or packed.
    pub(super) fn covered(&self, reached: u64) -> Option<&Listing> {
        let listing = self.listing()?;
        if reached >= listing.end() || self.covers_packed_rows(reached) {
            Some(listing)
        } else {
            None
        }
    }

    fn covers_packed_rows(&self, reached: u64) -> bool {
        let Some(Ok(edges)) = self.edges.get() else {
            return false;
        };
        let problem = self.tools.problem;
        // A validator may reject a packed input although it would accept each of its rows.
        if !problem.validators.is_empty() || reached < BEFORE_EDGES + 4 * edges.len() as u64 {
            return false;
        }
        self.groups.iter().all(|&group| {
            let mut of_group = edges.iter().filter(|edge| edge.group == group);
            problem.groups[group].validators.is_empty()
                && of_group.any(|edge| edge.origin == InputOrigin::Packed)
        })
    }

    /// With `large`, the stream leaves out inputs that are too small to exhaust time or memory.
    pub(super) fn get(&self, number: u64, large: bool) -> Result<InputOrReason, Failure> {
        let Some(cache) = &self.cache else {
            return self.make(number, large);
        };
        let key = (number, large);
        if let Some(made) = cache
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .inputs
            .get(&key)
        {
            return Ok(made.clone());
        }
        let made = self.make(number, large)?;
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.bytes < CACHE_BYTES {
            let length = made.as_ref().map_or(0, |input| input.bytes.len());
            cache.bytes += length + size_of::<FreshInput>();
            cache.inputs.insert(key, made.clone());
        }
        Ok(made)
    }

    fn make(&self, number: u64, large: bool) -> Result<InputOrReason, Failure> {
        let input = match self.fixed_input(number, large)? {
            Some(input) => input.clone(),
            None => match self.random_input(number, large)? {
                Ok(input) => input,
                Err(reason) => return Ok(Err(reason)),
            },
        };
        self.admit(input)
    }

    /// Repairs an input that was drawn from a description, and validates any input.
    pub(super) fn admit(&self, mut input: Arc<FreshInput>) -> Result<InputOrReason, Failure> {
        if !matches!(input.origin, InputOrigin::Generator(_))
            && let Some(repaired) = self.repaired(input.group, &input.bytes)?
        {
            match repaired {
                Ok(bytes) => {
                    input = Arc::new(FreshInput::new(input.group, bytes, input.origin.clone()));
                }
                Err(reason) => return Ok(Err(reason)),
            }
        }
        match self
            .tools
            .admit(Some(input.group), &input.bytes, &input.origin.name())
        {
            Ok(()) => Ok(Ok(input)),
            Err(Failure::Author(rejection)) => Ok(Err(rejection)),
            Err(failure) => Err(failure),
        }
    }

    /// Returns `None` if the group has no `repair`.
    pub(super) fn repaired(
        &self,
        group: usize,
        drawn: &[u8],
    ) -> Result<Option<Result<Vec<u8>, Diagnostic>>, Failure> {
        let Group {
            repair: Some(_),
            format: Some(format),
            ..
        } = &self.tools.problem.groups[group]
        else {
            return Ok(None);
        };
        self.tools
            .repaired(group, format, drawn.to_vec(), "a drawn input")
            .map(Some)
    }

    /// Returns the listed input or the edge case that has this number, if one has.
    fn fixed_input(&self, number: u64, large: bool) -> Result<Option<&Arc<FreshInput>>, Failure> {
        let is_odd = number % 2 == 1;
        Ok(if !self.has_random_inputs() {
            self.edges()?.get(number as usize)
        } else if !is_odd {
            self.listing()
                .and_then(|listing| listing.inputs.get(number as usize / 2))
        } else if large {
            self.edges()?.iter().rev().nth(number as usize / 2)
        } else if number % 4 == 3 && number >= BEFORE_EDGES {
            self.edges()?.get((number - BEFORE_EDGES) as usize / 4)
        } else {
            None
        })
    }

    fn random_input(&self, number: u64, large: bool) -> Result<InputOrReason, Failure> {
        let mut rng = Rng::new(self.seed, &["stress", &number.to_string()]);
        if let Some(input) = self.tricky.input(number, large, &mut rng) {
            return Ok(Ok(Arc::new(input)));
        }
        let drawn_tier = rng.below(1 << TIERS.len()).trailing_zeros() as usize;
        let sizes = if large {
            None
        } else {
            TIERS.get(drawn_tier.min((number / INPUTS_PER_TIER) as usize))
        };
        // A validator may ask for more than the description does. Then only recipes may satisfy it.
        let prefers_recipes = sizes.is_none() || !self.tools.problem.validators.is_empty();
        let uses_recipe = self.scalable.is_empty()
            || (prefers_recipes && !self.recipes.is_empty() && rng.below(2) == 0);
        let sources = if uses_recipe {
            &self.recipes
        } else {
            &self.scalable
        };
        let (group, source) = pick(&mut rng, sources);
        let input = match source {
            InputSource::Program(path, args) => {
                Ok(self.run_generator(group, path, args, program_seed(&mut rng))?)
            }
            InputSource::Format(format) => {
                let scale = match sizes {
                    Some(sizes) => Scale::Upto(pick(&mut rng, sizes)),
                    None => Scale::Mixed(rng.below(1 << 16)),
                };
                let sample = format.sample(&mut rng, scale);
                sample
                    .map(|input| FreshInput::new(group, format.write(&input), InputOrigin::Random))
            }
        };
        Ok(input.map(Arc::new))
    }

    fn run_generator(
        &self,
        group: usize,
        path: &Path,
        args: &[String],
        seed: u64,
    ) -> Result<FreshInput, Failure> {
        let bytes = self.tools.run_generator(path, args, seed)?;
        let shown_args = args.join(" ").replace("{seed}", &seed.to_string());
        let command = format!("{} {shown_args}", self.tools.problem.relative(path));
        let origin = InputOrigin::Generator(command.trim_end().to_owned());
        Ok(FreshInput::new(group, bytes, origin))
    }

    /// The edge cases, packed rows and outputs of unseeded generators, shortest first.
    fn edges(&self) -> Result<&[Arc<FreshInput>], Failure> {
        let edges = self.edges.get_or_init(|| self.make_edges());
        edges.as_deref().map_err(Failure::clone)
    }

    fn make_edges(&self) -> Result<Vec<Arc<FreshInput>>, Failure> {
        let mut inputs = Vec::new();
        for &(group, source) in self.scalable.iter().chain(&self.constant) {
            match source {
                InputSource::Format(format) => self.add_edges(group, format, &mut inputs),
                InputSource::Program(path, args) => {
                    inputs.push(self.run_generator(group, path, args, 0)?);
                }
            }
        }
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(blake3::hash(&input.bytes)));
        inputs.sort_by_key(|input| input.bytes.len());
        Ok(inputs.into_iter().map(Arc::new).collect())
    }

    fn add_edges(&self, group: usize, format: &Format, inputs: &mut Vec<FreshInput>) {
        let mut rng = Rng::new(self.seed, &["stress", "edge"]);
        // A format whose edge cases cannot be made still has its random inputs.
        for (label, input) in format.edges(&mut rng).unwrap_or_default() {
            let origin = InputOrigin::Edge(label.to_string());
            inputs.push(FreshInput::new(group, format.write(&input), origin));
        }
        // Packed together, the listed rows take a few runs instead of one each.
        if self
            .listing()
            .is_some_and(|listing| listing.extent == Extent::SingleRows)
        {
            for input in format.exhaustive().unwrap_or_default() {
                inputs.push(FreshInput::new(
                    group,
                    format.write(&input),
                    InputOrigin::Packed,
                ));
            }
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len() as u64) as usize]
}
