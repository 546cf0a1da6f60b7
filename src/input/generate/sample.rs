//! Makes a random input: the integers of a block first, each within what the earlier ones leave, then the rest.

use super::plan::{Plan, Scale};
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{Rule, propagate};
use crate::input::domain::draw::{self, Draw, Pick, SampleError, Spread, TargetSize};
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::spec::block::Form;
use crate::input::spec::derive;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, LARGEST_INPUT, Value};

/// Failures allowed for one input, besides a few for each row that is made.
const BUDGET: u64 = 1_000;
/// Neighbouring values tried for one integer before its whole block is begun again.
const NEIGHBOURS: usize = 4;

pub(crate) struct Sampler<'a> {
    pub format: &'a Format,
    pub plan: Plan,
    pub rng: &'a mut Rng,
    pub env: Env,
    pub failures_left: u64,
    /// Numbers and characters in this attempt so far.
    made: usize,
}

/// One form of a block, made ready for many rows.
pub(crate) struct Stage {
    /// Those that the values outside the block have not settled.
    pub rules: Vec<Rule>,
    pub known: Vec<Interval>,
    integers: Vec<(VarId, Aim)>,
    others: Vec<VarId>,
    working: Vec<Interval>,
    before: Vec<Interval>,
}

#[derive(Clone, Copy)]
enum Aim {
    Size,
    /// A number that stands alone, and so sets the scale of the test as a size would.
    Magnitude,
    /// Within this interval, where the rules allow.
    Window(Interval),
}

pub(crate) fn sample(format: &Format, rng: &mut Rng, scale: Scale) -> Result<Input, Diagnostic> {
    let plan = Plan::random(format, scale, rng);
    sample_as(format, plan, BUDGET, rng).map_err(SampleError::explain)
}

pub(crate) fn sample_as(
    format: &Format,
    plan: Plan,
    budget: u64,
    rng: &mut Rng,
) -> Result<Input, SampleError> {
    let mut sampler = Sampler {
        format,
        plan,
        rng,
        env: format.new_env(),
        failures_left: budget,
        made: 0,
    };
    let known = derive::intervals(format).map_err(SampleError::Fatal)?;
    let (mut attempt, mut wasted) = (0, 0);
    loop {
        let mut values = vec![Value::Absent; format.root.vars.len()];
        let mut stage = sampler.stage(&format.root.forms[0], &known, true)?;
        match sampler.fill(&mut stage, sampler.plan.size, attempt >= 8, &mut values) {
            Ok(()) => return Ok(Input { values }),
            Err(error) if wasted > LARGEST_INPUT / 4 => return Err(error),
            Err(error) => sampler.spend(error)?,
        }
        (attempt, wasted) = (attempt + 1, wasted + std::mem::take(&mut sampler.made));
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
        let help = "`require` only rejects; state the rule as a bound or a type, or make these tests with a `program`";
        match self {
            Self::Rule(Source {
                text,
                node,
                is_require,
            }) => {
                let refusal = node.error(format!(
                    "no input was found before the budget of tries was used up by this: {text}"
                ));
                if is_require {
                    refusal.help(help)
                } else {
                    refusal
                }
            }
            Self::Value(why) | Self::Search(why) => Diagnostic::new(why),
            Self::Fatal(refusal) => refusal,
        }
    }
}

pub(crate) fn unmet(rule: &Rule) -> SampleError {
    SampleError::Rule(rule.source.clone())
}

impl Sampler<'_> {
    /// Counts a failure, and passes it on if there may be no more.
    pub fn spend(&mut self, error: SampleError) -> Result<(), SampleError> {
        if self.failures_left == 0 || matches!(error, SampleError::Fatal(_)) {
            return Err(error);
        }
        self.failures_left -= 1;
        Ok(())
    }

    /// Counts `amount` more numbers for `id`, before they take any memory.
    pub fn charge(&mut self, id: VarId, amount: usize) -> Result<(), SampleError> {
        self.made = self.made.saturating_add(amount);
        if self.made <= LARGEST_INPUT {
            return Ok(());
        }
        let var = &self.format.vars[id];
        let message = format!(
            "with `{}` an input can exceed the limit of {LARGEST_INPUT} numbers and characters",
            var.name
        );
        let help =
            "bound the sizes together, as in `total: { n: 10^6 }` or `require: [n*m <= 10^6]`";
        Err(SampleError::Fatal(var.node.error(message).help(help)))
    }

    /// `outer` has a single value for each integer outside the block. A block that is `alone` occurs once.
    pub fn stage(
        &mut self,
        form: &Form,
        outer: &[Interval],
        alone: bool,
    ) -> Result<Stage, SampleError> {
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
        let depends = |id: VarId| {
            format.vars[id]
                .kind
                .exprs()
                .iter()
                .any(|bound| !bound.vars().is_empty())
        };
        integers.sort_by_key(|&id| {
            (
                self.plan.first != Some(id),
                !format.is_size(id),
                depends(id),
            )
        });
        others.sort_by_key(|&id| !format.is_goal(id));
        let aim = |id: VarId| {
            let pick = self.plan.picks[id];
            let aim = if pick == Pick::Free && format.is_size(id) {
                Aim::Size
            } else if pick != Pick::Free || !alone {
                Aim::Window(draw::window(known[id], 1, pick, self.plan.spread, self.rng))
            } else if depends(id) {
                Aim::Window(Interval::WORD)
            } else {
                Aim::Magnitude
            };
            (id, aim)
        };
        let integers = integers.into_iter().map(aim).collect();
        Ok(Stage {
            rules,
            integers,
            others,
            working: known.clone(),
            before: known.clone(),
            known,
        })
    }

    /// One attempt at a block. A `loose` one gives up the narrow windows, and all picks but the plan's first.
    pub fn fill(
        &mut self,
        stage: &mut Stage,
        size: TargetSize,
        loose: bool,
        values: &mut [Value],
    ) -> Result<(), SampleError> {
        let format = self.format;
        stage.working.copy_from_slice(&stage.known);
        propagate(&stage.rules, &mut stage.working).map_err(unmet)?;
        for at in 0..stage.integers.len() {
            let id = stage.integers[at].0;
            let wish = self.wish(stage, at, size, loose);
            self.env.numbers[id] = settle(stage, id, wish)? as i64;
            values[format.vars[id].slot] = Value::Int(self.env.numbers[id]);
        }
        if let Some(rule) = stage
            .rules
            .iter()
            .find(|rule| rule.guards.is_empty() && !rule.condition.holds(&self.env.numbers))
        {
            return Err(unmet(rule));
        }

        for &id in &stage.others {
            let var = &format.vars[id];
            let made = match var.kind.class() {
                Class::Integer(_) => unreachable!("a stage keeps its integers apart"),
                Class::Rows(rows) => self.rows(id, rows, &stage.working),
                Class::Leaf(domain) => {
                    self.charge(id, domain.element_count(&self.env))?;
                    let pick = if loose && var.parent.is_some() && self.plan.first != Some(id) {
                        Pick::Free
                    } else {
                        self.plan.picks[id]
                    };
                    let spread = if loose {
                        Spread::Wide
                    } else {
                        self.plan.spread
                    };
                    let solver = &format.solver;
                    domain.sample(&mut Draw {
                        rng: self.rng,
                        env: &self.env,
                        solver,
                        pick,
                        spread,
                        shape: var.shape,
                    })
                }
            };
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

    /// The value that the plan would like for the stage's integer number `at`.
    fn wish(&mut self, stage: &Stage, at: usize, size: TargetSize, loose: bool) -> i128 {
        let (id, aim) = stage.integers[at];
        let allowed = stage.working[id];
        let pick = if loose && self.plan.first != Some(id) {
            Pick::Free
        } else {
            self.plan.picks[id]
        };
        let window = match (pick, aim) {
            (Pick::Free, Aim::Size) => return self.size(stage, at, size),
            (Pick::Free, _) if loose => allowed,
            (Pick::Free, Aim::Magnitude) => match (size, self.plan.spread) {
                (TargetSize::Upto(_), Spread::Small(_)) => {
                    draw::window(allowed, 1, pick, self.plan.spread, self.rng)
                }
                (TargetSize::Upto(_) | TargetSize::LogUniform, _) => {
                    return draw::log_uniform(allowed, self.rng);
                }
                (TargetSize::NearMax, Spread::Wide)
                    if stage
                        .integers
                        .iter()
                        .all(|(_, aim)| !matches!(aim, Aim::Size)) =>
                {
                    return size.choose(allowed, self.rng);
                }
                _ => allowed,
            },
            (Pick::Free, Aim::Window(window)) => Some(window.meet(allowed))
                .filter(|it| !it.is_empty())
                .unwrap_or(allowed),
            _ => draw::window(allowed, 1, pick, Spread::Wide, self.rng),
        };
        self.rng.between(window.lo, window.hi)
    }

    fn size(&mut self, stage: &Stage, at: usize, size: TargetSize) -> i128 {
        let id = stage.integers[at].0;
        let allowed = stage.working[id];
        let wish = match self.split_count(id, &stage.working) {
            Some(count) => return count,
            None => size.choose(allowed, self.rng),
        };
        let rivals = stage.integers[at + 1..]
            .iter()
            .filter(|(_, aim)| matches!(aim, Aim::Size));
        if size != TargetSize::NearMax || rivals.clone().next().is_none() {
            return wish;
        }
        // Under `n*m <= 10^6`, a near-maximum `n` would always leave a single column.
        let mut trial = stage.working.clone();
        trial[id] = Interval::point(wish);
        let fits = propagate(&stage.rules, &mut trial).is_ok();
        if fits
            && rivals
                .clone()
                .any(|(rival, _)| trial[*rival].hi < stage.working[*rival].hi / 2)
        {
            let least = rivals.map(|(rival, _)| trial[*rival].hi).min().unwrap_or(1);
            return draw::log_uniform(Interval::new(allowed.nearest(least), allowed.hi), self.rng);
        }
        wish
    }
}

/// Fixes `id` at `wish`, or at the next value that the rules leave possible.
fn settle(stage: &mut Stage, id: VarId, mut wish: i128) -> Result<i128, SampleError> {
    if stage.rules.is_empty() {
        stage.working[id] = Interval::point(wish);
        return Ok(wish);
    }
    stage.before.copy_from_slice(&stage.working);
    let Stage {
        rules,
        working,
        before,
        ..
    } = stage;
    let mut attempt = |part: Interval| {
        working.copy_from_slice(before);
        working[id] = part;
        propagate(rules, working).map(|()| working[id])
    };
    let Err(obstacle) = attempt(Interval::point(wish)) else {
        return Ok(wish);
    };
    let (mut above, mut below) = (
        Interval::new(wish + 1, before[id].hi),
        Interval::new(before[id].lo, wish - 1),
    );
    for _ in 0..NEIGHBOURS {
        if let Some(left) = Some(above)
            .filter(|part| !part.is_empty())
            .and_then(|part| attempt(part).ok())
        {
            (wish, above.lo) = (left.lo, left.lo + 1);
        } else if let Some(left) = Some(below)
            .filter(|part| !part.is_empty())
            .and_then(|part| attempt(part).ok())
        {
            (wish, below.hi) = (left.hi, left.hi - 1);
        } else {
            break;
        }
        if attempt(Interval::point(wish)).is_ok() {
            return Ok(wish);
        }
    }
    Err(unmet(obstacle))
}
