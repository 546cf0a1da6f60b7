//! `real`: a decimal number. It is held as a scaled integer, so that no rounding occurs.

use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, SampleError, Spread};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::input::domain::latex::Latex;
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
    /// Its bounds are multiplied by 10 to the power `digits`.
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

    fn scale(&self) -> i128 {
        10i128.pow(self.digits)
    }

    pub fn show(&self, scaled: i64) -> String {
        if self.digits == 0 {
            return scaled.to_string();
        }
        let sign = if scaled < 0 { "-" } else { "" };
        let whole = i128::from(scaled).abs() / self.scale();
        let fraction = i128::from(scaled).abs() % self.scale();
        let width = self.digits as usize;
        format!("{sign}{whole}.{fraction:0width$}")
    }

    fn bound(&self, text: &str, node: &Node, scope: &Scope) -> Result<Expr, Diagnostic> {
        let is_decimal = text.trim().parse::<f64>().is_ok_and(f64::is_finite);
        let bound = match scaled_number(text.trim(), self.digits) {
            Some(scaled) => Expr::Number(scaled),
            None if is_decimal => {
                let message = format!("`{}` does not fit `digits: {}`", text.trim(), self.digits);
                return Err(node.error(message).help("raise `digits`"));
            }
            None => scope.expr(text, node)?.with(Op::Multiply, self.scale()),
        };
        let fits = bound
            .constant()
            .is_some_and(|scaled| Interval::WORD.contains(scaled));
        if bound.vars().is_empty() && !fits {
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
            (_, Some(scaled)) if scaled % self.scale() == 0 => {
                latex.expr(&Expr::Number(scaled / self.scale()))
            }
            (_, Some(scaled)) => self.show(scaled as i64).trim_end_matches('0').to_owned(),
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
                Schema::Values("A decimal number: LO..HI"),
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
        if !is_digits(whole) || !is_digits(fraction) {
            let expected = format!("a number such as 12.5 for `{}`", cursor.subject);
            return Err(cursor.unexpected_word(&expected));
        }
        if unsigned.contains('.') && fraction.len() > self.digits as usize {
            return Err(cursor.bad_word(&format!(
                "has too many digits after the point for `digits: {}`",
                self.digits
            )));
        }
        let Some(Ok(scaled)) = scaled_number(&word, self.digits).map(i64::try_from) else {
            return Err(cursor.bad_word("is too large"));
        };
        let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
        let is_minus_zero = scaled == 0 && word.starts_with('-');
        if !cursor.is_lenient() && (has_leading_zero || is_minus_zero) {
            let plain = self.show(scaled);
            return Err(cursor.bad_word(&format!("has `{word}`, which must be written `{plain}`")));
        }
        Ok(Value::Int(scaled))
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

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        if let Spread::Small(most) = &mut draw.spread {
            *most = most.saturating_mul(self.scale() as u64);
        } else {
            draw.spread = Spread::Wide;
        }
        let allowed = self.range.set(&draw.env.numbers);
        Ok(Value::Int(draw.members(&allowed, 1)?[0]))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        Factor::of_number(self.range.hull(known), self.scale())
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let allowed = self.range.set(&env.numbers);
        Ok(Candidates::members(allowed, 1, |scaled| {
            Some(Value::Int(scaled[0]))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let Self { range, digits } = self;
        let bounds = if range.has_list() {
            latex.each_limit(&range.limits, symbol, &|end| self.bound_latex(end, latex))
        } else {
            let [lo, hi] = range.ends().map(|end| self.bound_latex(&end, latex));
            format!(r"${lo} \le {symbol} \le {hi}$")
        };
        let counted = units::counted(*digits as usize, "digit");
        vec![latex.say(
            format!("{bounds}, with at most {counted} after the point"),
            format!("{bounds}，小数点后至多 {digits} 位"),
        )]
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
