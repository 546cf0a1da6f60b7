//! Makes a random input: the integers of a block first, each within what the earlier ones leave,
//! then the rest.

use super::guide::Guide;
use super::plan::{Plan, Scale};
use super::prepared::{PreparedForm, Target, fix_value};
use super::size::Size;
use super::size_caps::SizeCap;
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{Rule, propagate};
use crate::input::domain::draw::{self, Draw, Pick, SampleError, Spread, TargetSize};
use crate::input::domain::interface::Domain;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;

use crate::input::spec::derive;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, LARGEST_INPUT, Value};

/// How many failures are allowed for one input, besides a few for each row that is made.
const MAX_FAILURES: u64 = 1_000;
/// How often a value that must differ from another is drawn again in one attempt.
const REDRAWS: usize = 8;

pub(crate) struct Sampler<'a> {
    pub format: &'a Format,
    pub plan: Plan,
    pub rng: &'a mut Rng,
    pub env: Env,
    pub failures_left: u64,
    pub guide: Option<&'a mut dyn Guide>,
    /// What this attempt has made.
    pub(super) made: Size,
    /// How many times the present block is expected to be made at about its present size.
    pub(super) copies: usize,
    pub(super) size_caps: Vec<SizeCap>,
}

pub(crate) fn sample(format: &Format, rng: &mut Rng, scale: Scale) -> Result<Input, Diagnostic> {
    let plan = Plan::random(format, scale, rng);
    sample_as(format, plan, MAX_FAILURES, rng).map_err(SampleError::explain)
}

pub(crate) fn sample_as(
    format: &Format,
    plan: Plan,
    budget: u64,
    rng: &mut Rng,
) -> Result<Input, SampleError> {
    sample_guided(format, plan, budget, rng, None)
}

pub(crate) fn sample_guided<'a>(
    format: &'a Format,
    plan: Plan,
    budget: u64,
    rng: &'a mut Rng,
    guide: Option<&'a mut dyn Guide>,
) -> Result<Input, SampleError> {
    let mut sampler = Sampler {
        format,
        plan,
        rng,
        env: format.new_env(),
        failures_left: budget,
        guide,
        made: Size::default(),
        copies: 1,
        size_caps: Vec::new(),
    };
    let known = derive::intervals(format).map_err(SampleError::Fatal)?;
    let mut attempt = 0;
    let mut wasted = 0;
    loop {
        let mut values = vec![Value::Absent; format.root.vars.len()];
        let mut prepared = sampler.prepare_form(&format.root.forms[0], &known, true)?;
        let relaxed = attempt >= 8;
        if let Some(guide) = &mut sampler.guide {
            guide.begin_input();
        }
        match sampler.fill(&mut prepared, sampler.plan.size, relaxed, &mut values) {
            Ok(()) => return Ok(Input { values }),
            Err(error) if wasted > LARGEST_INPUT / 4 => return Err(error),
            Err(error) => sampler.count_failure(error)?,
        }
        attempt += 1;
        wasted += std::mem::take(&mut sampler.made).items;
        // The size or the spread that was aimed for may be the obstacle.
        if attempt >= 4 {
            sampler.plan.spread = Spread::Wide;
        }
        if attempt >= 16 {
            sampler.plan.size = TargetSize::LogUniform;
        }
    }
}

impl SampleError {
    pub(crate) fn explain(self) -> Diagnostic {
        let help = "`require` only rejects; state the rule as a bound or a type, \
                    or make these tests with a `program`";
        match self {
            Self::Rule(Source {
                text,
                node,
                is_require,
            }) => {
                let diagnostic = node.error(format!(
                    "no input was found before the budget of tries was used up by this: {text}"
                ));
                if is_require {
                    diagnostic.help(help)
                } else {
                    diagnostic
                }
            }
            Self::Value(why) | Self::Search(why) => Diagnostic::new(why),
            Self::Fatal(diagnostic) => diagnostic,
        }
    }
}

pub(crate) fn unmet(rule: &Rule) -> SampleError {
    SampleError::Rule(rule.source.clone())
}

impl Sampler<'_> {
    /// Counts a failure, and returns it if no more are allowed.
    pub fn count_failure(&mut self, error: SampleError) -> Result<(), SampleError> {
        if self.failures_left == 0 || matches!(error, SampleError::Fatal(_)) {
            return Err(error);
        }
        self.failures_left -= 1;
        Ok(())
    }

    /// Counts a part of `id`, before it takes any memory.
    pub(super) fn count_size(&mut self, id: VarId, part: Size) -> Result<(), SampleError> {
        self.made = self.made.plus(part);
        self.made
            .check(self.format, id)
            .map_err(SampleError::Fatal)?;
        part.check_copies(self.copies, self.format, id)
            .map_err(SampleError::Fatal)
    }

    /// One attempt at a block. A `relaxed` one gives up the narrow windows, and all picks but the
    /// plan's first.
    pub(super) fn fill(
        &mut self,
        prepared: &mut PreparedForm,
        size: TargetSize,
        relaxed: bool,
        values: &mut [Value],
    ) -> Result<(), SampleError> {
        let format = self.format;
        prepared.working.copy_from_slice(&prepared.known);
        propagate(&prepared.rules, &mut prepared.working).map_err(unmet)?;
        for index in 0..prepared.integers.len() {
            let id = prepared.integers[index].0;
            let natural = self.natural_summary(prepared, index, relaxed, values)?;
            let preferred = match natural {
                Some(natural) => natural,
                None => self.preferred_value(prepared, index, size, relaxed),
            };
            let preferred = self.capped(id, preferred, prepared.working[id]);
            let preferred = self.listed_value(prepared, index, preferred);
            self.env.numbers[id] = fix_value(prepared, id, preferred)? as i64;
            values[format.vars[id].slot] = Value::Int(self.env.numbers[id]);
        }
        if let Some(rule) = prepared.broken_rule(&self.env.numbers) {
            return Err(unmet(rule));
        }
        if !prepared.arrays.is_empty() {
            self.constrained_arrays(prepared, relaxed, values)?;
        }
        for &id in &prepared.others {
            let slot = format.vars[id].slot;
            values[slot] = self.make(id, prepared, relaxed)?;
            self.env.set(id, &values[slot]);
        }
        self.make_different(prepared, values)?;
        // The next row or case may have more room.
        let is_own = |size: VarId| prepared.integers.iter().any(|(id, _)| *id == size);
        self.size_caps.retain(|cap| !is_own(cap.size));
        Ok(())
    }

    /// Draws the second of two values again while they are equal and must differ. Edge cases ask
    /// for the same extreme in both, so the new value has no pick.
    fn make_different(
        &mut self,
        prepared: &PreparedForm,
        values: &mut [Value],
    ) -> Result<(), SampleError> {
        let format = self.format;
        for rule in &prepared.differences {
            let mut vars = rule.vars.into_iter().rev();
            let Some(id) = vars.find(|id| prepared.others.contains(id)) else {
                continue;
            };
            for _ in 0..REDRAWS {
                if rule.holds(format, values) {
                    break;
                }
                let pick = std::mem::replace(&mut self.plan.picks[id], Pick::Free);
                let made_before = self.made;
                let value = self.make(id, prepared, true);
                self.plan.picks[id] = pick;
                self.made = made_before;
                values[format.vars[id].slot] = value?;
            }
        }
        let mut rules = prepared.differences.iter();
        match rules.find(|rule| !rule.holds(format, values)) {
            Some(rule) => Err(SampleError::Rule(rule.source.clone())),
            None => Ok(()),
        }
    }

    /// Makes a value that is not an integer.
    pub(super) fn make(
        &mut self,
        id: VarId,
        prepared: &PreparedForm,
        relaxed: bool,
    ) -> Result<Value, SampleError> {
        let var = &self.format.vars[id];
        let made = match var.kind.class() {
            Class::Integer(_) => unreachable!("the integers are chosen first"),
            Class::Rows(rows) => self.rows(id, rows, &prepared.working),
            Class::Leaf(domain) => self.leaf(id, domain, relaxed),
        };
        // A search that fails is slow, so few more are allowed.
        if let Err(SampleError::Search(_)) = made {
            self.failures_left /= 16;
        }
        made.map_err(|error| match error {
            SampleError::Value(why) | SampleError::Search(why) => {
                SampleError::Rule(Source::new(&format!("`{}` {why}", var.name), &var.node))
            }
            SampleError::Rule(_) | SampleError::Fatal(_) => error,
        })
    }

    /// Moves `preferred` into the list of values of the form's integer at `index`, if it has one.
    fn listed_value(&mut self, prepared: &PreparedForm, index: usize, preferred: i128) -> i128 {
        let (id, target) = prepared.integers[index];
        let range = self.format.vars[id].kind.range();
        let Some(range) = range.filter(|range| range.has_list()) else {
            return preferred;
        };
        let listed = range.listed_within(prepared.working[id], &prepared.working);
        if !listed.has_gaps() {
            return preferred;
        }
        let is_free = self.plan.picks[id] == Pick::Free
            && matches!(target, Target::Magnitude | Target::Window(_));
        if is_free && (!listed.contains(preferred) || self.rng.one_in(4)) {
            return listed.random_by_part(self.rng);
        }
        listed.nearest(preferred)
    }

    fn leaf(
        &mut self,
        id: VarId,
        domain: &dyn Domain,
        relaxed: bool,
    ) -> Result<Value, SampleError> {
        self.check_room(id, domain)?;
        self.count_size(id, Size::of_items(domain.element_count(&self.env)))?;
        let var = &self.format.vars[id];
        let pick = self.pick(id, relaxed && var.parent.is_some());
        let spread = if relaxed {
            Spread::Wide
        } else {
            self.plan.spread
        };
        let sampled = domain.sample(&mut Draw {
            rng: self.rng,
            env: &self.env,
            solver: &self.format.solver,
            pick,
            spread,
            shape: var.shape,
        })?;
        if !relaxed
            && let Some(guide) = &mut self.guide
            && let Some(value) = guide.replace(id, &sampled, &self.env)
        {
            return Ok(value);
        }
        Ok(sampled)
    }

    pub(super) fn pick(&self, id: VarId, relaxed: bool) -> Pick {
        if relaxed && self.plan.first != Some(id) {
            Pick::Free
        } else {
            self.plan.picks[id]
        }
    }

    /// The value that the plan prefers for the form's integer at `index`.
    fn preferred_value(
        &mut self,
        prepared: &PreparedForm,
        index: usize,
        size: TargetSize,
        relaxed: bool,
    ) -> i128 {
        let (id, target) = prepared.integers[index];
        let allowed = prepared.working[id];
        if let Some(guide) = &mut self.guide
            && let Some(value) = guide.integer(id, allowed, relaxed)
            && !matches!(target, Target::Paced { .. })
        {
            return value;
        }
        let pick = self.pick(id, relaxed);
        let window = match (pick, target) {
            (Pick::Free, Target::Size) => return self.size(prepared, index, size),
            (Pick::Free, Target::Paced { start, step }) if step < allowed.count() => {
                return start.opposite().of(start.part(allowed, step + 1));
            }
            (Pick::Free, Target::Paced { .. }) => allowed,
            (Pick::Free, _) if relaxed => allowed,
            (Pick::Free, Target::Magnitude) => match (size, self.plan.spread) {
                (TargetSize::Upto(_), Spread::Small(_)) => {
                    draw::window(allowed, 1, pick, self.plan.spread, self.rng)
                }
                (TargetSize::Upto(_) | TargetSize::LogUniform, _) => {
                    return draw::log_uniform(allowed, self.rng);
                }
                (TargetSize::NearMax, Spread::Wide) if !prepared.has_size() => {
                    return size.choose(allowed, self.rng);
                }
                _ => allowed,
            },
            (Pick::Free, Target::Window(window)) => {
                let common = window.meet(allowed);
                if common.is_empty() { allowed } else { common }
            }
            _ => draw::window(allowed, 1, pick, Spread::Wide, self.rng),
        };
        self.rng.between(window.lo, window.hi)
    }

    fn size(&mut self, prepared: &PreparedForm, index: usize, size: TargetSize) -> i128 {
        let id = prepared.integers[index].0;
        let allowed = prepared.working[id];
        if let Some(count) = self.split_count(id, &prepared.working) {
            return count;
        }
        let preferred = size.choose(allowed, self.rng);
        let later_sizes = prepared.integers[index + 1..]
            .iter()
            .filter(|(_, target)| matches!(target, Target::Size));
        if size != TargetSize::NearMax || later_sizes.clone().next().is_none() {
            return preferred;
        }
        // Under `n*m <= 10^6`, a near-maximum `n` would always leave a single column.
        let mut trial = prepared.working.clone();
        trial[id] = Interval::point(preferred);
        let fits = propagate(&prepared.rules, &mut trial).is_ok();
        if fits
            && later_sizes
                .clone()
                .any(|(other, _)| trial[*other].hi < prepared.working[*other].hi / 2)
        {
            let least = later_sizes
                .map(|(other, _)| trial[*other].hi)
                .min()
                .unwrap_or(1);
            return draw::log_uniform(Interval::new(allowed.nearest(least), allowed.hi), self.rng);
        }
        preferred
    }
}
