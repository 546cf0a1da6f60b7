//! `real`: a decimal number, held as a whole number of its smallest steps so that no float is involved.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::draw::{Draw, Spread, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::Range;
use crate::input::expr::ast::{Expr, Op};
use crate::input::expr::syntax::{Scope, scaled_number};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;
use crate::yaml::Node;

const MOST_DIGITS: u32 = 18;

#[derive(Debug, Clone)]
pub(crate) struct Real {
    /// Its bounds are times 10 to the power `digits`.
    pub range: Range,
    /// It is written with this many digits after the point, and read with at most so many.
    pub digits: u32,
}

impl Real {
    fn set_digits(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.digits = setting.value.number()?;
        if self.digits > MOST_DIGITS {
            return Err(setting
                .value
                .error(format!("the limit is {MOST_DIGITS} digits")));
        }
        Ok(())
    }

    fn narrow_range(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let mut range = self.range.clone();
        range.narrow_with(setting.key, setting.value, |text| {
            self.bound(text, setting.value, setting.scope)
        })?;
        self.range = range;
        Ok(())
    }

    fn one(&self) -> i128 {
        10i128.pow(self.digits)
    }

    pub fn show(&self, steps: i64) -> String {
        let (sign, size, width) = (
            if steps < 0 { "-" } else { "" },
            i128::from(steps).abs(),
            self.digits as usize,
        );
        if width == 0 {
            steps.to_string()
        } else {
            format!("{sign}{}.{:0width$}", size / self.one(), size % self.one())
        }
    }

    fn bound(&self, text: &str, node: &Node, scope: &Scope) -> Result<Expr, Diagnostic> {
        let is_decimal = text.trim().parse::<f64>().is_ok_and(f64::is_finite);
        let bound = match scaled_number(text.trim(), self.digits) {
            Some(steps) => Expr::Number(steps),
            None if is_decimal => {
                let message = format!("`{}` does not fit `digits: {}`", text.trim(), self.digits);
                return Err(node.error(message).help("raise `digits`"));
            }
            None => scope.expr(text, node)?.with(Op::Multiply, self.one()),
        };
        if bound.vars().is_empty()
            && bound
                .constant()
                .is_none_or(|steps| !Interval::WORD.contains(steps))
        {
            let message = format!(
                "`{}` with {} digits after the point is too long",
                text.trim(),
                self.digits
            );
            return Err(node
                .error(message)
                .help("a real has at most 18 digits in all; lower `digits`"));
        }
        Ok(bound)
    }

    fn bound_latex(&self, bound: &Expr, latex: &Latex) -> String {
        match (bound, bound.constant()) {
            (Expr::Binary(Op::Multiply, whole, _), _) => latex.expr(whole),
            (_, Some(steps)) if steps % self.one() == 0 => {
                latex.expr(&Expr::Number(steps / self.one()))
            }
            (_, Some(steps)) => self.show(steps as i64).trim_end_matches('0').to_owned(),
            (Expr::Binary(op, a, b), None) => {
                let name = if *op == Op::Min { "min" } else { "max" };
                format!(
                    r"\{name}({}, {})",
                    self.bound_latex(a, latex),
                    self.bound_latex(b, latex)
                )
            }
            _ => latex.expr(bound),
        }
    }
}

impl Default for Real {
    fn default() -> Self {
        Self {
            range: Range::default(),
            digits: 6,
        }
    }
}

impl Declared for Real {
    const NAME: &str = "real";
    const EXAMPLE: &str = "{ real: 0..1, digits: 6 }";

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Real {
            digits: [TypeOption::fixed(
                "digits",
                Schema::Scalar("The digits after the point; 6 unless given"),
                Self::set_digits
            )],
            range: [TypeOption::narrowable(
                "real",
                Schema::Scalar("A decimal number: LO..HI"),
                Self::narrow_range
            )],
        })
    }
}

impl Domain for Real {
    fn volume(&self) -> Expr {
        Expr::Number(1)
    }

    fn read(&self, cursor: &mut Cursor, _: &Env) -> Result<Value, Diagnostic> {
        let word = String::from_utf8_lossy(cursor.word("a number")?);
        let unsigned = word.strip_prefix('-').unwrap_or(&word);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        if [whole, fraction]
            .iter()
            .any(|part| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(
                cursor.unexpected_word(&format!("a number such as 12.5 for `{}`", cursor.subject))
            );
        }
        if unsigned.contains('.') && fraction.len() > self.digits as usize {
            return Err(cursor.bad_word(&format!(
                "has too many digits after the point for `digits: {}`",
                self.digits
            )));
        }
        let Some(steps) =
            scaled_number(&word, self.digits).and_then(|steps| i64::try_from(steps).ok())
        else {
            return Err(cursor.bad_word("is too large"));
        };
        if !cursor.is_lenient()
            && ((whole.len() > 1 && whole.starts_with('0'))
                || (steps == 0 && word.starts_with('-')))
        {
            return Err(cursor.bad_word(&format!(
                "has `{word}`, which must be written `{}`",
                self.show(steps)
            )));
        }
        Ok(Value::Int(steps))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.word(self.show(*value.int()).as_bytes());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        match self.range.broken_limit(*value.int(), &env.numbers) {
            Some(limit) => Err(Fault::new(format!(
                "is {}, which breaks {}",
                self.show(*value.int()),
                limit.source.text
            ))),
            None => Ok(()),
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        if let Spread::Small(most) = &mut draw.spread {
            *most = most.saturating_mul(self.one() as u64);
        } else {
            draw.spread = Spread::Wide;
        }
        Ok(Value::Int(
            draw.numbers(self.range.interval(&draw.env.numbers), 1)?[0],
        ))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        Factor::of_number(self.range.hull(known), self.one())
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        Ok(Listing::numbers(
            self.range.interval(&env.numbers),
            1,
            |steps| Some(Value::Int(steps[0])),
        ))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let [lo, hi] = [End::Min, End::Max]
            .map(|end| self.bound_latex(&self.range.end(end).unwrap_or_default(), latex));
        let digits = crate::base::units::counted(self.digits as usize, "digit");
        vec![format!(
            r"${lo} \le {symbol} \le {hi}$, with at most {digits} after the point"
        )]
    }
}
