//! Makes a random input: the integers of a block first, each within what the earlier ones leave,
//! then the rest.

use super::guide::Guide;
use super::plan::{Plan, Scale};
use super::size::Size;
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{Rule, propagate};
use crate::input::domain::draw::{self, Draw, Pick, SampleError, Spread, TargetSize};
use crate::input::domain::interface::Domain;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::spec::block::Form;
use crate::input::spec::derive;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, LARGEST_INPUT, Value};

/// How many failures are allowed for one input, besides a few for each row that is made.
const MAX_FAILURES: u64 = 1_000;
/// How many neighbouring values are tried for one integer before its whole block is begun again.
const NEIGHBOURS: usize = 4;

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
}

/// One form of a block, made ready for many rows.
pub(crate) struct PreparedForm {
    /// The rules that the values outside the block do not already satisfy.
    pub rules: Vec<Rule>,
    pub known: Vec<Interval>,
    integers: Vec<(VarId, Target)>,
    others: Vec<VarId>,
    /// The intervals as the current attempt has narrowed them.
    working: Vec<Interval>,
    /// A copy of `working` to go back to. It is kept here to save an allocation for each integer.
    before: Vec<Interval>,
}

impl PreparedForm {
    fn has_size(&self) -> bool {
        self.integers
            .iter()
            .any(|(_, target)| matches!(target, Target::Size))
    }

    /// Goes back to `before`, restricts `id` to `part`, and returns what the rules leave of that.
    fn try_part(&mut self, id: VarId, part: Interval) -> Result<Interval, &Rule> {
        self.working.copy_from_slice(&self.before);
        self.working[id] = part;
        propagate(&self.rules, &mut self.working)?;
        Ok(self.working[id])
    }
}

/// How an integer is drawn when the plan does not pick its value.
#[derive(Clone, Copy)]
enum Target {
    Size,
    /// A number that stands alone, and so sets the scale of the test as a size would.
    Magnitude,
    /// Within this interval, where the rules allow.
    Window(Interval),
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

    /// `outer` has a single value for each integer outside the block. A block that is `alone`
    /// occurs once.
    pub fn prepare_form(
        &mut self,
        form: &Form,
        outer: &[Interval],
        alone: bool,
    ) -> Result<PreparedForm, SampleError> {
        let format = self.format;
        let mut known = outer.to_vec();
        propagate(&form.rules, &mut known).map_err(unmet)?;
        let rules = form
            .rules
            .iter()
            .filter(|rule| !rule.condition.always_holds(&known))
            .cloned()
            .collect();
        let (mut integers, mut others): (Vec<_>, Vec<_>) =
            form.vars.iter().partition(|&&id| format.is_integer(id));

        integers.sort_by_key(|&id| {
            (
                self.plan.first != Some(id),
                !format.is_size(id),
                has_variable_bounds(format, id),
            )
        });
        others.sort_by_key(|&id| !format.is_goal(id));
        let integers = integers
            .into_iter()
            .map(|id| (id, self.target(id, known[id], alone)))
            .collect();
        Ok(PreparedForm {
            rules,
            integers,
            others,
            working: known.clone(),
            before: known.clone(),
            known,
        })
    }

    fn target(&mut self, id: VarId, allowed: Interval, alone: bool) -> Target {
        let pick = self.plan.picks[id];
        if pick == Pick::Free && self.format.is_size(id) {
            Target::Size
        } else if pick != Pick::Free || !alone {
            Target::Window(draw::window(allowed, 1, pick, self.plan.spread, self.rng))
        } else if has_variable_bounds(self.format, id) {
            Target::Window(Interval::WORD)
        } else {
            Target::Magnitude
        }
    }

    /// One attempt at a block. A `relaxed` one gives up the narrow windows, and all picks but the
    /// plan's first.
    pub fn fill(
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
            let preferred = self.preferred_value(prepared, index, size, relaxed);
            self.env.numbers[id] = fix_value(prepared, id, preferred)? as i64;
            values[format.vars[id].slot] = Value::Int(self.env.numbers[id]);
        }
        if let Some(rule) = prepared
            .rules
            .iter()
            .find(|rule| rule.guards.is_empty() && !rule.condition.holds(&self.env.numbers))
        {
            return Err(unmet(rule));
        }

        for &id in &prepared.others {
            let var = &format.vars[id];
            let made = match var.kind.class() {
                Class::Integer(_) => unreachable!("the integers are chosen first"),
                Class::Rows(rows) => self.rows(id, rows, &prepared.working),
                Class::Leaf(domain) => self.leaf(id, domain, relaxed),
            };
            // A search that fails is slow, so few more are allowed.
            if let Err(SampleError::Search(_)) = made {
                self.failures_left /= 16;
            }
            values[var.slot] = made.map_err(|error| match error {
                SampleError::Value(why) | SampleError::Search(why) => {
                    SampleError::Rule(Source::new(&format!("`{}` {why}", var.name), &var.node))
                }
                SampleError::Rule(_) | SampleError::Fatal(_) => error,
            })?;
            self.env.set(id, &values[var.slot]);
        }
        Ok(())
    }

    fn leaf(
        &mut self,
        id: VarId,
        domain: &dyn Domain,
        relaxed: bool,
    ) -> Result<Value, SampleError> {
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

    fn pick(&self, id: VarId, relaxed: bool) -> Pick {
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
        {
            return value;
        }
        let pick = self.pick(id, relaxed);
        let window = match (pick, target) {
            (Pick::Free, Target::Size) => return self.size(prepared, index, size),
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

/// Fixes `id` at `preferred`, or at the next value that the rules leave possible.
fn fix_value(prepared: &mut PreparedForm, id: VarId, preferred: i128) -> Result<i128, SampleError> {
    if prepared.rules.is_empty() {
        prepared.working[id] = Interval::point(preferred);
        return Ok(preferred);
    }
    prepared.before.copy_from_slice(&prepared.working);
    let obstacle = match prepared.try_part(id, Interval::point(preferred)) {
        Ok(_) => return Ok(preferred),
        Err(rule) => rule.source.clone(),
    };
    let mut above = Interval::new(preferred + 1, prepared.before[id].hi);
    let mut below = Interval::new(prepared.before[id].lo, preferred - 1);
    for _ in 0..NEIGHBOURS {
        let neighbour = if !above.is_empty()
            && let Ok(possible) = prepared.try_part(id, above)
        {
            above.lo = possible.lo + 1;
            possible.lo
        } else if !below.is_empty()
            && let Ok(possible) = prepared.try_part(id, below)
        {
            below.hi = possible.hi - 1;
            possible.hi
        } else {
            break;
        };
        if prepared.try_part(id, Interval::point(neighbour)).is_ok() {
            return Ok(neighbour);
        }
    }
    Err(SampleError::Rule(obstacle))
}

fn has_variable_bounds(format: &Format, id: VarId) -> bool {
    let exprs = format.vars[id].kind.exprs();
    exprs.iter().any(|expr| !expr.vars().is_empty())
}
